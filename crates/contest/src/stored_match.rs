//! One match of a store, found by its id and recorded.

use std::ops::ControlFlow;

use hilltop_engine::text::shorten;
use hilltop_engine::{MatchSpec, Outcome};
use hilltop_replay::Replay;
use hilltop_runner::{MatchOptions, RecordedAnswers, Referee, Turn};

use crate::verify::difference;
use crate::{Error, Store};

/// A match as a database holds it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredMatch {
    /// All that is needed to play it again.
    pub spec: MatchSpec,
    /// How it ended then.
    pub outcome: Outcome,
    /// What its process bots answered.
    answers: RecordedAnswers,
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
        Ok(Self { answers: store.recorded_answers(spec.id())?, spec, outcome })
    }

    /// `None` if the store has no result for this match. It is found even if the game had fewer
    /// options or an earlier revision then, and so gave it another id.
    pub fn of(store: &Store, spec: &MatchSpec) -> Result<Option<Self>, Error> {
        for rules in [spec.rules.clone()].into_iter().chain(store.rules_like(&spec.rules)?) {
            let id = MatchSpec::new(rules, spec.seed.clone(), spec.seats.clone()).id();
            if store.holds(id)? {
                return Self::find(store, &id.to_string()).map(Some);
            }
        }
        Ok(None)
    }

    /// What its process bots answered. Other bots answer the same again.
    pub fn recorded_answers(&self) -> &RecordedAnswers {
        &self.answers
    }

    /// The released name of [`Self::record_replay`].
    #[deprecated = "use `record_replay`"]
    pub fn film(
        &self,
        referee: &Referee,
        options: MatchOptions,
        on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Replay, Error> {
        self.record_replay(referee, options, on_turn)
    }

    /// Process bots are played from their recorded answers. A replay that would show another result is refused.
    pub fn record_replay(
        &self,
        referee: &Referee,
        options: MatchOptions,
        on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Replay, Error> {
        let mut options = options;
        options.playback = Some(&self.answers);
        let replay = referee.record_replay(&self.spec, options, on_turn);
        let replay = replay.map_err(|cause| Error::in_match(&self.spec, cause))?;
        match difference(&self.outcome, replay.outcome()) {
            None => Ok(replay),
            Some(cause) => Err(Error::Refused(format!(
                "match {} cannot be replayed as it was played: {cause}",
                replay.id()
            ))),
        }
    }
}
