//! Finds processes, and what they use, in `/proc`.

use std::time::Duration;
use std::{fs, io};

use procfs::FromRead;
use procfs::process::{Process, Stat};
use rustix::process::{getpid, set_child_subreaper};

use super::Usage;

fn duration(ticks: u64) -> Duration {
    Duration::from_secs_f64(ticks as f64 / procfs::ticks_per_second() as f64)
}

pub(crate) fn usage(process: u32) -> Option<Usage> {
    let stat = Stat::from_file(format!("/proc/{process}/stat")).ok()?;
    let is_awake = |stat: &Stat| matches!(stat.state, 'R' | 'D');
    let threads =
        || Process::new(stat.pid).and_then(|process| process.tasks()).into_iter().flatten();
    Some(Usage {
        cpu: duration(stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64),
        resident_bytes: stat.rss * procfs::page_size(),
        threads: stat.num_threads as u64,
        is_awake: is_awake(&stat)
            || (stat.num_threads > 1
                && threads().any(|thread| {
                    thread.and_then(|thread| thread.stat()).is_ok_and(|stat| is_awake(&stat))
                })),
    })
}

/// The processes in a process group, oldest first as a rule.
#[allow(unsafe_code)]
pub(crate) fn members(group: u32) -> Vec<u32> {
    let all = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .filter_map(|item| item.ok()?.file_name().to_str()?.parse().ok());
    // SAFETY: `getpgid` takes and gives plain numbers. The safe wrapper cannot express the group
    // of the kernel's own threads, which is 0.
    let is_member = |&process: &u32| unsafe { libc::getpgid(process as i32) } == group as i32;
    all.filter(is_member).collect()
}

/// Has a bot's orphans come to this process, which can then count their time and reap them.
pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// The time of all that this process has reaped.
pub(crate) fn orphans_cpu() -> Duration {
    Stat::from_file("/proc/self/stat")
        .map_or(Duration::ZERO, |stat| duration((stat.cutime + stat.cstime) as u64))
}
