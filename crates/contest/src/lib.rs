//! Hilltop's use cases: load entries, check them, play them against each other, and keep and
//! verify the results.
//!
//! Nothing here prints. The command line decides how results and progress look.

mod compare;
mod contest;
mod entries;
mod error;
mod feed;
mod files;
mod inquiry;
mod ledger;
mod play;
mod report;
mod run;
mod store;
mod stored_match;
mod verify;
mod wording;

pub use compare::{Comparison, Trial, Version};
pub use contest::{Contest, MOST_GAMES, Plan, random_seed, read_seed};
pub use entries::{Entrant, Field, Submission};
pub use error::Error;
pub use feed::{Progress, Watcher};
pub use files::read_file;
pub use hilltop_tournament::{Record, Verdict};
pub use inquiry::{Divergence, Inquiry, Moment};
pub use report::{
    FirstFault, HeadToHead, MatchReport, Matches, Neighbours, Report, SeatScore, Settling,
    Standing, Unscored,
};
pub use run::Effort;
pub use store::{SavedVersion, Store};
pub use stored_match::StoredMatch;
pub use verify::{Discrepancy, Verification};
