//! Runs slow work off the threads that answer requests, a few tasks at a time.

use std::ops::ControlFlow;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use tokio::sync::Semaphore;

use crate::{HttpError, HttpResult};

const MAX_AT_ONCE: usize = 2;

pub struct Limiter {
    admitted: Semaphore,
    running: Arc<Semaphore>,
    max_waiting: usize,
    timeout: Duration,
}

/// Says whether a task should go on: its visitor is still there, and its time is not up.
pub struct Deadline {
    visitor: Weak<()>,
    end: Instant,
}

impl Deadline {
    pub fn flow(&self) -> ControlFlow<()> {
        let lasts = self.visitor.strong_count() > 0 && Instant::now() < self.end;
        if lasts { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Limiter {
    /// A task that plays a match has to stop it after `timeout`.
    pub fn new(max_waiting: usize, timeout: Duration) -> Self {
        Self {
            admitted: Semaphore::new(MAX_AT_ONCE + max_waiting),
            max_waiting,
            timeout,
            running: Arc::new(Semaphore::new(MAX_AT_ONCE)),
        }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Deadline) -> HttpResult<T> + Send + 'static,
    ) -> HttpResult<T> {
        let _place = self.admitted.try_acquire().map_err(|_| {
            HttpError::new(
                StatusCode::TOO_MANY_REQUESTS,
                format!("{} requests are waiting already; try again soon", self.max_waiting),
            )
        })?;
        let turn = Arc::clone(&self.running).acquire_owned().await.map_err(HttpError::internal)?;
        // The server drops this future, and so `visitor`, when the connection closes.
        let visitor = Arc::new(());
        let deadline =
            Deadline { visitor: Arc::downgrade(&visitor), end: Instant::now() + self.timeout };
        let seconds = self.timeout.as_secs();
        blocking(move || {
            let _turn = turn;
            work(&deadline).map_err(|refusal| match deadline.flow() {
                ControlFlow::Continue(()) => refusal,
                ControlFlow::Break(()) => HttpError::bad(format!(
                    "the match was stopped at the limit of {seconds} seconds; lower `turns`, or use `hilltop play`"
                )),
            })
        })
        .await
    }
}

/// For work that is brief, but may wait for the database.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> HttpResult<T> + Send + 'static,
) -> HttpResult<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|_| HttpError::internal("this request met a bug in Hilltop"))?
}
