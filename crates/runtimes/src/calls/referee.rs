//! A referee's own time in a match, and the place at which it failed.

use std::time::Duration;

use hilltop_engine::{Bot, Entry, FaultKind, HostError, Reply, Request};

use crate::locate;
use crate::time_limit::MeteredBot;

/// Each command is charged this, so that a referee that asks for ever runs out too.
const COMMAND_COST: Duration = Duration::from_micros(10);
/// A replay's frames take time that the match did not need when it was scored.
const FILMING_FACTOR: u32 = 4;

pub(crate) struct BudgetedReferee {
    bot: Box<dyn MeteredBot>,
    entry: Entry,
    budget: Duration,
    limit: Duration,
    charged: Duration,
}

impl BudgetedReferee {
    pub(crate) fn new(
        bot: Box<dyn MeteredBot>,
        entry: Entry,
        budget: Duration,
        is_watched: bool,
    ) -> Self {
        let limit = if is_watched { FILMING_FACTOR * budget } else { budget };
        Self { bot, entry, budget, limit, charged: Duration::ZERO }
    }
}

impl Bot for BudgetedReferee {
    /// The message of a failure is one line, which begins with the file and the line.
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        self.charged += COMMAND_COST;
        let (used, mut request) = (self.bot.time_used(), *request);
        // With nothing left it is still asked, as the timeout then tells where it is.
        request.allowance = match used.is_really_past(self.limit) {
            true => Duration::ZERO,
            false => self.limit.saturating_sub(used.counted + self.charged),
        };
        let mut reply = self.bot.ask(&request)?;
        if let Some(fault) = &mut reply.failure {
            let mut error = locate(fault, &self.entry);
            if fault.kind == FaultKind::Timeout {
                let seconds = self.budget.as_secs_f64();
                error.message = format!(
                    "the referee has used up its {seconds} s for the match (`referee_seconds`)"
                );
            } else if crate::advice::lacks_a_file(&error.message) {
                error.message +=
                    "; a referee has only its imports, and what game.toml lists under `data`";
            }
            fault.message = error.summary(if error.position().is_some() {
                Entry::MANIFEST
            } else {
                self.entry.main_file().0
            });
        }
        Ok(reply)
    }
}
