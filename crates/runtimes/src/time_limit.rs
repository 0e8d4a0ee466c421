//! A bot's total time in a match.

use std::ops::AddAssign;
use std::time::Duration;

use hilltop_engine::{Bot, Fault, FaultKind, HostError, Reply, Request};
use serde::{Deserialize, Serialize};

/// On a slow machine the counted time must still run out first, or results would depend on the machine.
const REAL_TIME_FACTOR: u32 = 3;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TimeUsed {
    /// As its runtime counts time against an allowance.
    pub(crate) counted: Duration,
    /// On a real core.
    pub(crate) real: Duration,
}

impl TimeUsed {
    /// Whether the real time is so far past `limit` that it must decide.
    pub(crate) fn is_really_past(&self, limit: Duration) -> bool {
        self.real > limit * REAL_TIME_FACTOR + Duration::from_millis(100)
    }
}

impl AddAssign for TimeUsed {
    fn add_assign(&mut self, more: Self) {
        self.counted = self.counted.saturating_add(more.counted);
        self.real = self.real.saturating_add(more.real);
    }
}

pub(crate) trait MeteredBot: Bot {
    /// In the match so far.
    fn time_used(&self) -> TimeUsed;
}

pub(crate) struct TimeLimited {
    pub(crate) bot: Box<dyn MeteredBot>,
    pub(crate) limit: Duration,
    /// Whether the counted time is real time, as a process's is.
    pub(crate) counts_real_time: bool,
    /// Set once it has run out.
    pub(crate) fault: Option<Fault>,
}

impl TimeLimited {
    fn run_out(&mut self, is_by_real_time: bool) -> Fault {
        let message = format!("it has used up its {} s for the match", self.limit.as_secs_f64());
        let mut fault = Fault::new(FaultKind::Timeout, message);
        fault.reproducible = !(is_by_real_time || self.counts_real_time);
        self.fault.insert(fault).clone()
    }
}

impl Bot for TimeLimited {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        if let Some(fault) = &self.fault {
            return Ok(Reply::failed(fault.clone()));
        }
        let used = self.bot.time_used();
        let left = self.limit.saturating_sub(used.counted);
        let is_left = left >= Duration::from_millis(1);
        if !is_left || used.is_really_past(self.limit) {
            return Ok(Reply::failed(self.run_out(is_left)));
        }
        let mut shortened = *request;
        shortened.allowance = request.allowance.min(left);
        let mut reply = self.bot.ask(&shortened)?;
        if let Some(fault) = &mut reply.failure
            && fault.kind == FaultKind::Timeout
            && left <= request.allowance
        {
            *fault = self.run_out(!fault.reproducible);
        }
        Ok(reply)
    }
}
