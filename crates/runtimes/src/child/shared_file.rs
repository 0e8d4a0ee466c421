//! A file in memory that the host writes and a child reads. It serves Node, which can map no memory.

use std::fs::File;

/// The host's handle, and one that can only read. `None` where the system has no such thing.
pub(super) fn create() -> Option<(File, File)> {
    #[cfg(target_os = "linux")]
    {
        use std::os::fd::AsRawFd;

        use rustix::fs::{MemfdFlags, memfd_create};
        use rustix::process::{Resource, getrlimit};
        // Past a limit the system would end the program.
        getrlimit(Resource::Fsize).current.is_none().then_some(())?;
        let file = memfd_create("hilltop", MemfdFlags::CLOEXEC).ok()?;
        let reading = File::open(format!("/proc/self/fd/{}", file.as_raw_fd())).ok()?;
        Some((file.into(), reading))
    }
    #[cfg(not(target_os = "linux"))]
    None
}
