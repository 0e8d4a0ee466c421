//! What one try at a match leaves to the next, when a process was killed from outside.

use hilltop_engine::{Bot, HostError, Reply, Request};
use hilltop_replay::RecordedAnswers;
use hilltop_runtimes::ForgivenKills;

/// A program that is killed so often in one match is taken to be doing that itself.
const MAX_FORGIVEN_KILLS: u32 = 25;

pub(crate) struct Attempts {
    /// By seat.
    pub(crate) forgiven: Vec<ForgivenKills>,
    pub(crate) forgiven_of_referee: ForgivenKills,
    /// How many turns the longest try has played, and so has reported.
    pub(crate) turns: u64,
    /// What the processes answered in that try.
    answers: RecordedAnswers,
}

impl Attempts {
    pub(crate) fn new(seats: usize, may_retry: bool) -> Self {
        let forgiven = || ForgivenKills::new(if may_retry { MAX_FORGIVEN_KILLS } else { 0 });
        Self {
            forgiven: (0..seats).map(|_| forgiven()).collect(),
            forgiven_of_referee: forgiven(),
            turns: 0,
            answers: RecordedAnswers::default(),
        }
    }

    pub(crate) fn note_failure(&mut self, turns: u64, answers: RecordedAnswers) {
        if turns >= self.turns {
            (self.turns, self.answers) = (turns, answers);
        }
    }

    /// The bot is asked everything again, but its earlier answers stand. So it gains nothing by
    /// having itself killed, and the match goes on from where it was.
    pub(crate) fn resume(&self, seat: usize, bot: Box<dyn Bot>) -> Box<dyn Bot> {
        match self.answers.playback(seat) {
            Some(earlier) => Box::new(Resumed { bot, earlier }),
            None => bot,
        }
    }
}

struct Resumed {
    bot: Box<dyn Bot>,
    earlier: Box<dyn Bot>,
}

impl Bot for Resumed {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        let reply = self.bot.ask(request)?;
        Ok(self.earlier.ask(request).unwrap_or(reply))
    }
}
