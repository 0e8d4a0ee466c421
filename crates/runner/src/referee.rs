//! Plays one match from its spec.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hilltop_engine::{MatchSpec, Outcome, Progress, SetupError};

use crate::{UnknownGame, find_game};

/// Why a match has no result. None of these is a bot's doing, and none is ever scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    #[error(transparent)]
    UnknownGame(#[from] UnknownGame),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("the match was stopped")]
    Stopped,
    #[error("the match is void: the engine reached an impossible state, which is a bug in Hilltop")]
    Void,
}

/// `on_turn` hears what share of the match has been played, and may stop it.
pub fn play(
    spec: &MatchSpec,
    mut on_turn: impl FnMut(f64) -> ControlFlow<()>,
) -> Result<Outcome, MatchError> {
    let game = find_game(spec.rules.game())?;
    let referee = || {
        let mut playing = game.start(spec)?;
        loop {
            match playing.step() {
                Progress::Over(outcome) => return Ok(outcome),
                Progress::Playing { turn, turns } => {
                    if on_turn(f64::from(turn) / f64::from(turns)).is_break() {
                        return Err(MatchError::Stopped);
                    }
                }
            }
        }
    };
    catch_unwind(AssertUnwindSafe(referee)).unwrap_or(Err(MatchError::Void))
}
