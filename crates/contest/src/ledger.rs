//! Adds up a contest's matches in schedule order, a whole round at a time.

use std::collections::BTreeMap;

use hilltop_engine::FaultKind;
use hilltop_tournament::{Looks, Meetings, Place, Tally, Verdict};

use crate::contest::Terms;
use crate::report::{Matches, rounded};
use crate::store::Row;
use crate::{
    Contest, Error, FirstFault, HeadToHead, Neighbours, Report, SeatScore, Settling, Standing,
    Unscored,
};

/// Head-to-head results are reported among so many of the best entries.
const MOST_IN_HEAD_TO_HEAD: usize = 100;

pub(crate) struct Ledger {
    games: u32,
    matches_per_round: u64,
    margin: Option<f64>,
    best_score: f64,
    /// How many fixtures have been read.
    position: u64,
    /// The fixtures of the round that is not whole yet.
    round: Vec<Row>,
    is_settled: bool,
    entries: Tally,
    /// The seats as if they were entries, where a match does not hold everyone.
    seats: Option<(usize, Tally)>,
    meetings: Meetings,
    conduct: Vec<Conduct>,
    figures: BTreeMap<String, f64>,
    matches: usize,
    clocked: usize,
    unscored: Vec<Unscored>,
}

/// What an entry did, besides scoring.
#[derive(Clone, Default)]
struct Conduct {
    matches: usize,
    fault_kinds: BTreeMap<FaultKind, u64>,
    first_fault: Option<FirstFault>,
}

impl Ledger {
    pub(crate) fn new(terms: &Terms) -> Result<Self, Error> {
        let (seating, entries) = (terms.seating()?, terms.entrants.len());
        let (best_score, matches) = (seating.best_score, terms.matches_per_round as usize);
        let each = seating.group.map_or(1, |size| size * matches / entries);
        Ok(Self {
            games: terms.games,
            matches_per_round: terms.matches_per_round,
            margin: terms.margin,
            best_score,
            position: 0,
            round: Vec::new(),
            is_settled: false,
            entries: Tally::new(entries, best_score, each),
            seats: seating.group.map(|size| (size, Tally::new(size, best_score, matches))),
            meetings: Meetings::new(entries),
            conduct: vec![Conduct::default(); entries],
            figures: BTreeMap::new(),
            matches: 0,
            clocked: 0,
            unscored: Vec::new(),
        })
    }

    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.is_settled || self.position == u64::from(self.games) * self.matches_per_round
    }

    /// Reads on in the store, as far as the first fixture that is missing.
    pub(crate) fn catch_up(&mut self, contest: &Contest) -> Result<(), Error> {
        for row in contest.store.rows(&contest.key, self.position..contest.terms.matches()) {
            let row = row?;
            if self.is_settled || row.position != self.position {
                break;
            }
            let is_impossible =
                |score: &hilltop_engine::Score| !(0.0..=self.best_score).contains(&score.0);
            if row.outcome.as_ref().is_ok_and(|outcome| outcome.scores.iter().any(is_impossible)) {
                return Err(contest
                    .store
                    .damaged(format!("match {} has an impossible score", row.id)));
            }
            self.add(row, &contest.terms);
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, row: Row, terms: &Terms) {
        self.round.push(row);
        self.position += 1;
        if !self.position.is_multiple_of(self.matches_per_round) {
            return;
        }
        let mut round = std::mem::take(&mut self.round);
        let failures = round.iter().filter_map(|row| {
            let cause = row.outcome.as_ref().err()?.clone();
            let round = (row.position / self.matches_per_round) as u32 + 1;
            Some(Unscored {
                id: row.id,
                round,
                seed: row.seed.clone(),
                seats: row.names(terms),
                cause,
            })
        });
        let failed_before = self.unscored.len();
        self.unscored.extend(failures);
        // Part of a round would favour whoever was spared a hard match.
        if self.unscored.len() == failed_before {
            self.score(&round, terms);
        }
        round.clear();
        self.round = round;
    }

    fn score(&mut self, round: &[Row], terms: &Terms) {
        let mut totals = vec![(0.0, 0.0); self.conduct.len()];
        let mut by_seat = vec![0.0; self.seats.as_ref().map_or(0, |(size, _)| *size)];
        let mut seated = Vec::new();
        for (row, outcome) in round.iter().filter_map(|row| Some((row, row.outcome.as_ref().ok()?)))
        {
            seated.clear();
            seated
                .extend(row.seats.iter().copied().zip(outcome.scores.iter().map(|score| score.0)));
            self.meetings.add_match(&seated);
            by_seat.iter_mut().zip(&seated).for_each(|(total, (_, score))| *total += score);
            for (&(entry, score), faults) in seated.iter().zip(&outcome.faults) {
                totals[entry] = (totals[entry].0 + score, totals[entry].1 + 1.0);
                let conduct = &mut self.conduct[entry];
                conduct.matches += 1;
                for (&kind, &count) in &faults.counts {
                    let total = conduct.fault_kinds.entry(kind).or_default();
                    *total = total.saturating_add(count);
                }
                if let Some((turn, fault)) = &faults.first {
                    conduct.first_fault.get_or_insert_with(|| FirstFault {
                        match_index: self.matches,
                        turn: *turn,
                        kind: fault.kind,
                        message: fault.message.clone(),
                        seed: row.seed.clone(),
                        seats: row.names(terms),
                    });
                }
            }
            for (name, &value) in &outcome.figures {
                match self.figures.get_mut(name) {
                    Some(total) => *total += value as f64,
                    None => drop(self.figures.insert(name.clone(), value as f64)),
                }
            }
            self.matches += 1;
            self.clocked += usize::from(!outcome.reproducible);
        }
        let means: Vec<_> =
            totals.iter().map(|&(total, count)| total / f64::max(count, 1.0)).collect();
        self.entries.add_round(&means);
        if let Some((_, seats)) = &mut self.seats {
            by_seat.iter_mut().for_each(|total| *total /= round.len() as f64);
            seats.add_round(&by_seat);
        }
        let verdicts = self.margin.map(|margin| self.entries.settle(margin).1);
        self.is_settled = verdicts.is_some_and(|verdicts| !verdicts.contains(&Verdict::Open));
    }

    pub(crate) fn into_report(self, contest: &Contest) -> Report {
        let whole_rounds = self.position - self.round.len() as u64;
        let left_out = self.unscored.iter().map(|unscored| unscored.round - 1).collect();
        let matches = Matches::stored(contest.clone(), whole_rounds, left_out, self.matches);
        self.report(&contest.terms, matches)
    }

    pub(crate) fn report(self, terms: &Terms, matches: Matches) -> Report {
        let name = |place: &Place| terms.entrants[place.entry].entry.name().to_owned();
        let (mut places, verdicts) = match self.margin {
            Some(margin) => self.entries.settle(margin),
            None => (self.entries.places(), Vec::new()),
        };
        if self.matches == 0 {
            places.clear();
        }
        let neighbours = places.array_windows().zip(verdicts).map(|([above, below], verdict)| {
            let found = self.entries.difference(above.entry, below.entry);
            let [difference, low, high] = [found.mean, found.low, found.high].map(rounded);
            Neighbours { above: name(above), below: name(below), verdict, difference, low, high }
        });
        let settling = self.margin.map(|margin| Settling {
            margin,
            settled: self.is_settled,
            neighbours: neighbours.collect(),
        });
        let best = &places[..places.len().min(MOST_IN_HEAD_TO_HEAD)];
        let pairs = best
            .iter()
            .enumerate()
            .flat_map(|(row, above)| best[row + 1..].iter().map(move |below| (above, below)));
        let head_to_head = pairs.filter_map(|(above, below)| {
            let record = self.meetings.record(above.entry, below.entry);
            (record.matches() > 0).then(|| HeadToHead {
                entry: name(above),
                opponent: name(below),
                record,
            })
        });
        let mean = |(name, total): (&String, &f64)| (name.clone(), total / self.matches as f64);
        Report {
            rules: terms.rules.clone(),
            seed: terms.seed.text().into(),
            games: self.entries.rounds(),
            complete: self.is_complete(),
            standings: self.standings(&places, terms),
            settling,
            head_to_head: head_to_head.collect(),
            seat_scores: self.seat_scores(),
            skipped: terms.skipped.clone(),
            figures: self.figures.iter().map(mean).collect(),
            planned_games: self.games,
            best_score: self.best_score,
            clocked: self.clocked,
            unscored: self.unscored,
            matches,
        }
    }

    fn standings(&self, places: &[Place], terms: &Terms) -> Vec<Standing> {
        let ratings = self.seats.as_ref().map(|_| self.meetings.ratings());
        let looks = if self.margin.is_some() { Looks::EveryRound } else { Looks::Once };
        let standing = |&Place { entry, rank, .. }: &Place| {
            let (entrant, (score, low, high)) =
                (&terms.entrants[entry], estimate(&self.entries, entry));
            let Conduct { matches, fault_kinds, first_fault } = self.conduct[entry].clone();
            Standing {
                rank,
                possible_ranks: self.entries.possible_ranks(entry, looks),
                name: entrant.entry.name().into(),
                score,
                low,
                high,
                faults: fault_kinds.values().fold(0, |total, &count| count.saturating_add(total)),
                matches,
                rating: ratings.as_ref().map(|ratings| ratings[entry].round() as i32),
                author: entrant.author.clone(),
                link: entrant.link.clone(),
                fault_kinds,
                first_fault,
            }
        };
        places.iter().map(standing).collect()
    }

    fn seat_scores(&self) -> Vec<SeatScore> {
        let seats = self.seats.iter().filter(|_| self.matches > 0);
        let estimates =
            seats.flat_map(|(size, tally)| (0..*size).map(|seat| estimate(tally, seat)));
        estimates.map(|(score, low, high)| SeatScore { score, low, high }).collect()
    }
}

fn estimate(tally: &Tally, entry: usize) -> (f64, Option<f64>, Option<f64>) {
    let estimate = tally.estimate(entry);
    let (low, high) = estimate.interval.unzip();
    (rounded(estimate.mean), low.map(rounded), high.map(rounded))
}
