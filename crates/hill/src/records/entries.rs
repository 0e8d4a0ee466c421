//! The names on the hill, whose they are, and their versions.

use hilltop_engine::Entry;
use hilltop_engine::text::{counted, shorten};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, Params, Row, params};
use serde::Serialize;
use serde_json::Value;

use super::accounts::HOST;
use super::history::{EventKind, add_event};
use super::{Account, Database, is_closed, now, rows, value};
use crate::error::{Error, Result};
use crate::limits::{MAX_ACCOUNT_BYTES, MAX_NAMES_EACH, MIN_ROOM_FACTOR};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Active,
    Retired,
    Withdrawn,
    Disqualified,
}

impl State {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Retired => "retired",
            Self::Withdrawn => "withdrawn",
            Self::Disqualified => "disqualified",
        }
    }
}

impl FromSql for State {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let (word, states) =
            (value.as_str()?, [Self::Active, Self::Retired, Self::Withdrawn, Self::Disqualified]);
        states.into_iter().find(|state| state.word() == word).ok_or(FromSqlError::InvalidType)
    }
}

/// A name on the hill, with its latest version.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct HillEntry {
    #[serde(skip)]
    pub(crate) number: i64,
    pub(crate) name: String,
    #[serde(skip)]
    pub(crate) account: Option<i64>,
    pub(crate) owner: String,
    pub(crate) link: Option<String>,
    pub(crate) state: State,
    pub(crate) is_pinned: bool,
    pub(crate) entered_at: i64,
    pub(crate) left_at: Option<i64>,
    pub(crate) version: u32,
    /// The latest version's row, which is higher than that of any version before it on the hill.
    #[serde(skip)]
    pub(crate) sequence: i64,
    /// The store's number for its source.
    #[serde(skip)]
    pub(crate) source: i64,
    /// Whether the latest version has had its rounds.
    #[serde(skip)]
    pub(crate) is_placed: bool,
}

#[derive(Serialize)]
pub(crate) struct Version {
    pub(crate) version: u32,
    pub(crate) bytes: u64,
    pub(crate) submitted_at: i64,
    /// Where it stood when it had had its rounds, or when it retired.
    pub(crate) standing: Option<Value>,
    #[serde(skip)]
    pub(crate) source: i64,
}

impl Version {
    /// Its place, how many entries that was among, and its score.
    pub(crate) fn placed(&self) -> Option<(u64, u64, f64)> {
        let standing = self.standing.as_ref()?;
        Some((
            standing["place"].as_u64()?,
            standing["entries"].as_u64()?,
            standing["score"].as_f64()?,
        ))
    }
}

/// Who hands in an entry.
pub(crate) enum Origin {
    /// With the most active entries that it may have.
    Account(Account, usize),
    Followed {
        author: Option<String>,
        link: Option<String>,
    },
}

impl HillEntry {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (
            number,
            name,
            account,
            owner,
            link,
            state,
            is_pinned,
            entered_at,
            left_at,
            version,
            sequence,
            source,
            is_placed,
        ) = row.try_into()?;
        Ok(Self {
            number,
            name,
            account,
            owner,
            link,
            state,
            is_pinned,
            entered_at,
            left_at,
            version,
            sequence,
            source,
            is_placed,
        })
    }

    /// For anyone else who wants its name.
    pub(crate) fn refuse_name(&self) -> Error {
        Error::conflict(format!(
            "the name `{}` belongs to {}; give your entry another",
            self.name, self.owner
        ))
    }

    /// Entries of one team do not meet. Each house bot is a team of its own, as is an entry with no known author.
    pub(crate) fn team(&self) -> i64 {
        match self.account {
            _ if self.is_pinned || self.owner == HOST => -self.number,
            Some(account) => account,
            None => hilltop_engine::digest(self.owner.as_bytes()) as i64,
        }
    }
}

pub(super) fn select(
    connection: &Connection,
    condition: &str,
    values: impl Params,
) -> Result<Vec<HillEntry>> {
    let select = format!(
        "SELECT e.number, e.name, account, coalesce(accounts.name, author, '{HOST}'), link, state, is_pinned, entered_at, left_at,
             version, v.number, entry, standing IS NOT NULL
         FROM hill_entries AS e LEFT JOIN accounts ON accounts.number = account
         JOIN hill_versions AS v ON hill_entry = e.number AND version = (SELECT max(version) FROM hill_versions WHERE hill_entry = e.number)
         WHERE {condition}"
    );
    rows(connection, &select, values, HillEntry::read)
}

fn named(connection: &Connection, name: &str) -> Result<Option<HillEntry>> {
    Ok(select(connection, "key = ?", [name.to_lowercase()])?.pop())
}

/// How many versions of other entries came while it was on the hill.
fn challengers(connection: &Connection, entry: &HillEntry) -> Result<u64> {
    let count = "SELECT count(*) FROM hill_versions WHERE hill_entry != ?1 AND submitted_at BETWEEN ?2 AND ?3
                 AND number > (SELECT min(number) FROM hill_versions WHERE hill_entry = ?1)";
    value(connection, count, [entry.number, entry.entered_at, entry.left_at.unwrap_or(i64::MAX)])
}

pub(super) fn set_state(connection: &Connection, entry: &HillEntry, state: State) -> Result<()> {
    connection.execute(
        "UPDATE hill_entries SET state = ?, is_pinned = 0, left_at = ifnull(left_at, ?) WHERE number = ?",
        params![state.word(), now(), entry.number],
    )?;
    let (kind, words) = match (entry.state, state) {
        (State::Disqualified, _) => (EventKind::Reinstated, "may be submitted again".into()),
        (_, State::Retired) => {
            let age = counted(challengers(connection, entry)?, "challenger", "challengers");
            (EventKind::Retired, format!("retires, after {age}"))
        }
        (_, State::Disqualified) => (EventKind::Disqualified, "is disqualified".into()),
        _ => (EventKind::Withdrawn, "is withdrawn".into()),
    };
    add_event(
        connection,
        kind,
        Some(&entry.name),
        &format!("{} by {} {words}.", entry.name, entry.owner),
    )
}

/// A folder's paths are stored twice, and each of its files takes a row.
fn stored_bytes(entry: &Entry) -> u64 {
    (entry.size() + entry.files().keys().map(|path| 2 * path.len() + 100).sum::<usize>()) as u64
}

/// Refuses a version that the hill has no room for. Gives the entry that has its name.
/// The active entries may have so many bytes of `room`.
fn admit(
    connection: &Connection,
    origin: &Origin,
    entry: &Entry,
    room: u64,
) -> Result<Option<HillEntry>> {
    let (name, bytes) = (entry.name(), stored_bytes(entry));
    let known = named(connection, name)?;
    let account =
        if let Origin::Account(account, _) = origin { Some(account.number) } else { None };
    let is_active = known.as_ref().is_some_and(|known| known.state == State::Active);
    let count = |sql: &str| value::<u64>(connection, sql, [account]);
    let (active, active_bytes) = connection.query_row(
        "SELECT count(*), ifnull(sum((SELECT bytes FROM hill_versions WHERE hill_entry = e.number ORDER BY version DESC)), 0)
         FROM hill_entries AS e WHERE state = 'active' AND key != ?",
        [name.to_lowercase()],
        |row| <(usize, u64)>::try_from(row),
    )?;
    Err(match (&known, origin) {
        _ if is_closed(connection)? => Error::forbidden("this hill has closed"),
        (Some(known), _) if known.account != account => known.refuse_name(),
        (Some(known), _) if known.state == State::Disqualified => {
            Error::forbidden(format!("the host has disqualified `{}`", known.name))
        }
        _ if active >= hilltop_contest::Member::MAX => {
            Error::too_many("too many entries are waiting for their matches; try again later")
        }
        // Only a share of what is left, so that a few large entries cannot shut out the small ones.
        _ if let most = room.saturating_sub(active_bytes) / MIN_ROOM_FACTOR
            && bytes > most =>
        {
            Error::too_large(format!(
                "the hill is short of room, and for now takes entries of at most {most} bytes"
            ))
        }
        (_, Origin::Followed { .. }) => return Ok(known),
        _ if count("SELECT is_banned FROM accounts WHERE number = ?")? > 0 => {
            Error::forbidden("the host has banned this account")
        }
        (_, Origin::Account(_, each))
            if !is_active
                && count(
                    "SELECT count(*) FROM hill_entries WHERE account = ? AND state = 'active' AND NOT is_pinned",
                )? >= *each as u64 =>
        {
            let most = counted(each, "active entry", "active entries");
            Error::too_many(format!(
                "an account has at most {most}; withdraw one, or submit a new version of one"
            ))
        }
        (None, _)
            if count("SELECT count(*) FROM hill_entries WHERE account = ?")? >= MAX_NAMES_EACH =>
        {
            Error::too_many(format!(
                "an account may use {MAX_NAMES_EACH} names; use one of yours again"
            ))
        }
        _ if bytes
            + count(
                "SELECT ifnull(sum(bytes), 0) FROM hill_versions JOIN hill_entries AS e ON e.number = hill_entry WHERE account = ?",
            )?
            > MAX_ACCOUNT_BYTES =>
        {
            Error::too_large(format!(
                "an account's versions may take {} MiB in all",
                MAX_ACCOUNT_BYTES >> 20
            ))
        }
        _ => return Ok(known),
    })
}

impl Database {
    /// As [`Self::add_version`] would, before the entry is checked. Gives the entry that has its name.
    pub(crate) fn admit(
        &self,
        origin: &Origin,
        entry: &Entry,
        room: u64,
    ) -> Result<Option<HillEntry>> {
        self.read(|connection| admit(connection, origin, entry, room))
    }

    /// `source` is the store's number for the entry. What is playing already makes no new version, so that
    /// a submission whose answer was lost can be sent again.
    pub(crate) fn add_version(
        &self,
        origin: &Origin,
        entry: &Entry,
        source: i64,
        room: u64,
    ) -> Result<HillEntry> {
        let (account, author, link) = match origin {
            Origin::Account(account, _) => (Some(account.number), None, None),
            Origin::Followed { author, link } => (None, author.as_ref(), link.as_ref()),
        };
        self.write(|connection| {
            let known = admit(connection, origin, entry, room)?;
            if let Some(same) = known.as_ref().filter(|known| (known.state, known.source) == (State::Active, source)) {
                return Ok(same.clone());
            } else if known.as_ref().is_some_and(|known| known.name != entry.name()) {
                return Err(Error::conflict("another spelling of this name has just been submitted; submit it again"));
            }
            let number: i64 = value(
                connection,
                "INSERT INTO hill_entries (key, name, account, author, link, state, entered_at) VALUES (?1, ?2, ?3, ?4, ?5, 'active', ?6)
                 ON CONFLICT DO UPDATE
                 SET author = ?4, link = ?5, entered_at = iif(state = 'active', entered_at, ?6), state = 'active', left_at = NULL
                 RETURNING number",
                params![entry.name().to_lowercase(), entry.name(), account, author, link, now()],
            )?;
            connection.execute(
                "INSERT INTO hill_versions (hill_entry, version, entry, bytes, submitted_at) VALUES (?, ?, ?, ?, ?)",
                params![number, known.map_or(1, |known| known.version + 1), source, stored_bytes(entry), now()],
            )?;
            let added = named(connection, entry.name())?.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
            let text = format!("{} submits version {} of {}.", added.owner, added.version, added.name);
            add_event(connection, EventKind::Submitted, Some(&added.name), &text).map(|()| added)
        })
    }

    pub(crate) fn find_entry(&self, name: &str) -> Result<Option<HillEntry>> {
        self.read(|connection| named(connection, name))
    }

    pub(crate) fn entry(&self, name: &str) -> Result<HillEntry> {
        self.find_entry(name)?.ok_or_else(|| {
            Error::missing(format!("this hill has no entry `{}`", shorten(name, 70)))
        })
    }

    /// The oldest version first.
    pub(crate) fn active_entries(&self) -> Result<Vec<HillEntry>> {
        self.read(|connection| select(connection, "state = 'active' ORDER BY v.number", []))
    }

    /// With no `account`, those of the followed source.
    pub(crate) fn entries_of(&self, account: Option<&Account>) -> Result<Vec<HillEntry>> {
        let number = account.map(|account| account.number);
        self.read(|connection| select(connection, "account IS ? ORDER BY state, key", [number]))
    }

    /// The latest to leave first, each with how many challengers it met.
    pub(crate) fn former_entries(&self, most: usize) -> Result<Vec<(HillEntry, u64)>> {
        self.read(|connection| {
            let former = select(
                connection,
                "state != 'active' ORDER BY left_at DESC, e.number DESC LIMIT ?",
                [most],
            )?;
            former
                .into_iter()
                .map(|entry| challengers(connection, &entry).map(|count| (entry, count)))
                .collect()
        })
    }

    /// At most so many, going down from the version `from`.
    pub(crate) fn versions(
        &self,
        entry: &HillEntry,
        from: u32,
        most: usize,
    ) -> Result<Vec<Version>> {
        let list = "SELECT version, bytes, submitted_at, standing, entry FROM hill_versions
                    WHERE hill_entry = ? AND version <= ? ORDER BY version DESC LIMIT ?";
        let version = |row: &Row| {
            let (version, bytes, submitted_at, standing, source): (_, _, _, Option<String>, _) =
                row.try_into()?;
            let standing = standing.and_then(|json| serde_json::from_str(&json).ok());
            Ok(Version { version, bytes, submitted_at, standing, source })
        };
        self.read(|connection| rows(connection, list, params![entry.number, from, most], version))
    }

    pub(crate) fn version(&self, entry: &HillEntry, version: u32) -> Result<Version> {
        let found =
            self.versions(entry, version, 1)?.pop().filter(|found| found.version == version);
        found.ok_or_else(|| Error::missing(format!("{} has no version {version}", entry.name)))
    }

    /// Takes an entry off the hill, if it `is_due` as it now stands. Gives whether it was.
    pub(crate) fn set_state(
        &self,
        name: &str,
        state: State,
        is_due: impl FnOnce(&HillEntry) -> bool,
    ) -> Result<bool> {
        self.write(|connection| match named(connection, name)?.filter(is_due) {
            Some(entry) => set_state(connection, &entry, state).map(|()| true),
            None => Ok(false),
        })
    }

    pub(crate) fn set_pinned(&self, entry: &HillEntry, is_pinned: bool) -> Result<()> {
        let update = "UPDATE hill_entries SET is_pinned = ? WHERE number = ? AND state = 'active'";
        self.write(|connection| {
            match connection.execute(update, params![is_pinned, entry.number])? {
                0 => Err(Error::conflict(format!("{} is not on the hill", entry.name))),
                _ => Ok(()),
            }
        })
    }
}
