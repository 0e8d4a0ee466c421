//! Plays matches on many machines, through NATS JetStream.
//!
//! Each contest has a work queue, a stream of results and an object store of its own (`depot`).
//! Its coordinator (`executor`, `link`) announces it every second, and counts each match's tries.
//! A `worker` serves every contest that it hears of and is able to play (`engagement`).

mod access;
mod depot;
mod engagement;
mod executor;
mod link;
mod messages;
mod roster;
mod worker;

pub use access::{Access, without_secrets};
pub use executor::ClusterExecutor;
pub use worker::{News, Worker};

/// Why a cluster cannot be used. The message says what to do, and holds no secret.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// A failure that may pass, such as a timeout while the server restarts.
type Setback = async_nats::Error;

fn runtime() -> Result<tokio::runtime::Runtime, Error> {
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .max_blocking_threads(2048)
        .thread_stack_size(hilltop_runner::Referee::STACK_BYTES)
        .enable_all()
        .build()
        .map_err(|cause| Error(format!("cannot start a thread: {cause}")))
}
