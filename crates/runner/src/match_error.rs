//! Why a match has no result.

use hilltop_engine::{ErrorKind, Frames, HostError, SetupError, VoidMatch};
use hilltop_replay::{RecordedAnswers, ReplayError};

use crate::UnknownGame;

/// Why a match has no result. None of these is a bot's doing, and none is ever scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    /// Its game is not in the registry.
    #[error(transparent)]
    UnknownGame(#[from] UnknownGame),
    /// The game refused to begin it.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// This machine failed.
    #[error(transparent)]
    Host(#[from] HostError),
    /// An executor gave it up after several tries. Other matches may yet be played.
    #[error("{0}")]
    Abandoned(String),
    /// Its frames passed [`Frames::MAX_BYTES`].
    #[error("its replay would be over {} MiB; record fewer turns or fewer bots", Frames::MAX_BYTES >> 20)]
    TooLongToFilm,
    /// Its replay could not be made.
    #[error(transparent)]
    Replay(#[from] ReplayError),
    /// The caller stopped it.
    #[error("the match was stopped")]
    Stopped,
    /// The game panicked.
    #[error("the match is void: the game reached an impossible state, which is a bug in the game")]
    Void,
    /// The game gave scores that its own seating does not allow.
    #[error("the match is void: {0}, which is a bug in the game")]
    ImpossibleOutcome(String),
    /// A script game's referee failed. With it is what the process bots had answered.
    #[error("the match is void: {}", .0.cause)]
    RefereeFailed(VoidMatch, RecordedAnswers),
}

impl MatchError {
    /// Whose doing it is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Host(_) | Self::Abandoned(_) => ErrorKind::Host,
            Self::Void | Self::ImpossibleOutcome(_) => ErrorKind::Bug,
            _ => ErrorKind::BadInput,
        }
    }
}
