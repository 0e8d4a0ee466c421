//! What [`Arena::tune`] and [`Arena::evolve`] share.

use std::ops::ControlFlow;
use std::path::Path;

use hilltop_search::{Checkpoint, Judge, Monitor};

use super::checker::Checker;
use crate::{Arena, CurvePoint, Error, Observer, Progress, Setup};

struct Observed<'a>(&'a mut dyn Observer);

impl Monitor for Observed<'_> {
    fn progress(&mut self, progress: Progress) -> ControlFlow<()> {
        self.0.progress(progress)
    }

    fn curve(&mut self, curve: &[CurvePoint]) {
        self.0.curve(curve);
    }

    fn warning(&mut self, text: &str) {
        self.0.warning(text);
    }
}

impl Arena {
    /// Runs `search` against the setup's entries. With no seed given, it has that of the checkpoint.
    pub(super) fn search<T>(
        &self,
        setup: &Setup,
        checker: &Checker,
        checkpoint: Option<&Path>,
        observer: &mut dyn Observer,
        search: impl FnOnce(&mut Judge, &mut Checkpoint) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let opponents = checker.playable(&setup.entries, observer)?;
        let mut saved = checkpoint.map(Checkpoint::open).transpose()?.unwrap_or_default();
        let seed =
            setup.given_seed()?.or(saved.seed()).map_or_else(hilltop_contest::random_seed, Ok)?;
        if let Some(path) = checkpoint.filter(|_| saved.seed().is_some()) {
            observer.note(&format!("going on from {}", path.display()));
        }
        let mut executor = self.executor(&checker.referee)?;
        observer.started(&seed);
        let mut judge = Judge {
            game: checker.game,
            rules: checker.rules.clone(),
            seed,
            opponents,
            referee: &checker.referee,
            jobs: self.local_jobs(),
            executor: &mut *executor,
            monitor: &mut Observed(observer),
        };
        search(&mut judge, &mut saved)
    }
}
