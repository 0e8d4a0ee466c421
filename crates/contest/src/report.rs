//! The results of a contest. As JSON, this is what `run --format json` prints.

use std::collections::{BTreeMap, BTreeSet};

use hilltop_engine::{FaultKind, FaultRecord, MatchId, Rules, Score};
use hilltop_tournament::{Record, Verdict};
use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};

use crate::contest::Terms;
use crate::store::Row;
use crate::{Contest, Error};

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    #[serde(flatten)]
    pub rules: Rules,
    pub seed: String,
    /// Rounds that count.
    pub games: u32,
    /// False if it was stopped before its end.
    pub complete: bool,
    /// Best first.
    pub standings: Vec<Standing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settling: Option<Settling>,
    /// Each pair that met, the higher in the standings first.
    pub head_to_head: Vec<HeadToHead>,
    /// By seat. Empty if every match holds everyone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub seat_scores: Vec<SeatScore>,
    /// The entries that were left out because they have errors.
    pub skipped: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unscored: Vec<Unscored>,
    /// The mean of each of the game's own figures.
    pub figures: BTreeMap<String, f64>,
    pub matches: Matches,
    #[serde(skip)]
    pub(crate) planned_games: u32,
    #[serde(skip)]
    pub best_score: f64,
    /// How many matches a real clock had a say in.
    #[serde(skip)]
    pub(crate) clocked: usize,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Entries that the games do not separate have the same.
    pub rank: usize,
    /// The best and the worst that are left by the entries that this one is separated from.
    pub possible_ranks: [usize; 2],
    pub name: String,
    /// The mean over the entry's matches.
    pub score: f64,
    /// The ends of the 95% interval of `score`.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub faults: u64,
    pub matches: usize,
    /// Bradley-Terry, on the Elo scale, where a match seats only some entries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fault_kinds: BTreeMap<FaultKind, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_fault: Option<FirstFault>,
}

/// Where to look for an entry's faults.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FirstFault {
    /// An index into [`Report::matches`].
    #[serde(rename = "match")]
    pub match_index: usize,
    pub turn: u32,
    pub kind: FaultKind,
    pub message: String,
    #[serde(skip)]
    pub seed: String,
    #[serde(skip)]
    pub seats: Vec<String>,
}

/// How a contest that stops once it is settled stands.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Settling {
    pub margin: f64,
    pub settled: bool,
    /// Each row of the standings with the next.
    pub neighbours: Vec<Neighbours>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Neighbours {
    pub above: String,
    pub below: String,
    pub verdict: Verdict,
    pub difference: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HeadToHead {
    pub entry: String,
    pub opponent: String,
    #[serde(flatten)]
    pub record: Record,
}

/// The mean score of whoever sat in one seat.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SeatScore {
    pub score: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

/// A match that could not be played. Its whole round is left out.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unscored {
    pub id: MatchId,
    /// Counted from 1.
    pub round: u32,
    pub seed: String,
    pub seats: Vec<String>,
    pub cause: String,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchReport {
    pub id: MatchId,
    /// With this seed and these seats, `play` plays the same match.
    pub seed: String,
    pub seats: Vec<String>,
    pub scores: Vec<Score>,
    #[serde(serialize_with = "totals")]
    pub faults: Vec<FaultRecord>,
    /// False if a real clock decided something.
    pub reproducible: bool,
    pub figures: BTreeMap<String, u64>,
}

fn totals<S: Serializer>(records: &[FaultRecord], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(records.iter().map(FaultRecord::total))
}

impl MatchReport {
    /// `None` if the entry has no seat.
    pub fn score_of(&self, name: &str) -> Option<f64> {
        Some(self.scores[self.seats.iter().position(|seat| seat == name)?].0)
    }

    /// The entry's score less the best of the others', so below 0 if it lost.
    pub fn lead_of(&self, name: &str) -> Option<f64> {
        let others = self.seats.iter().zip(&self.scores).filter(|(seat, _)| *seat != name);
        Some(self.score_of(name)? - others.map(|(_, score)| score.0).fold(0.0, f64::max))
    }

    /// `None` if the match has no result.
    pub(crate) fn new(row: Row, terms: &Terms) -> Option<Self> {
        let (seats, outcome) = (row.names(terms), row.outcome.ok()?);
        Some(Self {
            id: row.id,
            seed: row.seed,
            seats,
            scores: outcome.scores,
            faults: outcome.faults,
            reproducible: outcome.reproducible,
            figures: outcome.figures,
        })
    }
}

/// The matches that count, in schedule order. There may be millions, so they stay in the store.
#[derive(Clone, Debug)]
pub struct Matches {
    count: usize,
    single: Option<MatchReport>,
    /// The contest, how many of its fixtures were read, and the rounds left out.
    stored: Option<(Contest, u64, BTreeSet<u32>)>,
}

impl Matches {
    pub(crate) fn single(played: Option<MatchReport>) -> Self {
        Self { count: played.iter().len(), single: played, stored: None }
    }

    pub(crate) fn stored(
        contest: Contest,
        end: u64,
        left_out: BTreeSet<u32>,
        count: usize,
    ) -> Self {
        Self { count, single: None, stored: Some((contest, end, left_out)) }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn iter(&self) -> impl Iterator<Item = Result<MatchReport, Error>> {
        let stored =
            self.stored.iter().flat_map(|(Contest { store, key, terms }, end, left_out)| {
                let counts = |row: &Row| {
                    !left_out.contains(&((row.position / terms.matches_per_round) as u32))
                };
                let report = move |row| counts(&row).then(|| MatchReport::new(row, terms))?;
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

impl Report {
    /// From the side of `entry`. `None` if they did not meet, or are too far down to be listed.
    pub fn record(&self, entry: &str, opponent: &str) -> Option<Record> {
        self.head_to_head.iter().find_map(|pair| match (&*pair.entry, &*pair.opponent) {
            names if names == (entry, opponent) => Some(pair.record),
            names => (names == (opponent, entry)).then(|| pair.record.reversed()),
        })
    }
}

/// Drops the digits in which one machine's mathematics library may differ from another's.
pub(crate) fn rounded(value: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (value * 1e9).round() / 1e9 + 0.0
}
