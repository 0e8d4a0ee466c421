//! Tells whether a new version of a bot is better than the old.

use std::collections::BTreeMap;

use hilltop_engine::{Entry, MatchSpec, Rules, Seed, VoidMatch};
use hilltop_runner::{Executor, Registry, built_in_games};
use hilltop_tournament::{Schedule, Verdict};
use serde::Serialize;

use crate::dispatcher::{Dispatcher, Step};
use crate::limits::{MAX_MATCHES, MAX_ROUNDS, MAX_ROUNDS_FACTOR};
use crate::report::rounded;
use crate::scoreboard::Scoreboard;
use crate::verify::unless_void;
use crate::{Error, OnProgress, Unscored, matches_per_round};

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
    /// Whether less is better.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lowest_wins: bool,
    /// The matches whose referee failed. The other version's match on the same seed is left out with each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unscored: Vec<Unscored>,
    /// Whether the matches are enough for `low` and `high` to say anything.
    #[serde(skip)]
    pub(crate) is_bounded: bool,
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
    /// The match's position in the round's schedule.
    position: usize,
    version: usize,
    seat: usize,
}

/// For each position of a round, each version's score and faults, once they are known.
type RoundResults = BTreeMap<usize, [Option<Result<(f64, u64), Unscored>>; 2]>;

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
        Ok(2 * u64::from(self.max_rounds()?)
            * matches_per_round(game, &self.rules, self.opponents.len() + 1)?)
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
        // The versions meet only the groups that they are in, which is at most all of them.
        if self.games.is_some() && self.most_matches()? > 2 * MAX_MATCHES {
            return Err(Error::TooLarge(self.most_matches()? / 2));
        }
        let margin = self.margin.unwrap_or(seating.margin);
        let max_rounds = self.max_rounds()?;
        self.opponents.sort_by(|a, b| a.name().cmp(b.name()));
        let versions = self.versions.each_ref().map(|version| version.renamed(&self.shared_name()));
        let names = versions[..1].iter().chain(&self.opponents).map(|entry| entry.name().into());
        let schedule = Schedule::new(names.collect(), seating.group, self.seed.clone())
            .with_varied_order(seating.varies_order);
        let each = self.matches(&schedule, &versions, 0).count() / 2;
        let mut matches =
            (0..max_rounds).flat_map(|round| self.matches(&schedule, &versions, round));

        let mut dispatcher = Dispatcher::new(executor, &mut *on_progress);
        let (mut board, mut faults, mut unscored) =
            (Scoreboard::new(2, seating), [0; 2], Vec::new());
        let (mut pending, mut rounds, mut done) = (BTreeMap::<u32, RoundResults>::new(), 0, 0);
        let (rotations, mut verdict) = (schedule.rotations(), Verdict::Open);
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
                            faults = [faults[OLD] + old.1, faults[NEW] + new.1];
                            board.add_match(
                                rotations.map(|size| position / size),
                                [(OLD, old.0), (NEW, new.0)].into_iter(),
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
                    for Slot { round, position, version, seat } in slots {
                        let result = outcome
                            .as_ref()
                            .map(|outcome| (outcome.scores[seat].0, outcome.faults[seat].total()));
                        let result = result.map_err(|void| unscored_match(&spec, round, void));
                        pending.entry(round).or_default().entry(position).or_default()[version] =
                            Some(result);
                        done += 1;
                    }
                }
            }
        }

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
            complete: rounds == max_rounds || verdict != Verdict::Open,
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
        let pairs = schedule.round(round).into_iter().enumerate().filter_map(
            move |(position, scheduled)| {
                let seat = scheduled.seats.iter().position(|&entry| entry == 0)?;
                Some([OLD, NEW].map(|version| {
                    let seated = |entry: &usize| {
                        entry
                            .checked_sub(1)
                            .map_or(&versions[version], |other| &self.opponents[other])
                    };
                    let seats = scheduled.seats.iter().map(seated).cloned().collect();
                    (
                        Slot { round, position, version, seat },
                        MatchSpec::new(self.rules.clone(), scheduled.seed.clone(), seats),
                    )
                }))
            },
        );
        pairs.flatten()
    }
}

fn unscored_match(spec: &MatchSpec, round: u32, void: &VoidMatch) -> Unscored {
    Unscored {
        id: spec.id(),
        round: round + 1,
        seed: spec.seed.text().into(),
        seats: spec.seats.iter().map(|entry| entry.name().into()).collect(),
        cause: void.cause.clone(),
        last_answers: Some(void.last_answers.clone()),
    }
}
