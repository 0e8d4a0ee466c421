//! Deep Sea: whales, sharks and squid that breed and fight in a 3-D sea full of hazards.
//!
//! `turn` is the six phases of a turn. They work on a `Sea` of creatures and its `CellMap`, and ask
//! bots through `batch`.

mod batch;
mod cell_map;
mod creature;
mod explanation;
mod fight;
mod frame_recorder;
mod game;
mod hazards;
mod json_lines;
mod sea;
mod turn;

pub use game::GAME;

#[cfg(test)]
mod tests;

/// The two rule sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Edition {
    /// Move or breed, and fights are weighted coin flips.
    Odds,
    /// Move and act, and fights are rock-paper-scissors.
    Rps,
}

/// The source of all randomness, which tests can force.
trait RandomSource {
    /// A number in `0..bound`.
    fn below(&mut self, bound: usize) -> usize;

    fn one_in(&mut self, tries: usize) -> bool {
        self.below(tries) == 0
    }

    /// One of `choices`, if there is any.
    fn pick<T>(&mut self, mut choices: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = choices.clone().count();
        (count > 0).then(|| choices.nth(self.below(count)))?
    }
}

impl RandomSource for hilltop_engine::Rng {
    #[inline]
    fn below(&mut self, bound: usize) -> usize {
        Self::below(self, bound as u64) as usize
    }
}
