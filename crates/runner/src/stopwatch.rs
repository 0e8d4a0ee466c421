//! Measures how long a match waits for each bot.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use hilltop_engine::{Bot, HostError, Reply, Request};

/// By seat.
#[derive(Default)]
pub(crate) struct Stopwatch(Vec<Rc<Cell<Duration>>>);

impl Stopwatch {
    /// The same bot, timed as the next seat.
    pub(crate) fn time(&mut self, bot: Box<dyn Bot>) -> Box<dyn Bot> {
        Box::new(Timed { bot, total: Rc::clone(self.0.push_mut(Rc::default())) })
    }

    pub(crate) fn times(&self) -> Vec<Duration> {
        self.0.iter().map(|total| total.get()).collect()
    }
}

struct Timed {
    bot: Box<dyn Bot>,
    total: Rc<Cell<Duration>>,
}

impl Bot for Timed {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        let started = Instant::now();
        let reply = self.bot.ask(request);
        self.total.update(|total| total + started.elapsed());
        reply
    }
}
