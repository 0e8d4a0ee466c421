//! Accounts, and the tokens and sessions that stand for them.

use hilltop_engine::text::shorten;
use rusqlite::{Connection, Row, params};
use serde::Serialize;

use super::entries::{self, State};
use super::{Database, now, row, rows, value};
use crate::auth::random_text;
use crate::error::{Error, Result};
use crate::limits::{
    MAX_ACCOUNT_NAME_LENGTH, MAX_ACCOUNTS, MAX_SESSIONS, MAX_TOKENS, SESSION_SECONDS,
};

/// The owner of the entries that no account has submitted.
pub(super) const HOST: &str = "host";
const MAX_LABEL_LENGTH: usize = 60;
const COLUMNS: &str = "accounts.number, name, is_admin, is_banned, joined_at";

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Account {
    #[serde(skip)]
    pub(crate) number: i64,
    pub(crate) name: String,
    pub(crate) is_admin: bool,
    pub(crate) is_banned: bool,
    pub(crate) joined_at: i64,
}

impl Account {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            number: row.get(0)?,
            name: row.get(1)?,
            is_admin: row.get(2)?,
            is_banned: row.get(3)?,
            joined_at: row.get(4)?,
        })
    }

    /// Gives the name without the spaces round it.
    pub(crate) fn check_name(name: &str) -> Result<&str> {
        let name = name.trim();
        let is_plain = name.starts_with(char::is_alphanumeric)
            && name.chars().all(|letter| letter.is_alphanumeric() || " _-.'".contains(letter));
        if !is_plain || name.chars().count() > MAX_ACCOUNT_NAME_LENGTH {
            return Err(Error::bad(format!(
                "an account's name is up to {MAX_ACCOUNT_NAME_LENGTH} letters and digits, and after the first it may have spaces and _ - . '"
            )));
        }
        Ok(name)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Api,
    Session,
}

/// An API token as its owner sees it later. The token itself is not kept.
#[derive(Serialize)]
pub(crate) struct Token {
    pub(crate) id: i64,
    pub(crate) label: String,
    pub(crate) made_at: i64,
}

/// A token is too long to guess, so a fast hash will do.
fn hash(token: &str) -> [u8; 32] {
    blake3::derive_key("hilltop token", token.as_bytes())
}

fn named(connection: &Connection, name: &str) -> Result<Option<(Account, String)>> {
    let find = format!("SELECT {COLUMNS}, password FROM accounts WHERE name = ?");
    row(connection, &find, [name.trim()], |row| Ok((Account::read(row)?, row.get(5)?)))
}

impl Database {
    /// `password` is its hash.
    pub(crate) fn add_account(&self, name: &str, password: &str) -> Result<Account> {
        let name = Account::check_name(name)?;
        self.write(|connection| {
            if value::<u64>(connection, "SELECT count(*) FROM accounts", [])? >= MAX_ACCOUNTS {
                return Err(Error::too_many(format!("this hill has {MAX_ACCOUNTS} accounts, which is the limit")));
            }
            let add = format!("INSERT OR IGNORE INTO accounts (name, password, joined_at) SELECT ?1, ?2, ?3 WHERE lower(?1) != '{HOST}' RETURNING {COLUMNS}");
            row(connection, &add, params![name, password, now()], Account::read)?
                .ok_or_else(|| Error::conflict(format!("the name `{name}` is taken; if it is yours, log in")))
        })
    }

    /// With the hash of its password.
    pub(crate) fn find_account(&self, name: &str) -> Result<Option<(Account, String)>> {
        self.read(|connection| named(connection, name))
    }

    pub(crate) fn account(&self, name: &str) -> Result<Account> {
        let missing =
            || Error::missing(format!("this hill has no account `{}`", shorten(name, 40)));
        Ok(self.find_account(name)?.ok_or_else(missing)?.0)
    }

    /// The latest first.
    pub(crate) fn accounts(&self) -> Result<Vec<Account>> {
        self.read(|connection| {
            rows(
                connection,
                &format!("SELECT {COLUMNS} FROM accounts ORDER BY number DESC"),
                [],
                Account::read,
            )
        })
    }

    pub(crate) fn count_accounts(&self) -> Result<u64> {
        self.read(|connection| value(connection, "SELECT count(*) FROM accounts", []))
    }

    pub(crate) fn make_admin(&self, account: &Account) -> Result<()> {
        let update = "UPDATE accounts SET is_admin = 1, is_banned = 0 WHERE number = ?";
        self.write(|connection| Ok(connection.execute(update, [account.number]).map(drop)?))
    }

    /// Whoever knew the old one may have made tokens with it, so all go but the one that is `kept`.
    pub(crate) fn set_password(
        &self,
        account: &Account,
        password: &str,
        kept: Option<i64>,
    ) -> Result<()> {
        self.write(|connection| {
            connection.execute(
                "UPDATE accounts SET password = ? WHERE number = ?",
                params![password, account.number],
            )?;
            connection.execute(
                "DELETE FROM tokens WHERE account = ? AND number IS NOT ?",
                params![account.number, kept],
            )?;
            Ok(())
        })
    }

    /// A ban also disqualifies the account's active entries.
    pub(crate) fn set_banned(&self, account: &Account, is_banned: bool) -> Result<()> {
        self.write(|connection| {
            connection.execute(
                "UPDATE accounts SET is_banned = ? WHERE number = ?",
                params![is_banned, account.number],
            )?;
            if is_banned {
                connection.execute("DELETE FROM tokens WHERE account = ?", [account.number])?;
                for entry in entries::select(
                    connection,
                    "account = ? AND state = 'active'",
                    [account.number],
                )? {
                    entries::set_state(connection, &entry, State::Disqualified)?;
                }
            }
            Ok(())
        })
    }

    /// Gives the token, which is never seen again.
    pub(crate) fn add_token(
        &self,
        account: &Account,
        kind: TokenKind,
        label: &str,
    ) -> Result<String> {
        let token = format!("hilltop_{}{}", random_text()?, random_text()?);
        let label = hilltop_engine::text::printable(&shorten(label.trim(), MAX_LABEL_LENGTH));
        let expires_at = (kind == TokenKind::Session).then(|| now() + SESSION_SECONDS);
        self.write(|connection| {
            let count = "SELECT count(*) FROM tokens WHERE account = ? AND expires_at IS NULL";
            if kind == TokenKind::Api && value::<u64>(connection, count, [account.number])? >= MAX_TOKENS {
                return Err(Error::too_many(format!("an account has at most {MAX_TOKENS} tokens; revoke some on its page")));
            }
            connection.execute(
                "INSERT INTO tokens (hash, account, label, made_at, expires_at) VALUES (?, ?, ?, ?, ?)",
                params![hash(&token), account.number, label, now(), expires_at],
            )?;
            connection.execute(
                "DELETE FROM tokens WHERE number IN
                     (SELECT number FROM tokens WHERE account = ? AND expires_at IS NOT NULL ORDER BY number DESC LIMIT -1 OFFSET ?)",
                params![account.number, MAX_SESSIONS],
            )?;
            Ok(token)
        })
    }

    /// Its number, and its account.
    pub(crate) fn find_token(
        &self,
        kind: TokenKind,
        token: &str,
    ) -> Result<Option<(i64, Account)>> {
        let find = format!(
            "SELECT {COLUMNS}, tokens.number FROM tokens JOIN accounts ON accounts.number = account
             WHERE hash = ? AND NOT is_banned AND iif(?, expires_at > ?, expires_at IS NULL)"
        );
        let values = params![hash(token), kind == TokenKind::Session, now()];
        self.read(|connection| {
            row(connection, &find, values, |row| Ok((row.get(5)?, Account::read(row)?)))
        })
    }

    pub(crate) fn tokens(&self, account: &Account) -> Result<Vec<Token>> {
        let list = "SELECT number, label, made_at FROM tokens WHERE account = ? AND expires_at IS NULL ORDER BY number DESC";
        let token =
            |row: &Row| row.try_into().map(|(id, label, made_at)| Token { id, label, made_at });
        self.read(|connection| rows(connection, list, [account.number], token))
    }

    pub(crate) fn revoke_token(&self, account: &Account, number: i64) -> Result<()> {
        self.write(|connection| {
            match connection.execute(
                "DELETE FROM tokens WHERE account = ? AND number = ?",
                [account.number, number],
            )? {
                0 => Err(Error::missing("your account has no such token")),
                _ => Ok(()),
            }
        })
    }
}
