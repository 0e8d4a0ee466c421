//! Systems with no sandbox. Time there is measured on the wall clock.

use std::io;
use std::time::Duration;

use super::{Policy, Usage, Waiting};

pub(crate) fn confine_engine(_parent: u32, _runs_modules: bool) -> io::Result<()> {
    Ok(())
}

pub(super) fn confine(_parent: u32, _policy: &Policy) -> io::Result<()> {
    Err(io::Error::other("this system has no sandbox"))
}

pub(crate) fn confine_node(parent: u32, policy: &Policy) -> io::Result<()> {
    confine(parent, policy)
}

pub(crate) fn limit(_parent: u32, _data_bytes: u64, _file_bytes: u64) -> io::Result<()> {
    Ok(())
}

pub(crate) fn is_available() -> bool {
    false
}

pub(crate) fn usage(_process: u32) -> Option<Usage> {
    None
}

pub(crate) fn members(_group: u32) -> Vec<u32> {
    Vec::new()
}

pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

pub(crate) fn orphans_cpu() -> Duration {
    Duration::ZERO
}

pub(crate) fn waiting(_process: u32, _pipe: u64) -> Waiting {
    Waiting::ForInput
}

pub(crate) fn kill_session(_session: u32) {}

pub(crate) fn oom_kills() -> u64 {
    0
}

pub(crate) fn mount_private_shm(_bytes: u64) -> io::Result<()> {
    Err(io::Error::other("this system has no namespaces"))
}

pub(crate) fn may_be_in_group(_process: u32, _group: u32) -> bool {
    true
}

pub(crate) fn has_ended(_process: u32) -> bool {
    true
}
