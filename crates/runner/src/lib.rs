//! The list of games, and the playing of their matches on this machine.

mod executor;
mod games;
mod local;
mod meter;
mod referee;

pub use executor::{Activity, Executor, Finished};
pub use games::{GAMES, UnknownGame, find_game, read_rules};
pub use hilltop_replay::Tape;
pub use hilltop_runtimes::{Runtimes, Settings, is_process, manifest_name, serve_if_child};
pub use local::LocalExecutor;
// For the cluster's workers.
#[doc(hidden)]
pub use meter::Meter;
pub use referee::{MatchError, Played, Referee, Staging, Turn};
