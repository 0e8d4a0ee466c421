//! Tells whether a new version of a bot is better than the old.

use std::collections::BTreeMap;

use hilltop_engine::{Entry, Game, MatchSpec, Rules, Seating, Seed};
use hilltop_runner::{Executor, Registry, built_in_games};
use hilltop_tournament::{PairRecords, Record, Verdict};

use crate::comparison::are_too_weak;
use crate::dispatcher::{Dispatcher, Step};
use crate::limits::{MAX_MATCHES, MAX_ROUNDS, MAX_ROUNDS_FACTOR};
use crate::lineup::{Fixture, Lineup, unscored_match, unused_name};
use crate::report::rounded;
use crate::scoreboard::Scoreboard;
use crate::verify::unless_void;
use crate::{Comparison, Error, OnProgress, OpponentRecords, Unscored, Version, matches_per_round};

const OLD: usize = 0;
const NEW: usize = 1;
/// The versions meet on so many seeds at most, once each way round.
const MAX_MEETINGS: u32 = 20;
/// The position of such a match, which is in no schedule.
const MEETING: usize = usize::MAX;

/// A comparison that is yet to be played. Its entries have been checked.
#[derive(Debug)]
#[non_exhaustive]
pub struct ComparisonPlan {
    /// The game, its edition and its options.
    pub rules: Rules,
    /// Both versions play on the seeds that come from this one.
    pub seed: Seed,
    /// The old, then the new.
    pub versions: [Entry; 2],
    /// Their names differ.
    opponents: Vec<Entry>,
    /// The most rounds to play.
    pub games: Option<u32>,
    /// By default the game's own.
    pub margin: Option<f64>,
    registry: Registry,
}

/// Where a result belongs.
struct Slot {
    round: u32,
    /// The match's position in the round's schedule.
    position: usize,
    version: usize,
    seat: usize,
    /// Who has each seat: a version, or an opponent's number plus 2.
    seats: Vec<usize>,
}

/// What a match gave a version.
struct Scored {
    score: f64,
    faults: u64,
    /// Each of its slot's `seats`, with its merit.
    merits: Vec<(usize, f64)>,
}

/// For each position of a round, each version's result, once it is known.
type RoundResults = BTreeMap<usize, [Option<Result<Scored, Unscored>>; 2]>;

impl ComparisonPlan {
    /// A comparison in a built-in game.
    pub fn new(rules: Rules, seed: Seed, versions: [Entry; 2], opponents: Vec<Entry>) -> Self {
        Self::with_registry(built_in_games(), rules, seed, versions, opponents)
    }

    /// A comparison in any game of `registry`.
    pub fn with_registry(
        registry: Registry,
        rules: Rules,
        seed: Seed,
        versions: [Entry; 2],
        opponents: Vec<Entry>,
    ) -> Self {
        Self { rules, seed, versions, opponents, games: None, margin: None, registry }
    }

    /// An upper bound on the matches that it plays.
    pub fn most_matches(&self) -> Result<u64, Error> {
        let game = self.registry.game_of(&self.rules)?;
        let (entries, rounds) = (self.opponents.len() + 1, self.max_rounds()?);
        let seats = game.seating(&self.rules, entries)?.group.unwrap_or(entries) as u64;
        // The opponents' matches with each other are not played.
        let each =
            (matches_per_round(game, &self.rules, entries)? * seats).div_ceil(entries as u64);
        Ok(2 * (u64::from(rounds) * each + u64::from(rounds.min(MAX_MEETINGS))))
    }

    fn max_rounds(&self) -> Result<u32, Error> {
        let usual = self.registry.game_of(&self.rules)?.info().default_games;
        match self.games.unwrap_or(usual.saturating_mul(MAX_ROUNDS_FACTOR)) {
            0 => Err(Error::Refused(format!("a comparison has 1 to {MAX_ROUNDS} rounds, not 0"))),
            rounds => Ok(rounds),
        }
    }

    /// Each version plays the same schedule, under one name and so on the same seeds.
    pub fn run(
        mut self,
        executor: &mut dyn Executor,
        on_progress: OnProgress,
    ) -> Result<Comparison, Error> {
        let game = self.registry.game_of(&self.rules)?;
        let seating = game.seating(&self.rules, self.opponents.len() + 1)?;

        if self.games.is_some() && self.most_matches()? > 2 * MAX_MATCHES {
            return Err(Error::TooLarge(self.most_matches()? / 2));
        }
        let margin = self.margin.unwrap_or(seating.margin);
        let max_rounds = self.max_rounds()?;
        let (rules, seed, name) =
            (self.rules.clone(), self.seed.clone(), self.versions[OLD].name());
        let lineup = Lineup::new(game, rules, seed, name, std::mem::take(&mut self.opponents))?;
        self.opponents.clone_from(&lineup.opponents);
        let each = lineup.matches_per_round() as usize;
        let mut matches = (0..max_rounds).flat_map(|round| self.matches(&lineup, round));

        let mut dispatcher = Dispatcher::new(executor, &mut *on_progress);
        let (mut board, mut faults, mut unscored) =
            (Scoreboard::new(2, seating), [0; 2], Vec::new());
        let (mut pending, mut rounds, mut done) = (BTreeMap::<u32, RoundResults>::new(), 0, 0);
        let mut records = PairRecords::new(2 + self.opponents.len());
        let (rotations, mut verdict) = (lineup.schedule.rotations(), Verdict::Open);
        while rounds < max_rounds && verdict == Verdict::Open {
            let is_whole = |results: &RoundResults| {
                results.len() == each && results.values().flatten().all(Option::is_some)
            };
            if let Some(due) =
                pending.first_entry().filter(|due| *due.key() == rounds && is_whole(due.get()))
            {
                for (position, results) in due.remove() {
                    match results {
                        [Some(Ok(old)), Some(Ok(new))] => {
                            faults = [faults[OLD] + old.faults, faults[NEW] + new.faults];
                            records.add_match(&old.merits);
                            records.add_match(&new.merits);
                            board.add_match(
                                rotations.map(|size| position / size),
                                [(OLD, old.score), (NEW, new.score)].into_iter(),
                            );
                        }
                        results => {
                            unscored.extend(results.into_iter().flatten().filter_map(Result::err))
                        }
                    }
                }
                let scores = board.view();
                (rounds, verdict) =
                    (rounds + 1, scores.lead(NEW, OLD).verdict(scores.margin(margin)));
                continue;
            }
            while dispatcher.has_room()
                && let Some((slot, spec)) = matches.next()
            {
                dispatcher.submit(slot, spec)?;
            }
            match dispatcher.step(done, u64::from(max_rounds) * 2 * each as u64)? {
                Step::Stopped => break,
                Step::Waiting => {}
                Step::Ended(slots, spec, result) => {
                    let outcome =
                        unless_void(result).map_err(|cause| Error::in_match(&spec, cause))?;
                    for Slot { round, position, version, seat, seats } in slots {
                        let result = outcome.as_ref().map(|outcome| Scored {
                            score: outcome.scores[seat].0,
                            faults: outcome.faults[seat].total(),
                            merits: seats
                                .into_iter()
                                .zip(outcome.scores.iter().map(|score| seating.merit(score.0)))
                                .collect(),
                        });
                        let result = result.map_err(|void| unscored_match(&spec, round, void));
                        pending.entry(round).or_default().entry(position).or_default()[version] =
                            Some(result);
                        done += 1;
                    }
                }
            }
        }

        let complete = rounds == max_rounds || verdict != Verdict::Open;
        let head_to_head =
            if complete { self.meet(game, seating, rounds, &mut dispatcher)? } else { None };
        let opponents =
            Vec::from_iter(self.opponents.iter().zip(2..).map(|(entry, number)| OpponentRecords {
                name: entry.name().into(),
                old: records.record(OLD, number),
                new: records.record(NEW, number),
            }));
        let scores = board.view();
        let found = scores.lead(NEW, OLD);
        let [difference, one, other] =
            [found.mean, found.low, found.high].map(|merit| rounded(seating.merit(merit)));
        let (low, high) = (one.min(other), one.max(other));
        let [old, new] = [OLD, NEW].map(|version| Version {
            name: self.versions[version].name().into(),
            score: scores.estimate(version).0,
            faults: faults[version],
        });
        #[expect(deprecated)]
        Ok(Comparison {
            rules: self.rules.clone(),
            seed: self.seed.text().into(),
            rounds,
            games: rounds,
            complete,
            opponents_too_weak: matches!(verdict, Verdict::Equal | Verdict::Open)
                && are_too_weak(&opponents),
            opponents,
            head_to_head,
            against: self.opponents.iter().map(|entry| entry.name().into()).collect(),
            decimals: scores.decimals([old.score.abs().max(new.score.abs())].into_iter()),
            old,
            new,
            difference,
            low,
            high,
            margin: scores.margin(margin),
            verdict,
            lowest_wins: seating.lowest_wins,
            unscored,
            is_bounded: high - low < 2.0 * seating.best_score,
        })
    }

    /// Plays the versions against each other, with as many opponents as fill a match.
    fn meet(
        &self,
        game: &dyn Game,
        seating: Seating,
        rounds: u32,
        dispatcher: &mut Dispatcher<Slot>,
    ) -> Result<Option<Record>, Error> {
        let everyone = self.opponents.len()
            + 1
            + usize::from(game.seating(&self.rules, self.opponents.len() + 2).is_ok());
        let Some(others) = seating.group.unwrap_or(everyone).checked_sub(2) else {
            return Ok(None);
        };
        let name = unused_name(self.versions[OLD].name(), &self.opponents);
        let names = [name.clone(), unused_name(&format!("{name}'"), &self.opponents)];
        let entry = |number: usize| match number {
            OLD | NEW => self.versions[number].renamed(&names[number]),
            _ => self.opponents[number - 2].clone(),
        };
        let mut matches = (0..rounds.min(MAX_MEETINGS))
            .flat_map(|round| [OLD, NEW].map(|first| (round, first)))
            .map(|(round, first)| {
                let opponents =
                    (2..2 + self.opponents.len()).cycle().skip(round as usize).take(others);
                let seats = Vec::from_iter([first, 1 - first].into_iter().chain(opponents));
                let seed = Seed::new(format!("{}/met{round}", self.seed.text()));
                let spec = MatchSpec::new(
                    self.rules.clone(),
                    seed,
                    seats.iter().copied().map(entry).collect(),
                );
                (Slot { round, position: MEETING, version: first, seat: 0, seats }, spec)
            });
        let (mut records, mut left, total) = (
            PairRecords::new(2 + self.opponents.len()),
            2 * rounds.min(MAX_MEETINGS),
            u64::from(2 * rounds.min(MAX_MEETINGS)),
        );
        while left > 0 {
            while dispatcher.has_room()
                && let Some((slot, spec)) = matches.next()
            {
                dispatcher.submit(slot, spec)?;
            }
            match dispatcher.step(total - u64::from(left), total)? {
                Step::Stopped => return Ok(None),
                Step::Waiting => {}
                Step::Ended(slots, spec, result) => {
                    let outcome =
                        unless_void(result).map_err(|cause| Error::in_match(&spec, cause))?;
                    // Matches that were begun before the verdict came may still end.
                    for slot in slots.into_iter().filter(|slot| slot.position == MEETING) {
                        let merits = outcome
                            .iter()
                            .flat_map(|outcome| &outcome.scores)
                            .map(|score| seating.merit(score.0));
                        records.add_match(&Vec::from_iter(slot.seats.into_iter().zip(merits)));
                        left -= 1;
                    }
                }
            }
        }
        Ok(Some(records.record(NEW, OLD)))
    }

    fn matches(&self, lineup: &Lineup, round: u32) -> impl Iterator<Item = (Slot, MatchSpec)> {
        lineup.round(round).into_iter().flat_map(move |fixture| {
            [OLD, NEW].map(|version| {
                let Fixture { position, seat, ref scheduled } = fixture;
                let seats = scheduled
                    .seats
                    .iter()
                    .map(|&entry| if entry == 0 { version } else { entry + 1 });
                let slot = Slot { round, position, version, seat, seats: seats.collect() };
                (slot, lineup.spec(&fixture, &self.versions[version]))
            })
        })
    }
}
