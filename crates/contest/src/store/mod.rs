//! Entries, contests and matches in SQLite. `docs/formats.md` describes the file.

mod contests;
mod entries;
mod games;
mod jobs;
mod leagues;
mod lookup;
mod matches;
mod rules;
mod schema;
mod versions;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use hilltop_runner::{Registry, built_in_games};
use rusqlite::{Connection, ErrorCode, TransactionBehavior};
use tempfile::TempPath;

pub use self::jobs::StoredJob;
pub(crate) use self::leagues::LeagueKey;
pub(crate) use self::matches::{Failure, MatchRow, MatchStatus, MatchToSave};
pub use self::versions::SavedVersion;
use crate::Error;

/// A database. Clones share one connection, and other processes may use the file meanwhile.
#[derive(Clone, Debug)]
pub struct Store(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    connection: Mutex<Connection>,
    registry: Registry,
    /// What to call it in a message.
    path: PathBuf,
    /// A migrated copy, which is read in place of a file that has to stay as it is.
    _copy: Option<TempPath>,
}

/// Where a contest is in its store.
#[derive(Clone, Debug)]
pub(crate) struct ContestKey {
    pub(crate) number: i64,
    pub(crate) rules: i64,
    /// Each entrant's row.
    pub(crate) entries: Vec<i64>,
    /// For a league, which has no schedule: the row of the match at each position.
    pub(crate) listed: Option<Arc<[i64]>>,
}

/// What went wrong, before the file's name is added.
enum StoreError {
    Sqlite(rusqlite::Error),
    Damaged(String),
    Refused(String),
    Other(Error),
}

type StoreResult<T> = Result<T, StoreError>;

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(format!("a stored value is not what it should be: {error}"))
    }
}

impl StoreError {
    fn about(self, path: &Path) -> Error {
        use ErrorCode::*;
        let unavailable = |cause| Error::StoreUnavailable { path: path.into(), cause };
        let cause = match self {
            Self::Other(error) => return error,
            Self::Refused(cause) => cause,
            Self::Damaged(cause) => format!("the database is damaged, and was left as it is: {cause}"),
            Self::Sqlite(error) => match error.sqlite_error_code() {
                Some(DiskFull | SystemIoFailure) => {
                    return unavailable(format!(
                        "{error}; what was saved is safe, so make room on the disk and give the same command again"
                    ));
                }
                Some(DatabaseBusy | DatabaseLocked) => {
                    return unavailable("another program keeps the database locked".into());
                }
                Some(OutOfMemory) => return unavailable(error.to_string()),
                Some(CannotOpen | ReadOnly | PermissionDenied) => {
                    "the database cannot be written; does its folder exist, and may you write there?".into()
                }
                _ => return Self::Damaged(error.to_string()).about(path),
            },
        };
        Error::Store { path: path.into(), cause }
    }
}

impl Store {
    /// As [`Self::open_with`], for the built-in games.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_with(built_in_games(), path)
    }

    /// As [`Self::open_to_read_with`], for the built-in games.
    pub fn open_to_read(path: &Path) -> Result<Self, Error> {
        Self::open_to_read_with(built_in_games(), path)
    }

    /// As [`Self::temporary_with`], for the built-in games.
    pub fn temporary() -> Result<Self, Error> {
        Self::temporary_with(built_in_games())
    }

    /// Creates the file if there is none, and migrates one from an earlier release.
    pub fn open_with(registry: Registry, path: &Path) -> Result<Self, Error> {
        Self::new(registry, path, schema::open_to_write(path).map(|connection| (connection, None)))
    }

    /// Leaves the file as it is, even one from an earlier release.
    pub fn open_to_read_with(registry: Registry, path: &Path) -> Result<Self, Error> {
        Self::new(registry, path, schema::open_to_read(path))
    }

    /// It is in memory while it is small, and is gone when the last clone is dropped.
    pub fn temporary_with(registry: Registry) -> Result<Self, Error> {
        let opened = schema::open_temporary().map(|connection| (connection, None));
        Self::new(registry, Path::new("the temporary file of results"), opened)
    }

    fn new(
        registry: Registry,
        path: &Path,
        opened: StoreResult<(Connection, Option<TempPath>)>,
    ) -> Result<Self, Error> {
        let (connection, _copy) = opened.map_err(|error| error.about(path))?;
        let (connection, path) = (Mutex::new(connection), path.into());
        Ok(Self(Arc::new(Shared { connection, registry, path, _copy })))
    }

    /// Another connection to the same file, which need not wait for this one.
    #[doc(hidden)]
    pub fn reconnect(&self) -> Result<Self, Error> {
        let opened = schema::reopen(self.path()).map(|connection| (connection, None));
        Self::new(self.registry().clone(), self.path(), opened)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0.path
    }

    /// The games whose contests it can read. It keeps those of other games untouched.
    pub fn registry(&self) -> &Registry {
        &self.0.registry
    }

    /// Fails if nothing can be saved in it, as when its file or its folder is read-only.
    pub fn ensure_writable(&self) -> Result<(), Error> {
        self.read(|connection| {
            // It is rolled back when it is dropped.
            let transaction =
                rusqlite::Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
            Ok(transaction.execute_batch("CREATE TABLE probe (unused)")?)
        })
    }

    pub(crate) fn damaged(&self, cause: impl Display) -> Error {
        StoreError::Damaged(cause.to_string()).about(&self.0.path)
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> StoreResult<T>) -> Result<T, Error> {
        let connection = self.0.connection.lock().unwrap_or_else(PoisonError::into_inner);
        work(&connection).map_err(|error| error.about(&self.0.path))
    }

    fn write<T>(&self, work: impl FnOnce(&Connection) -> StoreResult<T>) -> Result<T, Error> {
        self.read(|connection| atomically(connection, work))
    }
}

/// Does all of `work` or none of it, with no other writer in between.
fn atomically<T>(
    connection: &Connection,
    work: impl FnOnce(&Connection) -> StoreResult<T>,
) -> StoreResult<T> {
    let transaction =
        rusqlite::Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
    let result = work(&transaction)?;
    transaction.commit()?;
    Ok(result)
}

/// The JSON in one column of `row`, or `None` for NULL.
fn json<T: serde::de::DeserializeOwned>(
    row: &rusqlite::Row,
    column: usize,
) -> StoreResult<Option<T>> {
    let text = row.get_ref(column)?.as_bytes_or_null().map_err(rusqlite::Error::from)?;
    Ok(text.map(serde_json::from_slice).transpose()?)
}
