//! What both searches need: to check and play their candidates, and to tell how they are getting on.

use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use hilltop_contest::{Error, Evaluation, Lineup, Progress, Task, evaluate};
use hilltop_engine::{Diagnostic, Entry, Game, HostError, Rules, Seed};
use hilltop_runner::{Executor, Referee};
use serde::{Deserialize, Serialize};

/// The score of the best bot so far. It is flattering, as that bot was chosen for its scores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// How many matches the search had played.
    pub matches: u64,
    /// In the game's own terms.
    pub score: f64,
}

/// Follows a search.
pub trait Monitor {
    /// Is called many times a second. `Break` stops the search, which then gives its best so far.
    fn progress(&mut self, progress: Progress) -> ControlFlow<()>;

    /// Is called after each generation, with the whole curve.
    fn curve(&mut self, curve: &[CurvePoint]);

    /// Something that the user may want to act on.
    fn warning(&mut self, text: &str);
}

/// Scores candidates against opponents that have been checked.
pub struct Judge<'a> {
    /// The game.
    pub game: &'static dyn Game,
    /// Those of a full match.
    pub rules: Rules,
    /// Whence all chance comes.
    pub seed: Seed,
    /// Their names differ.
    pub opponents: Vec<Entry>,
    /// Checks the candidates, and builds those that need it.
    pub referee: &'a Referee,
    /// How many it checks at once.
    pub jobs: NonZeroUsize,
    /// Plays the matches.
    pub executor: &'a mut dyn Executor,
    /// Is told of progress.
    pub monitor: &'a mut dyn Monitor,
}

impl Judge<'_> {
    /// Each `purpose` has seeds of its own.
    pub(crate) fn lineup(
        &self,
        purpose: &str,
        rules: &Rules,
        name: &str,
        extra: Option<Entry>,
    ) -> Result<Lineup, Error> {
        let opponents = self.opponents.iter().cloned().chain(extra).collect();
        let seed = Seed::new(format!("{}/{purpose}", self.seed.text()));
        Lineup::new(self.game, rules.clone(), seed, name, opponents)
    }

    /// The first error of each entry that has one.
    pub(crate) fn check(&self, entries: &[Entry]) -> Result<Vec<Option<Diagnostic>>, Error> {
        let (next, Self { referee, game, rules, .. }) = (AtomicUsize::new(0), self);
        let work = || {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let checked =
                places.map_while(|at| Some((at, referee.check(*game, rules, entries.get(at)?))));
            Vec::from_iter(checked)
        };
        let mut checked = thread::scope(|scope| {
            let start = |_| {
                thread::Builder::new()
                    .stack_size(Referee::STACK_BYTES)
                    .spawn_scoped(scope, work)
                    .ok()
            };
            let threads = Vec::from_iter((0..self.jobs.get().min(entries.len())).map_while(start));
            Vec::from_iter(threads.into_iter().flat_map(|thread| thread.join().unwrap_or_default()))
        });
        if checked.len() < entries.len() {
            return Err(HostError::new("the threads that check bots have failed").into());
        }
        checked.sort_by_key(|&(at, _)| at);
        checked
            .into_iter()
            .map(|(_, found)| Ok(found?.into_iter().find(Diagnostic::is_error)))
            .collect()
    }

    /// `None` if it was stopped. The tasks take the search over this `share` of its way.
    pub(crate) fn play(
        &mut self,
        tasks: &[Task],
        share: Range<f64>,
    ) -> Result<Option<Vec<Evaluation>>, Error> {
        evaluate(tasks, self.executor, &mut |mut progress| {
            progress.share = (share.start + progress.share * (share.end - share.start)).min(1.0);
            self.monitor.progress(progress)
        })
    }
}

/// Drops every other point of a long curve.
pub(crate) fn extend_curve(curve: &mut Vec<CurvePoint>, point: CurvePoint) {
    const MAX_POINTS: usize = 1000;
    if curve.len() >= MAX_POINTS {
        *curve = curve.iter().copied().step_by(2).collect();
    }
    curve.push(point);
}
