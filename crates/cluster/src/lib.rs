//! Plays matches on many machines, through NATS JetStream.
//!
//! ```
//! use hilltop_cluster::{ClusterExecutor, ConnectionSettings, without_secrets};
//!
//! // A contest takes a `ClusterExecutor` in place of a local one.
//! let servers = "nats://me:secret@127.0.0.1:no-port";
//! let error = ClusterExecutor::connect(&ConnectionSettings::new(servers)).err().unwrap();
//!
//! // No message ever holds a login.
//! assert!(error.to_string().contains(&without_secrets(servers)));
//! assert!(!error.to_string().contains("secret"));
//! ```
//!
//! Each contest has a work queue, a stream of results and an object store of its own (`streams`).
//! Its coordinator (`executor`, `link`) announces it every second, and counts each match's tries.
//! A `worker` serves every contest that it hears of and is able to play (`worker_session`).

mod connect_failure;
mod connection_settings;
mod executor;
mod limits;
mod link;
mod messages;
mod server_errors;
mod streams;
mod worker;
mod worker_list;
mod worker_session;

pub use connection_settings::{ConnectionSettings, without_secrets};
pub use executor::ClusterExecutor;
use hilltop_engine::ErrorKind;
pub use worker::{Worker, WorkerMessage};

/// Why a cluster cannot be used. The message says what to do, and holds no secret.
#[derive(Debug, thiserror::Error)]
#[error("{1}")]
pub struct Error(ErrorKind, String);

impl Error {
    /// Whose doing it is.
    pub fn kind(&self) -> ErrorKind {
        self.0
    }

    fn bad_input(message: String) -> Self {
        Self(ErrorKind::BadInput, message)
    }

    fn host(message: String) -> Self {
        Self(ErrorKind::Host, message)
    }
}

/// The released name of [`ConnectionSettings`].
#[deprecated = "use `ConnectionSettings`"]
pub type Access = ConnectionSettings;

/// The released name of [`WorkerMessage`].
#[deprecated = "use `WorkerMessage`"]
pub type News = WorkerMessage;

/// A failure that may pass, such as a timeout while the server restarts.
type NatsError = async_nats::Error;

fn runtime() -> Result<tokio::runtime::Runtime, Error> {
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .max_blocking_threads(2048)
        .thread_stack_size(hilltop_runner::Referee::STACK_BYTES)
        .enable_all()
        .build()
        .map_err(|cause| Error::host(format!("cannot start a thread: {cause}")))
}
