//! Keeps an executor supplied with rounds, and puts their matches together again.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use hilltop_contest::GroupId;
use hilltop_engine::{Entry, MatchId, MatchSpec};
use hilltop_runner::{Executor, LocalExecutor, MatchError, Played, Referee};

use super::queue::{Payer, Queue};
use crate::app::App;
use crate::error::Result;

/// While matches are quicker than this, more and more may wait in the executor, to keep it busy while results are saved.
const QUICK_SECONDS: f64 = 0.1;
const MAX_MATCHES_A_JOB: usize = 12;
/// An executor keeps every entry that it has met. It is replaced once so many of them have left.
const MAX_STALE: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// With the round, from 0.
    Group(GroupId, u32),
    Try(u64),
}

pub(super) type Results = Vec<(MatchSpec, Result<Played, MatchError>)>;

struct RoundInPlay {
    purpose: Purpose,
    matches: Vec<(MatchSpec, Option<Result<Played, MatchError>>)>,
}

struct MatchInPlay {
    payer: Payer,
    is_first_round: bool,
    since: Instant,
    /// Each round that waits for it, by number, and its place in that round.
    wanted_by: Vec<(u64, usize)>,
}

pub(super) struct Dispatcher {
    app: Arc<App>,
    executor: Option<Box<dyn Executor>>,
    /// The executor's, and how many there have been.
    referee: Option<Arc<Referee>>,
    executors: u64,
    jobs: usize,
    rounds: HashMap<u64, RoundInPlay>,
    matches: HashMap<MatchId, MatchInPlay>,
    rounds_begun: u64,
    /// How many matches in a row have been quick.
    quick: usize,
    stale: usize,
}

impl Dispatcher {
    pub(super) fn new(app: Arc<App>) -> Result<Self> {
        let jobs = app
            .options
            .jobs
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, usize::from);
        let (executor, referee, executors, rounds, matches, rounds_begun, quick, stale) =
            Default::default();
        let mut dispatcher = Self {
            app,
            executor,
            referee,
            executors,
            jobs,
            rounds,
            matches,
            rounds_begun,
            quick,
            stale,
        };
        dispatcher.executor()?;
        Ok(dispatcher)
    }

    fn executor(&mut self) -> Result<&mut Box<dyn Executor>> {
        if let Some(executor) = self.executor.take() {
            return Ok(self.executor.insert(executor));
        }
        let referee = self.referee.insert(Arc::new(self.app.referee()?));
        self.executors += 1;
        Ok(self.executor.insert(match &self.app.options.executor {
            Some(make) => make(referee)?,
            None => Box::new(LocalExecutor::new(Arc::clone(referee), self.app.options.jobs)?),
        }))
    }

    /// If the executor has found errors in `entry`, this gives its number, and has it replaced so that the entry gets another chance.
    pub(super) fn fails_to_load(&mut self, entry: &Entry) -> Option<u64> {
        let found =
            self.referee.as_ref()?.check(self.app.game, &self.app.options.rules, entry).ok()?;
        found.iter().find(|found| found.is_error())?;
        self.stale = MAX_STALE;
        Some(self.executors)
    }

    /// A bot is about to play that may be slow.
    pub(super) fn expect_strangers(&mut self) {
        self.quick = 0;
    }

    /// How many matches to have out. Few, as whoever comes next has to wait for them.
    pub(super) fn window(&self) -> usize {
        match (&self.executor, &self.app.options.executor) {
            (Some(executor), Some(_)) => executor.capacity(),
            _ => (self.jobs + self.quick / 2).min(self.jobs * MAX_MATCHES_A_JOB),
        }
    }

    pub(super) fn has_room(&mut self) -> bool {
        if self.stale >= MAX_STALE && self.matches.is_empty() {
            (self.executor, self.stale) = (None, 0);
        }
        self.stale < MAX_STALE && self.matches.len() < self.window()
    }

    pub(super) fn is_idle(&self) -> bool {
        self.matches.is_empty()
    }

    /// An entry will not play again. A large one counts for more, as does one with an interpreter of its own.
    pub(super) fn note_gone(&mut self, entry: &Entry) {
        self.stale +=
            (entry.size() >> 20) + if self.app.game.info().is_process(entry) { 8 } else { 1 };
    }

    pub(super) fn begin(
        &mut self,
        queue: &mut Queue,
        payer: Payer,
        purpose: Purpose,
        specs: Vec<MatchSpec>,
    ) -> Result<()> {
        self.rounds_begun += 1;
        for (place, spec) in specs.iter().enumerate() {
            let (id, is_first_round) = (spec.id(), matches!(purpose, Purpose::Group(_, 0)));
            if !self.matches.contains_key(&id) {
                self.executor()?.submit(spec.clone())?;
                queue.began(payer);
            }
            let new = || MatchInPlay {
                payer,
                is_first_round,
                since: Instant::now(),
                wanted_by: Vec::new(),
            };
            self.matches.entry(id).or_insert_with(new).wanted_by.push((self.rounds_begun, place));
        }
        let matches = specs.into_iter().map(|spec| (spec, None)).collect();
        self.rounds.insert(self.rounds_begun, RoundInPlay { purpose, matches });
        Ok(())
    }

    /// The matches of the other rounds are played to their ends, and dropped.
    pub(super) fn keep(&mut self, is_wanted: impl Fn(Purpose) -> bool) {
        self.rounds.retain(|_, round| is_wanted(round.purpose));
    }

    pub(super) fn is_playing(&self, purpose: Purpose) -> bool {
        self.rounds.values().any(|round| round.purpose == purpose)
    }

    /// Gives up every match, and the executor with them.
    pub(super) fn reset(&mut self, queue: &mut Queue) {
        (self.executor, self.rounds, self.matches, self.stale) = Default::default();
        queue.forget_matches();
    }

    /// Waits for one match to end, and gives the rounds that it completes.
    pub(super) fn wait(
        &mut self,
        queue: &mut Queue,
        timeout: Duration,
    ) -> Result<Vec<(Purpose, Results)>> {
        let executor = self.executor()?;
        let finished = executor.next(timeout)?;
        executor.activity().warnings.into_iter().for_each(|warning| self.app.warn(warning));
        let Some((ended, result)) =
            finished.and_then(|(id, result)| Some((self.matches.remove(&id)?, result)))
        else {
            return Ok(Vec::new());
        };
        let times =
            result.as_ref().ok().map(|played| &played.times).filter(|times| !times.is_empty());
        let seconds = times.map_or(ended.since.elapsed(), |times| times.iter().sum()).as_secs_f64();
        self.quick = if seconds < QUICK_SECONDS { self.quick + 1 } else { 0 };
        queue.ended(ended.payer, seconds, ended.is_first_round);
        self.app.counters.matches.fetch_add(1, Relaxed);

        let (mut complete, copy, mut result) = (
            Vec::new(),
            result.as_ref().ok().filter(|_| ended.wanted_by.len() > 1).cloned(),
            Some(result),
        );
        for (number, place) in ended.wanted_by {
            let Some(round) = self.rounds.get_mut(&number) else { continue };
            round.matches[place].1 =
                result.take().or_else(|| Some(copy.clone().ok_or(MatchError::Stopped)));
            if round.matches.iter().all(|(_, result)| result.is_some()) {
                complete.extend(self.rounds.remove(&number).map(
                    |RoundInPlay { purpose, matches }| {
                        (
                            purpose,
                            matches
                                .into_iter()
                                .filter_map(|(spec, result)| Some((spec, result?)))
                                .collect(),
                        )
                    },
                ));
            }
        }
        Ok(complete)
    }
}
