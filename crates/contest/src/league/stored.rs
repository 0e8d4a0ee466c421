//! A league as a [`Contest`], so that `report` and `verify` work on a hill's file.

use std::path::Path;
use std::sync::Arc;

use hilltop_engine::Seed;

use super::{League, Member};
use crate::contest_spec::ContestSpec;
use crate::store::{ContestKey, MatchRow};
use crate::{Contest, Entrant, Error, Matches, Report, Store};

#[derive(Debug)]
pub(crate) struct StoredLeague {
    league: League,
    /// Of each match that counts.
    ordinals: Vec<u32>,
}

impl StoredLeague {
    pub(crate) fn report(
        &self,
        Contest { store, key, spec, .. }: &Contest,
    ) -> Result<Report, Error> {
        let mut report = self.league.report()?;
        let count = report.matches.count();
        report.matches =
            Matches::stored(store, key, spec, spec.matches(), Default::default(), count);
        Ok(report)
    }

    /// The seats and the seed of the match that should be where `row` is.
    pub(crate) fn due(&self, row: &MatchRow) -> Option<(Vec<usize>, Seed)> {
        self.league.due(&row.seats, *self.ordinals.get(row.position as usize)?)
    }
}

impl Contest {
    /// The standings of a hill as one round, which has every match that counts.
    pub(crate) fn of_league(store: &Store) -> Result<Option<Self>, Error> {
        let Some((key, terms, members)) = store.league()? else { return Ok(None) };
        let (mut numbers, mut ordinals) = (Vec::new(), Vec::new());
        let league = League::read(store, key, terms, members, |number, ordinal| {
            numbers.push(number);
            ordinals.push(ordinal);
        })?;
        let entrant = |Member { entry, owner, link, .. }: &Member| Entrant {
            author: Some(owner.clone()),
            link: link.clone(),
            ..Entrant::new(entry.clone(), String::new())
        };
        let spec = ContestSpec {
            rules: league.terms.rules.clone(),
            seating: league.seating,
            seed: Seed::new(league.public_seed().unwrap_or("secret")),
            entrants: league.members.iter().map(entrant).collect(),
            schedule: Default::default(),
            rounds: 1,
            matches_per_round: numbers.len().max(1) as u64,
            margin: None,
            settles_by_rounds: false,
            skipped: Vec::new(),
            title: league.terms.title.clone(),
            date: None,
        };
        let entries = league.members.iter().map(|member| member.number).collect();
        let key = ContestKey { number: 0, rules: key.rules, entries, listed: Some(numbers.into()) };
        let league = Some(Arc::new(StoredLeague { league, ordinals }));
        Ok(Some(Self { store: store.clone(), key, spec, league }))
    }

    /// Whether it is a hill that keeps its bots' sources and logs from the public.
    pub fn is_private(&self) -> bool {
        self.league.as_ref().is_some_and(|stored| stored.league.terms.is_private)
    }

    /// Writes a closed hill's final contest to a new file, with its sources and its matches and nothing else.
    pub fn export_final(&self, to: &Path) -> Result<(), Error> {
        let league = self.league.as_ref().map(|stored| &stored.league);
        let found = league.filter(|league| !league.terms.is_open).zip(self.key.listed.as_ref());
        let (league, numbers) = found.ok_or_else(|| {
            let path = self.store.path().display();
            Error::Refused(format!(
                "{path} has no finished final contest, and an export would give away its secret seed; `hill --until` closes a hill"
            ))
        })?;
        let copy = Store::open_with(self.store.registry().clone(), to)?;
        copy.copy_league(self.store.path(), league.key.number, numbers)
    }
}
