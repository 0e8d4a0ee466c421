//! Chooses the children that join the population, by one of the shortest matches.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::population::{Member, Record};

const NEWCOMERS: usize = 24;
/// A generation's matches must end in so many ways before the same end is a sign of the same play. Duels end in few.
const ENOUGH_ENDS: usize = 32;

pub(super) struct Child {
    pub(super) source: String,
    /// What it is expected to do in screening.
    pub(super) expected: Record,
}

/// A child, and how its match ended.
pub(super) struct Sifted {
    pub(super) child: Child,
    pub(super) digest: u64,
    pub(super) merit: Option<f64>,
}

/// The children, best first. Many changes do nothing, so of the bots whose matches ended alike only the shortest counts.
/// The `parents` are sources, with the digests of their matches on the same seed.
pub(super) fn ranked<'a>(
    mut children: Vec<Sifted>,
    parents: impl Iterator<Item = (&'a str, u64)>,
) -> Vec<Child> {
    if HashSet::<u64>::from_iter(children.iter().map(|sifted| sifted.digest)).len() >= ENOUGH_ENDS {
        let mut lengths: HashMap<_, _> =
            parents.map(|(source, digest)| (digest, source.len())).collect();
        children.sort_by_key(|sifted| sifted.child.source.len());
        children.retain(|Sifted { child, digest, .. }| {
            lengths.insert(*digest, 0).is_none_or(|length| child.source.len() < length)
        });
    }
    let mut ranked = Vec::from_iter(
        children.into_iter().filter_map(|sifted| Some((sifted.merit?, sifted.child))),
    );
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, child)| child).collect()
}

/// The first of the `ranked`, and a few that are only the best of their niches.
pub(super) fn newcomers(ranked: impl Iterator<Item = Member>) -> Vec<Member> {
    let mut niches = BTreeSet::new();
    let is_kept = |(rank, child): &(usize, Member)| {
        niches.insert(child.niche) | (*rank < NEWCOMERS - NEWCOMERS / 8)
    };
    ranked.enumerate().filter(is_kept).take(NEWCOMERS).map(|(_, child)| child).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The good children that are kept, beside so many poor ones whose matches all end differently.
    fn kept(poor: u64) -> Vec<String> {
        let good = [
            ("like its parent", 1, 9.0),
            ("new, but longer", 2, 5.0),
            ("new", 2, 5.0),
            ("simpler", 3, 7.0),
        ];
        let children = good.into_iter().chain((0..poor).map(|number| ("poor", 10 + number, 0.0)));
        let children = children.map(|(source, digest, merit)| Sifted {
            child: Child { source: source.into(), expected: Record::default() },
            digest,
            merit: Some(merit),
        });
        let parents = [("one parent", 1), ("another parent", 3)].into_iter();
        let sources = ranked(children.collect(), parents).into_iter().map(|child| child.source);
        sources.take_while(|source| source != "poor").collect()
    }

    #[test]
    fn of_the_bots_that_play_alike_only_the_shortest_is_kept() {
        assert_eq!(kept(50), ["simpler", "new"]);
    }

    #[test]
    fn none_is_dropped_where_matches_end_in_few_ways() {
        assert_eq!(kept(5), ["like its parent", "simpler", "new, but longer", "new"]);
    }
}
