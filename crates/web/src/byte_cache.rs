//! A cache that is bounded by the size of what it holds.

use std::hash::Hash;

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

pub type ByteCache<K, V> = Cache<K, V, BySize<V>>;

#[derive(Clone)]
pub struct BySize<V>(fn(&V) -> usize);

impl<K, V> Weighter<K, V> for BySize<V> {
    fn weight(&self, _: &K, value: &V) -> u64 {
        self.0(value) as u64
    }
}

/// It has one shard, so that a large item may have all the room.
pub fn byte_cache<K: Eq + Hash, V: Clone>(
    max_bytes: usize,
    size: fn(&V) -> usize,
) -> ByteCache<K, V> {
    let mut options = OptionsBuilder::new();
    let options = options.shards(1).estimated_items_capacity(100).weight_capacity(max_bytes as u64);
    let options = options.build().expect("both capacities are set");
    Cache::with_options(
        options,
        BySize(size),
        DefaultHashBuilder::default(),
        DefaultLifecycle::default(),
    )
}
