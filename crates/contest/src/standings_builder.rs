//! Adds up a contest's matches in schedule order, a whole round at a time.

use std::collections::{BTreeMap, BTreeSet};

use hilltop_engine::FaultKind;
use hilltop_tournament::{Looks, PairRecords, RankedEntry, Ranking, Verdict};

use crate::contest_spec::ContestSpec;
use crate::report::rounded;
use crate::scoreboard::{Scoreboard, Scores};
use crate::store::{ContestKey, Failure, MatchRow};
use crate::{
    BotTime, Error, FirstFault, HeadToHead, Matches, Neighbours, Report, SeatScore, Settling,
    Standing, Store, Unscored,
};

pub(crate) struct StandingsBuilder<'a> {
    spec: &'a ContestSpec,
    /// How many matches have been read.
    position: u64,
    /// The matches of the round that is not whole yet.
    round: Vec<MatchRow>,
    is_settled: bool,
    /// How many whole rounds count, and those that do not, from 0.
    rounds: u32,
    left_out: BTreeSet<u32>,
    /// How many matches in a row each group plays, if the same groups meet in every round.
    rotations: Option<usize>,
    entries: Scoreboard,
    /// The seats as if they were entries, where a match does not hold everyone.
    seats: Option<(usize, Scoreboard)>,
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
    /// Each figure's total, and the matches that have it. Those that an older release stored do not.
    figures: BTreeMap<String, (f64, f64)>,
}

impl<'a> StandingsBuilder<'a> {
    pub(crate) fn new(spec: &'a ContestSpec) -> Self {
        let (seating, entries) = (spec.seating, spec.entrants.len());
        let mut board = Scoreboard::new(entries, seating);
        if spec.settles_by_rounds && spec.margin.is_some() {
            let each =
                seating.group.map_or(1, |size| size * spec.matches_per_round as usize / entries);
            board = board.ranked_by_rounds(entries, each);
        }
        Self {
            spec,
            position: 0,
            round: Vec::new(),
            is_settled: false,
            rounds: 0,
            left_out: BTreeSet::new(),
            rotations: spec.schedule().rotations(),
            entries: board,
            seats: seating
                .group
                .filter(|&size| size > 1)
                .map(|size| (size, Scoreboard::new(size, seating))),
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
            let Failure { cause, last_answers } = row.outcome.as_ref().err()?.clone();
            let round = (row.position / self.spec.matches_per_round) as u32 + 1;
            Some(Unscored {
                id: row.id,
                round,
                seed: row.seed.clone(),
                seats: row.names(self.spec),
                cause,
                last_answers,
            })
        });
        let failed_before = self.unscored.len();
        self.unscored.extend(failures);
        // Part of a round would favour whoever was spared a hard match. But a void match will be void
        // again, and one odd entry must not be able to stop the contest.
        match self.unscored[failed_before..].iter().find(|failed| !failed.is_void()) {
            Some(failed) => _ = self.left_out.insert(failed.round - 1),
            None => self.score(&round),
        }
        round.clear();
        self.round = round;
    }

    fn score(&mut self, round: &[MatchRow]) {
        for (place, row) in round.iter().enumerate() {
            let Ok(outcome) = &row.outcome else { continue };
            let scores = row.seats.iter().copied().zip(outcome.scores.iter().map(|score| score.0));
            self.records
                .add_match(self.entries.add_match(self.rotations.map(|size| place / size), scores));
            for (&entry, faults) in row.seats.iter().zip(&outcome.faults) {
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
            for (name, values) in &outcome.seat_figures {
                for (&entry, &value) in row.seats.iter().zip(values) {
                    let (total, count) = self.stats[entry].figures.entry(name.clone()).or_default();
                    (*total, *count) = (*total + value as f64, *count + 1.0);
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
        self.entries.end_round();
        self.rounds += 1;
        self.score_seats(round);
        if let Some(margin) = self.spec.margin {
            let scores = self.entries.view();
            let ranking = scores.ranking(Looks::EveryRound);
            self.is_settled = ranking.rows.len() == self.stats.len()
                && !scores.verdicts(&ranking, scores.margin(margin)).contains(&Verdict::Open);
        }
    }

    /// A group's rotations together are one sample, as in them every entry has every seat.
    fn score_seats(&mut self, round: &[MatchRow]) {
        let Some((size, seats)) = &mut self.seats else { return };
        for rotations in
            round.chunks_exact(*size).filter(|rows| rows.iter().all(|row| row.outcome.is_ok()))
        {
            let outcomes = || rotations.iter().flat_map(|row| &row.outcome);
            let mean = |seat: usize| {
                outcomes()
                    .filter_map(|outcome| outcome.scores.get(seat))
                    .map(|score| score.0 / *size as f64)
                    .sum()
            };
            seats.add_match(None, (0..*size).map(|seat| (seat, mean(seat))));
        }
    }

    pub(crate) fn stored_report(self, store: &Store, key: &ContestKey) -> Report {
        let whole_rounds = self.position - self.round.len() as u64;
        let left_out = self.left_out.clone();
        let matches = Matches::stored(store, key, self.spec, whole_rounds, left_out, self.matches);
        self.report(matches)
    }

    #[expect(deprecated)]
    pub(crate) fn report(self, matches: Matches) -> Report {
        let name = |place: &RankedEntry| self.spec.entrants[place.entry].entry.name().to_owned();
        let scores = self.entries.view();
        let margin = self.spec.margin.map(|margin| scores.margin(margin));
        let looks = if margin.is_some() { Looks::EveryRound } else { Looks::Once };
        let ranking = if self.matches == 0 { Ranking::default() } else { scores.ranking(looks) };
        let verdicts = margin.map(|margin| scores.verdicts(&ranking, margin)).unwrap_or_default();
        let (places, standings) = (&ranking.rows, self.standings(&scores, &ranking));
        let neighbours = places.array_windows().zip(verdicts).map(|([above, below], verdict)| {
            let found = scores.lead(above.entry, below.entry);
            let [difference, low, high] = [found.mean, found.low, found.high].map(rounded);
            Neighbours { above: name(above), below: name(below), verdict, difference, low, high }
        });
        let settling = margin.map(|margin| Settling {
            margin,
            settled: self.is_settled,
            neighbours: neighbours.collect(),
        });
        let last_good = self.spec.entrants.iter().filter(|entrant| entrant.is_last_good);
        let mean = |(name, total): (&String, &f64)| (name.clone(), total / self.matches as f64);
        let margin = scores.margin(margin.unwrap_or(self.spec.seating.margin));
        Report {
            contenders: ranking.contenders.clone(),
            margin,
            rounds_to_settle: scores.rounds_to_settle(&ranking, self.rounds, margin, looks),
            rules: self.spec.rules.clone(),
            seed: self.spec.seed.text().into(),
            public_seed: Some(self.spec.seed.text().into()),
            hill: None,
            title: self.spec.title.clone(),
            date: self.spec.title.as_ref().and(self.spec.date.clone()),
            previous: None,
            last_good: last_good.map(|entrant| entrant.entry.name().into()).collect(),
            rounds: self.rounds,
            games: self.rounds,
            complete: self.is_complete(),
            lowest_wins: self.spec.seating.lowest_wins,
            decimals: scores.decimals(standings.iter().map(|row| row.score)),
            unranked: self.unranked(),
            standings,
            settling,
            head_to_head: HeadToHead::among_the_best(&ranking, &self.records, |entry| {
                self.spec.entrants[entry].entry.name()
            }),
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

    /// The entries whose every match is void.
    fn unranked(&self) -> Vec<String> {
        let unranked = self
            .spec
            .entrants
            .iter()
            .zip(&self.stats)
            .filter(|(_, stats)| stats.matches == 0 && self.rounds > 0);
        unranked.map(|(entrant, _)| entrant.entry.name().into()).collect()
    }

    fn standings(&self, scores: &Scores, ranking: &Ranking) -> Vec<Standing> {
        let ratings = self.seats.as_ref().map(|_| self.records.ratings());
        let standing = |ranked @ &RankedEntry { entry, .. }: &RankedEntry| {
            let entrant = &self.spec.entrants[entry];
            let EntryStats { matches, fault_kinds, first_fault, time, figures } =
                self.stats[entry].clone();
            Standing {
                matches,
                rating: ratings.as_ref().map(|ratings| ratings[entry].round() as i32),
                author: entrant.author.clone(),
                link: entrant.link.clone(),
                first_fault,
                time,
                figures: figures
                    .into_iter()
                    .map(|(name, (total, count))| (name, rounded(total / count)))
                    .collect(),
                ..Standing::new(entrant.entry.name(), ranked, scores.estimate(entry), fault_kinds)
            }
        };
        Standing::placed(ranking.rows.iter().map(standing).collect())
    }

    fn seat_scores(&self) -> Vec<SeatScore> {
        let seats = self.seats.iter().filter(|_| self.matches > 0);
        let estimates =
            seats.flat_map(|(size, board)| (0..*size).map(|seat| board.view().estimate(seat)));
        estimates.map(|(score, low, high)| SeatScore { score, low, high }).collect()
    }
}
