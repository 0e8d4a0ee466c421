//! How a match ended.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use crate::FaultRecord;

/// The result of one match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// One score for each seat. More is better, unless the [seating](crate::Seating) says otherwise.
    pub scores: Vec<Score>,
    /// One record for each seat.
    pub faults: Vec<FaultRecord>,
    /// False if a real clock decided something.
    pub reproducible: bool,
    /// Figures about the match as a whole, by the names in [`GameInfo::figures`](crate::GameInfo).
    pub figures: BTreeMap<String, u64>,
    /// Figures about each seat, by names such as `lost_to_nets`. Tables show those names, with spaces.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub seat_figures: BTreeMap<String, Vec<u64>>,
}

impl Outcome {
    /// A game gets its outcome from [`Players::outcome`](crate::Players::outcome).
    pub fn new(
        scores: impl IntoIterator<Item = f64>,
        faults: Vec<FaultRecord>,
        reproducible: bool,
    ) -> Self {
        Self {
            scores: scores.into_iter().map(Score).collect(),
            faults,
            reproducible,
            figures: BTreeMap::new(),
            seat_figures: BTreeMap::new(),
        }
    }

    /// Adds one of the figures that the game's description names.
    #[must_use]
    pub fn with_figure(mut self, name: &str, value: u64) -> Self {
        self.figures.insert(name.into(), value);
        self
    }

    /// Adds a figure that has a value for each seat.
    #[must_use]
    pub fn with_seat_figure(mut self, name: &str, values: impl IntoIterator<Item = u64>) -> Self {
        self.seat_figures.insert(name.into(), values.into_iter().collect());
        self
    }
}

/// A seat's score in one match. A whole score is written to JSON with no fraction.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize)]
pub struct Score(pub f64);

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 {
            whole.serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

/// A match whose referee failed. It has no scores, and no bot is blamed for that.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VoidMatch {
    /// The referee's file and line, and what went wrong there.
    pub cause: String,
    /// By seat, the last answer that the referee was given, as text for people.
    pub last_answers: Vec<Option<String>>,
}

impl VoidMatch {
    /// Each argument is the field of that name.
    pub fn new(cause: String, last_answers: Vec<Option<String>>) -> Self {
        Self { cause, last_answers }
    }
}
