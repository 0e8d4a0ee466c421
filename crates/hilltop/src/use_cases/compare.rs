use hilltop_contest::ComparisonPlan;

use super::checker::Checker;
use crate::observer::or_silent;
use crate::{Arena, Comparison, EntrySource, Error, Observer, Setup};

/// How long [`Arena::compare`] plays.
#[derive(Default)]
#[must_use]
pub struct CompareOptions<'a> {
    pub(crate) rounds: Option<u32>,
    pub(crate) margin: Option<f64>,
    pub(crate) observer: Option<&'a mut dyn Observer>,
}

impl<'a> CompareOptions<'a> {
    /// At most 50 times the game's usual rounds, and the game's own margin.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the most rounds to play.
    pub fn rounds(self, rounds: u32) -> Self {
        Self { rounds: Some(rounds), ..self }
    }

    /// Has mean scores that differ by less than `margin` count as equal.
    pub fn margin(self, margin: f64) -> Self {
        Self { margin: Some(margin), ..self }
    }

    /// Follows the work, and may stop it.
    pub fn observer(self, observer: &'a mut dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }
}

impl Arena {
    /// Tells whether `new` is better than `old`. Both play the setup's entries, on the same seeds.
    pub fn compare(
        &self,
        setup: &Setup,
        old: impl Into<EntrySource>,
        new: impl Into<EntrySource>,
        options: CompareOptions,
    ) -> Result<Comparison, Error> {
        self.compare_sources(setup, [old.into(), new.into()], options)
    }

    fn compare_sources(
        &self,
        setup: &Setup,
        versions: [EntrySource; 2],
        options: CompareOptions,
    ) -> Result<Comparison, Error> {
        let (checker, observer) = (Checker::new(self, setup)?, or_silent(options.observer));
        let mut version = |source| {
            checker
                .check_one(source, "a version", observer)?
                .all_playable()
                .map(|mut found| found.remove(0))
        };
        let versions = [version(&versions[0])?, version(&versions[1])?];
        let opponents = checker.playable(&setup.entries, observer)?;
        let Checker { referee, rules, .. } = checker;
        let (registry, seed) = (self.registry().clone(), setup.given_or_drawn_seed()?);
        let mut plan = ComparisonPlan::with_registry(registry, rules, seed, versions, opponents);
        (plan.games, plan.margin) = (options.rounds, options.margin);

        let mut executor = self.executor(&referee)?;
        observer.started(&plan.seed);
        plan.run(&mut *executor, &mut |progress| observer.progress(progress))
    }
}
