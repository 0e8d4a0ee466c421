//! The work budget, and the virtual clock that runs on it.
//!
//! QuickJS polls for an interrupt once in 10,000 calls and jumps. That does not depend on the
//! machine or its load, so one poll stands for one millisecond.

use std::cell::Cell;
use std::time::Duration;

/// A script can swallow an interrupt, as a promise's executor does. After so many it is ended.
const MAX_INTERRUPTS: u64 = 20;

#[derive(Default)]
pub(super) struct WorkBudget {
    allowed: Cell<u64>,
    polls: Cell<u64>,
    /// Milliseconds since the VM began.
    now: Cell<u64>,
}

pub(super) enum Verdict {
    Continue,
    Interrupt,
    Unstoppable,
}

impl WorkBudget {
    pub(super) fn allow(&self, allowance: Duration) {
        self.allowed.set(allowance.as_millis() as u64);
        self.polls.set(0);
    }

    pub(super) fn poll(&self) -> Verdict {
        // The first poll may come after next to no work, so it takes no time.
        self.now.update(|now| now + u64::from(self.polls.get() > 0));
        self.polls.update(|polls| polls + 1);
        match self.polls.get().saturating_sub(self.allowed.get()) {
            0 => Verdict::Continue,
            1..=MAX_INTERRUPTS => Verdict::Interrupt,
            _ => Verdict::Unstoppable,
        }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.polls.get() > self.allowed.get()
    }

    pub(super) fn allowance(&self) -> Duration {
        Duration::from_millis(self.allowed.get())
    }

    pub(super) fn now(&self) -> u64 {
        self.now.get()
    }

    pub(super) fn wait_until(&self, time: u64) {
        self.now.update(|now| now.max(time));
    }
}
