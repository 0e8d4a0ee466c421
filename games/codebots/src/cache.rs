//! Keeps what was made from code for later matches. A short match would spend half its time making it again.

use std::hash::Hash;

use quick_cache::Weighter;
use rustc_hash::FxBuildHasher;

/// Each value comes with the length of the code that it was made from, which its size follows.
pub(crate) struct Cache<K, V>(quick_cache::unsync::Cache<K, (V, usize), ByLength, FxBuildHasher>);

#[derive(Clone)]
struct ByLength;

impl<K, V> Weighter<K, (V, usize)> for ByLength {
    fn weight(&self, _: &K, &(_, length): &(V, usize)) -> u64 {
        const OVERHEAD: u64 = 16;
        length as u64 + OVERHEAD
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    /// It holds what was made from about this many characters of code.
    pub(crate) fn new(characters: u64) -> Self {
        Self(quick_cache::unsync::Cache::with(
            characters,
            ByLength,
            FxBuildHasher,
            Default::default(),
        ))
    }

    pub(crate) fn get_or_make(&mut self, key: K, length: usize, make: impl FnOnce() -> V) -> V {
        self.0.get(&key).map(|(value, _)| value.clone()).unwrap_or_else(|| {
            let value = make();
            self.0.insert(key, (value.clone(), length));
            value
        })
    }
}
