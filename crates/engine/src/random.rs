//! Seeds, and the streams of random numbers that come from them.
//!
//! Every result depends on this file, so its tests pin the draws.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};

use crate::spec::hash_parts;

/// The source of all chance in a match: any text, hashed to 256 bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seed(String);

impl Seed {
    /// Any text will do.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// The text that it was made from.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// The stream for the game's own draws.
    pub fn engine_stream(&self) -> Rng {
        Rng::new(self.derive("engine"))
    }

    /// 256 bits for one `purpose`, which tell nothing about the seed or about other purposes.
    pub fn derive(&self, purpose: &str) -> [u8; 32] {
        hash_parts("hilltop seed", [self.0.as_bytes(), purpose.as_bytes()])
    }
}

/// xoshiro256++, with range reduction and shuffling fixed here, where no library upgrade can
/// change a result.
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// `seed` comes from [`Seed::derive`].
    pub fn new(seed: [u8; 32]) -> Self {
        Self(Xoshiro256PlusPlus::from_seed(seed))
    }

    /// A number from 0 up to 1, with 53 random bits.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A number in `0..bound`, each equally likely (Lemire's method). A `bound` of 0 gives 0.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// Fills `out` with independent numbers in `0..BOUND`, eight from each draw.
    #[inline]
    pub fn fill_below<const BOUND: u8>(&mut self, out: &mut [u8]) {
        // The digits, in base BOUND, of one `below(BOUND⁸)`, found with no division.
        let range = u64::from(BOUND).pow(8);
        let mut draw = || loop {
            let mut rest = self.0.next_u64();
            let digits = [(); 8].map(|()| {
                let product = u128::from(rest) * u128::from(BOUND);
                rest = product as u64;
                (product >> 64) as u8
            });
            if rest >= range.wrapping_neg() % range {
                return digits;
            }
        };
        let (whole, tail) = out.as_chunks_mut::<8>();
        whole.fill_with(&mut draw);
        if !tail.is_empty() {
            tail.copy_from_slice(&draw()[..tail.len()]);
        }
    }

    /// Puts `items` in an order drawn uniformly (Fisher-Yates).
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_and_shuffles_are_pinned() {
        let mut rng = Seed::new("7").engine_stream();
        let draws = [(); 4].map(|()| rng.below(1000));
        let mut items = [0, 1, 2, 3, 4, 5];
        rng.shuffle(&mut items);
        assert_eq!((draws, items), ([97, 422, 286, 157], [5, 4, 1, 2, 0, 3]));
    }

    #[test]
    fn a_batch_is_the_digits_of_single_draws() {
        let mut batch = [0; 803];
        Seed::new("7").engine_stream().fill_below::<24>(&mut batch);
        let mut rng = Seed::new("7").engine_stream();
        let digits = std::iter::repeat_with(|| rng.below(24u64.pow(8)))
            .flat_map(|draw| (0..8).rev().map(move |place| (draw / 24u64.pow(place) % 24) as u8));
        assert_eq!(batch.to_vec(), digits.take(803).collect::<Vec<_>>());
    }

    #[test]
    fn every_order_is_equally_likely() {
        let mut rng = Seed::new("orders").engine_stream();
        let mut counts = std::collections::HashMap::new();
        for _ in 0..60_000 {
            let mut items = [0, 1, 2];
            rng.shuffle(&mut items);
            *counts.entry(items).or_insert(0) += 1;
        }
        assert_eq!(counts.len(), 6);
        assert!(counts.values().all(|count| (9_600..10_400).contains(count)), "{counts:?}");
    }
}
