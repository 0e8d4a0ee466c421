//! The terms of stored contests.

use hilltop_engine::Seed;
use hilltop_engine::text::counted;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::entries::{entry, put_entry, put_rules, rules};
use super::{Store, Stored, Trouble, json};
use crate::contest::{Key, MOST_MATCHES, Terms};
use crate::entries::MOST_ENTRIES;
use crate::{Entrant, Error};

/// What a new contest takes over from the latest one of its game.
pub(crate) struct Earlier {
    pub(crate) seed: Seed,
    /// `None` if only one of the two stops once it is settled.
    pub(crate) games: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct Credit {
    origin: String,
    author: Option<String>,
    link: Option<String>,
}

impl Store {
    /// `complete` fills in the terms within the transaction, so runs that start together agree.
    pub(crate) fn enter(
        &self,
        terms: &mut Terms,
        is_aside: bool,
        complete: impl FnOnce(&mut Terms, Option<Earlier>) -> Result<(), Error>,
    ) -> Result<Key, Error> {
        self.write(|connection| {
            let rules = put_rules(connection, &terms.rules)?;
            let earlier = connection.query_row(
                "SELECT seed, iif((margin IS NULL) = ?, games, NULL)
                 FROM contests JOIN rules ON rules.number = rules
                 WHERE game = ? AND recency > 0 ORDER BY rules = ? DESC, recency DESC",
                params![terms.margin.is_none(), terms.rules.game(), rules],
                |row| Ok(Earlier { seed: Seed::new(row.get::<_, String>(0)?), games: row.get(1)? }),
            );
            complete(terms, earlier.optional()?).map_err(Trouble::Other)?;

            let entries = terms.entrants.iter().map(|entrant| put_entry(connection, &entrant.entry));
            let entries = entries.collect::<Stored<Vec<_>>>()?;
            let credits = terms.entrants.iter().cloned();
            let credits = credits.map(|Entrant { origin, author, link, .. }| Credit { origin, author, link });
            let number = connection.query_row(
                "INSERT INTO contests
                     (rules, seed, entries, credits, skipped, games, matches_per_round, margin, recency)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, iif(?9, 0, (SELECT ifnull(max(recency), 0) + 1 FROM contests)))
                 ON CONFLICT DO UPDATE
                 SET credits = ?4, skipped = ?5, games = ?6, margin = ?8, recency = excluded.recency
                 WHERE NOT ?9 OR recency = 0
                 RETURNING number",
                params![
                    rules,
                    terms.seed.text(),
                    serde_json::to_string(&entries)?,
                    serde_json::to_string(&credits.collect::<Vec<_>>())?,
                    serde_json::to_string(&terms.skipped)?,
                    terms.games,
                    terms.matches_per_round,
                    terms.margin,
                    is_aside,
                ],
                |row| row.get(0),
            );
            let taken = "its host has run a contest with these rules, entries and seed; take another seed";
            let number = number.optional()?.ok_or_else(|| Trouble::Refused(taken.into()))?;
            Ok(Key { number, rules, entries })
        })
    }

    /// The numbers of the contests of one `game`, or of all, the one that was last run first.
    pub fn contests(&self, game: Option<&str>) -> Result<Vec<i64>, Error> {
        self.read(|connection| {
            let mut query = connection.prepare_cached(
                "SELECT contests.number FROM contests JOIN rules ON rules.number = rules
                 WHERE game = ifnull(?, game) ORDER BY recency DESC, contests.number DESC",
            )?;
            Ok(query.query_map([game], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }

    /// Changes as the contest goes on, and is quick to ask for.
    pub fn stamp(&self, contest: i64) -> Result<String, Error> {
        let ask = "SELECT concat_ws(' ', games, margin, recency, (SELECT count(*) FROM fixtures WHERE contest = ?1))
                   FROM contests WHERE number = ?1";
        let ask = |connection: &Connection| {
            connection.prepare_cached(ask)?.query_row([contest], |row| row.get(0))
        };
        self.read(|connection| Ok(ask(connection).optional()?.unwrap_or_default()))
    }

    pub(crate) fn contest(&self, number: Option<i64>) -> Result<(Key, Terms), Error> {
        let numbers = self.contests(None)?;
        let found = numbers.iter().find(|&&found| number.is_none_or(|number| number == found));
        self.read(|connection| match (found, number) {
            (Some(&number), _) => read_contest(connection, number),
            (None, None) => Err(Trouble::Refused("it holds no contest yet".into())),
            (None, Some(number)) => Err(Trouble::Refused(format!(
                "it has no contest {number}; it holds {}, numbered from 1",
                counted(numbers.len(), "contest", "contests")
            ))),
        })
    }
}

fn read_contest(connection: &Connection, number: i64) -> Stored<(Key, Terms)> {
    let mut query = connection.prepare_cached(
        "SELECT rules, seed, entries, credits, skipped, games, matches_per_round, margin
         FROM contests WHERE number = ?",
    )?;
    let mut rows = query.query([number])?;
    let impossible = || Trouble::Damaged(format!("contest {number} has impossible terms"));
    let row = rows.next()?.ok_or_else(impossible)?;
    let key = Key { number, rules: row.get(0)?, entries: json(row, 2)?.unwrap_or_default() };
    let credits: Vec<Credit> = json(row, 3)?.unwrap_or_default();
    if key.entries.len() > MOST_ENTRIES || credits.len() != key.entries.len() {
        return Err(impossible());
    }
    let entrants =
        key.entries.iter().zip(credits).map(|(&number, Credit { origin, author, link })| {
            let link = link.as_deref().and_then(hilltop_import::web_link);
            Ok(Entrant { entry: entry(connection, number)?, origin, author, link })
        });
    let terms = Terms {
        rules: rules(connection, key.rules)?,
        seed: Seed::new(row.get::<_, String>(1)?),
        entrants: entrants.collect::<Stored<_>>()?,
        skipped: json(row, 4)?.unwrap_or_default(),
        games: row.get(5)?,
        matches_per_round: row.get(6)?,
        margin: row.get(7)?,
    };
    if !(1..=MOST_MATCHES).contains(&terms.matches()) {
        return Err(impossible());
    }
    Ok((key, terms))
}
