//! One match of a store, found by its id and filmed.

use std::ops::ControlFlow;

use hilltop_engine::text::shorten;
use hilltop_engine::{MatchSpec, Outcome};
use hilltop_replay::Replay;
use hilltop_runner::{Referee, Staging, Tape, Turn};

use crate::verify::difference;
use crate::{Error, Store};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredMatch {
    pub spec: MatchSpec,
    pub outcome: Outcome,
    /// What its process bots answered.
    tape: Tape,
}

impl StoredMatch {
    /// `id` is a match's id, or enough of its start to tell it from the others.
    pub fn find(store: &Store, id: &str) -> Result<Self, Error> {
        let ends = [format!("{id:0<32}"), format!("{id:f<32}")].map(|end| end.parse());
        let [Ok(first), Ok(last)] = ends else {
            let id = shorten(id, 40);
            return Err(Error::Refused(format!(
                "`{id}` is not a match's id, which is up to 32 hexadecimal digits"
            )));
        };
        let (spec, outcome) = store.only_match(id, first..=last)?;
        Ok(Self { tape: store.tape(spec.id())?, spec, outcome })
    }

    /// `None` if the store has no result for this match.
    pub fn of(store: &Store, spec: &MatchSpec) -> Result<Option<Self>, Error> {
        store.holds(spec.id())?.then(|| Self::find(store, &spec.id().to_string())).transpose()
    }

    /// Process bots are played from the tape. A film that would show another result is refused.
    pub fn film(
        &self,
        referee: &Referee,
        staging: Staging,
        on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Replay, Error> {
        let mut staging = staging;
        staging.playback = Some(&self.tape);
        let replay = referee.film(&self.spec, staging, on_turn);
        let replay = replay.map_err(|cause| Error::in_match(&self.spec, cause))?;
        match difference(&self.outcome, replay.outcome()) {
            None => Ok(replay),
            Some(cause) => Err(Error::Refused(format!(
                "match {} cannot be filmed as it was played: {cause}",
                replay.id()
            ))),
        }
    }
}
