//! The methods of [`Arena`](crate::Arena) that do the work, one module each.

mod audit;
mod check;
mod compare;
mod database;
mod play;
mod run;

pub use self::audit::AuditOptions;
pub use self::compare::CompareOptions;
pub use self::database::VerifyOptions;
pub use self::play::{MatchResults, PlayOptions};
pub use self::run::{ContestResults, RunOptions};
