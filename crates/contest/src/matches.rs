//! The matches of a report.

use std::collections::{BTreeMap, BTreeSet};

use hilltop_engine::{FaultRecord, MatchId, Outcome, Score, Seating};
use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};

use crate::contest_spec::ContestSpec;
use crate::store::{ContestKey, MatchRow};
use crate::{Error, Store};

/// The result of one match. Its lists are all by seat.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchReport {
    /// The hash of all that decides the match.
    pub id: MatchId,
    /// With this seed and these seats, `play` plays the same match.
    pub seed: String,
    /// The entries' names.
    pub seats: Vec<String>,
    /// More is better, unless the report says that the lowest wins.
    pub scores: Vec<Score>,
    /// In JSON, each is only a count.
    #[serde(serialize_with = "totals")]
    pub faults: Vec<FaultRecord>,
    /// False if a real clock decided something.
    pub reproducible: bool,
    /// The game's own figures, by name.
    pub figures: BTreeMap<String, u64>,
    /// Its figures about each seat, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub seat_figures: BTreeMap<String, Vec<u64>>,
    #[serde(skip)]
    pub(crate) seating: Seating,
}

fn totals<S: Serializer>(records: &[FaultRecord], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(records.iter().map(FaultRecord::total))
}

impl MatchReport {
    /// `None` if the entry has no seat.
    pub fn score_of(&self, name: &str) -> Option<f64> {
        Some(self.scores[self.seats.iter().position(|seat| seat == name)?].0)
    }

    /// How much better the entry did than the best of the others, so below 0 if it lost.
    pub fn lead_of(&self, name: &str) -> Option<f64> {
        let others = self.seats.iter().zip(&self.scores).filter(|(seat, _)| *seat != name);
        let best = others.map(|(_, score)| self.seating.merit(score.0)).reduce(f64::max);
        Some(self.seating.merit(self.score_of(name)?) - best.unwrap_or_default())
    }

    /// [`Self::lead_of`] for each seat.
    pub fn leads(&self) -> Vec<f64> {
        let merits = Vec::from_iter(self.scores.iter().map(|score| self.seating.merit(score.0)));
        let mut sorted = merits.clone();
        sorted.sort_by(|a, b| b.total_cmp(a));
        let best_other =
            |merit: f64| sorted.get(usize::from(merit == sorted[0])).copied().unwrap_or_default();
        merits.iter().map(|&merit| merit - best_other(merit)).collect()
    }

    /// `None` if the match has no result.
    pub(crate) fn new(row: MatchRow, spec: &ContestSpec) -> Option<Self> {
        let seats = row.names(spec);
        Some(Self::of(row.id, row.seed, seats, row.outcome.ok()?, spec.seating))
    }

    pub(crate) fn of(
        id: MatchId,
        seed: String,
        seats: Vec<String>,
        outcome: Outcome,
        seating: Seating,
    ) -> Self {
        let Outcome { scores, faults, reproducible, figures, seat_figures, .. } = outcome;
        Self { id, seed, seats, scores, faults, reproducible, figures, seat_figures, seating }
    }
}

/// The matches that count, in schedule order. There may be millions, so they stay in the store.
#[derive(Clone, Debug)]
pub struct Matches {
    count: usize,
    single: Option<MatchReport>,
    stored: Option<Box<StoredMatches>>,
    /// A hill that is running only counts them.
    is_unlisted: bool,
}

#[derive(Clone, Debug)]
struct StoredMatches {
    store: Store,
    key: ContestKey,
    spec: ContestSpec,
    /// How many positions of the schedule were read.
    end: u64,
    /// Rounds, counted from 0.
    left_out: BTreeSet<u32>,
}

impl Matches {
    pub(crate) fn single(played: Option<MatchReport>) -> Self {
        Self { count: played.iter().len(), single: played, stored: None, is_unlisted: false }
    }

    pub(crate) fn unlisted(count: usize) -> Self {
        Self { count, single: None, stored: None, is_unlisted: true }
    }

    pub(crate) fn is_unlisted(&self) -> bool {
        self.is_unlisted
    }

    pub(crate) fn stored(
        store: &Store,
        key: &ContestKey,
        spec: &ContestSpec,
        end: u64,
        left_out: BTreeSet<u32>,
        count: usize,
    ) -> Self {
        let (store, key, spec) = (store.clone(), key.clone(), spec.clone());
        Self {
            count,
            single: None,
            is_unlisted: false,
            stored: Some(Box::new(StoredMatches { store, key, spec, end, left_out })),
        }
    }

    /// Whether this is one match, outside any contest.
    pub(crate) fn is_single(&self) -> bool {
        self.stored.is_none() && !self.is_unlisted
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Reads them from the store, a few at a time.
    pub fn iter(&self) -> impl Iterator<Item = Result<MatchReport, Error>> {
        let stored = self.stored.iter().flat_map(|stored| {
            let StoredMatches { store, key, spec, end, left_out } = &**stored;
            let counts = |row: &MatchRow| {
                !left_out.contains(&((row.position / spec.matches_per_round) as u32))
            };
            let report = move |row| counts(&row).then(|| MatchReport::new(row, spec))?;
            store.rows(key, 0..*end).filter_map(move |row| row.map(report).transpose())
        });
        self.single.clone().map(Ok).into_iter().chain(stored)
    }
}

impl Serialize for Matches {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.count))?;
        self.iter()
            .try_for_each(|played| list.serialize_element(&played.map_err(S::Error::custom)?))?;
        list.end()
    }
}
