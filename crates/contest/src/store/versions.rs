//! The versions of bots that are kept outside any contest.

use std::ops::RangeInclusive;

use hilltop_engine::Entry;
use rusqlite::{OptionalExtension, params};

use super::entries::{entry, put_entry};
use super::{Store, StoreError, StoreResult};
use crate::Error;

const MAX_VERSIONS: u32 = 10_000;

/// A bot that was saved in the workbench.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SavedVersion {
    /// The bot's name.
    pub name: String,
    /// What its source is called in a stack trace.
    pub file_name: String,
    /// As [`Entry::content_hash`] gives it.
    pub content_hash: [u8; 32],
    /// Counted from 1, among the saved versions with this name.
    pub number: u32,
    /// In seconds since 1970.
    pub saved_at: i64,
}

impl Store {
    /// Keeps an entry so that links can name it. Only one that `is_saved` is listed.
    pub fn keep(&self, game: &str, entry: &Entry, is_saved: bool) -> Result<(), Error> {
        self.write(|connection| {
            connection.execute(
                "INSERT INTO versions (game, entry, saved_at) VALUES (?1, ?2, iif(?3, unixepoch(), NULL))
                 ON CONFLICT DO UPDATE SET is_deleted = 0, saved_at = ifnull(saved_at, excluded.saved_at),
                   number = iif(saved_at IS NULL, (SELECT max(number) + 1 FROM versions), number)
                 WHERE ?3",
                params![game, put_entry(connection, entry)?, is_saved],
            )?;
            match connection.query_row(
                "SELECT count(*) FROM versions WHERE saved_at IS NOT NULL AND NOT is_deleted",
                [],
                |row| row.get(0),
            )? {
                0..=MAX_VERSIONS => Ok(()),
                _ => Err(StoreError::Refused(format!(
                    "it holds {MAX_VERSIONS} versions, which is the limit; delete some in the editor"
                ))),
            }
        })
    }

    /// Takes a version off the list. Links to its matches keep working.
    pub fn delete_version(&self, game: &str, entry: &Entry) -> Result<(), Error> {
        let delete = "UPDATE versions SET is_deleted = 1
                      WHERE game = ? AND entry = (SELECT number FROM entries WHERE name = ? AND source = ?)";
        self.write(|connection| {
            Ok(connection
                .execute(delete, params![game, entry.name(), entry.content_hash()])
                .map(drop)?)
        })
    }

    /// The newest first.
    pub fn saved_versions(&self, game: &str) -> Result<Vec<SavedVersion>, Error> {
        self.read(|connection| {
            let mut query = connection.prepare_cached(
                "SELECT name, file_name, source, place, saved_at FROM (
                     SELECT *, versions.number AS position, row_number() OVER (PARTITION BY name ORDER BY versions.number) AS place
                     FROM versions JOIN entries ON entries.number = entry WHERE game = ? AND saved_at IS NOT NULL
                 ) WHERE NOT is_deleted ORDER BY position DESC",
            )?;
            let versions = query.query_map([game], |row| {
                let (name, file_name, content_hash, number, saved_at) = row.try_into()?;
                Ok(SavedVersion { name, file_name, content_hash, number, saved_at })
            })?;
            Ok(versions.collect::<Result<_, _>>()?)
        })
    }

    /// An entry of any contest, or one that was kept, whose content hash is among `hashes`.
    pub fn find_entry(
        &self,
        name: &str,
        hashes: RangeInclusive<[u8; 32]>,
    ) -> Result<Option<Entry>, Error> {
        self.read(|connection| -> StoreResult<_> {
            let find = "SELECT number FROM entries WHERE name = ? AND source BETWEEN ? AND ? ORDER BY number";
            let found = connection.query_row(find, params![name, hashes.start(), hashes.end()], |row| row.get(0));
            found.optional()?.map(|number| entry(connection, number)).transpose()
        })
    }
}
