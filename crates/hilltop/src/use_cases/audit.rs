use hilltop_contest::AuditPlan;

use crate::observer::or_silent;
use crate::setup::gather;
use crate::{Arena, Audit, Error, Observer, Setup};

/// How long [`Arena::audit`] plays.
#[derive(Default)]
#[must_use]
pub struct AuditOptions<'a> {
    pub(crate) samples: Option<u32>,
    pub(crate) observer: Option<&'a mut dyn Observer>,
}

impl<'a> AuditOptions<'a> {
    /// 200 samples, or 60 in a game where everyone plays at once.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many line-ups are drawn. Each is played three times.
    pub fn samples(self, samples: u32) -> Self {
        Self { samples: Some(samples), ..self }
    }

    /// Follows the work, and may stop it, which is then an error.
    pub fn observer(self, observer: &'a mut dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }
}

impl Arena {
    /// Tells whether a game is fit for a contest. The setup's entries should differ in strength.
    pub fn audit(&self, setup: &Setup, options: AuditOptions) -> Result<Audit, Error> {
        let referee = self.referee();
        let game = self.playable_game(&setup.game, &referee)?;
        let (rules, observer) = (setup.rules(game.info(), None)?, or_silent(options.observer));
        let mut submissions = gather(self.registry(), game, &setup.entries)?;
        submissions.check(&referee, game, &rules)?;
        observer.checked(&submissions);
        let mut plan =
            AuditPlan::new(rules, setup.given_or_drawn_seed()?, submissions.all_playable()?);
        plan.samples = options.samples;
        let mut executor = self.executor(&referee)?;
        observer.started(&plan.seed);
        plan.run([&referee, &self.referee()], &mut *executor, &mut |progress| {
            observer.progress(progress)
        })
    }
}
