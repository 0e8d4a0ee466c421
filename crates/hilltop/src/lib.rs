//! An arena for programming games: check bots, play them against each other, and rank them.
//!
//! ```standalone_crate
//! use hilltop::{Arena, RunOptions, Setup};
//!
//! fn main() -> Result<(), hilltop::Error> {
//!     hilltop::serve_if_child();
//!     let setup = Setup::new("workerwars").entries(["example:all"]).seed("7");
//!     let results = Arena::new().run(&setup, RunOptions::new().rounds(10))?;
//!     results.report.standings.iter().for_each(|row| println!("{} {:.3}", row.name, row.score));
//! #   assert_eq!(results.report.standings[0].name, "Tracker");
//!     Ok(())
//! }
//! ```
//!
//! Bots run in sandboxed copies of your program, so its `main` begins with [`serve_if_child`].
//!
//! | To | Call |
//! |---|---|
//! | Find the errors in entries | [`Arena::check`] |
//! | Play one match | [`Arena::play`] |
//! | Play a contest | [`Arena::run`] |
//! | Tell whether a new version is better | [`Arena::compare`] |
//! | Improve a bot by search | [`Arena::tune`], [`Arena::evolve`], [`Arena::score`] |
//! | Play some seats yourself, as a learning agent does | [`Arena::environment`] |
//! | Read or verify a database | [`Arena::read_contest`], [`Arena::read_database`], [`Arena::verify`] |
//! | Tell whether a game is fit for a contest | [`Arena::audit`] |
//! | Add a game | [`Arena::with_game`], [`engine`], [`conformance`] |
//! | Be the `hilltop` command, with more games | [`Arena::main`] |

mod arena;
mod cli;
pub mod conformance;
mod game_folder;
mod observer;
mod setup;
mod use_cases;

pub use hilltop_cluster::ConnectionSettings;
pub use hilltop_contest::{
    Audit, BotTime, Check, Comparison, Contest, EntryScore, Error, MatchCounts, MatchReport,
    Progress, Report, Standing, Store, Submission, Submissions, Verdict, Verification,
};
/// All that a game is made of.
pub use hilltop_engine as engine;
pub use hilltop_engine::{Diagnostic, Entry, ErrorKind};
pub use hilltop_replay::{Replay, Sources};
pub use hilltop_runner::{
    InteractiveMatch, MatchError, Played, Registry, SeatRequest, Settings, Step, Turn,
    serve_if_child,
};
pub use hilltop_search::{Budget, Constant, CurvePoint, GridPoint, Tuning};

pub use crate::arena::Arena;
#[doc(hidden)]
pub use crate::cli::printed;
pub use crate::observer::Observer;
pub use crate::setup::{EntrySource, Setup};
pub use crate::use_cases::{
    Agent, AuditOptions, CompareOptions, ContestResults, Environment, Evolution, EvolveOptions,
    MatchResults, PlayOptions, RunOptions, ScoreOptions, TuneOptions, VerifyOptions,
};
