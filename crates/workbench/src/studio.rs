//! Films matches, and keeps the last few, as a visitor asks many things about one.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use hilltop_contest::{Error, Store, StoredMatch};
use hilltop_engine::{Game, MatchId, MatchSpec};
use hilltop_replay::Replay;
use hilltop_runner::{Referee, Staging, Turn};
use lru::LruCache;

use crate::app::locked;
use crate::gate::Patience;
use crate::refusal::Answer;
use crate::setup::vet;

const MOST_KEPT: NonZeroUsize = NonZeroUsize::new(8).unwrap();
const MOST_BYTES: usize = 256 << 20;

pub(crate) struct Studio(Mutex<LruCache<MatchId, Arc<Replay>>>);

/// A match of the host's own is shown whatever its size, and its programs are played from their tape.
pub(crate) fn admit(
    store: &Store,
    referee: &Referee,
    game: &dyn Game,
    spec: &MatchSpec,
) -> Answer<Option<StoredMatch>> {
    let stored = StoredMatch::of(store, spec)?;
    if stored.is_none() {
        vet(referee, game, &spec.rules, &spec.seats)?;
    }
    Ok(stored)
}

impl Studio {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(LruCache::new(MOST_KEPT)))
    }

    /// Every bot is on the replay's tape.
    pub(crate) fn film(
        &self,
        store: &Store,
        referee: &Referee,
        game: &dyn Game,
        spec: &MatchSpec,
        patience: &Patience,
    ) -> Answer<Arc<Replay>> {
        if let Some(replay) = locked(&self.0).get(&spec.id()) {
            return Ok(Arc::clone(replay));
        }
        let (mut staging, on_turn) = (Staging::default(), |_: Turn| patience.flow());
        staging.tapes_everyone = true;
        let replay = Arc::new(match admit(store, referee, game, spec)? {
            Some(stored) => stored.film(referee, staging, on_turn)?,
            None => referee
                .film(spec, staging, on_turn)
                .map_err(|cause| Error::in_match(spec, cause))?,
        });
        let mut kept = locked(&self.0);
        kept.put(spec.id(), Arc::clone(&replay));
        while kept.len() > 1
            && kept.iter().map(|(_, replay)| replay.size()).sum::<usize>() > MOST_BYTES
        {
            kept.pop_lru();
        }
        Ok(replay)
    }
}
