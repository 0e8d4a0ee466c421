use crate::setup::gather;
use crate::{Arena, Error, Setup, Submissions};

impl Arena {
    /// Finds each entry's errors and warnings, and sends each hosted bot its game's messages.
    /// Entries with errors are no failure here: [`Submissions::invalid`] lists them.
    pub fn check(&self, setup: &Setup) -> Result<Submissions, Error> {
        let referee = self.referee();
        let game = self.playable_game(&setup.game, &referee)?;
        let rules = setup.rules(game.info(), None)?;
        let mut submissions = gather(self.registry(), game, &setup.entries)?;
        submissions.check(&referee, game, &rules)?;
        submissions.rehearse(&referee, game, &rules)?;
        Ok(submissions)
    }
}
