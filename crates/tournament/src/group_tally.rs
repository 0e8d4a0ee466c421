//! The scores of one group that meets again and again, and what many such groups add up to.

use crate::Record;
use crate::match_tally::{TOTAL_UNIT, gap};
use crate::moments::Moments;

/// All the matches of one group, whose members are numbered from 0. More is better.
#[derive(Clone, Debug)]
pub struct GroupTally {
    /// Each with its total, in [`TOTAL_UNIT`]s.
    members: Box<[(Moments, f64)]>,
    /// For each member, and each before it: the summed products of their residuals, and its record.
    pairs: Box<[(f64, Record)]>,
}

fn pair_index(later: usize, earlier: usize) -> usize {
    later * (later - 1) / 2 + earlier
}

impl GroupTally {
    /// No match has been played yet.
    pub fn new(members: usize) -> Self {
        Self {
            members: vec![Default::default(); members].into(),
            pairs: vec![Default::default(); members * members.saturating_sub(1) / 2].into(),
        }
    }

    /// `scores` is by member.
    pub fn add_match(&mut self, scores: &[f64]) {
        let weight = self.matches() / (self.matches() + 1.0);
        let deviation = |member: usize| gap(scores[member], self.members[member].0.mean());
        for (later, &score) in scores.iter().enumerate() {
            for (earlier, &theirs) in scores[..later].iter().enumerate() {
                let (product, record) = &mut self.pairs[pair_index(later, earlier)];
                *product += weight * deviation(later) * deviation(earlier);
                record.add(score, theirs);
            }
        }
        for ((moments, total), &score) in self.members.iter_mut().zip(scores) {
            moments.add(score);
            *total += score / TOTAL_UNIT;
        }
    }

    /// How many have been added.
    pub fn matches(&self) -> f64 {
        self.members.first().map_or(0.0, |(moments, _)| moments.count())
    }

    /// From the side of `member`.
    pub fn record(&self, member: usize, other: usize) -> Record {
        match member.cmp(&other) {
            std::cmp::Ordering::Greater => self.pairs[pair_index(member, other)].1,
            std::cmp::Ordering::Less => self.record(other, member).reversed(),
            std::cmp::Ordering::Equal => Record::default(),
        }
    }

    pub(crate) fn moments(&self, member: usize) -> &Moments {
        &self.members[member].0
    }

    /// The covariance of two members' means. One match gives none, and so 0.
    pub(crate) fn covariance(&self, later: usize, earlier: usize) -> f64 {
        let product = match later == earlier {
            true => self.moments(later).squares(),
            false => self.pairs[pair_index(later, earlier)].0,
        };
        product / (self.matches() * (self.matches() - 1.0)).max(1.0)
    }
}

/// One entry's groups, each of which weighs the same however many matches it has had.
#[derive(Clone, Copy, Default)]
pub(crate) struct GroupMeans {
    /// Each group's mean is one sample.
    means: Moments,
    total: f64,
    /// Of all its scores, about their groups' means.
    pub(crate) pooled: Moments,
    pub(crate) surprise: f64,
    variances: f64,
    /// The sums of 1 / n, of the same where n > 1, and of 1 / (n² (n - 1)), over groups of n matches.
    weights: [f64; 3],
}

impl GroupMeans {
    pub(crate) fn add(&mut self, group: &GroupTally, member: usize) {
        let ((moments, total), matches) = (&group.members[member], group.matches());
        self.means.add(moments.mean());
        self.total += total / matches;
        self.pooled.pool(moments);
        self.variances += group.covariance(member, member);
        self.weights[0] += 1.0 / matches;
        if matches > 1.0 {
            // As a score is from the mean of the others.
            self.surprise = self.surprise.max(moments.surprise() * matches / (matches - 1.0));
            self.weights[1] += 1.0 / matches;
            self.weights[2] += 1.0 / (matches * matches * (matches - 1.0));
        }
    }

    pub(crate) fn groups(&self) -> f64 {
        self.means.count()
    }

    /// In [`TOTAL_UNIT`]s.
    pub(crate) fn mean(&self) -> f64 {
        self.total / self.groups()
    }

    /// Kish's effective sample size.
    pub(crate) fn matches(&self) -> f64 {
        self.groups().powi(2) / self.weights[0]
    }

    /// The variance of the mean by two-stage sampling, where this `share` of the possible groups has
    /// met, and its degrees of freedom by Satterthwaite's method.
    pub(crate) fn variance(&self, share: f64) -> (f64, f64) {
        let (groups, [all, repeated, spread]) = (self.groups(), self.weights);
        let between = (1.0 - share) * self.means.squares() / (groups * (groups - 1.0)).max(1.0);
        if repeated == 0.0 || (share < 1.0 && groups < 2.0) {
            return (between, if share < 1.0 { groups - 1.0 } else { 0.0 });
        }
        let within = share * self.variances * all / repeated / groups.powi(2);
        let (variance, degrees) = (within + between, repeated.powi(2) / spread);
        match between > 0.0 {
            true => {
                let parts = [within / variance, between / variance].map(|part| part * part);
                (variance, 1.0 / (parts[0] / degrees + parts[1] / (groups - 1.0)))
            }
            false => (variance, degrees),
        }
    }
}
