//! The hill's own tables. The contest crate makes them, and keeps the sources and the matches.

mod accounts;
mod entries;
mod history;

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use hilltop_engine::Seed;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, Row, TransactionBehavior};

pub(crate) use self::accounts::{Account, Token, TokenKind};
pub(crate) use self::entries::{HillEntry, Origin, State, Version};
pub(crate) use self::history::{Event, EventKind, Place};
use crate::app::lock;
use crate::auth::{are_equal, random_text};
use crate::error::{Error, Result};

const LOCK_TIMEOUT: Duration = Duration::from_secs(60);

/// In seconds since 1970.
pub(crate) fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

pub(crate) struct Database {
    writer: Mutex<Connection>,
    reader: Mutex<Connection>,
}

impl Database {
    /// The file has been opened as a `Store`, and so is whole and up to date.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let database = Self::connect(path)?;
        // With a write-ahead log, a backup or a `verify` holds up nothing.
        lock(&database.writer)
            .execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")?;
        Ok(database)
    }

    pub(crate) fn connect(path: &Path) -> Result<Self> {
        let connect = || {
            let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let connection = Connection::open_with_flags(Path::new(".").join(path), flags)?;
            connection.set_prepared_statement_cache_capacity(64);
            connection.busy_timeout(LOCK_TIMEOUT).map(|()| Mutex::new(connection))
        };
        Ok(Self { writer: connect()?, reader: connect()? })
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        work(&lock(&self.reader))
    }

    /// Does all of `work` or none of it. It is on the disk when this returns.
    fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut connection = lock(&self.writer);
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = work(&transaction)?;
        Ok(transaction.commit().map(|()| result)?)
    }

    /// The stored secret. A new hill takes the `given` one, or draws one.
    pub(crate) fn secret(&self, given: Option<&Seed>, path: &Path) -> Result<Seed> {
        let new = given.map_or_else(random_text, |seed| Ok(seed.text().into()))?;
        self.write(|connection| {
            connection.execute(
                "INSERT INTO hill (secret) SELECT ? WHERE NOT EXISTS (SELECT * FROM hill)",
                [&new],
            )?;
            let stored: String = value(connection, "SELECT secret FROM hill", [])?;
            if given.is_some() && !are_equal(&stored, &new) {
                let path = path.display();
                return Err(Error::bad(format!(
                    "{path} began with another seed, which it keeps; leave out --seed"
                )));
            }
            Ok(Seed::new(stored))
        })
    }

    pub(crate) fn is_hill(&self) -> Result<bool> {
        self.read(|connection| value(connection, "SELECT EXISTS (SELECT * FROM hill)", []))
    }

    pub(crate) fn is_closed(&self) -> Result<bool> {
        self.read(is_closed)
    }

    pub(crate) fn close(&self) -> Result<()> {
        self.write(|connection| {
            if connection
                .execute("UPDATE hill SET closed_at = ? WHERE closed_at IS NULL", [now()])?
                > 0
            {
                history::add_event(
                    connection,
                    EventKind::Closed,
                    None,
                    "The hill has closed, and its final contest begins.",
                )?;
            }
            Ok(())
        })
    }

    /// Free pages do not count, as they are used again.
    pub(crate) fn used_bytes(&self) -> Result<u64> {
        let ask = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        self.read(|connection| value(connection, ask, []))
    }

    /// Moves the write-ahead log into the file, which then stands alone.
    pub(crate) fn checkpoint(&self) -> Result<()> {
        let connection = lock(&self.writer);
        connection.busy_timeout(Duration::from_secs(1))?;
        Ok(connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    /// Copies one moment of the database to an empty file.
    pub(crate) fn copy_to(&self, path: &Path) -> Result<()> {
        self.read(|connection| {
            Ok(connection.execute("VACUUM INTO ?", [path.to_string_lossy()]).map(drop)?)
        })
    }
}

fn is_closed(connection: &Connection) -> Result<bool> {
    value(connection, "SELECT closed_at IS NOT NULL FROM hill", [])
}

fn value<T: rusqlite::types::FromSql>(
    connection: &Connection,
    sql: &str,
    values: impl Params,
) -> Result<T> {
    Ok(connection.prepare_cached(sql)?.query_row(values, |row| row.get(0))?)
}

fn row<T>(
    connection: &Connection,
    sql: &str,
    values: impl Params,
    read: impl FnOnce(&Row) -> rusqlite::Result<T>,
) -> Result<Option<T>> {
    Ok(connection.prepare_cached(sql)?.query_row(values, read).optional()?)
}

fn rows<T>(
    connection: &Connection,
    sql: &str,
    values: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(connection.prepare_cached(sql)?.query_map(values, read)?.collect::<Result<_, _>>()?)
}
