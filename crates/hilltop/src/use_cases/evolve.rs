use std::path::PathBuf;

use hilltop_contest::{Entrant, Plan, unused_name};
use hilltop_engine::{Rules, Seed};
use hilltop_search::{Bred, Judge};
use serde::Serialize;

use super::checker::Checker;
use crate::observer::or_silent;
use crate::{
    Arena, Budget, Contest, CurvePoint, Entry, EntrySource, Error, Observer, Report, Setup, Store,
};

/// The result is judged by so many times the rounds of a contest.
const JUDGING_FACTOR: u32 = 2;

/// How [`Arena::evolve`] searches.
#[must_use]
pub struct EvolveOptions<'a> {
    pub(crate) budget: Budget,
    pub(crate) ancestors: Vec<EntrySource>,
    pub(crate) name: String,
    pub(crate) checkpoint: Option<PathBuf>,
    pub(crate) observer: Option<&'a mut dyn Observer>,
}

impl<'a> EvolveOptions<'a> {
    /// A search that begins from the game's examples, and calls its result `Evolved`.
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            ancestors: Vec::new(),
            name: "Evolved".into(),
            checkpoint: None,
            observer: None,
        }
    }

    /// Adds bots to begin from. No code but theirs enters the result.
    pub fn ancestors(mut self, entries: impl IntoIterator<Item = impl Into<EntrySource>>) -> Self {
        self.ancestors.extend(entries.into_iter().map(Into::into));
        self
    }

    /// Names the result.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Keeps the search in this file, and goes on from what the file holds.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Follows the work, and may stop it.
    pub fn observer(self, observer: &'a mut dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }
}

/// As JSON, this is what `evolve --format json` prints.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Evolution {
    /// The best bot.
    #[serde(skip)]
    pub entry: Entry,
    /// What it is called in `report`.
    pub name: String,
    /// The game, its edition and its options.
    #[serde(flatten)]
    pub rules: Rules,
    /// With this seed and a budget of matches, the search repeats.
    pub seed: String,
    /// False if it was stopped before its end.
    pub complete: bool,
    /// How many the search played, short ones included.
    pub matches: u64,
    /// How many bots it bred.
    pub candidates: u64,
    /// The best bot's mean in full matches, as the search went.
    pub curve: Vec<CurvePoint>,
    /// A contest of the best bot and the opponents, on seeds that the search has not met. There is none if the search was stopped.
    pub report: Option<Report>,
}

impl Arena {
    /// Breeds a bot that does well against the setup's entries, in a game that has a [`Breeder`](crate::engine::Breeder).
    pub fn evolve(&self, setup: &Setup, options: EvolveOptions) -> Result<Evolution, Error> {
        let (checker, observer) = (Checker::new(self, setup)?, or_silent(options.observer));
        let ancestors = checker.playable(&options.ancestors, observer)?;
        self.search(
            setup,
            &checker,
            options.checkpoint.as_deref(),
            observer,
            |judge, checkpoint| {
                let Bred { entry, complete, matches, candidates, curve } =
                    hilltop_search::evolve(judge, &ancestors, options.budget, checkpoint)?;
                let name = unused_name(&options.name, &judge.opponents);
                let entry = Entry::new(&name, entry.extension(), entry.bytes());
                let report = complete.then(|| self.judge(judge, &entry, matches)).transpose()?;
                let complete = report.as_ref().is_some_and(|report| report.complete);
                let (rules, seed) = (judge.rules.clone(), judge.seed.text().into());
                Ok(Evolution {
                    entry,
                    name,
                    rules,
                    seed,
                    complete,
                    matches,
                    candidates,
                    curve,
                    report,
                })
            },
        )
    }

    /// Each length of a search has seeds of its own, so that going on from a poor result is no second try at them.
    fn judge(&self, judge: &mut Judge, entry: &Entry, matches: u64) -> Result<Report, Error> {
        let entrants = judge
            .opponents
            .iter()
            .chain([entry])
            .map(|entry| Entrant::new(entry.clone(), entry.name().into()));
        let mut plan = Plan::new(judge.rules.clone(), entrants.collect());
        let seed = judge.seed.derive(&format!("check {matches}"));
        plan.seed =
            Some(Seed::new(String::from_iter(seed[..6].iter().map(|byte| format!("{byte:02x}")))));
        plan.games = Some(judge.game.info().default_games.saturating_mul(JUDGING_FACTOR));
        let contest = Contest::enter(&Store::temporary_with(self.registry().clone())?, plan)?;
        Ok(contest.run(judge.executor, &mut |progress| judge.monitor.progress(progress))?.0)
    }
}
