//! What all requests share.

use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hilltop_contest::{Store, random_seed};
use hilltop_runner::{Referee, Runtimes, Settings};

use crate::Error;
use crate::boards::Boards;
use crate::gate::Gate;
use crate::jobs::Jobs;
use crate::studio::Studio;

pub(crate) struct App {
    pub(crate) store: Store,
    pub(crate) token: Option<String>,
    /// Lets a page's import map past its content security policy.
    pub(crate) nonce: String,
    pub(crate) boards: Boards,
    pub(crate) studio: Studio,
    pub(crate) jobs: Jobs,
    /// Checks have a gate of their own, so that the editor stays quick beside long fights.
    pub(crate) checks: Gate,
    pub(crate) fights: Gate,
}

impl App {
    pub(crate) fn new(
        store: Store,
        token: Option<String>,
        jobs: Option<NonZeroUsize>,
    ) -> Result<Self, Error> {
        Ok(Self {
            token,
            nonce: [random_seed()?.text(), random_seed()?.text()].concat(),
            boards: Boards::new(),
            studio: Studio::new(),
            jobs: Jobs::start(store.clone(), jobs)?,
            checks: Gate::new(),
            fights: Gate::new(),
            store,
        })
    }
}

/// A referee that never runs a program. Each task has its own, as a referee keeps every entry that it has met.
pub(crate) fn referee() -> Referee {
    let mut settings = Settings::default();
    settings.processes = false;
    Referee::new(Runtimes::new(settings))
}

/// Everything that is locked here stays valid if its holder panics.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
