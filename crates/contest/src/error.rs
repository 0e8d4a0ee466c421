//! What can keep a use case from finishing.

use std::io;
use std::path::PathBuf;

use hilltop_engine::text::counted;
use hilltop_engine::{Diagnostic, ErrorKind, HostError, MatchSpec, RulesError, SetupError};
use hilltop_runner::{MatchError, UnknownGame};

use crate::Submission;
use crate::limits::MAX_MATCHES;

/// Why a use case failed. [`Error::kind`] tells bad input from a failure of the machine.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or a folder cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// As it was given.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The arguments do not name a usable list of entries.
    #[error("{0}")]
    Entries(String),
    /// The game is not in the registry.
    #[error(transparent)]
    UnknownGame(#[from] UnknownGame),
    /// The game cannot be played so, as with too many entries.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// This machine cannot run the bots.
    #[error(transparent)]
    Runtime(#[from] HostError),
    #[error(
        "the contest would have {0} matches, and the limit is {MAX_MATCHES}; play fewer rounds"
    )]
    /// The contest would have so many matches, which is over the limit.
    TooLarge(u64),
    /// One match has no result.
    #[error("the match with seed `{seed}` has no result: {cause}")]
    Match {
        /// The match's own seed.
        seed: String,
        /// Why it has none.
        cause: MatchError,
    },
    /// The database is damaged, is not ours, or lacks what was asked for.
    #[error("{}: {cause}", path.display())]
    Store {
        /// The database's file.
        path: PathBuf,
        /// What is wrong, and what to do.
        cause: String,
    },
    /// A request that cannot be met as it stands.
    #[error("{0}")]
    Refused(String),
    /// The operating system refused something.
    #[error("this machine cannot {what}: {cause}")]
    Host {
        /// What was tried.
        what: &'static str,
        /// What the system said.
        cause: io::Error,
    },
    /// The game has no such edition, option or value.
    #[error(transparent)]
    Rules(#[from] RulesError),
    /// These entries have errors, which their diagnostics describe. They are sorted by name.
    #[error("{} errors: {}", counted(.0.len(), "entry has", "entries have"), names(.0))]
    InvalidEntries(Vec<Submission>),
    /// A script game's settings or its referee have an error.
    #[error("{}", diagnostic.summary(file))]
    InvalidGame {
        /// Its `game.toml`. The diagnostic may point into a file beside that.
        file: String,
        /// What is wrong, and where.
        diagnostic: Diagnostic,
    },
    /// The database is sound, but this machine cannot use it now, as when the disk is full.
    #[error("{}: {cause}", path.display())]
    StoreUnavailable {
        /// The database's file.
        path: PathBuf,
        /// What is wrong, and what to do.
        cause: String,
    },
    /// The numbers that an entry marks for tuning cannot be told.
    #[error("{}", diagnostic.summary(file))]
    InvalidMarks {
        /// The entry, or a file of its folder.
        file: String,
        /// What is wrong, and where.
        diagnostic: Diagnostic,
    },
}

fn names(submissions: &[Submission]) -> String {
    Vec::from_iter(submissions.iter().map(|submission| &*submission.name)).join(", ")
}

impl Error {
    /// Whose doing it is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Runtime(_) | Self::Host { .. } | Self::StoreUnavailable { .. } => ErrorKind::Host,
            Self::Match { cause, .. } => cause.kind(),
            _ => ErrorKind::BadInput,
        }
    }

    /// The error for a match that has no result.
    pub fn in_match(spec: &MatchSpec, cause: MatchError) -> Self {
        match cause {
            MatchError::Setup(error) => Self::Setup(error),
            cause => Self::Match { seed: spec.seed.text().into(), cause },
        }
    }
}
