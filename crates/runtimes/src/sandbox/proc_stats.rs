//! Finds processes, and what they use, in `/proc`.

use std::os::unix::fs::MetadataExt;
use std::time::Duration;
use std::{fs, io};

use procfs::FromRead;
use procfs::process::{Process, Stat};
use rustix::process::{Pid, Signal, getpid, kill_process, set_child_subreaper};

use super::{Usage, Waiting};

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
pub(crate) fn members(group: u32) -> Vec<u32> {
    numbered_in("/proc").filter(|&process| may_be_in_group(process, group)).collect()
}

#[allow(unsafe_code)]
pub(crate) fn may_be_in_group(process: u32, group: u32) -> bool {
    // SAFETY: `getpgid` takes and gives plain numbers. The safe wrapper cannot express the group
    // of the kernel's own threads, which is 0.
    unsafe { libc::getpgid(process as i32) == group as i32 }
}

/// Whether all its threads have ended, and it only waits to be reaped.
pub(crate) fn has_ended(process: u32) -> bool {
    Stat::from_file(format!("/proc/{process}/stat"))
        .map_or(true, |stat| stat.state == 'Z' && stat.num_threads == 1)
}

fn numbered_in(folder: &str) -> impl Iterator<Item = u32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|item| item.ok()?.file_name().to_str()?.parse().ok())
}

/// Ends what a supervisor that was killed has left. No new process gets its number while any is.
pub(crate) fn kill_session(session: u32) {
    let is_member = |process: &u32| {
        Stat::from_file(format!("/proc/{process}/stat"))
            .is_ok_and(|stat| stat.session as u32 == session && stat.state != 'Z')
    };
    // Again and again, as they may be forking.
    for _ in 0..100 {
        let members = numbered_in("/proc")
            .filter(is_member)
            .filter_map(|process| Pid::from_raw(process as i32));
        if members.filter(|&process| kill_process(process, Signal::KILL).is_ok()).count() == 0 {
            break;
        }
    }
}

/// How many processes the kernel has killed for want of memory.
pub(crate) fn oom_kills() -> u64 {
    procfs::vmstat().ok().and_then(|figures| Some(*figures.get("oom_kill")? as u64)).unwrap_or(0)
}

/// What a process is asleep for. `pipe` is the inode of its input.
pub(crate) fn waiting(process: u32, pipe: u64) -> Waiting {
    let of_thread =
        |thread: u32| match fs::read_to_string(format!("/proc/{process}/task/{thread}/syscall")) {
            Ok(call) => waiting_in(&call, thread == process, |descriptor| {
                fs::metadata(format!("/proc/{process}/fd/{descriptor}"))
                    .is_ok_and(|file| file.ino() == pipe)
            }),
            // Some systems hide the call, and sleep is then the only sign.
            Err(_) if thread == process && usage(process).is_some_and(|usage| !usage.is_awake) => {
                Waiting::ForInputOrTimer
            }
            Err(_) => Waiting::No,
        };
    match of_thread(process) {
        Waiting::No => numbered_in(&format!("/proc/{process}/task"))
            .skip(1)
            .map(of_thread)
            .max()
            .unwrap_or(Waiting::No),
        waiting => waiting,
    }
}

/// `call` is a system call's number and its arguments. Helper threads poll all the time, so only
/// the main thread's polling counts.
fn waiting_in(call: &str, is_main: bool, is_input: impl Fn(u64) -> bool) -> Waiting {
    let mut words = call.split_whitespace();
    let number = words.next().and_then(|word| word.parse().ok()).unwrap_or(-1);
    let mut argument = || u64::from_str_radix(words.next()?.trim_start_matches("0x"), 16).ok();
    let arguments: [u64; 5] = std::array::from_fn(|_| argument().unwrap_or(0));
    let has_no_timeout = match number {
        libc::SYS_read | libc::SYS_readv if is_input(arguments[0]) => return Waiting::ForInput,
        _ if !is_main => return Waiting::No,
        libc::SYS_epoll_pwait => (arguments[3] as i32) < 0,
        libc::SYS_ppoll if arguments[1] > 0 => arguments[2] == 0,
        libc::SYS_pselect6 if arguments[0] > 0 => arguments[4] == 0,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => (arguments[3] as i32) < 0,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll if arguments[1] > 0 => (arguments[2] as i32) < 0,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select if arguments[0] > 0 => arguments[4] == 0,
        _ => return Waiting::No,
    };
    if has_no_timeout { Waiting::ForEvents } else { Waiting::ForInputOrTimer }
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
