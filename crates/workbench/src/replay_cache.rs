//! Records replays, and keeps the last few, as a visitor asks many things about one match.

use std::sync::Arc;

use hilltop_contest::{Error, Store, StoredMatch};
use hilltop_engine::{Game, MatchId, MatchSpec};
use hilltop_replay::Replay;
use hilltop_runner::{MatchOptions, Referee, Turn};
use hilltop_web::{ByteCache, Deadline, HttpResult, byte_cache};

use crate::validation::validate;

const MAX_KEPT: usize = 8;
const MAX_BYTES: usize = 256 << 20;

pub(crate) struct ReplayCache(ByteCache<MatchId, Arc<Replay>>);

/// A match of the host's own is shown whatever its size, and its programs give their recorded answers.
pub(crate) fn admit(
    store: &Store,
    referee: &Referee,
    game: &dyn Game,
    spec: &MatchSpec,
) -> HttpResult<Option<StoredMatch>> {
    let stored = StoredMatch::of(store, spec)?;
    if stored.is_none() {
        validate(referee, game, &spec.rules, &spec.seats)?;
    }
    Ok(stored)
}

impl ReplayCache {
    pub(crate) fn new() -> Self {
        // A small replay counts as its share of the cache, which so bounds their number too.
        Self(byte_cache(MAX_BYTES, |replay| replay.size().max(MAX_BYTES / MAX_KEPT)))
    }

    /// The replay has every bot's answers.
    pub(crate) fn record_replay(
        &self,
        store: &Store,
        referee: &Referee,
        game: &dyn Game,
        spec: &MatchSpec,
        deadline: &Deadline,
    ) -> HttpResult<Arc<Replay>> {
        self.0.get_or_insert_with(&spec.id(), || {
            let (mut options, on_turn) = (MatchOptions::default(), |_: Turn| deadline.flow());
            options.tapes_everyone = true;
            Ok(Arc::new(match admit(store, referee, game, spec)? {
                Some(stored) => stored.record_replay(referee, options, on_turn)?,
                None => referee
                    .record_replay(spec, options, on_turn)
                    .map_err(|cause| Error::in_match(spec, cause))?,
            }))
        })
    }
}
