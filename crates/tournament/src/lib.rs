//! Schedules and statistics. Everything here is a pure function, and knows no game.

mod estimate;
mod schedule;

pub use estimate::{Estimate, ranks};
pub use schedule::{Fixture, Schedule};
