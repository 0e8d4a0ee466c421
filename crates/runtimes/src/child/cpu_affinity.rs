//! Keeps a thread and its child on one core while they take quick turns.
//!
//! Left alone, the system wakes each on an idle core, and in a virtual machine that takes longer
//! than a small bot does to answer. Nothing but speed depends on this, so errors are ignored.

#[cfg(target_os = "linux")]
use rustix::thread::{CpuSet, Pid, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// Frees both when it is dropped, which must be on the same thread and before the child ends.
pub(crate) struct CpuAffinity(#[cfg_attr(not(target_os = "linux"), allow(dead_code))] u32);

#[cfg(target_os = "linux")]
impl CpuAffinity {
    pub(crate) fn new(child: u32) -> Self {
        let (affinity, mut core) = (Self(child), CpuSet::new());
        if Self::usual_cores().is_some() && sched_getcpu() < CpuSet::MAX_CPU {
            core.set(sched_getcpu());
            affinity.keep_to(&core);
            set_batch(true);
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
        set_batch(false);
    }
}

/// A batch thread does not cut in when it is woken, so a child gets to sleep without one more switch.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn set_batch(is_batch: bool) {
    // SAFETY: these take plain numbers, and a structure for which zeroes are valid.
    unsafe {
        thread_local!(static IS_ORDINARY: bool = unsafe { libc::sched_getscheduler(0) } == libc::SCHED_OTHER);
        if IS_ORDINARY.with(|is_ordinary| *is_ordinary) {
            libc::sched_setscheduler(
                0,
                if is_batch { libc::SCHED_BATCH } else { libc::SCHED_OTHER },
                &std::mem::zeroed(),
            );
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl CpuAffinity {
    pub(crate) fn new(child: u32) -> Self {
        Self(child)
    }
}
