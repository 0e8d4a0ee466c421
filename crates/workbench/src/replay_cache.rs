//! Records replays, and keeps the last few, as a visitor asks many things about one match.

use std::sync::Arc;

use hilltop_contest::{Error, Store, StoredMatch};
use hilltop_engine::{Game, MatchId, MatchSpec};
use hilltop_replay::Replay;
use hilltop_runner::{MatchOptions, Referee, Turn};
use hilltop_web::{Deadline, HttpResult};
use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

use crate::validation::validate;

const MAX_KEPT: usize = 8;
const MAX_BYTES: usize = 256 << 20;

pub(crate) struct ReplayCache(Cache<MatchId, Arc<Replay>, BySize>);

/// A small replay counts as its share of the cache, which so bounds their number too.
#[derive(Clone)]
struct BySize;

impl Weighter<MatchId, Arc<Replay>> for BySize {
    fn weight(&self, _: &MatchId, replay: &Arc<Replay>) -> u64 {
        replay.size().max(MAX_BYTES / MAX_KEPT) as u64
    }
}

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
        // One shard, so that a large replay may have all the room.
        let options = OptionsBuilder::new()
            .shards(1)
            .estimated_items_capacity(MAX_KEPT)
            .weight_capacity(MAX_BYTES as u64)
            .build();
        let options = options.expect("both capacities are set");
        Self(Cache::with_options(
            options,
            BySize,
            DefaultHashBuilder::default(),
            DefaultLifecycle::default(),
        ))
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
