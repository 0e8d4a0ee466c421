//! What can keep a use case from finishing.

use std::io;
use std::path::PathBuf;

use hilltop_engine::{HostError, MatchSpec, SetupError};
use hilltop_runner::{MatchError, UnknownGame};

use crate::contest::MOST_MATCHES;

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
    #[error(transparent)]
    Runtime(#[from] HostError),
    #[error(
        "the contest would have {0} matches, and the limit is {MOST_MATCHES}; play fewer games"
    )]
    TooLarge(u64),
    #[error("the match with seed `{seed}` has no result: {cause}")]
    Match { seed: String, cause: MatchError },
    #[error("{}: {cause}", path.display())]
    Store { path: PathBuf, cause: String },
    /// A request that cannot be met as it stands.
    #[error("{0}")]
    Refused(String),
    #[error("this machine cannot {what}: {cause}")]
    Host { what: &'static str, cause: io::Error },
}

impl Error {
    pub fn in_match(spec: &MatchSpec, cause: MatchError) -> Self {
        match cause {
            MatchError::Setup(error) => Self::Setup(error),
            cause => Self::Match { seed: spec.seed.text().into(), cause },
        }
    }
}
