//! Schedules and statistics. Everything here is a pure function, and knows no game.
//!
//! `docs/statistics.md` gives the methods and the reasons for them.

mod differences;
mod meetings;
mod moments;
mod ratings;
mod schedule;
mod tally;

pub use differences::{Difference, Verdict};
pub use meetings::{Meetings, Record};
pub use moments::Estimate;
pub use schedule::{Fixture, Schedule};
pub use tally::{Looks, Place, Tally};
