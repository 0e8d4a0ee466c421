//! The scores of a field, round by round, and the places that follow from them.
//!
//! Contests use [`MatchTally`](crate::MatchTally). One that was stored as settled by this must still end where it did.

use crate::differences::{Differences, Level};
use crate::moments::{Moments, Unseen, Z_SQUARED};
use crate::{Difference, Estimate, Ranking, Verdict};

/// The chance that is allowed for any two equal entries to be given different places.
const RISK: f64 = 0.05;

/// A row of the standings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// An index into the scores of [`Tally::add_round`].
    pub entry: usize,
    /// From 1. An entry is separated from every entry with another rank.
    pub rank: usize,
}

/// How often a contest's standings decide whether it goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Looks {
    /// Its length was fixed beforehand.
    Once,
    /// It may stop after any round.
    EveryRound,
}

/// Each entry's scores, round by round.
#[derive(Clone, Debug)]
pub struct Tally {
    best_score: f64,
    /// The most that one match can add to an entry's score for a round.
    grain: f64,
    rounds: u32,
    entries: Vec<Moments>,
    /// For each entry, its differences from the entries before it.
    pairs: Vec<Vec<Differences>>,
    /// The farthest that any score has been from its entry's mean.
    surprise: f64,
    field_mean: f64,
    level: Level,
}

impl Tally {
    /// Each of the `entries` plays so many `matches` in a round, and scores 0 to `best_score`.
    pub fn new(entries: usize, best_score: f64, matches: usize) -> Self {
        Self {
            best_score,
            grain: best_score / matches.max(1) as f64,
            rounds: 0,
            entries: vec![Moments::default(); entries],
            pairs: (0..entries).map(|entry| vec![Differences::NONE; entry]).collect(),
            surprise: 0.0,
            field_mean: 0.0,
            // To split k equal entries takes k - 1 false separations among their k (k - 1) / 2
            // pairs, so by Markov's inequality this level is enough. Two entries are tested as
            // three are, which leaves room for the tests' approximations.
            level: Level::new(RISK * 2.0 / entries.max(3) as f64),
        }
    }

    /// `scores` has each entry's mean over its matches of one round.
    pub fn add_round(&mut self, scores: &[f64]) {
        self.rounds += 1;
        for ((moments, pairs), &score) in self.entries.iter_mut().zip(&mut self.pairs).zip(scores) {
            moments.add(score);
            pairs.iter_mut().zip(scores).for_each(|(pair, other)| pair.add(score - other));
        }
        let seen = self.entries.iter().map(Moments::surprise).fold(0.0, f64::max);
        self.surprise = if seen > 1e-9 { seen } else { self.grain };
        self.field_mean =
            self.entries.iter().map(Moments::mean).sum::<f64>() / self.entries.len() as f64;
    }

    /// How many have been added.
    pub fn rounds(&self) -> u32 {
        self.rounds
    }

    /// An entry's mean score, with its 95% interval.
    pub fn estimate(&self, entry: usize) -> Estimate {
        self.entries[entry].estimate(self.unseen(entry), self.best_score)
    }

    /// How much more `entry` scores than `other`.
    pub fn difference(&self, entry: usize, other: usize) -> Difference {
        self.pair(entry, other).sequence(self.rounds, self.level, self.surprise, self.best_score)
    }

    /// The standings of a contest whose length was fixed beforehand, best first.
    pub fn places(&self) -> Vec<Place> {
        places(&self.ranking(Looks::Once))
    }

    /// The best and the worst rank that is left to `entry` by those that it is separated from.
    pub fn possible_ranks(&self, entry: usize, looks: Looks) -> [usize; 2] {
        let others = 0..self.entries.len();
        let above = others.clone().filter(|&other| self.is_separated(other, entry, looks));
        let below = others.filter(|&other| self.is_separated(entry, other, looks));
        [1 + above.count(), self.entries.len() - below.count()]
    }

    fn is_separated(&self, above: usize, below: usize, looks: Looks) -> bool {
        match looks {
            Looks::Once => {
                let unseen = self.unseen(above).fall.max(self.unseen(below).rise);
                self.pair(above, below).is_ahead(self.level, unseen)
            }
            Looks::EveryRound => self.difference(above, below).low > 0.0,
        }
    }

    /// The standings of a contest that is looked at after every round, and the verdict on each
    /// row and the next. It is settled when none is open.
    pub fn settle(&self, margin: f64) -> (Vec<Place>, Vec<Verdict>) {
        let ranking = self.ranking(Looks::EveryRound);
        (places(&ranking), ranking.verdicts(margin, |above, below| self.difference(above, below)))
    }

    /// The standings, best first.
    pub fn ranking(&self, looks: Looks) -> Ranking {
        let mean = |entry: usize| (self.entries[entry].mean() * 1e9).round();
        let mut order: Vec<_> = (0..self.entries.len()).collect();
        order.sort_by(|&a, &b| mean(b).total_cmp(&mean(a)));
        Ranking::new(&order, |above, below| self.is_separated(above, below, looks))
    }

    fn pair(&self, entry: usize, other: usize) -> Differences {
        match self.pairs[entry].get(other) {
            Some(&pair) => pair,
            None => self.pairs[other].get(entry).map_or(Differences::NONE, |pair| pair.reversed()),
        }
    }

    /// An entry that keeps to one end of the scale may have as large a surprise in store as any
    /// entry has shown, or one round as ordinary as the field's mean. Farther in, its own scores
    /// show enough of its tails, unless they have never varied.
    fn unseen(&self, entry: usize) -> Unseen {
        let mean = self.entries[entry].mean();
        let has_varied = self.entries[entry].surprise() > 1e-9;
        let jump = |gap: f64, to_field: f64| {
            let fade = if has_varied { gap } else { 0.0 };
            let ordinary = (to_field - 4.0 * gap) / Z_SQUARED;
            (self.surprise - fade).max(ordinary).min(self.best_score - gap).max(0.0)
        };
        let rise = jump(mean, self.field_mean - mean);
        let fall = jump(self.best_score - mean, mean - self.field_mean);
        Unseen { rise, fall }
    }
}

fn places(ranking: &Ranking) -> Vec<Place> {
    ranking.rows.iter().map(|row| Place { entry: row.entry, rank: row.rank }).collect()
}
