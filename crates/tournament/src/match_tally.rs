//! The scores of a field, match by match, and what they say of each entry and each pair.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::group_tally::GroupMeans;
use crate::moments::{Moments, Z_SQUARED};
use crate::ranking::Ranking;
use crate::{Difference, Estimate, GroupTally, Looks};

/// The chance that is allowed for any pair at all to be put in an order that is not true. We claim 5%,
/// and the rest is room for scores that are far from normal.
const RISK: f64 = 0.035;
/// The sequential interval is tuned to be tightest after some eight times as many matches.
const PRIOR_MATCHES: f64 = 8.0;
const TIMES_AT_A_BOUND: u32 = 5;
/// Totals are kept in this unit, so that no sum of finite scores overflows. Scaling by it is exact.
pub(crate) const TOTAL_UNIT: f64 = (1u64 << 32) as f64;

/// Each match has its own seed, and so is one sample. More is better.
#[derive(Clone, Debug)]
pub struct MatchTally {
    best_score: f64,
    entries: Vec<EntryScores>,
    /// For each group that meets again and again, its entries' scores in those matches.
    groups: Vec<Vec<(usize, Moments)>>,
    /// For each entry, the summed products of its residuals with those of the entries up to it.
    products: Vec<Vec<f64>>,
    range: (f64, f64),
    /// How often each end of the range has been scored.
    times_at_ends: [u32; 2],
    residuals: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Default)]
struct EntryScores {
    moments: Moments,
    total: f64,
    degrees_of_freedom: f64,
    /// The farthest that a score has been from what its group had led us to expect.
    surprise: f64,
}

impl MatchTally {
    /// Scores are from 0 to `best_score`, or if that is infinite, any finite numbers.
    pub fn new(entries: usize, best_score: f64) -> Self {
        Self {
            best_score,
            entries: vec![EntryScores::default(); entries],
            groups: Vec::new(),
            products: (0..entries).map(|entry| vec![0.0; entry + 1]).collect(),
            range: (f64::INFINITY, f64::NEG_INFINITY),
            times_at_ends: [0; 2],
            residuals: Vec::new(),
        }
    }

    /// Each item is an entry and its score. A `group` numbers these entries, if the schedule has them
    /// meet in every round. That they do better against some rivals than others is then no luck.
    pub fn add_match(&mut self, group: Option<usize>, seats: &[(usize, f64)]) {
        self.groups.resize(self.groups.len().max(group.map_or(0, |group| group + 1)), Vec::new());
        self.residuals.clear();
        for &(entry, score) in seats {
            let scores = &mut self.entries[entry];
            let mut earlier = scores.moments;
            if let Some(group) = group.map(|group| &mut self.groups[group]) {
                let known = group.iter().position(|&(member, _)| member == entry);
                let (_, moments) = match known {
                    Some(known) => &mut group[known],
                    None => group.push_mut((entry, Moments::default())),
                };
                earlier = *moments;
                moments.add(score);
            }
            // Welford's update, split in two factors.
            let (count, deviation) = (earlier.count(), gap(score, earlier.mean()));
            self.residuals.push(deviation * (count / (count + 1.0)).sqrt());
            if count > 0.0 {
                scores.degrees_of_freedom += 1.0;
                scores.surprise = scores.surprise.max(deviation.abs());
            }
            scores.moments.add(score);
            scores.total += score / TOTAL_UNIT;
            self.widen_range(score);
        }
        for (&(entry, _), residual) in seats.iter().zip(&self.residuals) {
            for (&(other, _), theirs) in seats.iter().zip(&self.residuals) {
                if let Some(product) = self.products[entry].get_mut(other) {
                    *product += residual * theirs;
                }
            }
        }
    }

    fn widen_range(&mut self, score: f64) {
        let range = (self.range.0.min(score), self.range.1.max(score));
        for (times, (before, end)) in
            self.times_at_ends.iter_mut().zip([(self.range.0, range.0), (self.range.1, range.1)])
        {
            *times = if end == before { times.saturating_add(u32::from(score == end)) } else { 1 };
        }
        self.range = range;
    }

    /// A tally in which each of an entry's `groups` weighs the same, however often it has met. A group's
    /// entries are in rising order. `possible` says for each entry how many groups it could be in: where
    /// fewer have met, the luck of that draw counts too. No match can be added to this tally.
    pub fn of_groups<'a>(
        possible: &[f64],
        best_score: f64,
        groups: impl Iterator<Item = (&'a [usize], &'a GroupTally)>,
    ) -> Self {
        let mut tally = Self::new(possible.len(), best_score);
        let mut means = vec![GroupMeans::default(); possible.len()];
        for (entries, group) in groups.filter(|(_, group)| group.matches() > 0.0) {
            for (member, &entry) in entries.iter().enumerate() {
                means[entry].add(group, member);
                for (earlier, &other) in entries[..member].iter().enumerate() {
                    tally.products[entry][other] += group.covariance(member, earlier);
                }
                let (least, most) = group.moments(member).range().unwrap_or_default();
                let times = if least == most { group.matches() as u32 } else { 1 };
                for _ in 0..times.min(TIMES_AT_A_BOUND) {
                    tally.widen_range(least);
                }
                (least < most).then(|| tally.widen_range(most));
            }
        }
        // `Evidence` divides the products by the matches and the degrees of freedom.
        let mut scales = vec![0.0; possible.len()];
        for (entry, means) in means.iter().enumerate().filter(|(_, means)| means.groups() > 0.0) {
            let (matches, share) = (means.matches(), (means.groups() / possible[entry]).min(1.0));
            let (variance, degrees_of_freedom) = means.variance(share);
            tally.entries[entry] = EntryScores {
                moments: means.pooled.placed(matches, means.mean() * TOTAL_UNIT),
                total: means.mean() * matches,
                degrees_of_freedom,
                surprise: means.surprise,
            };
            scales[entry] = (share * matches * degrees_of_freedom).sqrt() / means.groups();
            let products = &mut tally.products[entry];
            products.iter_mut().zip(&scales).for_each(|(sum, other)| *sum *= scales[entry] * other);
            products[entry] = variance * matches * degrees_of_freedom;
        }
        tally
    }

    /// The least and the most that anyone has scored.
    pub fn range(&self) -> Option<(f64, f64)> {
        Some(self.range).filter(|(least, most)| least <= most)
    }

    /// The ends of the scale. Where the game declares none, a record that is often equalled is taken for one.
    fn bounds(&self) -> (f64, f64) {
        let end = |record, side: usize, endless| {
            if self.times_at_ends[side] >= TIMES_AT_A_BOUND { record } else { endless }
        };
        match self.best_score {
            best if best.is_finite() => (0.0, best),
            _ => (end(self.range.0, 0, f64::NEG_INFINITY), end(self.range.1, 1, f64::INFINITY)),
        }
    }

    /// What the scores so far say.
    pub fn evidence(&self) -> Evidence<'_> {
        let mut surprises: Vec<_> = self
            .entries
            .iter()
            .map(|entry| entry.surprise)
            .filter(|&surprise| surprise > 0.0)
            .collect();
        surprises.sort_by(f64::total_cmp);
        let spread = self.range().map_or(0.0, |(least, most)| most - least);
        let spread =
            if spread == 0.0 && self.best_score.is_finite() { self.best_score } else { spread };
        let played = self.entries.iter().filter(|entry| entry.moments.count() > 0.0);
        let mut means = Vec::from_iter(played.map(|entry| entry.moments.mean()));
        means.sort_by(f64::total_cmp);
        Evidence {
            tally: self,
            surprise: surprises.get(surprises.len() * 3 / 4).copied().unwrap_or(spread),
            typical: means.get(means.len() / 2).copied().unwrap_or_default(),
        }
    }
}

/// Sums of the same scores in another order may differ in their last digits.
pub(crate) fn gap(score: f64, other: f64) -> f64 {
    if (score - other).abs() > 1e-12 * score.abs() { score - other } else { 0.0 }
}

/// What a [`MatchTally`] says of its entries.
#[derive(Clone, Copy, Debug)]
pub struct Evidence<'a> {
    tally: &'a MatchTally,
    /// An entry that has hardly varied may have a match in store that is this far from its others.
    surprise: f64,
    /// The median of the entries' means.
    typical: f64,
}

impl Evidence<'_> {
    fn matches(&self, entry: usize) -> f64 {
        self.tally.entries[entry].moments.count()
    }

    fn mean(&self, entry: usize) -> f64 {
        self.tally.entries[entry].total / self.matches(entry).max(1.0) * TOTAL_UNIT
    }

    fn degrees_of_freedom(&self, entry: usize) -> f64 {
        self.tally.entries[entry].degrees_of_freedom
    }

    /// The covariance of two entries' means.
    fn covariance(&self, entry: usize, other: usize) -> f64 {
        let weight = |entry| self.matches(entry) * self.degrees_of_freedom(entry);
        self.tally.products[entry.max(other)][entry.min(other)]
            / (weight(entry) * weight(other)).sqrt()
    }

    /// How much of a surprise the entry's own scores do not already account for.
    fn unseen(&self, entry: usize) -> f64 {
        (self.surprise.powi(2) - self.tally.products[entry][entry]).max(0.0).sqrt()
    }

    /// The variance of the difference between two means: the part that has been seen, and the allowance
    /// for a surprise that has not. They are NaN if nothing is known.
    fn variances(&self, entry: usize, other: usize) -> (f64, f64) {
        let seen = (self.covariance(entry, entry) + self.covariance(other, other)
            - 2.0 * self.covariance(entry, other))
        .abs();
        let apart: f64 =
            [entry, other].iter().map(|&one| self.unseen(one) / self.matches(one)).sum();
        // Two entries that have varied much, but always together, may yet part.
        let together =
            (self.surprise / self.matches(entry).min(self.matches(other))).powi(2) - seen;
        (seen, (apart * apart).max(together))
    }

    fn standard_error(&self, entry: usize, other: usize) -> f64 {
        let (seen, unseen) = self.variances(entry, other);
        (seen + unseen).sqrt()
    }

    /// An entry's mean score, with its 95% interval.
    pub fn estimate(&self, entry: usize) -> Estimate {
        let (mean, matches) = (self.mean(entry), self.matches(entry));
        let (least, most) = self.tally.bounds();
        let interval = critical_value(self.degrees_of_freedom(entry), 0.05).map(|critical| {
            // As in Wilson's interval, the variance grows towards the side of the rare scores.
            let reach = |jump: f64| {
                let lean = Z_SQUARED * jump / matches / 2.0;
                lean + (lean * lean + critical * critical * self.covariance(entry, entry)).sqrt()
            };
            let (skew, unseen) = (self.tally.entries[entry].moments.skew(), self.unseen(entry));
            // One that keeps to an end of the scale may yet have a match like an ordinary entry's.
            let fall = (mean - self.typical - 4.0 * (most - mean)) / Z_SQUARED;
            let rise = (self.typical - mean - 4.0 * (mean - least)) / Z_SQUARED;
            (mean - reach(unseen.max(-skew).max(fall)), mean + reach(unseen.max(skew).max(rise)))
        });
        let interval = interval.filter(|(low, high)| low.is_finite() && high.is_finite());
        Estimate { mean, interval: interval.map(|(low, high)| (low.max(least), high.min(most))) }
    }

    fn pairs(&self) -> f64 {
        let entries = self.tally.entries.len() as f64;

        // Two entries are tested as a few more would be, as their few matches are the least normal.
        (entries * (entries - 1.0) / 2.0).max(1.5)
    }

    /// The square of the t that a lead must pass, if it is looked at after each of so many samples.
    fn boundary(&self, samples: f64) -> f64 {
        let growth = 1.0 + samples / PRIOR_MATCHES;
        (1.0 + PRIOR_MATCHES / samples) * (growth * (self.pairs() / RISK).powi(2)).ln()
    }

    /// How much more `entry` scores than `other`. The intervals of all pairs hold together, however
    /// often they are looked at. Until the matches bound it, an interval is the whole scale.
    pub fn difference(&self, entry: usize, other: usize) -> Difference {
        // Robbins' normal mixture, with the variance taken about each mean that is tested.
        let samples = 1.0 + self.degrees_of_freedom(entry).min(self.degrees_of_freedom(other));
        let boundary = self.boundary(samples);
        let reach =
            self.standard_error(entry, other) * (boundary * samples / (samples - boundary)).sqrt();
        let (mean, best) = (gap(self.mean(entry), self.mean(other)), self.tally.best_score);
        Difference { mean, low: (mean - reach).max(-best), high: (mean + reach).min(best) }
    }

    /// Student's t for the lead of `entry` over `other`.
    fn lead(&self, entry: usize, other: usize) -> f64 {
        // A continuity correction, as scores such as wins and losses move a mean in steps.
        let step = self.surprise / self.matches(entry).min(self.matches(other));
        (gap(self.mean(entry), self.mean(other)) - step / 2.0) / self.standard_error(entry, other)
    }

    /// The entries that have played, best first.
    fn order(&self) -> Vec<usize> {
        let mut order: Vec<_> =
            (0..self.tally.entries.len()).filter(|&entry| self.matches(entry) > 0.0).collect();
        // To eleven digits, so that equal means keep the order of their entries.
        order.sort_by_cached_key(|&entry| {
            let bits =
                format!("{:.11e}", 0.0 - self.mean(entry)).parse().map_or(0, f64::to_bits) as i64;
            if bits < 0 { bits ^ i64::MAX } else { bits }
        });
        order
    }

    /// The t that separates two entries, by Holm's step-down method over all pairs.
    fn threshold(&self, order: &[usize]) -> f64 {
        let known = order
            .iter()
            .map(|&entry| self.degrees_of_freedom(entry))
            .filter(|&degrees| degrees > 0.0);
        let (degrees, mut left) = (known.reduce(f64::min).unwrap_or_default(), self.pairs());
        loop {
            let threshold = critical_value(degrees, RISK / left).unwrap_or(f64::INFINITY);
            let pairs = order.iter().enumerate().flat_map(|(row, &above)| {
                order[row + 1..].iter().filter(move |&&below| self.lead(above, below) > threshold)
            });
            match (self.pairs() - pairs.count() as f64).max(1.5) {
                fewer if fewer < left => left = fewer,
                _ => return threshold,
            }
        }
    }

    /// The standings. With 95% confidence, every entry's true place is among its possible ranks.
    pub fn ranking(&self, looks: Looks) -> Ranking {
        let order = self.order();
        match looks {
            Looks::Once => {
                let threshold = self.threshold(&order);
                Ranking::new(&order, |above, below| self.lead(above, below) > threshold)
            }
            Looks::EveryRound => {
                Ranking::new(&order, |above, below| self.difference(above, below).low > 0.0)
            }
        }
    }

    /// How many times the matches so far would separate two entries, or show them to be within `margin`,
    /// if their means are the true ones. It is not finite if that cannot be told.
    pub fn effort_to_settle(&self, entry: usize, other: usize, margin: f64, looks: Looks) -> f64 {
        // More matches give more degrees of freedom, and so a lower threshold than today's.
        let threshold = match looks {
            Looks::Once => critical_value(30.0, RISK / self.pairs()).unwrap_or_default(),
            Looks::EveryRound => self.boundary(self.matches(entry).max(100.0)).sqrt(),
        };
        let lead = gap(self.mean(entry), self.mean(other)).abs();
        let (wanted, (seen, unseen)) =
            ((lead.max(margin - lead) / threshold).powi(2), self.variances(entry, other));
        // With k times the matches, the first part falls to 1/k, and the second to 1/k².
        (seen + (seen * seen + 4.0 * wanted * unseen).sqrt()) / (2.0 * wanted)
    }
}

/// The t that is passed, on either side, with this `chance`.
fn critical_value(degrees_of_freedom: f64, chance: f64) -> Option<f64> {
    // The library loses its precision far beyond where the distribution has become normal.
    let students = StudentsT::new(0.0, 1.0, degrees_of_freedom.min(10_000.0)).ok()?;
    Some(-students.inverse_cdf(chance / 2.0))
}
