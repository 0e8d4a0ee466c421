//! The methods of [`Arena`](crate::Arena) that do the work, one module each.

mod audit;
mod check;
mod checker;
mod compare;
mod database;
mod earlier_examples;
mod environment;
mod evolve;
mod play;
mod run;
mod score;
mod search;
mod tune;

pub use self::audit::AuditOptions;
pub use self::compare::CompareOptions;
pub use self::database::VerifyOptions;
pub use self::environment::{Agent, Environment};
pub use self::evolve::{Evolution, EvolveOptions};
pub use self::play::{MatchResults, PlayOptions};
pub use self::run::{ContestResults, RunOptions};
pub use self::score::ScoreOptions;
pub use self::tune::TuneOptions;
