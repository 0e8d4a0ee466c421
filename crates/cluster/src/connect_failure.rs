//! Why a first connection failed, and whether waiting may mend that.

use std::error::Error as _;
use std::io;
use std::net::IpAddr;

use async_nats::{ConnectError, ConnectErrorKind, ServerAddr};

use crate::Error;

pub(crate) struct ConnectFailure {
    pub(crate) error: Error,
    /// As when the server has not started yet.
    pub(crate) may_pass: bool,
}

impl From<Error> for ConnectFailure {
    fn from(error: Error) -> Self {
        Self { error, may_pass: false }
    }
}

impl ConnectFailure {
    /// `shown` is `servers`, as the user wrote them.
    pub(crate) fn new(cause: &ConnectError, servers: &[ServerAddr], shown: &str) -> Self {
        let text = cause.to_string().to_lowercase();
        let (advice, may_pass) = match cause.kind() {
            ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => (
                "give its credentials in the address, in NATS_USER and NATS_PASSWORD or NATS_TOKEN, or with --creds or --nkey",
                false,
            ),
            kind if kind == ConnectErrorKind::Tls || text.contains("certificate") => {
                ("check --tlsca, and --tlscert and --tlskey if the server asks for them", false)
            }
            _ if text.contains("connections exceeded") => ("raise its `max_connections`", true),
            _ if !servers.iter().all(is_plausible) => return Self::malformed(shown),
            _ => (
                "check the address, or start a server there with `nats-server -js`",
                nobody_answers(cause),
            ),
        };
        let error = Error::host(format!("cannot connect to {shown}: {cause}; {advice}"));
        Self { error, may_pass }
    }

    pub(crate) fn malformed(shown: &str) -> Self {
        Error::bad_input(format!("`{shown}` is not a server's address, such as nats://HOST:4222"))
            .into()
    }
}

/// An answer that makes no sense comes from another kind of server, which waiting will not change.
fn nobody_answers(cause: &ConnectError) -> bool {
    use io::ErrorKind::*;
    match cause.source().and_then(|source| source.downcast_ref()).map(io::Error::kind) {
        // A container's name does not resolve until it has started.
        _ if matches!(cause.kind(), ConnectErrorKind::Dns | ConnectErrorKind::TimedOut) => true,
        Some(
            ConnectionRefused | ConnectionReset | ConnectionAborted | BrokenPipe | UnexpectedEof
            | TimedOut | HostUnreachable | NetworkUnreachable | NetworkDown | AddrNotAvailable,
        ) => true,
        // A proxy with no server behind it accepts the connection, and closes it.
        _ => cause.to_string().ends_with("got nothing"),
    }
}

/// The URL parser lets through much that can never be reached. To it, `nats//a` is the host `nats`.
fn is_plausible(server: &ServerAddr) -> bool {
    let host = server.host();
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let is_name = host.strip_suffix('.').unwrap_or(host).split('.').all(is_label)
        && !host.chars().all(|c| c.is_ascii_digit() || c == '.');
    (is_name || host.parse::<IpAddr>().is_ok())
        && server.port() != 0
        && matches!(server.clone().into_inner().path(), "" | "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_address_that_could_exist_is_waited_for() {
        let may_pass = |address: &str| {
            let cause = ConnectErrorKind::Dns.into();
            ConnectFailure::new(&cause, &[address.parse().unwrap()], address).may_pass
        };
        for address in ["nats", "my_nats:4222", "tls://arena.example./", "10.0.0.1", "[::1]:1"] {
            assert!(may_pass(address), "{address}");
        }
        for address in
            ["nats://", "nats//a", "nats:/a:1", "a..b", "a;1", "4222", "1.2.3.4.5", "a:0"]
        {
            assert!(!may_pass(address), "{address}");
        }
    }
}
