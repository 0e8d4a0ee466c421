//! The list of games, and the playing of their matches on this machine.

mod executor;
mod games;
mod referee;

pub use executor::{Event, LocalExecutor};
pub use games::{GAMES, UnknownGame, find_game};
pub use hilltop_runtimes::{Runtimes, Settings, manifest_name, serve_if_child};
pub use referee::{Account, MatchError, Referee, Turn};
