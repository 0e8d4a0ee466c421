//! How a caller follows a use case, and stops it.

use std::ops::ControlFlow;

use hilltop_engine::{MatchSpec, Seed};

use crate::{CurvePoint, Progress, Submissions, Turn};

/// Is told what happens while a use case runs. Each method does nothing by default.
#[expect(unused_variables)]
pub trait Observer {
    /// The entries have been checked. This comes before any refusal of those with errors.
    fn checked(&mut self, submissions: &Submissions) {}

    /// Something that the user should know, and that changes nothing.
    fn note(&mut self, text: &str) {}

    /// Something that the user may want to act on. By default it is passed to [`Self::note`].
    fn warning(&mut self, text: &str) {
        self.note(text);
    }

    /// Many matches are about to be played, from this seed.
    fn started(&mut self, seed: &Seed) {}

    /// Is called many times a second while they are. `Break` stops the work, which then gives
    /// the results so far.
    fn progress(&mut self, progress: Progress) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// A search has ended a generation, and this is its best score as it has gone.
    fn curve(&mut self, curve: &[CurvePoint]) {}

    /// A single match is about to be played.
    fn match_started(&mut self, spec: &MatchSpec) {}

    /// A turn of that match has ended. `Break` stops the match, which is then an error.
    fn turn(&mut self, turn: Turn) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl Observer for () {}

/// The one that was given, or else one that does nothing.
pub(crate) fn or_silent(observer: Option<&mut dyn Observer>) -> &mut dyn Observer {
    // It has no size, so nothing is allocated.
    observer.unwrap_or_else(|| Box::leak(Box::new(())))
}
