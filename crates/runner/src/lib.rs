//! Plays single matches of the games in a [`Registry`], on this machine.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use hilltop_engine::{Entry, MatchSpec, Rules, Seed};
//! use hilltop_runner::{MatchOptions, Referee, Registry, Runtimes, Settings};
//!
//! let game = hilltop_codebots::GAME;
//! let referee = Referee::with_registry(Runtimes::new(Settings::default()), Registry::new([game])?);
//! let rules = Rules::new(game.info(), None, &[("turns", "10"), ("copies", "5")])?;
//! let spec = MatchSpec::new(rules, Seed::new("7"), vec![Entry::new("Idle", "bot", "Start: Flag")]);
//! let played = referee.play(&spec, MatchOptions::default(), |_| ControlFlow::Continue(()))?;
//! assert_eq!(played.outcome.scores[0].0, 5.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An [`Executor`] plays many matches at once.

mod attempts;
mod broken_bot;
mod built_in;
mod executor;
mod external_seats;
mod focus;
mod interactive;
mod local;
mod match_error;
mod progress_meter;
mod referee;
mod registry;
mod rehearsal;
mod stopwatch;

#[expect(deprecated)]
pub use built_in::{GAMES, built_in_games, find_game, read_rules};
pub use executor::{Activity, Executor, Finished};
pub use external_seats::SeatRequest;
pub use focus::Focus;
pub use hilltop_replay::RecordedAnswers;
#[expect(deprecated)]
pub use hilltop_replay::Tape;
#[expect(deprecated)]
pub use hilltop_runtimes::is_process;
pub use hilltop_runtimes::{Runtimes, Settings, has_sandbox, manifest_name, serve_if_child};
pub use interactive::{InteractiveMatch, Step};
pub use local::LocalExecutor;
pub use match_error::MatchError;
// For the cluster's workers.
pub use broken_bot::Misbehaviour;
#[doc(hidden)]
pub use progress_meter::{ProgressMeter, ProgressMeter as Meter};
pub use referee::{MatchOptions, Played, Referee, Turn, check_outcome};
pub use registry::{GameLoader, Registry, UnknownGame};

/// The released name of [`MatchOptions`].
#[deprecated = "use `MatchOptions`"]
pub type Staging<'a> = MatchOptions<'a>;
