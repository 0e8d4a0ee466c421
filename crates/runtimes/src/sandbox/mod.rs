//! What keeps a process in, and how much it has used. `docs/sandbox.md` gives the limits.

use std::time::Duration;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
pub(crate) use self::linux::{seal, usage};

pub(crate) struct Usage {
    pub(crate) cpu: Duration,
    pub(crate) resident_bytes: u64,
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn seal(_parent: u32) -> std::io::Result<()> {
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn usage(_process: u32) -> Option<Usage> {
    None
}
