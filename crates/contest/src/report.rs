//! The results of a contest. As JSON, this is what `run --format json` prints.

use std::collections::BTreeMap;

use hilltop_engine::{FaultKind, FaultRecord, MatchId, MatchSpec, Outcome, Rules, Score, Seed};
use hilltop_tournament::{Estimate, ranks};
use serde::{Serialize, Serializer};

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    #[serde(flatten)]
    pub rules: Rules,
    pub seed: String,
    /// Rounds played.
    pub games: u32,
    /// Best first; by name within a place.
    pub standings: Vec<Standing>,
    /// The entries that were left out because they have errors.
    pub skipped: Vec<String>,
    /// The mean of each of the game's own figures.
    pub figures: BTreeMap<&'static str, f64>,
    /// In schedule order.
    pub matches: Vec<MatchReport>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    pub rank: usize,
    pub name: String,
    /// The mean over the entry's matches.
    pub score: f64,
    /// The ends of the 95% interval of `score`.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub faults: u64,
    pub matches: usize,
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
    pub figures: BTreeMap<&'static str, u64>,
}

fn totals<S: Serializer>(records: &[FaultRecord], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(records.iter().map(FaultRecord::total))
}

/// All that one entry did.
#[derive(Default)]
struct Record {
    scores: Vec<f64>,
    fault_kinds: BTreeMap<FaultKind, u64>,
    first_fault: Option<FirstFault>,
}

impl Record {
    fn add(&mut self, match_index: usize, score: Score, faults: &FaultRecord) {
        self.scores.push(score.0);
        for (&kind, count) in &faults.counts {
            *self.fault_kinds.entry(kind).or_default() += count;
        }
        if let Some((turn, fault)) = faults.first.as_ref().filter(|_| self.first_fault.is_none()) {
            self.first_fault = Some(FirstFault {
                match_index,
                turn: *turn,
                kind: fault.kind,
                message: fault.message.clone(),
            });
        }
    }

    fn into_standing(self, name: &str, rank: usize, estimate: Estimate) -> Standing {
        let (low, high) =
            estimate.interval.map(|(low, high)| (rounded(low), rounded(high))).unzip();
        let Self { scores, fault_kinds, first_fault } = self;
        let (score, faults, matches) =
            (rounded(estimate.mean), fault_kinds.values().sum(), scores.len());
        Standing {
            rank,
            name: name.into(),
            score,
            low,
            high,
            faults,
            matches,
            fault_kinds,
            first_fault,
        }
    }
}

impl MatchReport {
    pub(crate) fn new(spec: &MatchSpec, outcome: Outcome) -> Self {
        Self {
            id: spec.id(),
            seed: spec.seed.text().into(),
            seats: spec.seats.iter().map(|entry| entry.name().into()).collect(),
            faults: outcome.faults,
            reproducible: outcome.reproducible,
            scores: outcome.scores,
            figures: outcome.figures,
        }
    }
}

impl Report {
    pub(crate) fn new(
        rules: Rules,
        seed: &Seed,
        games: u32,
        best_score: f64,
        matches: Vec<MatchReport>,
    ) -> Self {
        let mut records = BTreeMap::<&str, Record>::new();
        let mut figures = BTreeMap::new();
        for (index, played) in matches.iter().enumerate() {
            for ((name, &score), faults) in
                played.seats.iter().zip(&played.scores).zip(&played.faults)
            {
                records.entry(name).or_default().add(index, score, faults);
            }
            for (&name, &value) in &played.figures {
                *figures.entry(name).or_insert(0.0) += value as f64;
            }
        }
        figures.values_mut().for_each(|total| *total /= matches.len() as f64);

        let estimates: Vec<_> =
            records.values().map(|record| Estimate::new(&record.scores, best_score)).collect();
        let ranks =
            ranks(&estimates.iter().map(|estimate| rounded(estimate.mean)).collect::<Vec<_>>());
        let rows = records.into_iter().zip(estimates).zip(ranks);
        let mut standings: Vec<_> = rows
            .map(|(((name, record), estimate), rank)| record.into_standing(name, rank, estimate))
            .collect();
        standings.sort_by_key(|standing| standing.rank);
        Self {
            rules,
            seed: seed.text().into(),
            games,
            standings,
            skipped: Vec::new(),
            figures,
            matches,
        }
    }
}

/// Drops the digits in which one machine's mathematics library may differ from another's.
fn rounded(value: f64) -> f64 {
    (value * 1e9).round() / 1e9
}
