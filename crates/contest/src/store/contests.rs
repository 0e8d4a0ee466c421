//! The settings of stored contests.

use hilltop_engine::text::counted;
use hilltop_engine::{Rules, Seed};
use hilltop_runner::Registry;
use hilltop_tournament::ScheduleVersion;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::entries::{entry, put_entry};
use super::games::put_game;
use super::matches::check_matches;
use super::rules::{put_rules, rules, rules_like};
use super::{ContestKey, Store, StoreError, StoreResult, json};
use crate::contest_spec::ContestSpec;
use crate::limits::{MAX_ENTRIES, MAX_MATCHES};
use crate::{Entrant, Error};

/// SQLite has no NaN.
const MARGIN_FROM_SCORES: f64 = -1.0;

/// What a new contest takes over from the latest one of its game.
pub(crate) struct Earlier {
    pub(crate) seed: Seed,
    /// `None` if only one of the two stops once it is settled.
    pub(crate) rounds: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct Credit {
    origin: String,
    author: Option<String>,
    link: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_last_good: bool,
}

impl Store {
    /// `complete` fills in the spec within the transaction, so runs that start together agree.
    pub(crate) fn enter(
        &self,
        spec: &mut ContestSpec,
        is_aside: bool,
        complete: impl FnOnce(&mut ContestSpec, Option<Earlier>) -> Result<(), Error>,
    ) -> Result<ContestKey, Error> {
        self.write(|connection| {
            let alike = rules_like(connection, self.registry(), &spec.rules)?;
            let numbers = serde_json::to_string(&Vec::from_iter(alike.iter().map(|(number, _)| number)))?;
            let earlier = connection.query_row(
                "SELECT seed, iif((margin IS NULL) = ?, games, NULL)
                 FROM contests JOIN rules ON rules.number = rules
                 WHERE game = ? AND recency > 0 ORDER BY rules IN (SELECT value FROM json_each(?)) DESC, recency DESC",
                params![spec.margin.is_none(), spec.rules.game(), numbers],
                |row| Ok(Earlier { seed: Seed::new(row.get::<_, String>(0)?), rounds: row.get(1)? }),
            );
            complete(spec, earlier.optional()?).map_err(StoreError::Other)?;

            let entries = spec.entrants.iter().map(|entrant| put_entry(connection, &entrant.entry));
            let entries = entries.collect::<StoreResult<Vec<_>>>()?;
            let listed = serde_json::to_string(&entries)?;
            adopt_stored_rules(connection, spec, &listed, alike)?;
            let rules = put_rules(connection, &spec.rules)?;
            put_game(connection, self.registry().game_of(&spec.rules).map_err(|error| StoreError::Other(error.into()))?)?;

            if !is_aside {
                // The host goes on with a contest from the workbench, unless that would shorten it.
                connection.execute(
                    "UPDATE OR IGNORE contests SET side_rounds = 0
                     WHERE rules = ? AND seed = ? AND entries = ? AND side_rounds <= ?",
                    params![rules, spec.seed.text(), listed, spec.rounds],
                )?;
            }

            let credits = spec.entrants.iter().cloned();
            let credits =
                credits.map(|Entrant { origin, author, link, is_last_good, .. }| Credit { origin, author, link, is_last_good });
            let entered = connection.query_row(
                "INSERT INTO contests
                     (rules, seed, entries, credits, skipped, games, matches_per_round, margin, schedule, statistics,
                      title, date, side_rounds, recency)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?10, 2, ?11, date(), iif(?9, ?6, 0),
                     iif(?9, 0, (SELECT ifnull(max(recency), 0) + 1 FROM contests)))
                 ON CONFLICT DO UPDATE
                 SET credits = ?4, skipped = ?5, games = ?6, margin = ?8, recency = excluded.recency,
                   statistics = iif(margin IS NULL, 2, statistics), title = ifnull(?11, title)
                 RETURNING number, schedule, statistics, title, date",
                params![
                    rules,
                    spec.seed.text(),
                    listed,
                    serde_json::to_string(&credits.collect::<Vec<_>>())?,
                    serde_json::to_string(&spec.skipped)?,
                    spec.rounds,
                    spec.matches_per_round,
                    spec.margin.map(|margin| if margin.is_nan() { MARGIN_FROM_SCORES } else { margin }),
                    is_aside,
                    spec.schedule as u32,
                    spec.title,
                ],
                |row| row.try_into(),
            );
            let (number, schedule, statistics, title, date): (_, _, u32, _, _) = entered?;
            (spec.title, spec.date) = (title, date);
            spec.schedule = ScheduleVersion::from_number(schedule).ok_or_else(|| impossible(number))?;
            spec.settles_by_rounds = statistics == 1;
            let key = ContestKey { number, rules, entries, listed: None };
            // Within the transaction, so that a damaged file is left as it was.
            check_matches(connection, &key, spec).map(|()| key)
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

    /// The contests of the same game that the host began before this one, the latest first.
    pub(crate) fn contests_before(&self, contest: i64) -> Result<Vec<i64>, Error> {
        self.read(|connection| {
            let mut query = connection.prepare_cached(
                "WITH hosted AS (SELECT contests.number, game FROM contests JOIN rules ON rules.number = rules WHERE recency > 0)
                 SELECT number FROM hosted
                 WHERE number < ?1 AND game = (SELECT game FROM hosted WHERE number = ?1) ORDER BY number DESC",
            )?;
            Ok(query.query_map([contest], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }

    /// The version of the entry `name` that was last in one of the host's contests of `game`.
    pub fn last_entrant(&self, game: &str, name: &str) -> Result<Option<Entrant>, Error> {
        self.read(|connection| {
            let found = connection.query_row(
                "SELECT value, credits -> key FROM contests JOIN rules ON rules.number = rules, json_each(contests.entries)
                 WHERE game = ? AND recency > 0 AND (SELECT name FROM entries WHERE number = value) = ?
                 ORDER BY recency DESC",
                [game, name],
                |row| <(i64, String)>::try_from(row),
            );
            found.optional()?.map(|(number, credit)| entrant(connection, number, serde_json::from_str(&credit)?)).transpose()
        })
    }

    /// Changes as the contest goes on, and is quick to ask for.
    pub fn stamp(&self, contest: i64) -> Result<String, Error> {
        let ask = "SELECT concat_ws(' ', games, margin, recency, title, (SELECT count(*) FROM fixtures WHERE contest = ?1))
                   FROM contests WHERE number = ?1";
        let ask = |connection: &Connection| {
            connection.prepare_cached(ask)?.query_row([contest], |row| row.get(0))
        };
        self.read(|connection| Ok(ask(connection).optional()?.unwrap_or_default()))
    }

    pub(crate) fn contest(&self, number: Option<i64>) -> Result<(ContestKey, ContestSpec), Error> {
        let numbers = self.contests(None)?;
        let found = numbers.iter().find(|&&found| number.is_none_or(|number| number == found));
        self.read(|connection| match (found, number) {
            (Some(&number), _) => read_contest(connection, self.registry(), number),
            (None, None) => Err(StoreError::Refused("it holds no contest yet".into())),
            (None, Some(number)) => Err(StoreError::Refused(format!(
                "it has no contest {number}; it holds {}, numbered from 1",
                counted(numbers.len(), "contest", "contests")
            ))),
        })
    }
}

/// A seed's stored matches can be used again only under the rules as they were written then. An
/// earlier revision is kept only by the very contest that began under it.
fn adopt_stored_rules(
    connection: &Connection,
    spec: &mut ContestSpec,
    entries: &str,
    alike: Vec<(i64, Rules)>,
) -> StoreResult<()> {
    let mut query = connection.prepare_cached(
        "SELECT rules, entries = ? AS is_same FROM contests WHERE seed = ? ORDER BY is_same DESC, recency DESC",
    )?;
    for found in query.query_map([entries, spec.seed.text()], |row| <(i64, bool)>::try_from(row))? {
        let (used, is_same) = found?;
        let fits = |rules: &Rules| is_same || rules.revision() == spec.rules.revision();
        if let Some((_, rules)) =
            alike.iter().find(|(number, rules)| *number == used && fits(rules))
        {
            spec.rules = rules.clone();
            break;
        }
    }
    Ok(())
}

fn entrant(connection: &Connection, number: i64, credit: Credit) -> StoreResult<Entrant> {
    let Credit { origin, author, link, is_last_good } = credit;
    let link = link.as_deref().and_then(hilltop_credits::web_link);
    Ok(Entrant { entry: entry(connection, number)?, origin, author, link, is_last_good })
}

fn impossible(contest: i64) -> StoreError {
    StoreError::Damaged(format!("contest {contest} has impossible settings"))
}

fn read_contest(
    connection: &Connection,
    registry: &Registry,
    number: i64,
) -> StoreResult<(ContestKey, ContestSpec)> {
    let mut query = connection.prepare_cached(
        "SELECT rules, seed, entries, credits, skipped, games, matches_per_round, margin, schedule, statistics, title, date
         FROM contests WHERE number = ?",
    )?;
    let mut rows = query.query([number])?;
    let impossible = || impossible(number);
    let row = rows.next()?.ok_or_else(impossible)?;
    let key = ContestKey {
        number,
        rules: row.get(0)?,
        entries: json(row, 2)?.unwrap_or_default(),
        listed: None,
    };
    let credits: Vec<Credit> = json(row, 3)?.unwrap_or_default();
    if key.entries.len() > MAX_ENTRIES || credits.len() != key.entries.len() {
        return Err(impossible());
    }
    let entrants = key
        .entries
        .iter()
        .zip(credits)
        .map(|(&number, credit)| entrant(connection, number, credit));
    let rules = rules(connection, registry, key.rules)?;
    let game = registry.game_of(&rules).map_err(|error| StoreError::Other(error.into()))?;
    let spec = ContestSpec {
        seating: game.seating(&rules, key.entries.len()).map_err(|_| impossible())?,
        rules,
        seed: Seed::new(row.get::<_, String>(1)?),
        entrants: entrants.collect::<StoreResult<_>>()?,
        skipped: json(row, 4)?.unwrap_or_default(),
        rounds: row.get(5)?,
        matches_per_round: row.get(6)?,
        margin: row
            .get::<_, Option<f64>>(7)?
            .map(|margin| if margin == MARGIN_FROM_SCORES { f64::NAN } else { margin }),
        settles_by_rounds: row.get::<_, u32>(9)? == 1,
        title: row.get(10)?,
        date: row.get(11)?,
        schedule: ScheduleVersion::from_number(row.get(8)?).ok_or_else(impossible)?,
    };
    if !(1..=MAX_MATCHES).contains(&spec.matches()) {
        return Err(impossible());
    }
    Ok((key, spec))
}
