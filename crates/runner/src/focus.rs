//! Runs one bot again in a recorded match, for the log and the faults of one of its units.

use hilltop_engine::{Bot, HostError, Reply, Request};

/// Whose log and faults are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Focus<'a> {
    /// Its bot is run, even if its answers are recorded.
    pub seat: usize,
    /// How many requests to the seat come before a batch, and the record in that batch.
    pub records: &'a [(usize, usize)],
}

impl Focus<'_> {
    pub(crate) fn apply(self, bot: Box<dyn Bot>) -> Box<dyn Bot> {
        Box::new(Focused { bot, records: self.records.to_vec(), asked: 0 })
    }
}

struct Focused {
    bot: Box<dyn Bot>,
    records: Vec<(usize, usize)>,
    asked: usize,
}

impl Bot for Focused {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        let wanted = self.records.iter().find(|&&(before, _)| before == self.asked);
        let mut request = *request;
        // In other batches nothing is wanted, as their logs could use up the room.
        request.focus = Some(wanted.map_or(usize::MAX, |&(_, record)| record));
        self.asked += 1;
        self.bot.ask(&request)
    }
}
