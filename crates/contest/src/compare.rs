//! Tells whether a new version of a bot is better than the old.

use std::collections::BTreeMap;

use hilltop_engine::{Entry, MatchSpec, Rules, Seed};
use hilltop_runner::{Executor, Registry, built_in_games};
use hilltop_tournament::{Schedule, Tally, Verdict};
use serde::Serialize;

use crate::dispatcher::{Dispatcher, Step};
use crate::limits::{MAX_MATCHES, MAX_ROUNDS, MAX_ROUNDS_FACTOR};
use crate::report::{decimals, rounded};

use crate::{Error, OnProgress, matches_per_round};

const OLD: usize = 0;
const NEW: usize = 1;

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

/// As JSON, this is what `compare --format json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The game, its edition and its options.
    #[serde(flatten)]
    pub rules: Rules,
    /// With this seed, the comparison repeats.
    pub seed: String,
    /// The rounds that each version played.
    pub rounds: u32,
    /// The released name of `rounds`.
    #[deprecated = "use `rounds`"]
    pub games: u32,
    /// False if it was stopped before its end.
    pub complete: bool,
    /// The opponents' names.
    pub against: Vec<String>,
    /// How the old version did.
    pub old: Version,
    /// How the new version did.
    pub new: Version,
    /// The new version's mean less the old one's.
    pub difference: f64,
    /// The lower end of the 95% interval of `difference`.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    /// Versions that differ by less count as equal.
    pub margin: f64,
    /// What the interval says of the new version.
    pub verdict: Verdict,
    /// How many decimals suit this game's scores.
    #[serde(skip)]
    pub decimals: usize,
}

/// How one version did in a [`Comparison`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Version {
    /// The entry's name.
    pub name: String,
    /// Its mean score.
    pub score: f64,
    /// Its faults in all its matches.
    pub faults: u64,
}

/// Where a result belongs.
struct Slot {
    round: u32,
    version: usize,
    seat: usize,
}

/// One version's results in one round.
#[derive(Clone, Default)]
struct Results {
    scores: Vec<f64>,
    faults: u64,
}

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
        let game = self.registry.find(self.rules.game())?;
        Ok(2 * u64::from(self.max_rounds()?)
            * matches_per_round(game, &self.rules, self.opponents.len() + 1)?)
    }

    fn max_rounds(&self) -> Result<u32, Error> {
        let usual = self.registry.find(self.rules.game())?.info().default_games;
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
        let game = self.registry.find(self.rules.game())?;
        let seating = game.seating(&self.rules, self.opponents.len() + 1)?;
        // The versions meet only the groups that they are in, which is at most all of them.
        if self.games.is_some() && self.most_matches()? > 2 * MAX_MATCHES {
            return Err(Error::TooLarge(self.most_matches()? / 2));
        }
        let margin = self.margin.unwrap_or(seating.margin);
        let max_rounds = self.max_rounds()?;
        self.opponents.sort_by(|a, b| a.name().cmp(b.name()));
        let versions = self.versions.each_ref().map(|version| version.renamed(&self.shared_name()));
        let names = versions[..1].iter().chain(&self.opponents).map(|entry| entry.name().into());
        let schedule = Schedule::new(names.collect(), seating.group, self.seed.clone());
        let each = self.matches(&schedule, &versions, 0).count() / 2;
        let mut matches =
            (0..max_rounds).flat_map(|round| self.matches(&schedule, &versions, round));

        let mut dispatcher = Dispatcher::new(executor, &mut *on_progress);
        let (mut tally, mut faults) = (Tally::new(2, seating.best_score, each), [0; 2]);
        let (mut rounds, mut done) = (BTreeMap::<u32, [Results; 2]>::new(), 0);
        let is_over = |tally: &Tally| {
            tally.rounds() == max_rounds
                || tally.difference(NEW, OLD).verdict(margin) != Verdict::Open
        };
        while !is_over(&tally) {
            let is_whole =
                |results: &[Results; 2]| results.iter().all(|one| one.scores.len() == each);
            let due = rounds
                .first_entry()
                .filter(|due| *due.key() == tally.rounds() && is_whole(due.get()));
            if let Some(mut results) = due.map(|due| due.remove()) {
                faults = [OLD, NEW].map(|version| faults[version] + results[version].faults);
                tally.add_round(&results.each_mut().map(Results::mean));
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
                    let outcome = result.map_err(|cause| Error::in_match(&spec, cause))?.outcome;
                    for Slot { round, version, seat } in slots {
                        let results = &mut rounds.entry(round).or_default()[version];
                        results.scores.push(outcome.scores[seat].0);
                        results.faults += outcome.faults[seat].total();
                        done += 1;
                    }
                }
            }
        }

        let found = tally.difference(NEW, OLD);
        let [difference, low, high] = [found.mean, found.low, found.high].map(rounded);
        let [old, new] = [OLD, NEW].map(|version| Version {
            name: self.versions[version].name().into(),
            score: rounded(tally.estimate(version).mean),
            faults: faults[version],
        });
        #[expect(deprecated)]
        Ok(Comparison {
            rules: self.rules.clone(),
            seed: self.seed.text().into(),
            rounds: tally.rounds(),
            games: tally.rounds(),
            complete: is_over(&tally),
            against: self.opponents.iter().map(|entry| entry.name().into()).collect(),
            old,
            new,
            difference,
            low,
            high,
            margin,
            verdict: found.verdict(margin),
            decimals: decimals(seating.best_score),
        })
    }

    /// The old version's name, made to differ from the opponents'.
    fn shared_name(&self) -> String {
        let mut name = self.versions[OLD].name().to_owned();
        while self.opponents.iter().any(|entry| entry.name() == name) {
            name.push('\'');
        }
        name
    }

    /// In the schedule, the bot that is compared is entry 0.
    fn matches(
        &self,
        schedule: &Schedule,
        versions: &[Entry; 2],
        round: u32,
    ) -> impl Iterator<Item = (Slot, MatchSpec)> {
        let pairs = schedule.round(round).into_iter().filter_map(move |scheduled| {
            let seat = scheduled.seats.iter().position(|&entry| entry == 0)?;
            Some([OLD, NEW].map(|version| {
                let seated = |entry: &usize| {
                    entry.checked_sub(1).map_or(&versions[version], |other| &self.opponents[other])
                };
                let seats = scheduled.seats.iter().map(seated).cloned().collect();
                (
                    Slot { round, version, seat },
                    MatchSpec::new(self.rules.clone(), scheduled.seed.clone(), seats),
                )
            }))
        });
        pairs.flatten()
    }
}

impl Results {
    /// Sorted first, so that the order in which matches ended cannot change the sum.
    fn mean(&mut self) -> f64 {
        self.scores.sort_by(f64::total_cmp);
        self.scores.iter().sum::<f64>() / self.scores.len() as f64
    }
}
