//! One match, outside any contest.

use hilltop_engine::{MatchSpec, Outcome};

use crate::contest::Terms;
use crate::ledger::Ledger;
use crate::store::Row;
use crate::{Entrant, Error, MatchReport, Matches, Report};

impl Report {
    /// The result of one match. Its ranks follow the scores, and claim nothing about other matches.
    pub fn of_match(spec: &MatchSpec, outcome: Outcome) -> Result<Self, Error> {
        let entrants = spec.seats.iter().map(|entry| Entrant::new(entry.clone(), String::new()));
        let terms = Terms {
            rules: spec.rules.clone(),
            seed: spec.seed.clone(),
            entrants: entrants.collect(),
            games: 1,
            matches_per_round: 1,
            margin: None,
            skipped: Vec::new(),
        };
        let (seed, seats) = (spec.seed.text().into(), (0..spec.seats.len()).collect());
        let row = Row { position: 0, id: spec.id(), seed, seats, outcome: Ok(outcome) };
        let mut ledger = Ledger::new(&terms)?;
        ledger.add(row.clone(), &terms);
        let mut report = ledger.report(&terms, Matches::single(MatchReport::new(row, &terms)));

        let scores: Vec<_> = report.standings.iter().map(|standing| standing.score).collect();
        for standing in &mut report.standings {
            standing.rank = 1 + scores.partition_point(|&score| score > standing.score);
            standing.possible_ranks = [standing.rank; 2];
            standing.rating = None;
        }
        report.standings.sort_by(|a, b| (a.rank, &a.name).cmp(&(b.rank, &b.name)));
        report.head_to_head.clear();
        report.seat_scores.clear();
        Ok(report)
    }
}
