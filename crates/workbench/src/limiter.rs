//! Runs slow work off the threads that answer requests, a few tasks at a time.

use std::ops::ControlFlow;
use std::sync::{Arc, Weak};
use std::time::Instant;

use axum::http::StatusCode;
use tokio::sync::Semaphore;

use crate::http_error::{HttpError, HttpResult};
use crate::limits::{MATCH_TIMEOUT, MAX_AT_ONCE, MAX_WAITING};

pub(crate) struct Limiter {
    admitted: Semaphore,
    running: Arc<Semaphore>,
}

/// Says whether a task should go on: its visitor is still there, and its time is not up.
pub(crate) struct Deadline {
    visitor: Weak<()>,
    started: Instant,
}

impl Deadline {
    pub(crate) fn flow(&self) -> ControlFlow<()> {
        let lasts = self.visitor.strong_count() > 0 && self.started.elapsed() < MATCH_TIMEOUT;
        if lasts { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    pub(crate) fn exhausted() -> HttpError {
        let seconds = MATCH_TIMEOUT.as_secs();
        HttpError::bad(format!(
            "the match was stopped at the limit of {seconds} seconds; lower `turns`, or use `hilltop play`"
        ))
    }
}

impl Limiter {
    pub(crate) fn new() -> Self {
        Self {
            admitted: Semaphore::new(MAX_AT_ONCE + MAX_WAITING),
            running: Arc::new(Semaphore::new(MAX_AT_ONCE)),
        }
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Deadline) -> HttpResult<T> + Send + 'static,
    ) -> HttpResult<T> {
        let _place = self.admitted.try_acquire().map_err(|_| {
            HttpError::new(
                StatusCode::TOO_MANY_REQUESTS,
                format!("{MAX_WAITING} requests are waiting already; try again soon"),
            )
        })?;
        let turn = Arc::clone(&self.running).acquire_owned().await.map_err(HttpError::internal)?;
        // The server drops this future, and so `visitor`, when the connection closes.
        let visitor = Arc::new(());
        let deadline = Deadline { visitor: Arc::downgrade(&visitor), started: Instant::now() };
        blocking(move || {
            let _turn = turn;
            work(&deadline).map_err(|refusal| {
                if deadline.flow().is_break() { Deadline::exhausted() } else { refusal }
            })
        })
        .await
    }
}

/// For work that is brief, but may wait for the database.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> HttpResult<T> + Send + 'static,
) -> HttpResult<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|_| HttpError::internal("this request met a bug in Hilltop"))?
}
