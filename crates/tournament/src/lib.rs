//! Schedules and statistics. Everything here is a pure function, and knows no game.
//!
//! ```
//! use hilltop_engine::Seed;
//! use hilltop_tournament::{Looks, MatchTally, Schedule};
//!
//! // In a round of duels, each of the three pairs meets once in each order.
//! let names = ["Ant", "Bee", "Cat"].map(String::from).to_vec();
//! assert_eq!(Schedule::new(names, Some(2), Seed::new("7")).round(0).len(), 6);
//!
//! // Three entries play 40 matches, and score from 0 to 1.
//! let mut tally = MatchTally::new(3, 1.0);
//! (0..40).for_each(|_| tally.add_match(None, &[(0, 0.25), (1, 1.0), (2, 0.25)]));
//! let rows = tally.evidence().ranking(Looks::Once).rows;
//! let ranks: Vec<_> = rows.iter().map(|row| (row.entry, row.rank)).collect();
//! assert_eq!(ranks, [(1, 1), (0, 2), (2, 2)]);
//! ```
//!
//! `docs/statistics.md` gives the methods and the reasons for them.

mod differences;
mod group_tally;
mod league_groups;
mod match_tally;
mod moments;
mod pair_records;
mod ranking;
mod ratings;
mod schedule;
mod sign_flip;
mod tally;

pub use differences::{Difference, Verdict};
pub use group_tally::GroupTally;
pub use league_groups::LeagueGroups;
pub use match_tally::{Evidence, MatchTally};
pub use moments::Estimate;
pub use pair_records::{PairRecords, Record};
pub use ranking::{RankedEntry, Ranking};
pub use schedule::{Schedule, ScheduleVersion, ScheduledMatch};
pub use sign_flip::sign_flip_test;
pub use tally::{Looks, Place, Tally};

/// The released name of [`ScheduledMatch`].
#[deprecated = "use `ScheduledMatch`"]
pub type Fixture = ScheduledMatch;

/// The released name of [`PairRecords`].
#[deprecated = "use `PairRecords`"]
pub type Meetings = PairRecords;
