use hilltop_contest::ScorePlan;

use super::checker::Checker;
use crate::observer::or_silent;
use crate::{Arena, EntryScore, EntrySource, Error, Observer, Setup};

/// How long [`Arena::score`] plays.
#[derive(Default)]
#[must_use]
pub struct ScoreOptions<'a> {
    pub(crate) rounds: Option<u32>,
    pub(crate) observer: Option<&'a mut dyn Observer>,
}

impl<'a> ScoreOptions<'a> {
    /// The game's usual number of rounds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of rounds.
    pub fn rounds(self, rounds: u32) -> Self {
        Self { rounds: Some(rounds), ..self }
    }

    /// Follows the work, and may stop it.
    pub fn observer(self, observer: &'a mut dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }
}

impl Arena {
    /// Plays `entry` against the setup's entries, and gives its mean score. An entry with errors gets
    /// the worst score, with those errors. `None` if the observer stopped it.
    pub fn score(
        &self,
        setup: &Setup,
        entry: impl Into<EntrySource>,
        options: ScoreOptions,
    ) -> Result<Option<EntryScore>, Error> {
        self.score_source(setup, &entry.into(), options)
    }

    fn score_source(
        &self,
        setup: &Setup,
        entry: &EntrySource,
        options: ScoreOptions,
    ) -> Result<Option<EntryScore>, Error> {
        let (checker, observer) = (Checker::new(self, setup)?, or_silent(options.observer));
        let submission =
            checker.check_one(entry, "a score's subject", observer)?.submissions.remove(0);
        let (opponents, seed) =
            (checker.playable(&setup.entries, observer)?, setup.given_or_drawn_seed()?);
        let Checker { referee, game, rules, .. } = checker;
        let mut executor = self.executor(&referee)?;
        observer.started(&seed);
        let plan = ScorePlan { game, rules, seed, submission, opponents, rounds: options.rounds };
        plan.run(&mut *executor, &mut |progress| observer.progress(progress))
    }
}
