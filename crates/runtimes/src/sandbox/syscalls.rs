//! The system calls that a sandboxed process may make. All others fail.

use std::collections::BTreeMap;
use std::io;

#[allow(clippy::wildcard_imports, reason = "the lists name some 150 constants")]
use libc::*;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// All that an engine needs: its pipes, memory, the time, and a way to end.
#[rustfmt::skip]
const ENGINE: &[i64] = &[
    SYS_read, SYS_write, SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_madvise, SYS_futex, SYS_getrandom,
    SYS_clock_gettime, SYS_gettimeofday, SYS_rt_sigreturn, SYS_rt_sigprocmask, SYS_rt_sigaction,
    SYS_sigaltstack, SYS_exit, SYS_exit_group,
];

/// What interpreters and compilers need besides. Landlock judges the calls that name a file.
#[rustfmt::skip]
const PROGRAM: &[i64] = &[
    SYS_openat, SYS_close, SYS_close_range, SYS_lseek, SYS_pread64, SYS_pwrite64, SYS_readv, SYS_writev,
    SYS_preadv, SYS_pwritev, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat,
    SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat,
    SYS_unlinkat, SYS_renameat2, SYS_symlinkat, SYS_linkat, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    SYS_flock, SYS_umask, SYS_dup, SYS_dup3, SYS_pipe2, SYS_eventfd2, SYS_ppoll, SYS_pselect6,
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_recvfrom, SYS_sendto, SYS_shutdown, SYS_getsockname, SYS_getsockopt, SYS_mprotect, SYS_msync,
    SYS_mincore, SYS_membarrier, SYS_execve, SYS_wait4, SYS_waitid, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_getcpu, SYS_getpriority, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_clock_getres, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_delete,
    SYS_times, SYS_getrusage, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_rt_sigpending,
    SYS_restart_syscall, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_setresuid, SYS_setresgid, SYS_getgroups,
    SYS_capget, SYS_uname, SYS_sysinfo,
];

/// Older forms of the same, which only some architectures have.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const LEGACY: &[i64] = &[
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_renameat, SYS_symlink, SYS_link, SYS_dup2, SYS_pipe, SYS_poll, SYS_select,
    SYS_epoll_create, SYS_epoll_wait, SYS_fork, SYS_vfork, SYS_arch_prctl, SYS_time, SYS_alarm, SYS_pause,
    SYS_getpgrp, SYS_getrlimit, SYS_fadvise64,
];
#[cfg(not(target_arch = "x86_64"))]
const LEGACY: &[i64] = &[
    // `renameat`, for which `libc` has no name here.
    #[cfg(target_arch = "aarch64")]
    38,
];

/// Landlock does not judge these, so they report success and do nothing. Compilers insist on them.
const IGNORED: &[i64] = &[
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
];

/// Programs take "not supported" from these in their stride, but not "not implemented".
const UNSUPPORTED: &[i64] = &[
    SYS_fallocate,
    SYS_getxattr,
    SYS_lgetxattr,
    SYS_fgetxattr,
    SYS_listxattr,
    SYS_llistxattr,
    SYS_flistxattr,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
];

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

fn unconditional<'a>(calls: impl IntoIterator<Item = &'a i64>) -> Rules {
    calls.into_iter().map(|&call| (call, Vec::new())).collect()
}

/// Rules that match when `argument` compares with any of `values`.
fn when(argument: u8, comparison: SeccompCmpOp, values: &[i32]) -> io::Result<Vec<SeccompRule>> {
    let rule = |&value: &i32| {
        SeccompRule::new(vec![SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            comparison.clone(),
            (value as u32).into(),
        )?])
    };
    values.iter().map(rule).collect::<Result<_, _>>().map_err(io::Error::other)
}

fn apply(rules: Rules, matched: SeccompAction, otherwise: SeccompAction) -> io::Result<()> {
    let architecture = std::env::consts::ARCH.try_into().map_err(io::Error::other)?;
    let program =
        SeccompFilter::new(rules, otherwise, matched, architecture).and_then(BpfProgram::try_from);
    seccompiler::apply_filter(&program.map_err(io::Error::other)?).map_err(io::Error::other)
}

pub(super) fn filter_engine(runs_modules: bool) -> io::Result<()> {
    let calls = ENGINE.iter().chain(runs_modules.then_some(&SYS_mprotect));
    apply(unconditional(calls), SeccompAction::Allow, SeccompAction::Errno(EPERM as u32))
}

/// Takes from [`filter_program`] the means to start a process, and to raise any signal but that of `abort`.
pub(super) fn filter_lone_process() -> io::Result<()> {
    let mut refused = unconditional(&[SYS_kill, SYS_timer_create]);
    refused.insert(SYS_clone, when(0, MaskedEq(CLONE_THREAD as u64), &[0])?);
    refused.insert(SYS_tgkill, when(2, Ne, &[SIGABRT])?);
    #[cfg(target_arch = "x86_64")]
    refused.extend(unconditional(&[SYS_fork, SYS_vfork]));
    apply(refused, SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)
}

/// Opens that empty a file without asking to write it. Before ABI 3, Landlock lets them through.
fn truncating_opens() -> io::Result<Rules> {
    let flags_at = |argument| {
        when(
            argument,
            MaskedEq((O_TRUNC | O_ACCMODE) as u64),
            &[O_TRUNC | O_RDONLY, O_TRUNC | O_ACCMODE],
        )
    };
    let mut rules = Rules::from([(SYS_openat, flags_at(2)?)]);
    #[cfg(target_arch = "x86_64")]
    rules.insert(SYS_open, flags_at(1)?);
    rules.insert(SYS_truncate, Vec::new());
    Ok(rules)
}

/// There is no socket, and no way to leave the process group. Unless Landlock `scopes_signals`,
/// they may go only to this process and its group. `openat2` is never allowed, as a filter cannot
/// read its flags.
pub(super) fn filter_program(scopes_signals: bool, controls_truncation: bool) -> io::Result<()> {
    let own = std::process::id() as i32;
    let namespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_PARENT;
    let signals = || if scopes_signals { Ok(Vec::new()) } else { when(0, Eq, &[0, own, -own]) };
    let controls =
        [FIONBIO, FIONREAD, FIOCLEX, FIONCLEX, TCGETS, TIOCGWINSZ].map(|request| request as i32);
    let commands =
        [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW];
    let mut allowed = unconditional(
        [ENGINE, PROGRAM, LEGACY, IGNORED, UNSUPPORTED, &[SYS_truncate]].into_iter().flatten(),
    );
    allowed.extend([
        (SYS_clone, when(0, MaskedEq(namespaces as u64), &[0])?),
        (SYS_kill, signals()?),
        (SYS_tgkill, signals()?),
        (SYS_mknodat, when(2, MaskedEq(S_IFMT.into()), &[S_IFIFO as i32])?),
        (SYS_prlimit64, when(0, Eq, &[0])?),
        (SYS_prctl, when(0, Eq, &[PR_SET_NAME, PR_GET_NAME])?),
        (SYS_ioctl, when(1, Eq, &controls)?),
        (SYS_fcntl, when(1, Eq, &commands)?),
        // A connected pair serves as a pipe. A pair of datagram sockets could send elsewhere.
        (SYS_socketpair, when(1, MaskedEq(0xf), &[SOCK_STREAM, SOCK_SEQPACKET])?),
    ]);
    if !controls_truncation {
        apply(truncating_opens()?, SeccompAction::Errno(EACCES as u32), SeccompAction::Allow)?;
    }
    apply(
        unconditional(UNSUPPORTED),
        SeccompAction::Errno(EOPNOTSUPP as u32),
        SeccompAction::Allow,
    )?;
    apply(unconditional(IGNORED), SeccompAction::Errno(0), SeccompAction::Allow)?;
    // "Not implemented" makes a library fall back on an older call, as from `clone3` to `clone`.
    apply(allowed, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))
}
