//! Rules, each set kept once.

use hilltop_engine::{Rules, RulesRecord};
use hilltop_runner::Registry;
use rusqlite::Connection;

use super::{Store, StoreError, StoreResult};
use crate::Error;

/// Gives the rules' number.
pub(super) fn put_rules(connection: &Connection, rules: &Rules) -> StoreResult<i64> {
    let json = serde_json::to_string(rules)?;
    connection
        .execute("INSERT OR IGNORE INTO rules (game, json) VALUES (?, ?)", [rules.game(), &json])?;
    Ok(connection.query_row("SELECT number FROM rules WHERE json = ?", [json], |row| row.get(0))?)
}

pub(super) fn rules(
    connection: &Connection,
    registry: &Registry,
    number: i64,
) -> StoreResult<Rules> {
    let json: String =
        connection
            .query_row("SELECT json FROM rules WHERE number = ?", [number], |row| row.get(0))?;
    let record: RulesRecord = serde_json::from_str(&json)?;
    super::games::game(connection, registry, record.game(), record.edition())?;
    registry.read_rules(&record).map_err(|error| {
        StoreError::Refused(format!("it has rules that this Hilltop does not know: {error}"))
    })
}

/// The stored rules, with their numbers, that make the same choices as `wanted` and can still be
/// played. There are several if the game has gained options or revisions. The latest come first.
pub(super) fn rules_like(
    connection: &Connection,
    registry: &Registry,
    wanted: &Rules,
) -> StoreResult<Vec<(i64, Rules)>> {
    let mut query = connection.prepare_cached(
        "SELECT number FROM rules WHERE game = ? AND iif(json_valid(json), json ->> 'edition', NULL) = ? ORDER BY number DESC",
    )?;
    let numbers: Vec<i64> = query
        .query_map([wanted.game(), wanted.edition()], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    // Rules that this release cannot read are like none that it can.
    let known = numbers
        .into_iter()
        .filter_map(|number| Some((number, rules(connection, registry, number).ok()?)));
    Ok(known
        .filter(|(_, rules)| {
            let is_playable =
                registry.game_of(rules).is_ok_and(|game| rules.ensure_playable(game).is_ok());
            let may_stand_in = rules.revision() == wanted.revision()
                || (is_playable && rules.revision() < wanted.revision());
            may_stand_in && rules.plays_like(&wanted.clone().at_revision(rules.revision()))
        })
        .collect())
}

impl Store {
    pub(crate) fn rules_like(&self, wanted: &Rules) -> Result<Vec<Rules>, Error> {
        let found = self.read(|connection| rules_like(connection, self.registry(), wanted))?;
        Ok(found.into_iter().map(|(_, rules)| rules).collect())
    }
}
