//! A contest in a store.

use std::path::Path;
use std::sync::Arc;

use hilltop_engine::{Game, Rules, Seed};

use crate::contest_spec::ContestSpec;
use crate::league::StoredLeague;
use crate::limits::{MAX_MATCHES, MAX_ROUNDS, MAX_ROUNDS_FACTOR, MAX_TITLE_LENGTH};
use crate::seed::check_contest_seed;
use crate::standings_builder::StandingsBuilder;
use crate::store::ContestKey;
use crate::{Entrant, Error, Plan, Report, Store, Submission, matches_per_round, random_seed};

/// A contest in a [`Store`]: who plays, under which rules, and for how long.
#[derive(Clone, Debug)]
pub struct Contest {
    pub(crate) store: Store,
    pub(crate) key: ContestKey,
    pub(crate) spec: ContestSpec,
    /// Set if it is a hill's standings.
    pub(crate) league: Option<Arc<StoredLeague>>,
}

impl Contest {
    /// The stored contest with the plan's rules, seed and entries, or else a new one.
    pub fn enter(store: &Store, plan: Plan) -> Result<Self, Error> {
        let Plan {
            rules,
            mut entrants,
            seed,
            games: rounds,
            until_settled,
            margin,
            skipped,
            is_aside,
            title,
        } = plan;
        let game = store.registry().game_of(&rules)?;
        if rounds == Some(0) {
            return Err(Error::Refused(format!("a contest has 1 to {MAX_ROUNDS} rounds, not 0")));
        }
        if title
            .as_ref()
            .is_some_and(|title| !(1..=MAX_TITLE_LENGTH).contains(&title.trim().chars().count()))
        {
            return Err(Error::Refused(format!("a title has 1 to {MAX_TITLE_LENGTH} characters")));
        }
        // Sorted, so that the order of the arguments changes nothing.
        entrants.sort_by(|a, b| a.entry.name().cmp(b.entry.name()));
        let seating = game.seating(&rules, entrants.len())?;
        let mut spec = ContestSpec {
            seed: seed.clone().map_or_else(random_seed, Ok)?,
            matches_per_round: matches_per_round(game, &rules, entrants.len())?,
            margin: until_settled.then(|| margin.unwrap_or(seating.margin)),
            schedule: Default::default(),
            rounds: 0,
            settles_by_rounds: false,
            title: title.map(|title| title.trim().into()),
            date: None,
            rules,
            seating,
            entrants,
            skipped,
        };
        check_contest_seed(&spec.seed)?;
        let factor = if until_settled { MAX_ROUNDS_FACTOR } else { 1 };
        let usual = game.info().default_games.saturating_mul(factor);
        let usual = usual.min((MAX_MATCHES / spec.matches_per_round) as u32);

        let key = store.enter(&mut spec, is_aside, |spec, earlier| {
            let earlier_rounds = earlier.as_ref().and_then(|earlier| earlier.rounds);
            spec.rounds = rounds.or(earlier_rounds).unwrap_or(usual);
            if let Some(earlier) = earlier.filter(|_| seed.is_none()) {
                spec.seed = earlier.seed;
            }
            if spec.matches() > MAX_MATCHES { Err(Error::TooLarge(spec.matches())) } else { Ok(()) }
        })?;
        Ok(Self { store: store.clone(), key, spec, league: None })
    }

    /// The contest with this `number`, or with none, the one that was last run. In a hill's file, that
    /// is the hill itself, whose number is 0.
    pub fn stored(store: &Store, number: Option<i64>) -> Result<Self, Error> {
        if number.is_none()
            && let Some(hill) = Self::of_league(store)?
        {
            return Ok(hill);
        }
        let (key, spec) = store.contest(number)?;
        Ok(Self { store: store.clone(), key, spec, league: None })
    }

    /// Counted from 1, within its store.
    pub fn number(&self) -> i64 {
        self.key.number
    }

    /// Where it is kept.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The game that it is a contest of.
    pub fn game(&self) -> Result<&'static dyn Game, Error> {
        Ok(self.store.registry().game_of(&self.spec.rules)?)
    }

    /// The edition and the options that all its matches have.
    pub fn rules(&self) -> &Rules {
        &self.spec.rules
    }

    /// The seed from which each match's own is made.
    pub fn seed(&self) -> &Seed {
        &self.spec.seed
    }

    /// What its host has called it.
    pub fn title(&self) -> Option<&str> {
        self.spec.title.as_deref()
    }

    /// The day on which it began, in UTC, such as `2026-03-01`. Contests from older databases have none.
    pub fn date(&self) -> Option<&str> {
        self.spec.date.as_deref()
    }

    /// The most rounds that it plays.
    pub fn rounds(&self) -> u32 {
        self.spec.rounds
    }

    /// The released name of [`Self::rounds`].
    #[deprecated = "use `rounds`"]
    pub fn games(&self) -> u32 {
        self.rounds()
    }

    /// Its entries, in the order of their names.
    pub fn entrants(&self) -> &[Entrant] {
        &self.spec.entrants
    }

    /// A folder's interpreter, such as a virtual environment, is not stored. Where a folder is
    /// still at its origin and unchanged, this has it play from there.
    pub fn find_homes(&mut self) {
        for entrant in self.spec.entrants.iter_mut().filter(|one| !one.entry.files().is_empty()) {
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
        if let Some(league) = &self.league {
            return league.report(self);
        }
        let mut standings = StandingsBuilder::new(&self.spec);
        standings.catch_up(&self.store, &self.key)?;
        Ok(standings.stored_report(&self.store, &self.key))
    }
}
