//! The random choices that the rules make.

/// The source of all randomness, which tests can force.
pub(crate) trait RandomSource {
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
