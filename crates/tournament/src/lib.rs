//! Schedules and statistics. Everything here is a pure function, and knows no game.
//!
//! ```
//! use hilltop_engine::Seed;
//! use hilltop_tournament::{Schedule, Tally};
//!
//! // In a round of duels, each of the three pairs meets once in each order.
//! let names = ["Ant", "Bee", "Cat"].map(String::from).to_vec();
//! assert_eq!(Schedule::new(names, Some(2), Seed::new("7")).round(0).len(), 6);
//!
//! // Each entry plays four matches in a round, and scores from 0 to 1.
//! let mut tally = Tally::new(3, 1.0, 4);
//! (0..20).for_each(|_| tally.add_round(&[0.25, 1.0, 0.25]));
//! let ranks: Vec<_> = tally.places().iter().map(|place| (place.entry, place.rank)).collect();
//! assert_eq!(ranks, [(1, 1), (0, 2), (2, 2)]);
//! ```
//!
//! `docs/statistics.md` gives the methods and the reasons for them.

mod differences;
mod moments;
mod pair_records;
mod ratings;
mod schedule;
mod tally;

pub use differences::{Difference, Verdict};
pub use moments::Estimate;
pub use pair_records::{PairRecords, Record};
pub use schedule::{Schedule, ScheduleVersion, ScheduledMatch};
pub use tally::{Looks, Place, Tally};

/// The released name of [`ScheduledMatch`].
#[deprecated = "use `ScheduledMatch`"]
pub type Fixture = ScheduledMatch;

/// The released name of [`PairRecords`].
#[deprecated = "use `PairRecords`"]
pub type Meetings = PairRecords;
