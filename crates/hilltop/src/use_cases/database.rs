use std::path::Path;

use hilltop_engine::Seed;

use crate::observer::or_silent;
use crate::{Arena, Contest, Error, Observer, Store, Verification};

/// How much [`Arena::verify`] plays again.
#[derive(Default)]
#[must_use]
pub struct VerifyOptions<'a> {
    sample: Option<(u64, Seed)>,
    only: Option<String>,
    observer: Option<&'a mut dyn Observer>,
}

impl<'a> VerifyOptions<'a> {
    /// Every match is played again.
    pub fn new() -> Self {
        Self::default()
    }

    /// Plays only so many `matches` again, which `seed` picks.
    pub fn sample(self, matches: u64, seed: &str) -> Self {
        Self { sample: Some((matches, Seed::new(seed))), ..self }
    }

    /// Replays only the match whose id begins with `id`.
    pub fn only(self, id: impl Into<String>) -> Self {
        Self { only: Some(id.into()), ..self }
    }

    /// Follows the work, and may stop it.
    pub fn observer(self, observer: &'a mut dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }
}

impl Arena {
    /// Opens a database, and leaves the file as it is. [`Store::contests`] lists its contests, and
    /// [`Contest::stored`] reads one.
    pub fn read_database(&self, path: impl AsRef<Path>) -> Result<Store, Error> {
        Store::open_to_read_with(self.registry().clone(), path.as_ref())
    }

    /// The contest that was last run in a database. [`Contest::report`] gives its standings.
    pub fn read_contest(&self, path: impl AsRef<Path>) -> Result<Contest, Error> {
        Contest::stored(&self.read_database(path)?, None)
    }

    /// Plays a contest's matches again from its stored sources, and names any that differ.
    pub fn verify(&self, contest: &Contest, options: VerifyOptions) -> Result<Verification, Error> {
        let (mut contest, referee, observer) =
            (contest.clone(), self.referee(), or_silent(options.observer));
        contest.find_homes();
        let mut executor = self.executor(&referee)?;
        observer.started(contest.seed());
        let on_progress = &mut |progress| observer.progress(progress);
        match options.only {
            Some(id) => contest.verify_match(&id, &referee, &mut *executor, on_progress),
            None => contest.verify(options.sample, &referee, &mut *executor, on_progress),
        }
    }
}
