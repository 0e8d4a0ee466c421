//! Who meets whom in a contest, and on which seed.

use hilltop_engine::Seed;

/// One match of a schedule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fixture {
    /// Counted from 0.
    pub round: u32,
    /// The entries in seat order, as indices into the schedule's names.
    pub seats: Vec<usize>,
    pub seed: Seed,
}

/// The matches of a contest, round by round.
#[derive(Clone, Debug)]
pub struct Schedule {
    entries: usize,
    seed: Seed,
}

impl Schedule {
    pub fn new(entries: usize, seed: Seed) -> Self {
        Self { entries, seed }
    }

    pub fn matches_per_round(&self) -> usize {
        1
    }

    /// A round does not depend on how many others are played.
    pub fn round(&self, round: u32) -> Vec<Fixture> {
        let seed = Seed::new(format!("{}/{}", self.seed.text(), round + 1));
        vec![Fixture { round, seats: (0..self.entries).collect(), seed }]
    }
}
