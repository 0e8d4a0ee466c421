//! The results of a contest. As JSON, this is what `run --format json` prints.

use std::collections::BTreeMap;

use hilltop_engine::{MatchId, MatchSpec, Outcome, Rules, Score, Seed};
use hilltop_tournament::{Estimate, ranks};
use serde::Serialize;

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
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchReport {
    pub id: MatchId,
    /// With this seed and these seats, `play` plays the same match.
    pub seed: String,
    pub seats: Vec<String>,
    pub scores: Vec<Score>,
    pub faults: Vec<u32>,
    pub figures: BTreeMap<&'static str, u64>,
}

impl MatchReport {
    pub(crate) fn new(spec: &MatchSpec, outcome: Outcome) -> Self {
        Self {
            id: spec.id(),
            seed: spec.seed.text().into(),
            seats: spec.seats.iter().map(|entry| entry.name().into()).collect(),
            faults: vec![0; outcome.scores.len()],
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
        let mut records = BTreeMap::<&str, (Vec<f64>, u64)>::new();
        let mut figures = BTreeMap::new();
        for played in &matches {
            for ((name, score), &faults) in
                played.seats.iter().zip(&played.scores).zip(&played.faults)
            {
                let record = records.entry(name).or_default();
                record.0.push(score.0);
                record.1 += u64::from(faults);
            }
            for (&name, &value) in &played.figures {
                *figures.entry(name).or_insert(0.0) += value as f64;
            }
        }
        figures.values_mut().for_each(|total| *total /= matches.len() as f64);

        let estimates: Vec<_> =
            records.values().map(|(scores, _)| Estimate::new(scores, best_score)).collect();
        let ranks = ranks(&estimates.iter().map(|estimate| estimate.mean).collect::<Vec<_>>());
        let rows = records.into_iter().zip(estimates).zip(ranks);
        let mut standings: Vec<_> = rows
            .map(|(((name, (scores, faults)), estimate), rank)| {
                let (low, high) =
                    estimate.interval.map(|(low, high)| (rounded(low), rounded(high))).unzip();
                Standing {
                    rank,
                    name: name.into(),
                    score: rounded(estimate.mean),
                    low,
                    high,
                    faults,
                    matches: scores.len(),
                }
            })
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
