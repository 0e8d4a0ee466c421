//! Reaching the server: addresses, credentials and TLS.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_nats::jetstream::{self, Context};
use async_nats::{ConnectOptions, ServerAddr};
use futures_util::TryStreamExt;
use percent_encoding::percent_decode_str;

use crate::Error;
use crate::connect_failure::ConnectFailure;
use crate::server_errors::ServerErrors;

/// For one request.
pub(crate) const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

/// It has no `Debug`, so that its secrets cannot be printed by accident.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ConnectionSettings {
    /// One or more, with commas between. Each may have `user:password@` or `token@`.
    pub servers: String,
    /// A user's name, unless the address has a login.
    pub user: Option<String>,
    /// That user's password.
    pub password: Option<String>,
    /// A token, in place of a user and a password.
    pub token: Option<String>,
    /// A file with a user's JWT and seed.
    pub credentials: Option<PathBuf>,
    /// A file with an NKey seed.
    pub nkey: Option<PathBuf>,
    /// The certificates to trust, in place of the system's.
    pub authority: Option<PathBuf>,
    /// This client's certificate and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
    /// The room that a contest reserves for each of its three streams. By default it reserves none,
    /// unless the account requires it. Workers ignore this.
    pub stream_bytes: Option<NonZeroU64>,
}

/// Splits an address into what comes before its last `@`, and the address without that.
fn split_login(address: &str) -> (Option<&str>, String) {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    match rest.rsplit_once('@') {
        Some((login, host)) => {
            (Some(login), format!("{}{host}", &address[..address.len() - rest.len()]))
        }
        None => (None, address.into()),
    }
}

/// A password may hold a comma, so a list is split only where an address begins or no login follows.
fn addresses(servers: &str) -> Vec<String> {
    let mut addresses: Vec<String> = Vec::new();
    for piece in servers.split(',').rev() {
        match addresses.last_mut() {
            Some(next) if next.contains('@') && !next.contains("://") => {
                *next = format!("{piece},{next}")
            }
            _ => addresses.push(piece.trim().into()),
        }
    }
    addresses.reverse();
    addresses
}

/// [`ConnectionSettings::servers`], fit to be shown.
pub fn without_secrets(servers: &str) -> String {
    addresses(servers).iter().map(|address| split_login(address).1).collect::<Vec<_>>().join(",")
}

impl ConnectionSettings {
    /// Settings with no login but what `servers` holds.
    pub fn new(servers: &str) -> Self {
        Self { servers: servers.into(), ..Self::default() }
    }

    /// Once it is made, the connection mends itself for as long as it takes.
    pub(crate) async fn connect(&self, errors: &ServerErrors) -> Result<Context, ConnectFailure> {
        let shown = without_secrets(&self.servers);
        let servers = shown.split(',').map(str::parse).collect::<Result<Vec<ServerAddr>, _>>();
        let servers = servers.map_err(|_| ConnectFailure::malformed(&shown))?;
        let client = errors.listen(self.options()?).connect(&servers).await;
        let client = client.map_err(|cause| ConnectFailure::new(&cause, &servers, &shown))?;
        let mut context = jetstream::new(client);
        context.set_timeout(REQUEST_TIMEOUT);
        // Not `query_account`, which cannot read the answer of a 2.9 server.
        let Err(cause) = context.stream_names().try_next().await else { return Ok(context) };
        if let Some(refusal) = errors.take().first() {
            return Err(Error::host(format!("cannot use {shown}: {refusal}")).into());
        }
        // Clustered servers say this, or nothing, until they have elected a leader.
        let may_pass =
            ["temporarily", "timed out"].iter().any(|words| cause.to_string().contains(words));
        let error = Error::host(format!(
            "{shown} offers no JetStream ({cause}); start it as `nats-server -js`, and let this user's account use JetStream"
        ));
        Err(ConnectFailure { error, may_pass })
    }

    fn options(&self) -> Result<ConnectOptions, Error> {
        let mut options = ConnectOptions::new()
            .name("hilltop")
            .ping_interval(Duration::from_secs(10))
            .reconnect_delay_callback(|tries| Duration::from_millis(100 * tries.min(20) as u64));
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let addresses = addresses(&self.servers);
        let login = split_login(&addresses[0]).0;
        let is_doubtful = login.is_some_and(|login| login.contains('@') && login.contains(','));
        if is_doubtful || addresses.iter().any(|address| split_login(address).0 != login) {
            return Err(Error::bad_input("give each address its scheme and the same login, or use NATS_USER and NATS_PASSWORD".into()));
        }
        options = match (
            login.map(|login| login.split_once(':').ok_or(login)),
            self.user.clone(),
            self.token.clone(),
        ) {
            (Some(Ok((user, password))), ..) => {
                options.user_and_password(decoded(user), decoded(password))
            }
            (Some(Err(token)), ..) => options.token(decoded(token)),
            (None, Some(user), _) => {
                options.user_and_password(user, self.password.clone().unwrap_or_default())
            }
            (None, None, Some(token)) => options.token(token),
            (None, None, None) => options,
        };
        if let Some(path) = &self.credentials {
            let unfit =
                |_| Error::bad_input(format!("{} is not a NATS credentials file", path.display()));
            options = options.credentials(&read(path, "credentials")?).map_err(unfit)?;
        }
        if let Some(path) = &self.nkey {
            let seed = read(path, "NKey")?
                .split_whitespace()
                .find(|word| word.starts_with("SU"))
                .map(Into::into);
            options = options.nkey(seed.ok_or_else(|| {
                Error::bad_input(format!("{} holds no user's NKey seed", path.display()))
            })?);
        }
        if let Some(path) = &self.authority {
            options = read(path, "certificate authority's")
                .map(|_| options.add_root_certificates(path.clone()).require_tls(true))?;
        }
        if let Some((certificate, key)) = self.identity.clone() {
            read(&certificate, "certificate's").and(read(&key, "key's"))?;
            options = options.add_client_certificate(certificate, key).require_tls(true);
        }
        Ok(options)
    }
}

/// The error leaves out the path, where a secret may have been put by mistake.
fn read(path: &Path, which: &str) -> Result<String, Error> {
    std::fs::read_to_string(path)
        .map_err(|cause| Error::bad_input(format!("cannot read the {which} file: {cause}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_login_is_shown() {
        for (servers, shown) in [
            ("nats://me:secret@a:1", "nats://a:1"),
            ("tls://se/cr#et@a,tls://me:s@e,c,ret@b", "tls://a,tls://b"),
            ("me:sec,ret@a", "a"),
            ("a:1, b:2", "a:1,b:2"),
        ] {
            assert_eq!(without_secrets(servers), shown);
        }
    }
}
