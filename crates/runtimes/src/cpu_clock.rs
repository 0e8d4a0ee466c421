//! The real processor time behind a bot's virtual clock.

use std::cell::Cell;
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// A virtual clock is left alone until real time is this share of the allowance, plus
/// [`MAX_SLOWNESS`] times its own reading. So at half its allowance by its own clock, a bot has had
/// at most 1.3 allowances of a core, which is less than any runtime ends it at.
const GRACE: f64 = 0.4;
const MAX_SLOWNESS: f64 = 1.8;

const SHORT_EXCHANGE: Duration = Duration::from_micros(100);
const MAX_UNTIMED: u32 = 32;

/// The allowance that real time is held against. The last of a bot's time for a match may be so
/// short that noise would decide.
pub(crate) fn real_allowance(allowance: Duration) -> Duration {
    allowance.max(Duration::from_secs(1))
}

/// All that this thread has had of a core.
pub(crate) fn thread_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

/// Times one exchange after another, on one thread.
#[derive(Clone)]
pub(crate) struct CpuClock {
    lap_began: Cell<Duration>,
    resumed: Cell<Instant>,
    untimed: Cell<u32>,
}

impl Default for CpuClock {
    fn default() -> Self {
        Self { lap_began: thread_time().into(), resumed: Instant::now().into(), untimed: 0.into() }
    }
}

impl CpuClock {
    /// Notes that an exchange begins.
    pub(crate) fn resume(&self) {
        self.resumed.set(Instant::now());
    }

    /// Forgets the time that no lap has had yet.
    pub(crate) fn restart(&self) {
        self.lap_began.set(thread_time());
        self.untimed.set(0);
    }

    /// The time since the last call. Reading it takes a system call, so short exchanges are added up first.
    pub(crate) fn lap(&self) -> Duration {
        self.untimed.update(|count| count + 1);
        if self.untimed.get() < MAX_UNTIMED && self.resumed.get().elapsed() < SHORT_EXCHANGE {
            return Duration::ZERO;
        }
        self.untimed.set(0);
        let now = thread_time();
        now.saturating_sub(self.lap_began.replace(now))
    }

    /// How far a virtual clock that has `counted` so much of this exchange must jump, so that a bot
    /// which trusts it is not ended for its real time.
    pub(crate) fn lag(&self, counted: Duration, allowance: Duration) -> Option<Duration> {
        let tolerated = real_allowance(allowance).mul_f64(GRACE) + counted.mul_f64(MAX_SLOWNESS);
        // The wall clock is far cheaper to read, and is never the slower.
        if self.resumed.get().elapsed() <= tolerated {
            return None;
        }
        let used = thread_time().saturating_sub(self.lap_began.get());
        used.checked_sub(tolerated).map(|excess| excess.div_f64(MAX_SLOWNESS))
    }
}
