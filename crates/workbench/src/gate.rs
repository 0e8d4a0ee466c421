//! Runs slow work off the threads that answer requests, a few tasks at a time.

use std::ops::ControlFlow;
use std::sync::{Arc, Weak};
use std::time::Instant;

use axum::http::StatusCode;
use tokio::sync::Semaphore;

use crate::limits::{LONGEST_MATCH, MOST_AT_ONCE, MOST_WAITING};
use crate::refusal::{Answer, Refusal};

pub(crate) struct Gate {
    admitted: Semaphore,
    running: Arc<Semaphore>,
}

/// Says whether a task should go on: its visitor is still there, and its time is not up.
pub(crate) struct Patience {
    visitor: Weak<()>,
    started: Instant,
}

impl Patience {
    pub(crate) fn flow(&self) -> ControlFlow<()> {
        let lasts = self.visitor.strong_count() > 0 && self.started.elapsed() < LONGEST_MATCH;
        if lasts { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    pub(crate) fn exhausted() -> Refusal {
        let seconds = LONGEST_MATCH.as_secs();
        Refusal::bad(format!(
            "the match was stopped at the limit of {seconds} seconds; lower `turns`, or use `hilltop play`"
        ))
    }
}

impl Gate {
    pub(crate) fn new() -> Self {
        Self {
            admitted: Semaphore::new(MOST_AT_ONCE + MOST_WAITING),
            running: Arc::new(Semaphore::new(MOST_AT_ONCE)),
        }
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Patience) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let _place = self.admitted.try_acquire().map_err(|_| {
            Refusal::new(
                StatusCode::TOO_MANY_REQUESTS,
                format!("{MOST_WAITING} requests are waiting already; try again soon"),
            )
        })?;
        let turn = Arc::clone(&self.running).acquire_owned().await.map_err(Refusal::broken)?;
        // The server drops this future, and so `visitor`, when the connection closes.
        let visitor = Arc::new(());
        let patience = Patience { visitor: Arc::downgrade(&visitor), started: Instant::now() };
        blocking(move || {
            let _turn = turn;
            work(&patience).map_err(|refusal| {
                if patience.flow().is_break() { Patience::exhausted() } else { refusal }
            })
        })
        .await
    }
}

/// For work that is brief, but may wait for the database.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Answer<T> + Send + 'static,
) -> Answer<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|_| Refusal::broken("this request met a bug in Hilltop"))?
}
