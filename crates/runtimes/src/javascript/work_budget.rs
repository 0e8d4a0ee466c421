//! The work budget, and the virtual clock that runs on it.
//!
//! QuickJS polls for an interrupt once in 10,000 calls and jumps. That does not depend on the
//! machine or its load, so one poll stands for one millisecond. It does not poll inside a built-in
//! function, so a bot that looks at its clock is also charged for those.

use std::cell::Cell;
use std::time::Duration;

use crate::cpu_clock::CpuClock;
use crate::time_limit::TimeUsed;

/// A script can swallow an interrupt, as a promise's executor does. After so many it is ended.
const MAX_INTERRUPTS: u64 = 20;
const MILLISECOND: u64 = 1_000_000;
const NANOSECONDS_TO_READ: u64 = 2000;

#[derive(Clone, Default)]
pub(super) struct WorkBudget {
    allowed: Cell<u64>,
    polls: Cell<u64>,
    /// Nanoseconds since the VM began.
    now: Cell<u64>,
    /// Nanoseconds in this exchange, besides the polls.
    charged: Cell<u64>,
    is_charging: Cell<bool>,
    cpu: CpuClock,
    saw_real_clock: Cell<bool>,
}

pub(super) enum Verdict {
    Continue,
    Interrupt,
    Unstoppable,
}

impl WorkBudget {
    /// Begins an exchange.
    pub(super) fn allow(&self, allowance: Duration) {
        self.allowed.set(allowance.as_millis() as u64);
        self.polls.set(0);
        self.charged.set(0);
        self.cpu.resume();
    }

    /// Puts the virtual clock back to where it was between two exchanges.
    pub(super) fn restore(&self, earlier: &Self) {
        self.now.set(earlier.now.get());
        self.is_charging.set(earlier.is_charging.get());
        self.cpu.restart();
    }

    /// Ends an exchange. Gives its time, and whether the bot was shown a real clock in it.
    pub(super) fn finish(&self) -> (TimeUsed, bool) {
        (TimeUsed { counted: self.counted(), real: self.cpu.lap() }, self.saw_real_clock.take())
    }

    pub(super) fn poll(&self) -> Verdict {
        // The first poll may come after next to no work, so it takes no time.
        self.pass(if self.polls.get() > 0 { MILLISECOND } else { 0 });
        self.polls.update(|polls| polls + 1);
        match self.polls.get().saturating_sub(self.allowed.get()) {
            0 => Verdict::Continue,
            1..=MAX_INTERRUPTS => Verdict::Interrupt,
            _ => Verdict::Unstoppable,
        }
    }

    /// True the first time.
    pub(super) fn start_charging(&self) -> bool {
        !self.is_charging.replace(true)
    }

    /// Advances the clock. The budget is not touched, so a bot loses nothing by watching its time.
    pub(super) fn charge(&self, nanoseconds: u64) {
        if self.is_charging.get() {
            self.charged.update(|charged| charged.saturating_add(nanoseconds));
            self.pass(nanoseconds);
        }
    }

    fn pass(&self, nanoseconds: u64) {
        self.now.update(|now| now.saturating_add(nanoseconds));
    }

    fn counted(&self) -> Duration {
        Duration::from_millis(self.polls.get()) + Duration::from_nanos(self.charged.get())
    }

    pub(super) fn is_spent(&self) -> bool {
        self.polls.get() > self.allowed.get()
    }

    pub(super) fn allowance(&self) -> Duration {
        Duration::from_millis(self.allowed.get())
    }

    /// Milliseconds since the VM began.
    pub(super) fn now(&self) -> u64 {
        self.now.get() / MILLISECOND
    }

    /// As [`Self::now`], for the bot itself.
    pub(super) fn read_clock(&self) -> u64 {
        self.charge(NANOSECONDS_TO_READ);
        if self.is_charging.get()
            && let Some(lag) = self.cpu.lag(self.counted(), self.allowance())
        {
            self.charge(lag.as_nanos() as u64);
            self.saw_real_clock.set(true);
        }
        self.now()
    }

    pub(super) fn wait_until(&self, time: u64) {
        self.now.update(|now| now.max(time.saturating_mul(MILLISECOND)));
    }
}
