//! What all requests share.

use std::num::NonZeroUsize;

use hilltop_contest::{Store, random_seed};
use hilltop_web::Limiter;

use crate::Error;
use crate::jobs::Jobs;
use crate::leaderboard::LeaderboardCache;
use crate::limits::{MATCH_TIMEOUT, MAX_WAITING};
use crate::replay_cache::ReplayCache;

pub(crate) struct App {
    pub(crate) store: Store,
    pub(crate) token: Option<String>,
    /// Lets a page's import map past its content security policy.
    pub(crate) nonce: String,
    pub(crate) leaderboards: LeaderboardCache,
    pub(crate) replays: ReplayCache,
    pub(crate) jobs: Jobs,
    /// Checks have a limiter of their own, so that the editor stays quick beside long fights.
    pub(crate) checks: Limiter,
    pub(crate) fights: Limiter,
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
            leaderboards: LeaderboardCache::new(),
            replays: ReplayCache::new(),
            jobs: Jobs::start(store.clone(), jobs)?,
            checks: Limiter::new(MAX_WAITING, MATCH_TIMEOUT),
            fights: Limiter::new(MAX_WAITING, MATCH_TIMEOUT),
            store,
        })
    }
}
