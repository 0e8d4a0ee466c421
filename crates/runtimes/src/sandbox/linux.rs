//! Landlock and resource limits, and the order in which a process takes on the whole sandbox.

use std::io;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::process::{
    Resource, Rlimit, Signal, getppid, getrlimit, set_parent_process_death_signal, setrlimit,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::{MAX_THREADS, Policy, mount_private_shm, syscalls};

/// Behind a VM's own cap, for the memory that it does not count.
const ENGINE_BYTES: u64 = 1 << 30;
/// Each thread's stack is as large, whatever the host's own limit is.
const STACK_BYTES: u64 = 8 << 20;
const MAX_STACK_BYTES: u64 = 64 << 20;
const OPEN_FILES: u64 = 256;
/// The newest rights that are asked for. An older kernel enforces those that it knows.
const NEWEST_ABI: u8 = 6;

/// Leaves this process nothing but its pipes, and has it die with its `parent`.
pub(crate) fn confine_engine(parent: u32, runs_modules: bool) -> io::Result<()> {
    // The filter allows no call that opens anything, so a kernel without Landlock will do.
    let policy = Policy {
        readable: Vec::new(),
        writable: Vec::new(),
        memory_bytes: ENGINE_BYTES,
        disk_bytes: 0,
        has_private_shm: false,
        landlock_abi: NEWEST_ABI,
    };
    restrict(parent, &policy, ENGINE_BYTES)?;
    syscalls::filter_engine(runs_modules)
}

/// Leaves this process, and all that it starts, what `policy` allows.
pub(super) fn confine(parent: u32, policy: &Policy) -> io::Result<()> {
    let scopes_signals = policy.landlock_abi >= 6
        && strictly().scope(Scope::Signal).and_then(Ruleset::create).is_ok();
    let controls_truncation = controls_truncation(policy);
    if policy.has_private_shm {
        mount_private_shm(policy.disk_bytes)?;
    }
    // The kernel counts whole stacks against this limit. The supervisor holds the bot to what it really uses.
    restrict(parent, policy, policy.memory_bytes + MAX_THREADS * STACK_BYTES)?;
    syscalls::filter_program(scopes_signals, controls_truncation)
}

/// As [`confine`], for a process that nothing supervises. So it can start no other, and signal none.
pub(crate) fn confine_node(parent: u32, policy: &Policy) -> io::Result<()> {
    let controls_truncation = controls_truncation(policy);
    restrict(parent, policy, policy.memory_bytes)?;
    syscalls::filter_lone_process()?;
    syscalls::filter_program(false, controls_truncation)
}

fn controls_truncation(policy: &Policy) -> bool {
    policy.landlock_abi >= 3
        && strictly().handle_access(AccessFs::Truncate).and_then(Ruleset::create).is_ok()
}

/// Whether this kernel can sandbox a process bot.
pub(crate) fn is_available() -> bool {
    strictly().handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok()
}

fn strictly() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

fn restrict(parent: u32, policy: &Policy, data_bytes: u64) -> io::Result<()> {
    // Root would otherwise keep the right to lift its own limits.
    let none = CapabilitySet::empty();
    restrict_files(policy).map_err(io::Error::other)?;
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    limit(parent, data_bytes, policy.disk_bytes)
}

/// Caps what this process may use, and has it die with its `parent`.
pub(crate) fn limit(parent: u32, data_bytes: u64, file_bytes: u64) -> io::Result<()> {
    set_parent_process_death_signal(Some(Signal::KILL))?;
    if getppid().is_none_or(|pid| pid.as_raw_pid() as u32 != parent) {
        return Err(io::Error::other("the host has gone"));
    }
    for (resource, soft, hard) in [
        (Resource::Data, data_bytes, data_bytes),
        (Resource::Fsize, file_bytes, file_bytes),
        (Resource::Stack, STACK_BYTES, MAX_STACK_BYTES),
        (Resource::Nofile, OPEN_FILES, OPEN_FILES),
        (Resource::Core, 0, 0),
    ] {
        let hard = getrlimit(resource).maximum.map_or(hard, |inherited| inherited.min(hard));
        setrlimit(resource, Rlimit { current: Some(soft.min(hard)), maximum: Some(hard) })?;
    }
    Ok(())
}

fn restrict_files(policy: &Policy) -> Result<(), RulesetError> {
    let special =
        AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock | AccessFs::IoctlDev;
    let abi = ABI::from(i32::from(policy.landlock_abi.clamp(1, NEWEST_ABI)));
    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
    if abi >= ABI::V4 {
        ruleset = ruleset.handle_access(AccessNet::from_all(abi))?;
    }
    if abi >= ABI::V6 {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    let shm = policy.has_private_shm.then_some(Path::new("/dev/shm"));
    let writable = policy.writable.iter().map(PathBuf::as_path).chain(shm);
    ruleset
        .create()?
        .add_rules(path_beneath_rules(&policy.readable, AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(writable, AccessFs::from_all(abi) & !special))?
        .restrict_self()
        .map(drop)
}
