//! Adds up a contest's matches in schedule order, a whole round at a time.

use std::collections::BTreeMap;

use hilltop_engine::FaultKind;
use hilltop_tournament::{Looks, PairRecords, Place, Tally, Verdict};

use crate::contest_spec::ContestSpec;
use crate::report::rounded;
use crate::store::{ContestKey, MatchRow};
use crate::{
    BotTime, Error, FirstFault, HeadToHead, Matches, Neighbours, Report, SeatScore, Settling,
    Standing, Store, Unscored,
};

/// Head-to-head results are reported among so many of the best entries.
const MAX_IN_HEAD_TO_HEAD: usize = 100;

pub(crate) struct StandingsBuilder<'a> {
    spec: &'a ContestSpec,
    /// How many matches have been read.
    position: u64,
    /// The matches of the round that is not whole yet.
    round: Vec<MatchRow>,
    is_settled: bool,
    entries: Tally,
    /// The seats as if they were entries, where a match does not hold everyone.
    seats: Option<(usize, Tally)>,
    records: PairRecords,
    stats: Vec<EntryStats>,
    figures: BTreeMap<String, f64>,
    matches: usize,
    clocked: usize,
    unscored: Vec<Unscored>,
}

/// What an entry did, besides scoring.
#[derive(Clone, Default)]
struct EntryStats {
    matches: usize,
    fault_kinds: BTreeMap<FaultKind, u64>,
    first_fault: Option<FirstFault>,
    time: Option<BotTime>,
}

impl<'a> StandingsBuilder<'a> {
    pub(crate) fn new(spec: &'a ContestSpec) -> Self {
        let (seating, entries) = (spec.seating, spec.entrants.len());
        let (best_score, matches) = (seating.best_score, spec.matches_per_round as usize);
        let each = seating.group.map_or(1, |size| size * matches / entries);
        Self {
            spec,
            position: 0,
            round: Vec::new(),
            is_settled: false,
            entries: Tally::new(entries, best_score, each),
            seats: seating.group.map(|size| (size, Tally::new(size, best_score, matches))),
            records: PairRecords::new(entries),
            stats: vec![EntryStats::default(); entries],
            figures: BTreeMap::new(),
            matches: 0,
            clocked: 0,
            unscored: Vec::new(),
        }
    }

    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.is_settled || self.position == self.spec.matches()
    }

    /// Reads on in the store, as far as the first match that is missing.
    pub(crate) fn catch_up(&mut self, store: &Store, key: &ContestKey) -> Result<(), Error> {
        for row in store.rows(key, self.position..self.spec.matches()) {
            let row = row?;
            if self.is_settled || row.position != self.position {
                break;
            }
            if row.outcome.as_ref().is_ok_and(|outcome| !self.spec.allows(outcome)) {
                return Err(store.damaged(format!("match {} has an impossible score", row.id)));
            }
            self.add(row);
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, row: MatchRow) {
        self.round.push(row);
        self.position += 1;
        if !self.position.is_multiple_of(self.spec.matches_per_round) {
            return;
        }
        let mut round = std::mem::take(&mut self.round);
        let failures = round.iter().filter_map(|row| {
            let cause = row.outcome.as_ref().err()?.clone();
            let round = (row.position / self.spec.matches_per_round) as u32 + 1;
            Some(Unscored {
                id: row.id,
                round,
                seed: row.seed.clone(),
                seats: row.names(self.spec),
                cause,
            })
        });
        let failed_before = self.unscored.len();
        self.unscored.extend(failures);
        // Part of a round would favour whoever was spared a hard match.
        if self.unscored.len() == failed_before {
            self.score(&round);
        }
        round.clear();
        self.round = round;
    }

    fn score(&mut self, round: &[MatchRow]) {
        let mut totals = vec![(0.0, 0.0); self.stats.len()];
        let mut by_seat = vec![0.0; self.seats.as_ref().map_or(0, |(size, _)| *size)];
        let mut seated = Vec::new();
        for (row, outcome) in round.iter().filter_map(|row| Some((row, row.outcome.as_ref().ok()?)))
        {
            seated.clear();
            seated
                .extend(row.seats.iter().copied().zip(outcome.scores.iter().map(|score| score.0)));
            self.records.add_match(&seated);
            by_seat.iter_mut().zip(&seated).for_each(|(total, (_, score))| *total += score);
            for (&(entry, score), faults) in seated.iter().zip(&outcome.faults) {
                totals[entry] = (totals[entry].0 + score, totals[entry].1 + 1.0);
                let stats = &mut self.stats[entry];
                stats.matches += 1;
                for (&kind, &count) in &faults.counts {
                    let total = stats.fault_kinds.entry(kind).or_default();
                    *total = total.saturating_add(count);
                }
                if let Some((turn, fault)) = &faults.first {
                    stats.first_fault.get_or_insert_with(|| FirstFault {
                        match_index: self.matches,
                        turn: *turn,
                        kind: fault.kind,
                        message: fault.message.clone(),
                        seed: row.seed.clone(),
                        seats: row.names(self.spec),
                    });
                }
            }
            for (&entry, &milliseconds) in row.seats.iter().zip(&row.times) {
                self.stats[entry].time.get_or_insert_default().add(milliseconds as f64 / 1000.0);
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
        let verdicts = self.spec.margin.map(|margin| self.entries.settle(margin).1);
        self.is_settled = verdicts.is_some_and(|verdicts| !verdicts.contains(&Verdict::Open));
    }

    pub(crate) fn stored_report(self, store: &Store, key: &ContestKey) -> Report {
        let whole_rounds = self.position - self.round.len() as u64;
        let left_out = self.unscored.iter().map(|unscored| unscored.round - 1).collect();
        let matches = Matches::stored(store, key, self.spec, whole_rounds, left_out, self.matches);
        self.report(matches)
    }

    #[expect(deprecated)]
    pub(crate) fn report(self, matches: Matches) -> Report {
        let name = |place: &Place| self.spec.entrants[place.entry].entry.name().to_owned();
        let (mut places, verdicts) = match self.spec.margin {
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
        let settling = self.spec.margin.map(|margin| Settling {
            margin,
            settled: self.is_settled,
            neighbours: neighbours.collect(),
        });
        let best = &places[..places.len().min(MAX_IN_HEAD_TO_HEAD)];
        let pairs = best
            .iter()
            .enumerate()
            .flat_map(|(row, above)| best[row + 1..].iter().map(move |below| (above, below)));
        let head_to_head = pairs.filter_map(|(above, below)| {
            let record = self.records.record(above.entry, below.entry);
            (record.matches() > 0).then(|| HeadToHead {
                entry: name(above),
                opponent: name(below),
                record,
            })
        });
        let mean = |(name, total): (&String, &f64)| (name.clone(), total / self.matches as f64);
        Report {
            rules: self.spec.rules.clone(),
            seed: self.spec.seed.text().into(),
            rounds: self.entries.rounds(),
            games: self.entries.rounds(),
            complete: self.is_complete(),
            standings: self.standings(&places),
            settling,
            head_to_head: head_to_head.collect(),
            seat_scores: self.seat_scores(),
            skipped: self.spec.skipped.clone(),
            figures: self.figures.iter().map(mean).collect(),
            planned_rounds: self.spec.rounds,
            best_score: self.spec.seating.best_score,
            clocked: self.clocked,
            unscored: self.unscored,
            matches,
        }
    }

    fn standings(&self, places: &[Place]) -> Vec<Standing> {
        let ratings = self.seats.as_ref().map(|_| self.records.ratings());
        let looks = if self.spec.margin.is_some() { Looks::EveryRound } else { Looks::Once };
        let standing = |&Place { entry, rank, .. }: &Place| {
            let (entrant, (score, low, high)) =
                (&self.spec.entrants[entry], estimate(&self.entries, entry));
            let EntryStats { matches, fault_kinds, first_fault, time } = self.stats[entry].clone();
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
                time,
                seconds: None,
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
