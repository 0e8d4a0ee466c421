//! Hilltop's use cases: load entries, check them, and play them against each other.
//!
//! Nothing here prints. The command line decides how results and progress look.

mod entries;
mod error;
mod files;
mod report;
mod run;

pub use entries::{Field, Submission};
pub use error::Error;
pub use files::read_file;
pub use report::{FirstFault, MatchReport, Report, Standing};
pub use run::{Contest, random_seed};
