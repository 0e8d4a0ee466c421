//! What keeps a process in, and how much it has used. `docs/sandbox.md` gives the limits.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod proc_stats;
#[cfg(target_os = "linux")]
mod shared_memory;
#[cfg(target_os = "linux")]
mod syscalls;
#[cfg(target_os = "linux")]
use self::linux::confine;
#[cfg(target_os = "linux")]
pub(crate) use self::{
    linux::{confine_engine, confine_node, is_available, limit},
    proc_stats::{
        adopt_orphans, has_ended, kill_session, may_be_in_group, members, oom_kills, orphans_cpu,
        usage, waiting,
    },
    shared_memory::mount_private_shm,
};

#[cfg(not(target_os = "linux"))]
mod unsupported;
#[cfg(not(target_os = "linux"))]
pub(crate) use self::unsupported::*;

/// What a sandboxed program may touch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Policy {
    pub(crate) readable: Vec<PathBuf>,
    pub(crate) writable: Vec<PathBuf>,
    pub(crate) memory_bytes: u64,
    pub(crate) disk_bytes: u64,
    pub(crate) has_private_shm: bool,
    /// The newest to use, if the kernel has it.
    pub(crate) landlock_abi: u8,
}

/// Of a whole bot, with its processes counted too.
pub(crate) const MAX_THREADS: u64 = 128;

/// What a process is asleep for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) enum Waiting {
    /// It is running, or sleeps for something else.
    No,
    ForInputOrTimer,
    /// One thread is reading, and others may have work to come.
    ForInput,
    /// Its main thread polls, with no timer pending.
    ForEvents,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    /// With that of the children that it has waited for.
    pub(crate) cpu: Duration,
    pub(crate) resident_bytes: u64,
    pub(crate) threads: u64,
    /// Whether any thread is running or waiting for a core.
    pub(crate) is_awake: bool,
}

/// `arguments` are a [`Policy`] as JSON, and then the command to become.
pub(crate) fn launch_confined(parent: u32, arguments: &[OsString]) -> io::Result<()> {
    let [policy, program, rest @ ..] = arguments else {
        return Err(io::Error::other("there is no command"));
    };
    confine(parent, &serde_json::from_slice(policy.as_encoded_bytes())?)?;
    let cause = Command::new(program).args(rest).exec();
    Err(io::Error::other(format!("cannot run {}: {cause}", program.display())))
}
