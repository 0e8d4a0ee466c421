//! A contest: who plays, under which rules, and for how long.

use std::path::Path;

use hilltop_engine::{Game, MatchSpec, Rules, Seating, Seed};
use hilltop_runner::find_game;
use hilltop_tournament::Schedule;

use crate::ledger::Ledger;
use crate::{Entrant, Error, Report, Store, Submission};

pub const MOST_GAMES: u32 = 1_000_000;
pub(crate) const MOST_MATCHES: u64 = 10_000_000;
const LONGEST_SEED: usize = 256;
/// What a contest adds to its seed for one match, which can then be played alone.
const LONGEST_SUFFIX: usize = 32;
/// Unless told otherwise, what stops by itself may play so many times the game's usual rounds.
pub(crate) const PATIENCE: u32 = 50;

/// A seed from the operating system, short enough to type.
pub fn random_seed() -> Result<Seed, Error> {
    let number = getrandom::u64().map_err(|cause| Error::Host {
        what: "draw a seed",
        cause: std::io::Error::other(cause.to_string()),
    })?;
    Ok(Seed::new(format!("{:012x}", number >> 16)))
}

/// A seed that a user gave.
pub fn read_seed(text: &str) -> Result<Seed, Error> {
    limit_seed(text, LONGEST_SEED + LONGEST_SUFFIX).map(|()| Seed::new(text))
}

fn limit_seed(text: &str, longest: usize) -> Result<(), Error> {
    let refusal = || Error::Refused(format!("a seed has at most {LONGEST_SEED} bytes"));
    (text.len() <= longest).then_some(()).ok_or_else(refusal)
}

/// What a host asks for.
#[derive(Debug)]
#[non_exhaustive]
pub struct Plan {
    pub rules: Rules,
    /// They have been checked, and their names differ.
    pub entrants: Vec<Entrant>,
    /// By default that of the store's latest contest in this game, or else a new one.
    pub seed: Option<Seed>,
    /// By default as many as that contest had, or else the game's usual number.
    pub games: Option<u32>,
    /// Whether to stop before `games` once no two neighbours are left open.
    pub until_settled: bool,
    /// By default the game's own.
    pub margin: Option<f64>,
    /// The names of the entries that were left out for their errors.
    pub skipped: Vec<String>,
    /// An aside never becomes the store's latest contest, and never alters one that is no aside.
    pub is_aside: bool,
}

impl Plan {
    pub fn new(rules: Rules, entrants: Vec<Entrant>) -> Self {
        let (seed, games, until_settled, margin, skipped, is_aside) = Default::default();
        Self { rules, entrants, seed, games, until_settled, margin, skipped, is_aside }
    }

    pub fn matches_per_round(&self) -> Result<u64, Error> {
        matches_per_round(&self.rules, self.entrants.len())
    }
}

pub(crate) fn matches_per_round(rules: &Rules, entries: usize) -> Result<u64, Error> {
    let group = find_game(rules.game())?.seating(rules, entries)?.group;
    Ok(Schedule::new(vec![String::new(); entries], group, Seed::new("")).matches_per_round() as u64)
}

/// All that decides a contest's report.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub(crate) rules: Rules,
    pub(crate) seed: Seed,
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) games: u32,
    pub(crate) matches_per_round: u64,
    /// Set if it stops once it is settled.
    pub(crate) margin: Option<f64>,
    pub(crate) skipped: Vec<String>,
}

impl Terms {
    pub(crate) fn game(&self) -> Result<&'static dyn Game, Error> {
        Ok(find_game(self.rules.game())?)
    }

    pub(crate) fn seating(&self) -> Result<Seating, Error> {
        Ok(self.game()?.seating(&self.rules, self.entrants.len())?)
    }

    pub(crate) fn schedule(&self) -> Result<Schedule, Error> {
        let names = self.entrants.iter().map(|entrant| entrant.entry.name().into()).collect();
        Ok(Schedule::new(names, self.seating()?.group, self.seed.clone()))
    }

    pub(crate) fn matches(&self) -> u64 {
        u64::from(self.games).saturating_mul(self.matches_per_round)
    }

    /// `seats` are indices into the entrants.
    pub(crate) fn spec(&self, seed: Seed, seats: &[usize]) -> MatchSpec {
        let seats = seats.iter().map(|&entrant| self.entrants[entrant].entry.clone()).collect();
        MatchSpec::new(self.rules.clone(), seed, seats)
    }
}

/// A contest in a [`Store`].
#[derive(Clone, Debug)]
pub struct Contest {
    pub(crate) store: Store,
    pub(crate) key: Key,
    pub(crate) terms: Terms,
}

/// Where a contest is in its store.
#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub(crate) number: i64,
    pub(crate) rules: i64,
    /// Each entrant's row.
    pub(crate) entries: Vec<i64>,
}

impl Contest {
    /// The stored contest with the plan's rules, seed and entries, or else a new one.
    pub fn enter(store: &Store, plan: Plan) -> Result<Self, Error> {
        let Plan { rules, mut entrants, seed, games, until_settled, margin, skipped, is_aside } =
            plan;
        // Sorted, so that the order of the arguments changes nothing.
        entrants.sort_by(|a, b| a.entry.name().cmp(b.entry.name()));
        let drawn = seed.clone().map_or_else(random_seed, Ok)?;
        limit_seed(drawn.text(), LONGEST_SEED)?;
        let mut terms =
            Terms { rules, seed: drawn, entrants, games: 0, matches_per_round: 0, margin, skipped };
        terms.margin = Some(margin.unwrap_or(terms.seating()?.margin)).filter(|_| until_settled);
        terms.matches_per_round = terms.schedule()?.matches_per_round() as u64;
        let usual = terms.game()?.info().default_games * if until_settled { PATIENCE } else { 1 };
        let usual = usual.min((MOST_MATCHES / terms.matches_per_round) as u32);

        let key = store.enter(&mut terms, is_aside, |terms, earlier| {
            let earlier_games = earlier.as_ref().and_then(|earlier| earlier.games);
            terms.games = games.or(earlier_games).unwrap_or(usual);
            if let Some(earlier) = earlier.filter(|_| seed.is_none()) {
                terms.seed = earlier.seed;
            }
            if terms.matches() > MOST_MATCHES {
                Err(Error::TooLarge(terms.matches()))
            } else {
                Ok(())
            }
        })?;
        Ok(Self { store: store.clone(), key, terms })
    }

    /// With no `number`, the one that was last run.
    pub fn stored(store: &Store, number: Option<i64>) -> Result<Self, Error> {
        let (key, terms) = store.contest(number)?;
        Ok(Self { store: store.clone(), key, terms })
    }

    /// Counted from 1, within its store.
    pub fn number(&self) -> i64 {
        self.key.number
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn rules(&self) -> &Rules {
        &self.terms.rules
    }

    pub fn seed(&self) -> &Seed {
        &self.terms.seed
    }

    /// The most rounds that it plays.
    pub fn games(&self) -> u32 {
        self.terms.games
    }

    /// By name.
    pub fn entrants(&self) -> &[Entrant] {
        &self.terms.entrants
    }

    /// A folder's interpreter, such as a virtual environment, is not stored. Where a folder is
    /// still at its origin and unchanged, this has it play from there.
    pub fn find_homes(&mut self) {
        for entrant in self.terms.entrants.iter_mut().filter(|one| !one.entry.files().is_empty()) {
            let found = Submission::folder(Path::new(&entrant.origin)).playable();
            if let Some(found) =
                found.filter(|found| found.content_hash() == entrant.entry.content_hash())
            {
                entrant.entry = found.renamed(entrant.entry.name());
            }
        }
    }

    /// The standings after the whole rounds that are stored.
    pub fn report(&self) -> Result<Report, Error> {
        let mut ledger = Ledger::new(&self.terms)?;
        ledger.catch_up(self)?;
        Ok(ledger.into_report(self))
    }
}
