//! Entries, kept by their content.

use std::collections::BTreeMap;

use hilltop_engine::Entry;
use rusqlite::{Connection, OptionalExtension, params};

use super::{StoreError, StoreResult};

/// Gives the entry's number.
pub(super) fn put_entry(connection: &Connection, entry: &Entry) -> StoreResult<i64> {
    let (name, source) = (entry.name(), entry.content_hash());
    let mut put = connection.prepare_cached("INSERT OR IGNORE INTO files VALUES (?, ?, ?)")?;
    for (path, bytes) in entry.parts() {
        put.execute(params![source, path, bytes])?;
    }
    connection.execute(
        "INSERT OR IGNORE INTO entries (name, source, file_name) VALUES (?, ?, ?)",
        params![name, source, entry.file_name()],
    )?;
    let find = "SELECT number FROM entries WHERE name = ? AND source = ?";
    Ok(connection.query_row(find, params![name, source], |row| row.get(0))?)
}

/// Its hash is worked out afresh, so an edited source gives its matches other ids.
pub(super) fn entry(connection: &Connection, number: i64) -> StoreResult<Entry> {
    let find = "SELECT name, source, file_name FROM entries WHERE number = ?";
    let found = connection.query_row(find, [number], |row| row.try_into()).optional()?;
    let (name, source, file_name): (String, Vec<u8>, String) =
        found.ok_or_else(|| StoreError::Damaged(format!("entry {number} is missing")))?;
    let mut files = connection.prepare_cached("SELECT path, bytes FROM files WHERE source = ?")?;
    let files: BTreeMap<_, _> = files
        .query_map([source], |row| <(String, Vec<u8>)>::try_from(row))?
        .collect::<Result<_, _>>()?;
    Entry::from_parts(&name, &file_name, files).ok_or_else(|| {
        StoreError::Damaged(format!("the files of entry {number} do not make an entry"))
    })
}
