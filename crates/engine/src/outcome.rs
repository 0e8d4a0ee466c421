//! How a match ended.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use crate::FaultRecord;

/// The result of one match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// One score for each seat; more is better.
    pub scores: Vec<Score>,
    /// One record for each seat.
    pub faults: Vec<FaultRecord>,
    /// False if a real clock decided something.
    pub reproducible: bool,
    /// Figures about the match as a whole, by the names in [`GameInfo::figures`](crate::GameInfo).
    pub figures: BTreeMap<String, u64>,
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
        }
    }

    /// Adds one of the figures that the game's description names.
    #[must_use]
    pub fn with_figure(mut self, name: &str, value: u64) -> Self {
        self.figures.insert(name.into(), value);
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
