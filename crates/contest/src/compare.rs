//! Tells whether a new version of a bot is better than the old.

use std::collections::BTreeMap;

use hilltop_engine::{Entry, MatchSpec, Rules, Seed};
use hilltop_runner::{Executor, find_game};
use hilltop_tournament::{Schedule, Tally, Verdict};
use serde::Serialize;

use crate::contest::{MOST_MATCHES, PATIENCE, matches_per_round};
use crate::feed::{Feed, Step};
use crate::report::rounded;
use crate::wording::decimals;
use crate::{Error, Watcher};

const OLD: usize = 0;
const NEW: usize = 1;

/// A comparison that is yet to be played. Its entries have been checked.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trial {
    pub rules: Rules,
    pub seed: Seed,
    /// The old, then the new.
    pub versions: [Entry; 2],
    /// Their names differ.
    opponents: Vec<Entry>,
    /// The most rounds to play.
    pub games: Option<u32>,
    /// By default the game's own.
    pub margin: Option<f64>,
}

/// As JSON, this is what `compare --format json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    #[serde(flatten)]
    pub rules: Rules,
    pub seed: String,
    pub games: u32,
    /// False if it was stopped before its end.
    pub complete: bool,
    pub against: Vec<String>,
    pub old: Version,
    pub new: Version,
    /// The new version's mean less the old one's.
    pub difference: f64,
    pub low: f64,
    pub high: f64,
    pub margin: f64,
    pub verdict: Verdict,
    #[serde(skip)]
    pub decimals: usize,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Version {
    pub name: String,
    pub score: f64,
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

impl Trial {
    pub fn new(rules: Rules, seed: Seed, versions: [Entry; 2], opponents: Vec<Entry>) -> Self {
        Self { rules, seed, versions, opponents, games: None, margin: None }
    }

    /// No fewer than it can come to.
    pub fn most_matches(&self) -> Result<u64, Error> {
        Ok(2 * u64::from(self.most_games()?)
            * matches_per_round(&self.rules, self.opponents.len() + 1)?)
    }

    fn most_games(&self) -> Result<u32, Error> {
        Ok(self.games.unwrap_or(find_game(self.rules.game())?.info().default_games * PATIENCE))
    }

    /// Each version plays the same fixtures, under one name and so on the same seeds.
    pub fn run(
        mut self,
        executor: &mut dyn Executor,
        watcher: Watcher,
    ) -> Result<Comparison, Error> {
        let game = find_game(self.rules.game())?;
        let seating = game.seating(&self.rules, self.opponents.len() + 1)?;
        // The versions meet only the groups that they are in, which is at most all of them.
        if self.games.is_some() && self.most_matches()? > 2 * MOST_MATCHES {
            return Err(Error::TooLarge(self.most_matches()? / 2));
        }
        let margin = self.margin.unwrap_or(seating.margin);
        let games = self.most_games()?;
        self.opponents.sort_by(|a, b| a.name().cmp(b.name()));
        let versions = self.versions.each_ref().map(|version| version.renamed(&self.stage_name()));
        let names = versions[..1].iter().chain(&self.opponents).map(|entry| entry.name().into());
        let schedule = Schedule::new(names.collect(), seating.group, self.seed.clone());
        let each = self.matches(&schedule, &versions, 0).count() / 2;
        let mut matches = (0..games).flat_map(|round| self.matches(&schedule, &versions, round));

        let mut feed = Feed::new(executor, &mut *watcher);
        let (mut tally, mut faults) = (Tally::new(2, seating.best_score, each), [0; 2]);
        let (mut rounds, mut done) = (BTreeMap::<u32, [Results; 2]>::new(), 0);
        let is_over = |tally: &Tally| {
            tally.rounds() == games || tally.difference(NEW, OLD).verdict(margin) != Verdict::Open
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
            while feed.has_room()
                && let Some((slot, spec)) = matches.next()
            {
                feed.submit(slot, spec)?;
            }
            match feed.step(done, u64::from(games) * 2 * each as u64)? {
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
        Ok(Comparison {
            rules: self.rules.clone(),
            seed: self.seed.text().into(),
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
    fn stage_name(&self) -> String {
        let mut name = self.versions[OLD].name().to_owned();
        while self.opponents.iter().any(|entry| entry.name() == name) {
            name.push('\'');
        }
        name
    }

    /// In the schedule, the bot on trial is entry 0.
    fn matches(
        &self,
        schedule: &Schedule,
        versions: &[Entry; 2],
        round: u32,
    ) -> impl Iterator<Item = (Slot, MatchSpec)> {
        let fixtures = schedule.round(round).into_iter().filter_map(move |fixture| {
            let seat = fixture.seats.iter().position(|&entry| entry == 0)?;
            Some([OLD, NEW].map(|version| {
                let seated = |entry: &usize| {
                    entry.checked_sub(1).map_or(&versions[version], |other| &self.opponents[other])
                };
                let seats = fixture.seats.iter().map(seated).cloned().collect();
                (
                    Slot { round, version, seat },
                    MatchSpec::new(self.rules.clone(), fixture.seed.clone(), seats),
                )
            }))
        });
        fixtures.flatten()
    }
}

impl Results {
    /// Sorted first, so that the order in which matches ended cannot change the sum.
    fn mean(&mut self) -> f64 {
        self.scores.sort_by(f64::total_cmp);
        self.scores.iter().sum::<f64>() / self.scores.len() as f64
    }
}
