//! Keeps an executor supplied with matches, and remembers what each was for.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::Duration;

use hilltop_engine::{MatchId, MatchSpec};
use hilltop_runner::{Activity, Executor, MatchError, Played};

use crate::Error;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// How far a use case has come.
#[derive(Debug)]
#[non_exhaustive]
pub struct Progress {
    /// From 0 to 1. One that stops as soon as it knows may end before 1.
    pub share: f64,
    /// What the executor is busy with.
    pub activity: Activity,
}

/// Is told of progress many times a second, and may stop the work.
pub type OnProgress<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

pub(crate) struct Dispatcher<'a, Tag> {
    executor: &'a mut dyn Executor,
    on_progress: OnProgress<'a>,
    /// One match may serve several purposes.
    in_play: HashMap<MatchId, (MatchSpec, Vec<Tag>)>,
    /// Of a void match, so that a host need not wait for the end to learn of a broken referee.
    has_warned: bool,
}

#[expect(clippy::large_enum_variant, reason = "it is matched at once, and never kept")]
pub(crate) enum Step<Tag> {
    Ended(Vec<Tag>, MatchSpec, Result<Played, MatchError>),
    Waiting,
    Stopped,
}

impl<'a, Tag> Dispatcher<'a, Tag> {
    pub(crate) fn new(executor: &'a mut dyn Executor, on_progress: OnProgress<'a>) -> Self {
        Self { executor, on_progress, in_play: HashMap::new(), has_warned: false }
    }

    pub(crate) fn has_room(&self) -> bool {
        self.in_play.len() < self.executor.capacity()
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.in_play.is_empty()
    }

    pub(crate) fn submit(&mut self, tag: Tag, spec: MatchSpec) -> Result<(), Error> {
        let (spec, tags) = self.in_play.entry(spec.id()).or_insert((spec, Vec::new()));
        tags.push(tag);
        if tags.len() == 1 {
            self.executor.submit(spec.clone())?;
        }
        Ok(())
    }

    /// Waits a moment for a match to end. `done` of `total` matches are behind us.
    pub(crate) fn step(&mut self, done: u64, total: u64) -> Result<Step<Tag>, Error> {
        let finished = if self.is_idle() { None } else { self.executor.next(POLL_INTERVAL)? };
        let mut activity = self.executor.activity();
        if let Some((_, Err(void @ MatchError::RefereeFailed(..)))) = &finished
            && !std::mem::replace(&mut self.has_warned, true)
        {
            activity.warnings.push(format!("{void}; the other matches go on"));
        }
        let done = done as f64 + f64::from(finished.is_some()) + activity.underway;
        // Asked last: a signal that stops us may also have killed a bot, which is not its fault.
        if (self.on_progress)(Progress { share: done / total.max(1) as f64, activity }).is_break() {
            return Ok(Step::Stopped);
        }
        let ended = finished.and_then(|(id, result)| Some((self.in_play.remove(&id)?, result)));
        Ok(ended.map_or(Step::Waiting, |((spec, tags), result)| Step::Ended(tags, spec, result)))
    }
}
