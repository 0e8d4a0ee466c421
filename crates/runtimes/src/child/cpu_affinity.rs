//! Keeps a thread and its child on one core while they take quick turns.
//!
//! Left alone, the system wakes each on an idle core, and in a virtual machine that takes longer
//! than a small bot does to answer. Nothing but speed depends on this, so errors are ignored.

#[cfg(target_os = "linux")]
use rustix::thread::{CpuSet, Pid, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// Frees both when it is dropped, which must be on the same thread and before the child ends.
pub(super) struct CpuAffinity(#[cfg_attr(not(target_os = "linux"), allow(dead_code))] u32);

#[cfg(target_os = "linux")]
impl CpuAffinity {
    pub(super) fn new(child: u32) -> Self {
        let (affinity, mut core) = (Self(child), CpuSet::new());
        if Self::usual_cores().is_some() && sched_getcpu() < CpuSet::MAX_CPU {
            core.set(sched_getcpu());
            affinity.keep_to(&core);
        }
        affinity
    }

    /// What this thread was allowed before its first pinning.
    fn usual_cores() -> Option<CpuSet> {
        thread_local!(static USUAL: Option<CpuSet> = sched_getaffinity(None).ok());
        USUAL.with(|usual| *usual)
    }

    fn keep_to(&self, cores: &CpuSet) {
        let _ = sched_setaffinity(None, cores)
            .and(sched_setaffinity(Pid::from_raw(self.0 as i32), cores));
    }
}

#[cfg(target_os = "linux")]
impl Drop for CpuAffinity {
    fn drop(&mut self) {
        Self::usual_cores().inspect(|cores| self.keep_to(cores));
    }
}

#[cfg(not(target_os = "linux"))]
impl CpuAffinity {
    pub(super) fn new(child: u32) -> Self {
        Self(child)
    }
}
