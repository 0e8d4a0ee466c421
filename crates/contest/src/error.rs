//! What can keep a use case from finishing.

use std::io;
use std::path::PathBuf;

use hilltop_engine::SetupError;
use hilltop_runner::{MatchError, UnknownGame};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    /// The arguments do not make a field of entries.
    #[error("{0}")]
    Entries(String),
    #[error(transparent)]
    UnknownGame(#[from] UnknownGame),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("the match with seed `{seed}` has no result: {cause}")]
    Match { seed: String, cause: MatchError },
    #[error("this machine cannot {what}: {cause}")]
    Host { what: &'static str, cause: io::Error },
}
