//! Stored leagues, and their matches.

use std::path::Path;

use hilltop_engine::{Entry, MatchId, Outcome, Seed};
use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::entries::{entry, put_entry};
use super::games::put_game;
use super::matches::{put_match, read_outcome};
use super::rules::{put_rules, rules};
use super::{Failure, Store, StoreError, json};
use crate::Error;
use crate::league::{LeagueTerms, Member, PlayedRound};
use crate::limits::MAX_ROUNDS;

/// Where a league is in its store.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LeagueKey {
    pub(crate) number: i64,
    pub(crate) rules: i64,
}

/// A league's match, as far as it takes to tell whether it counts.
pub(crate) struct LeagueRow<'a> {
    pub(crate) number: i64,
    pub(crate) ordinal: u32,
    /// Entry numbers.
    pub(crate) seats: &'a [i64],
    pub(crate) outcome: &'a mut dyn FnMut() -> Result<Option<Outcome>, Error>,
}

#[derive(Serialize, Deserialize)]
struct StoredMember {
    number: i64,
    owner: String,
    version: u32,
    team: i64,
    link: Option<String>,
}

impl Store {
    /// Keeps an entry for a league, and gives its number.
    #[doc(hidden)]
    pub fn add_entry(&self, entry: &Entry) -> Result<i64, Error> {
        self.write(|connection| put_entry(connection, entry))
    }

    /// Undoes [`Self::add_entry`].
    #[doc(hidden)]
    pub fn numbered_entry(&self, number: i64) -> Result<Entry, Error> {
        self.read(|connection| entry(connection, number))
    }

    /// Whether a league has played this match, and not a contest that shares the file.
    #[doc(hidden)]
    pub fn is_of_a_league(&self, id: MatchId) -> Result<bool, Error> {
        let find = "SELECT 1 FROM matches WHERE id = ? AND league IS NOT NULL";
        self.read(|connection| Ok(connection.prepare_cached(find)?.exists([id.to_bytes()])?))
    }

    pub(crate) fn put_league(&self, terms: &LeagueTerms) -> Result<LeagueKey, Error> {
        let game = self.registry().game_of(&terms.rules)?;
        let LeagueTerms { seed, rounds, max_rounds, title, is_open, is_private, .. } = terms;
        self.write(|connection| {
            put_game(connection, game)?;
            let rules = put_rules(connection, &terms.rules)?;
            let number = connection.query_row(
                "INSERT INTO leagues (rules, seed, rounds, max_rounds, title, is_open, is_private)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
                 ON CONFLICT DO UPDATE SET rounds = ?3, max_rounds = ?4, title = ?5, is_open = ?6, is_private = ?7
                 RETURNING number",
                params![rules, seed.text(), rounds, max_rounds, title, is_open, is_private],
                |row| row.get(0),
            )?;
            Ok(LeagueKey { number, rules })
        })
    }

    pub(crate) fn publish_league(&self, key: LeagueKey, members: &[Member]) -> Result<(), Error> {
        let members =
            members.iter().cloned().map(|Member { number, owner, version, team, link, .. }| {
                StoredMember { number, owner, version, team, link }
            });
        self.write(|connection| {
            connection.execute(
                "UPDATE leagues SET members = ?, recency = (SELECT max(recency) + 1 FROM leagues) WHERE number = ?",
                params![serde_json::to_string(&members.collect::<Vec<_>>())?, key.number],
            )?;
            Ok(())
        })
    }

    /// The league that is in use, if the file is a hill's.
    pub(crate) fn league(&self) -> Result<Option<(LeagueKey, LeagueTerms, Vec<Member>)>, Error> {
        self.read(|connection| {
            let mut query = connection.prepare(
                "SELECT number, rules, seed, rounds, max_rounds, title, is_open, is_private, members
                 FROM leagues WHERE recency > 0 ORDER BY recency DESC",
            )?;
            let mut rows = query.query([])?;
            let Some(row) = rows.next()? else { return Ok(None) };
            let key = LeagueKey { number: row.get(0)?, rules: row.get(1)? };
            let terms = LeagueTerms {
                rules: rules(connection, self.registry(), key.rules)?,
                seed: Seed::new(row.get::<_, String>(2)?),
                rounds: row.get(3)?,
                max_rounds: row.get(4)?,
                title: row.get(5)?,
                is_open: row.get(6)?,
                is_private: row.get(7)?,
            };
            let members: Vec<StoredMember> = json(row, 8)?.unwrap_or_default();
            let numbers =
                std::collections::HashSet::<_>::from_iter(members.iter().map(|one| one.number));
            if members.len() > Member::MAX
                || numbers.len() < members.len()
                || terms.rounds > MAX_ROUNDS
            {
                return Err(StoreError::Damaged("its hill has impossible settings".into()));
            }
            let member = |StoredMember { number, owner, version, team, link }| {
                let link = link.as_deref().and_then(hilltop_credits::web_link);
                entry(connection, number).map(|entry| Member {
                    number,
                    entry,
                    owner,
                    version,
                    team,
                    link,
                })
            };
            Ok(Some((key, terms, members.into_iter().map(member).collect::<Result<_, _>>()?)))
        })
    }

    /// Visits a league's matches in the order in which they were stored. The store is busy meanwhile.
    pub(crate) fn scan_league(
        &self,
        key: LeagueKey,
        mut visit: impl FnMut(LeagueRow) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.read(|connection| {
            let mut query = connection.prepare(
                "SELECT number, ordinal, seats, id, scores, faults, figures, reproducible, failure, last_answers, seat_figures
                 FROM matches WHERE league = ? ORDER BY number",
            )?;
            let mut rows = query.query([key.number])?;
            while let Some(row) = rows.next()? {
                let seats: Vec<i64> = json(row, 2)?.unwrap_or_default();
                let read = || read_outcome(row, 4, seats.len(), MatchId::from_bytes(row.get(3)?));
                let outcome = &mut || read().map(Result::ok).map_err(|error| error.about(&self.0.path));
                visit(LeagueRow { number: row.get(0)?, ordinal: row.get(1)?, seats: &seats, outcome })
                    .map_err(StoreError::Other)?;
            }
            Ok(())
        })
    }

    /// `None` if the match has not been played.
    pub(crate) fn outcome(
        &self,
        id: MatchId,
        seats: usize,
    ) -> Result<Option<Result<Outcome, Failure>>, Error> {
        self.read(|connection| {
            let mut query = connection.prepare_cached(
                "SELECT scores, faults, figures, reproducible, failure, last_answers, seat_figures FROM matches WHERE id = ?",
            )?;
            let found = query.query_row([id.to_bytes()], |row| Ok(read_outcome(row, 0, seats, id)));
            found.optional()?.transpose()
        })
    }

    /// `numbers` gives the number of the entry with a name.
    pub(crate) fn save_rounds(
        &self,
        key: LeagueKey,
        rounds: &[PlayedRound],
        numbers: impl Fn(&str) -> i64,
    ) -> Result<(), Error> {
        self.write(|connection| {
            for PlayedRound { round, matches, .. } in rounds {
                for (ordinal, (spec, status)) in (round * matches.len() as u32..).zip(matches) {
                    let seats = Vec::from_iter(spec.seats.iter().map(|seat| numbers(seat.name())));
                    put_match(
                        connection,
                        spec,
                        key.rules,
                        &seats,
                        status,
                        Some((key.number, ordinal)),
                    )?;
                }
            }
            Ok(())
        })
    }

    /// Looks at a few thousand matches, from the number `below` downwards, and deletes those of any league that are not
    /// `wanted`. Gives where to go on. Going down, it never leaves a gap in a group's matches.
    pub(crate) fn prune_leagues(
        &self,
        below: i64,
        wanted: impl Fn(i64, &[i64]) -> bool,
    ) -> Result<Option<i64>, Error> {
        self.write(|connection| {
            let mut query = connection.prepare_cached(
                "SELECT number, league, seats FROM matches WHERE number < ? AND league IS NOT NULL ORDER BY number DESC LIMIT 5000",
            )?;
            let rows = query.query_map([below], |row| <(i64, i64, String)>::try_from(row))?;
            let rows = rows.collect::<Result<Vec<_>, _>>()?;
            let mut delete = connection.prepare_cached("DELETE FROM matches WHERE number = ?")?;
            for (number, league, seats) in &rows {
                if !wanted(*league, &serde_json::from_str::<Vec<_>>(seats)?) {
                    delete.execute([number])?;
                }
            }
            Ok(rows.last().map(|row| row.0))
        })
    }

    /// Fills this empty store with one league of the file `from`: its game, its members and these `matches`.
    pub(crate) fn copy_league(
        &self,
        from: &Path,
        league: i64,
        matches: &[i64],
    ) -> Result<(), Error> {
        self.read(|connection| {
            connection
                .execute("ATTACH ? AS hill", [Path::new(".").join(from).to_string_lossy()])?;
            super::atomically(connection, |connection| {
                let copy = |table: &str, condition: &str| {
                    connection.execute(
                        &format!(
                            "INSERT INTO main.{table} SELECT * FROM hill.{table} WHERE {condition}"
                        ),
                        [],
                    )
                };
                copy(
                    "rules",
                    &format!("number = (SELECT rules FROM hill.leagues WHERE number = {league})"),
                )?;
                copy("leagues", &format!("number = {league}"))?;
                copy(
                    "games",
                    "(name, edition) IN (SELECT game, json ->> 'edition' FROM main.rules)",
                )?;
                copy(
                    "entries",
                    "number IN (SELECT value ->> 'number' FROM main.leagues, json_each(members))",
                )?;
                copy("files", "source IN (SELECT source FROM main.entries)")?;
                let numbers = serde_json::to_string(matches)?;
                copy("matches", &format!("number IN (SELECT value FROM json_each('{numbers}'))"))?;
                // It holds every source, so it has nothing left to keep private.
                Ok(connection.execute_batch("UPDATE main.leagues SET is_private = 0")?)
            })
        })
    }
}
