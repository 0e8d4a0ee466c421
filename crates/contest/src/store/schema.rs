//! Opens a database: makes sure that it is ours and whole, and brings it up to date.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use tempfile::{NamedTempFile, TempPath};

use super::{StoreError, StoreResult, atomically};

/// A file's `user_version` is how many of these it has had. A released one is never edited.
const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
    include_str!("migrations/4.sql"),
    include_str!("migrations/5.sql"),
];
const APPLICATION_ID: [u8; 4] = *b"Hill";
const LOCK_TIMEOUT: Duration = Duration::from_secs(60);

pub(super) fn open_to_write(path: &Path) -> StoreResult<Connection> {
    recognise(path, true)?;
    let connection = connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
    if examine(&connection)? < MIGRATIONS.len() {
        atomically(&connection, migrate)?;
    }
    Ok(connection)
}

pub(super) fn open_to_read(path: &Path) -> StoreResult<(Connection, Option<TempPath>)> {
    recognise(path, false)?;
    // Not opened read-only, as the half of a save that a crash left may have to be undone.
    let connection = connect(path, OpenFlags::empty())?;
    if examine(&connection)? == MIGRATIONS.len() {
        return Ok((connection, None));
    }
    let no_copy = |cause| StoreError::Refused(format!("cannot make a copy to migrate: {cause}"));
    let copy = NamedTempFile::new().map_err(no_copy)?.into_temp_path();
    connection.execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
    Ok((open_to_write(&copy)?, Some(copy)))
}

/// The header is not read again: closing any handle on a file drops all of a process's locks on it.
pub(super) fn reopen(path: &Path) -> StoreResult<Connection> {
    connect(path, OpenFlags::empty())
}

pub(super) fn open_temporary() -> StoreResult<Connection> {
    let connection = Connection::open("")?;
    configure(&connection)?;
    atomically(&connection, migrate)?;
    Ok(connection)
}

/// Reads the header itself, as SQLite may write to a file merely by opening it.
fn recognise(path: &Path, may_be_new: bool) -> StoreResult<()> {
    let mut header = Vec::new();
    let read = fs::metadata(path).and_then(|metadata| match metadata.is_file() {
        true => File::open(path)?.take(100).read_to_end(&mut header),
        false => Err(std::io::Error::other("it is not a regular file")),
    });
    let refusal = match read {
        Err(error) if error.kind() == ErrorKind::NotFound && may_be_new => return Ok(()),
        Err(error) => format!("cannot read it: {error}"),
        Ok(0) if may_be_new => return Ok(()),
        Ok(0) => "the file is empty".into(),
        Ok(_) if !header.starts_with(b"SQLite format 3\0") => {
            "this is not a Hilltop database, and was left as it is".into()
        }
        Ok(..100) => return Err(StoreError::Damaged("it ends within its header".into())),
        Ok(_) if header[68..72] != APPLICATION_ID => {
            "this is another program's SQLite database, and was left as it is".into()
        }
        Ok(_) => {
            let version = u32::from_be_bytes([header[60], header[61], header[62], header[63]]);
            return refuse_if_newer(version as usize);
        }
    };
    Err(StoreError::Refused(refusal))
}

fn refuse_if_newer(version: usize) -> StoreResult<()> {
    let known = MIGRATIONS.len();
    if version <= known {
        return Ok(());
    }
    Err(StoreError::Refused(format!(
        "a newer Hilltop wrote this database, which was left as it is: it has version {version}, and this one reads up to {known}"
    )))
}

fn connect(path: &Path, more: OpenFlags) -> StoreResult<Connection> {
    // With `./` before it, no name is taken for a URI or for `:memory:`.
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | more;
    let connection = Connection::open_with_flags(Path::new(".").join(path), flags)?;
    configure(&connection)?;
    Ok(connection)
}

/// The journal stays a rollback journal, so that at rest the database is one file to hand round.
fn configure(connection: &Connection) -> StoreResult<()> {
    connection.busy_timeout(LOCK_TIMEOUT)?;
    // A stranger's file must not get to run SQL of its own.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    Ok(connection.execute_batch("PRAGMA cache_size = -16000")?)
}

fn version(connection: &Connection) -> StoreResult<usize> {
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    refuse_if_newer(version as usize).map(|()| version as usize)
}

/// Gives the version of a database whose pages and tables are as they should be.
fn examine(connection: &Connection) -> StoreResult<usize> {
    let snapshot = connection.unchecked_transaction()?;
    let (version, model) = (version(&snapshot)?, Connection::open_in_memory()?);
    MIGRATIONS[..version].iter().try_for_each(|migration| model.execute_batch(migration))?;
    let found = definitions(&snapshot)?;
    if let Some((name, _)) = definitions(&model)?.iter().find(|table| !found.contains(table)) {
        return Err(StoreError::Damaged(format!("its table `{name}` is missing or altered")));
    }
    let verdict: String = snapshot.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    match verdict.lines().last() {
        Some("ok") => Ok(version),
        line => Err(StoreError::Damaged(line.unwrap_or_default().into())),
    }
}

fn definitions(connection: &Connection) -> StoreResult<Vec<(String, Option<String>)>> {
    let mut query =
        connection.prepare("SELECT name, replace(sql, char(13), '') FROM sqlite_schema")?;
    Ok(query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
}

fn migrate(connection: &Connection) -> StoreResult<()> {
    // Asked again, as another process may have got there first.
    let pending = &MIGRATIONS[version(connection)?..];
    pending.iter().try_for_each(|migration| connection.execute_batch(migration))?;
    connection.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
    Ok(connection.pragma_update(None, "user_version", MIGRATIONS.len())?)
}
