//! Landlock, seccomp and resource limits.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr};
use procfs::FromRead;
use procfs::process::Stat;
use rustix::process::{
    Resource, Rlimit, Signal, getppid, set_parent_process_death_signal, setrlimit,
};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::Usage;

/// Behind the VM's own cap, for the memory that it does not count.
const DATA_BYTES: u64 = 512 << 20;

/// All that an engine needs: its pipes, memory, the time, and a way to end.
const ENGINE_CALLS: &[i64] = &[
    libc::SYS_read,
    libc::SYS_write,
    libc::SYS_brk,
    libc::SYS_mmap,
    libc::SYS_munmap,
    libc::SYS_mremap,
    libc::SYS_madvise,
    libc::SYS_futex,
    libc::SYS_getrandom,
    libc::SYS_clock_gettime,
    libc::SYS_gettimeofday,
    libc::SYS_rt_sigreturn,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigaction,
    libc::SYS_sigaltstack,
    libc::SYS_exit,
    libc::SYS_exit_group,
];

/// Leaves this process nothing but its pipes, and has it die with its `parent`.
pub(crate) fn seal(parent: u32) -> io::Result<()> {
    set_parent_process_death_signal(Some(Signal::KILL))?;
    if getppid().is_none_or(|pid| pid.as_raw_pid() as u32 != parent) {
        return Err(io::Error::other("the host has gone"));
    }
    for (resource, limit) in
        [(Resource::Data, DATA_BYTES), (Resource::Core, 0), (Resource::Fsize, 0)]
    {
        let limit =
            rustix::process::getrlimit(resource).maximum.map_or(limit, |most| most.min(limit));
        setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })?;
    }
    // The filter allows no call that opens anything, so an older kernel without Landlock will do.
    let rules = Ruleset::default().handle_access(AccessFs::from_all(ABI::V5));
    rules
        .and_then(Ruleset::create)
        .and_then(|rules| rules.restrict_self())
        .map_err(io::Error::other)?;

    let allowed: BTreeMap<_, _> = ENGINE_CALLS.iter().map(|&call| (call, Vec::new())).collect();
    let architecture = std::env::consts::ARCH.try_into().map_err(io::Error::other)?;
    let filter = SeccompFilter::new(
        allowed,
        SeccompAction::Errno(libc::EPERM as u32),
        SeccompAction::Allow,
        architecture,
    );
    seccompiler::apply_filter(&filter.and_then(BpfProgram::try_from).map_err(io::Error::other)?)
        .map_err(io::Error::other)
}

pub(crate) fn usage(process: u32) -> Option<Usage> {
    let stat = Stat::from_file(format!("/proc/{process}/stat")).ok()?;
    let cpu = Duration::from_secs_f64(
        (stat.utime + stat.stime) as f64 / procfs::ticks_per_second() as f64,
    );
    Some(Usage { cpu, resident_bytes: stat.rss * procfs::page_size() })
}
