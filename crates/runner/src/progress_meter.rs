//! Plays matches for an executor, which wants to know how far they have come and may stop them.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use hilltop_engine::MatchSpec;

use crate::{MatchError, MatchOptions, Played, Referee, Turn};

/// Progress is counted in whole steps, so that threads seldom touch the shared counter.
const STEPS_PER_MATCH: f64 = 200.0;

/// Counts the progress of the matches that are in play.
#[derive(Default)]
pub struct ProgressMeter {
    steps: AtomicU64,
    is_stopped: AtomicBool,
}

impl ProgressMeter {
    /// Also gives the steps that it has counted, which are underway until they are [cleared](Self::clear).
    pub fn play(&self, referee: &Referee, spec: &MatchSpec) -> (Result<Played, MatchError>, u64) {
        if self.is_stopped() {
            return (Err(MatchError::Stopped), 0);
        }
        let mut counted = 0;
        let on_turn = |turn: Turn| {
            let reached = (turn.share * STEPS_PER_MATCH) as u64;
            if reached > counted {
                self.steps.fetch_add(reached - std::mem::replace(&mut counted, reached), Relaxed);
            }
            if self.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        (referee.play(spec, MatchOptions::default(), on_turn), counted)
    }

    /// Takes the steps of a finished match off the count.
    pub fn clear(&self, steps: u64) {
        self.steps.fetch_sub(steps, Relaxed);
    }

    /// In matches.
    pub fn underway(&self) -> f64 {
        self.steps.load(Relaxed) as f64 / STEPS_PER_MATCH
    }

    /// Matches in play are given up.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// Whether [`Self::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }
}
