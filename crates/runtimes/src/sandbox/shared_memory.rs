//! A `/dev/shm` of a bot's own, which POSIX semaphores and so Python's `multiprocessing` need. The
//! machine's would show it other programs' memory.

use std::ffi::CString;
use std::{fs, io};

use rustix::process::{getegid, geteuid};

/// It fails on systems that keep user namespaces from ordinary users.
#[allow(unsafe_code)]
pub(crate) fn mount_private_shm(bytes: u64) -> io::Result<()> {
    let checked = |result| if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) };
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    // SAFETY: it takes plain numbers, and these flags leave the file descriptors shared as they were.
    checked(unsafe { libc::unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNS) })?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    let (kind, options) =
        (c"tmpfs".as_ptr(), CString::new(format!("size={bytes},nr_inodes=10000"))?);
    let flags = libc::MS_NOSUID | libc::MS_NODEV;
    // SAFETY: every string ends in NUL and outlives the call.
    checked(unsafe {
        libc::mount(kind, c"/dev/shm".as_ptr(), kind, flags, options.as_ptr().cast())
    })
}
