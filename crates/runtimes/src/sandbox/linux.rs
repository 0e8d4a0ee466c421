//! Landlock and resource limits, and the request in which a process takes on the whole sandbox.

use std::io;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::process::{
    Resource, Rlimit, Signal, getppid, getrlimit, set_parent_process_death_signal, setrlimit,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::{Policy, syscalls};

/// Behind a VM's own cap, for the memory that it does not count.
const ENGINE_BYTES: u64 = 1 << 30;
const STACK_BYTES: u64 = 64 << 20;
const OPEN_FILES: u64 = 256;
/// The newest rights that are asked for. An older kernel enforces those that it knows.
const RIGHTS: ABI = ABI::V6;

/// Leaves this process nothing but its pipes, and has it die with its `parent`.
pub(crate) fn confine_engine(parent: u32) -> io::Result<()> {
    // The filter allows no call that opens anything, so a kernel without Landlock will do.
    let policy = Policy {
        readable: Vec::new(),
        writable: Vec::new(),
        memory_bytes: ENGINE_BYTES,
        disk_bytes: 0,
    };
    restrict(parent, &policy)?;
    syscalls::filter_engine()
}

/// Leaves this process, and all that it starts, what `policy` allows.
pub(super) fn confine(parent: u32, policy: &Policy) -> io::Result<()> {
    let scopes_signals = strictly().scope(Scope::Signal).and_then(Ruleset::create).is_ok();
    restrict(parent, policy)?;
    syscalls::filter_program(scopes_signals)
}

/// Whether this kernel can sandbox a process bot.
pub(crate) fn is_available() -> bool {
    strictly().handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok()
}

fn strictly() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

fn restrict(parent: u32, policy: &Policy) -> io::Result<()> {
    // Root would otherwise keep the right to lift its own limits.
    let none = CapabilitySet::empty();
    restrict_files(policy).map_err(io::Error::other)?;
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    set_parent_process_death_signal(Some(Signal::KILL))?;
    if getppid().is_none_or(|pid| pid.as_raw_pid() as u32 != parent) {
        return Err(io::Error::other("the host has gone"));
    }
    for (resource, limit) in [
        (Resource::Data, policy.memory_bytes),
        (Resource::Fsize, policy.disk_bytes),
        (Resource::Stack, STACK_BYTES),
        (Resource::Nofile, OPEN_FILES),
        (Resource::Core, 0),
    ] {
        let Rlimit { current, maximum } = getrlimit(resource);
        let lowered = |old: Option<u64>| Some(old.map_or(limit, |old| old.min(limit)));
        setrlimit(resource, Rlimit { current: lowered(current), maximum: lowered(maximum) })?;
    }
    Ok(())
}

fn restrict_files(policy: &Policy) -> Result<(), RulesetError> {
    let special =
        AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock | AccessFs::IoctlDev;
    Ruleset::default()
        .handle_access(AccessFs::from_all(RIGHTS))?
        .handle_access(AccessNet::from_all(RIGHTS))?
        .scope(Scope::from_all(RIGHTS))?
        .create()?
        .add_rules(path_beneath_rules(&policy.readable, AccessFs::from_read(RIGHTS)))?
        .add_rules(path_beneath_rules(&policy.writable, AccessFs::from_all(RIGHTS) & !special))?
        .restrict_self()
        .map(drop)
}
