//! Makes a generation's children. It needs no judge, so matches can be played meanwhile.

use std::collections::{BTreeSet, HashSet};

use hilltop_engine::{Breeder, Entry, Rng, Rules};

use super::sift::Child;
use super::{NAME, State};

/// A generation has so many parents, and each of those so many children.
const PARENTS: usize = 16;
const SIBLINGS: usize = 10;

pub(super) struct Breeding<'a> {
    pub(super) breeder: &'a dyn Breeder,
    pub(super) extension: &'a str,
    pub(super) rules: Rules,
    pub(super) state: &'a State,
    pub(super) ancestors: &'a [String],
}

impl Breeding<'_> {
    /// The places of the parents, and their children, which may have errors.
    pub(super) fn breed(&self, rng: &mut Rng) -> (BTreeSet<usize>, Vec<Child>) {
        let (population, mut parents, mut children) =
            (&self.state.population, BTreeSet::new(), Vec::new());
        let known = population.members.iter().chain(&self.state.newcomers);
        let mut known: HashSet<_> = known.map(|member| member.source.clone()).collect();
        for place in Vec::from_iter((0..PARENTS).filter_map(|_| population.parent(rng))) {
            parents.insert(place);
            let parent = &population.members[place];
            let (entry, expected) =
                (self.entry(&parent.source), population.expected_of_child(parent));
            let sources = (0..2 * SIBLINGS).filter_map(|_| {
                // An ancestor may have a part worth taking long after its line has died out.
                let mate = match rng.below(3) {
                    0 => &self.ancestors[rng.below(self.ancestors.len() as u64) as usize],
                    _ => &population.members[population.parent(rng)?].source,
                };
                self.breeder.mutate(&entry, &self.entry(mate), &self.rules, rng)
            });
            let new = sources.filter(|source| known.insert(source.clone())).take(SIBLINGS);
            children.extend(new.map(|source| Child { source, expected }));
        }
        (parents, children)
    }

    fn entry(&self, source: &str) -> Entry {
        Entry::new(NAME, self.extension, source)
    }
}
