//! What the use cases that set some bots against opponents begin with.

use std::sync::Arc;

use hilltop_engine::{Game, Rules};
use hilltop_runner::Referee;

use crate::setup::gather;
use crate::{Arena, Entry, EntrySource, Error, Observer, Registry, Setup, Submissions};

/// A game that can be played, its rules, and a referee to check entries with.
pub(super) struct Checker<'a> {
    pub(super) referee: Arc<Referee>,
    pub(super) game: &'static dyn Game,
    pub(super) rules: Rules,
    registry: &'a Registry,
}

impl<'a> Checker<'a> {
    pub(super) fn new(arena: &'a Arena, setup: &Setup) -> Result<Self, Error> {
        let referee = arena.referee();
        let game = arena.playable_game(&setup.game, &referee)?;
        Ok(Self {
            rules: setup.rules(game.info(), None)?,
            referee,
            game,
            registry: arena.registry(),
        })
    }

    /// They may have errors. No `sources` mean the examples.
    pub(super) fn check(
        &self,
        sources: &[EntrySource],
        observer: &mut dyn Observer,
    ) -> Result<Submissions, Error> {
        let mut submissions = gather(self.registry, self.game, sources)?;
        submissions.check(&self.referee, self.game, &self.rules)?;
        observer.checked(&submissions);
        Ok(submissions)
    }

    /// As [`Self::check`], for a source that must be a single entry. `role` is what it is to the user.
    pub(super) fn check_one(
        &self,
        source: &EntrySource,
        role: &str,
        observer: &mut dyn Observer,
    ) -> Result<Submissions, Error> {
        let found = self.check(std::slice::from_ref(source), observer)?;
        match (found.submissions.len(), source) {
            (count @ 2.., EntrySource::Path(path)) => Err(Error::Entries(format!(
                "{} is {count} entries, and {role} is one",
                path.display()
            ))),
            _ => Ok(found),
        }
    }

    pub(super) fn playable(
        &self,
        sources: &[EntrySource],
        observer: &mut dyn Observer,
    ) -> Result<Vec<Entry>, Error> {
        self.check(sources, observer)?.all_playable()
    }
}
