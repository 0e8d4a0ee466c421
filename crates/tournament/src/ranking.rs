//! The ranks that follow from which entries are separated from which.

use crate::{Difference, Verdict};

/// The standings, best first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ranking {
    /// One for each entry that has played.
    pub rows: Vec<RankedEntry>,
    /// The rows that the first is not separated from.
    pub contenders: Vec<usize>,
}

/// A row of a [`Ranking`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankedEntry {
    /// The entry's number in its tally.
    pub entry: usize,
    /// From 1. An entry is separated from every entry with another rank.
    pub rank: usize,
    /// The best and the worst that are left by the entries that this one is separated from.
    pub possible_ranks: [usize; 2],
}

impl Ranking {
    /// A new rank begins only where every entry above is separated from every entry below.
    pub(crate) fn new(order: &[usize], is_separated: impl Fn(usize, usize) -> bool) -> Self {
        let possible_ranks = [1, order.len()];
        let mut rows = Vec::from_iter(order.iter().map(|&entry| RankedEntry {
            entry,
            rank: 1,
            possible_ranks,
        }));
        let (mut rank, mut shared_to) = (1, 0);
        for above in 0..rows.len() {
            if above > shared_to {
                (rank, shared_to) = (above + 1, above);
            }
            rows[above].rank = rank;
            for below in above + 1..rows.len() {
                if is_separated(order[above], order[below]) {
                    rows[above].possible_ranks[1] -= 1;
                    rows[below].possible_ranks[0] += 1;
                } else {
                    shared_to = shared_to.max(below);
                }
            }
        }
        let contenders =
            (1..order.len()).filter(|&row| !is_separated(order[0], order[row])).collect();
        Self { rows, contenders }
    }

    /// The verdict on each row and the next. A contest is settled when none is open.
    pub fn verdicts(
        &self,
        margin: f64,
        difference: impl Fn(usize, usize) -> Difference,
    ) -> Vec<Verdict> {
        let verdict = |[above, below]: &[RankedEntry; 2]| match () {
            () if above.rank < below.rank => Verdict::Better,
            () if difference(above.entry, below.entry).is_within(margin) => Verdict::Equal,
            () => Verdict::Open,
        };
        self.rows.array_windows().map(verdict).collect()
    }
}
