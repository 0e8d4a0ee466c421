//! Where an entry would stand in a league, found from matches that are never stored.

use std::collections::BTreeSet;

use hilltop_engine::{Entry, MatchSpec, Outcome, Rng};
use serde::Serialize;

use super::League;
use crate::Report;
use crate::scoreboard::Scoreboard;

/// A try plays about so many matches at most.
const MAX_MATCHES: usize = 400;
/// Where everyone is in each match, those take far longer.
const MAX_ROUNDS_OF_EVERYONE: u32 = 10;

/// How a try went. It has no place if no match was played.
#[derive(Clone, Debug, Default, Serialize)]
pub struct TryResult {
    /// The place that its score would take.
    pub place: Option<usize>,
    /// The same, as a try separates nobody.
    pub rank: Option<usize>,
    /// How many entries that place is among.
    pub entries: usize,
    /// Its mean.
    pub score: Option<f64>,
    /// The lower end of its 95% interval.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
    /// In all its matches.
    pub faults: u64,
    /// How many it played.
    pub matches: usize,
}

impl League {
    /// The rounds in which `entry` is tried. It takes the place of any member with its name.
    pub fn plan_try(&self, entry: &Entry, team: i64) -> Vec<Vec<MatchSpec>> {
        let others = self.members.iter().filter(|member| member.entry.name() != entry.name());
        let mut others = Vec::from_iter(others);
        let (groups, rounds) = match self.seating.group {
            None => {
                let game = self.store.registry().game_of(&self.terms.rules);
                if !game.is_ok_and(|game| game.seating(&self.terms.rules, others.len() + 1).is_ok())
                {
                    others.pop();
                }
                (vec![others], self.terms.rounds.min(MAX_ROUNDS_OF_EVERYONE))
            }
            Some(size) => {
                if others.iter().filter(|member| member.team != team).count() >= size - 1 {
                    others.retain(|member| member.team != team);
                }
                Rng::new(self.terms.seed.derive("try")).shuffle(&mut others);
                let count = match size - 1 {
                    0 => 1,
                    rivals if rivals > others.len() => return Vec::new(),
                    _ => others.len().min(MAX_MATCHES.div_ceil(size)),
                };
                let group =
                    |first| others.iter().cycle().skip(first).take(size - 1).copied().collect();
                let rounds = (MAX_MATCHES / (size * count)).max(1) as u32;
                ((0..count).map(group).collect(), rounds.min(self.terms.rounds))
            }
        };
        let round_of = |round, group: &Vec<&super::Member>| {
            let mut entries =
                Vec::from_iter(group.iter().map(|member| &member.entry).chain([entry]));
            entries.sort_by_key(|entry| entry.name());
            self.matches_of(&entries, "try", round)
        };
        (0..rounds)
            .flat_map(|round| groups.iter().map(move |group| round_of(round, group)))
            .collect()
    }

    /// Where the entry `name` would be in the `report`, going by the matches that it has `played`.
    pub fn judge_try(
        &self,
        name: &str,
        report: &Report,
        played: &[(MatchSpec, Outcome)],
    ) -> TryResult {
        let names = played.iter().flat_map(|(spec, _)| &spec.seats).map(Entry::name);
        let names = Vec::from_iter(BTreeSet::from_iter(names));
        let (Ok(own), Some((first, _))) = (names.binary_search(&name), played.first()) else {
            return TryResult::default();
        };
        let game = self.store.registry().game_of(&self.terms.rules).ok();
        let seating = game.and_then(|game| game.seating(&first.rules, first.seats.len()).ok());
        let (mut board, mut faults) =
            (Scoreboard::new(names.len(), seating.unwrap_or(self.seating)), 0u64);
        for (spec, outcome) in played {
            let seats = spec.seats.iter().filter_map(|seat| names.binary_search(&seat.name()).ok());
            board.add_match(None, seats.clone().zip(outcome.scores.iter().map(|score| score.0)));
            let own_faults = seats.zip(&outcome.faults).filter(|&(entry, _)| entry == own);
            faults =
                own_faults.fold(faults, |total, (_, record)| total.saturating_add(record.total()));
        }
        let scores = board.view();
        let (score, low, high) = scores.estimate(own);
        // Where everyone plays, a newcomer changes every score, so only these matches can place it.
        let others = match self.seating.group {
            None => Vec::from_iter(
                (0..names.len())
                    .filter(|&other| other != own)
                    .map(|other| scores.estimate(other).0),
            ),
            Some(_) => report
                .standings
                .iter()
                .filter(|row| row.name != name)
                .map(|row| row.score)
                .collect(),
        };
        let above =
            others.iter().filter(|&&other| self.seating.merit(other) > self.seating.merit(score));
        let place = Some(1 + above.count());
        TryResult {
            place,
            rank: place,
            entries: others.len() + 1,
            score: Some(score),
            low,
            high,
            faults,
            matches: played.len(),
        }
    }
}
