//! Something that plays many matches at once.

use std::time::Duration;

use hilltop_engine::{HostError, MatchId, MatchSpec};

use crate::{MatchError, Played};

/// A match's id, and how it went.
pub type Finished = (MatchId, Result<Played, MatchError>);

/// Dropping an executor abandons the matches that it has not finished.
pub trait Executor {
    /// How many unfinished matches it wants to hold.
    fn capacity(&self) -> usize;

    /// The match is not one that it holds already.
    fn submit(&mut self, spec: MatchSpec) -> Result<(), HostError>;

    /// A match that has ended, if one does within `timeout`. Each comes once, in any order.
    fn next(&mut self, timeout: Duration) -> Result<Option<Finished>, HostError>;

    /// What it is busy with.
    fn activity(&mut self) -> Activity;
}

/// What an executor is busy with.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Activity {
    /// The played parts of the unfinished matches, added up.
    pub underway: f64,
    /// Who is doing the work, if that is worth showing.
    pub summary: String,
    /// What the user should be told, once.
    pub warnings: Vec<String>,
}
