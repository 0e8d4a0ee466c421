//! What has happened on the hill: its events, and where each entry has stood.

use rusqlite::{Connection, Row, params};
use serde::Serialize;
use serde_json::Value;

use super::{Database, HillEntry, now, rows};
use crate::error::Result;

#[derive(Clone, Copy, Debug)]
pub(crate) enum EventKind {
    Submitted,
    Placed,
    King,
    Retired,
    Withdrawn,
    Disqualified,
    Reinstated,
    Closed,
    Final,
}

impl EventKind {
    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Serialize)]
pub(crate) struct Event {
    pub(crate) id: i64,
    pub(crate) kind: String,
    pub(crate) entry: Option<String>,
    pub(crate) text: String,
    pub(crate) at: i64,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Place {
    pub(crate) version: u32,
    pub(crate) place: usize,
    pub(crate) at: i64,
}

impl Place {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self { version: row.get(0)?, place: row.get(1)?, at: row.get(2)? })
    }
}

pub(super) fn add_event(
    connection: &Connection,
    kind: EventKind,
    entry: Option<&str>,
    text: &str,
) -> Result<()> {
    let mut add = connection
        .prepare_cached("INSERT INTO hill_events (kind, entry, text, at) VALUES (?, ?, ?, ?)")?;
    Ok(add.execute(params![kind.word(), entry, text, now()]).map(drop)?)
}

impl Database {
    /// Stores where versions have been placed, the places that have changed, and the events that tell of it, all at once.
    pub(crate) fn add_history(
        &self,
        standings: &[(&HillEntry, Value)],
        places: &[(&HillEntry, Place)],
        events: &[(EventKind, Option<&str>, String)],
    ) -> Result<()> {
        if standings.is_empty() && places.is_empty() && events.is_empty() {
            return Ok(());
        }
        self.write(|connection| {
            for (entry, standing) in standings {
                let mut set = connection
                    .prepare_cached("UPDATE hill_versions SET standing = ? WHERE number = ?")?;
                set.execute(params![standing.to_string(), entry.sequence])?;
            }
            for (entry, Place { version, place, at }) in places {
                let mut add = connection.prepare_cached(
                    "INSERT INTO hill_places (hill_entry, version, place, at) VALUES (?, ?, ?, ?)",
                )?;
                add.execute(params![entry.number, version, place, at])?;
            }
            events
                .iter()
                .try_for_each(|(kind, entry, text)| add_event(connection, *kind, *entry, text))
        })
    }

    /// At most so many, of one `kind` or of all, going down from the one `before`.
    pub(crate) fn events(
        &self,
        kind: Option<EventKind>,
        before: Option<i64>,
        most: usize,
    ) -> Result<Vec<Event>> {
        let filter = if kind.is_some() { "kind = ?" } else { "? IS NULL" };
        let list = format!(
            "SELECT number, kind, entry, text, at FROM hill_events WHERE {filter} AND number < ? ORDER BY number DESC LIMIT ?"
        );
        let event = |row: &Row| {
            row.try_into().map(|(id, kind, entry, text, at)| Event { id, kind, entry, text, at })
        };
        let values = params![kind.map(EventKind::word), before.unwrap_or(i64::MAX), most];
        self.read(|connection| rows(connection, &list, values, event))
    }

    /// At most so many, the latest first.
    pub(crate) fn places(&self, entry: &HillEntry, most: usize) -> Result<Vec<Place>> {
        let list = "SELECT version, place, at FROM hill_places WHERE hill_entry = ? ORDER BY number DESC LIMIT ?";
        self.read(|connection| rows(connection, list, params![entry.number, most], Place::read))
    }
}
