//! Two entries' scores, compared round by round.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

/// The sequential interval is tuned to be tightest after some eight times as many rounds.
const PRIOR_ROUNDS: f64 = 4.0;

/// What the rounds say of two entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The first scores more than the second.
    Better,
    /// The first scores less than the second.
    Worse,
    /// They differ by less than the margin.
    Equal,
    /// The rounds do not tell.
    Open,
}

/// How much more one entry scores than another. Its interval holds however often it is looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The mean of the differences.
    pub mean: f64,
    /// The lower end of its interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Difference {
    /// Entries that differ by less than `margin` count as equal.
    pub fn verdict(&self, margin: f64) -> Verdict {
        match self {
            _ if self.low > 0.0 => Verdict::Better,
            _ if self.high < 0.0 => Verdict::Worse,
            _ if self.is_within(margin) => Verdict::Equal,
            _ => Verdict::Open,
        }
    }

    /// Whether the whole interval lies within `margin` of 0.
    pub fn is_within(&self, margin: f64) -> bool {
        -margin < self.low && self.high < margin
    }
}

/// A two-sided significance level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    chance: f64,
    /// The normal quantile that goes with it.
    z: f64,
}

impl Level {
    pub(crate) fn new(chance: f64) -> Self {
        Self { chance, z: Normal::standard().inverse_cdf(1.0 - chance / 2.0) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Differences {
    sum: f64,
    squares: f64,
    /// The least size of a difference that is not 0.
    smallest: f64,
    ahead: u32,
    behind: u32,
}

impl Differences {
    pub(crate) const NONE: Self =
        Self { sum: 0.0, squares: 0.0, smallest: f64::INFINITY, ahead: 0, behind: 0 };

    pub(crate) fn add(&mut self, difference: f64) {
        // Means of the same scores in another order may differ in their last digit.
        let (is_ahead, is_behind) = (difference > 1e-9, difference < -1e-9);
        self.sum += difference;
        self.squares += difference * difference;
        self.ahead += u32::from(is_ahead);
        self.behind += u32::from(is_behind);
        let size = if is_ahead | is_behind { difference.abs() } else { f64::INFINITY };
        self.smallest = if size < self.smallest { size } else { self.smallest };
    }

    pub(crate) fn reversed(self) -> Self {
        Self { sum: -self.sum, ahead: self.behind, behind: self.ahead, ..self }
    }

    /// The sign-flip test, for a number of rounds that was fixed beforehand. `unseen` is the size
    /// of a reverse that may just not have happened yet.
    pub(crate) fn is_ahead(&self, level: Level, unseen: f64) -> bool {
        let ahead = f64::from(self.ahead);
        if self.behind == 0 && unseen * ahead <= self.sum {
            return 0.5f64.powf(ahead) <= level.chance / 2.0;
        }
        self.sum - self.smallest > level.z * (self.squares + unseen * unseen).sqrt()
    }

    /// Robbins' normal-mixture boundary. The variance is taken about each mean that is tested,
    /// with one imagined round more that is `surprise` away.
    pub(crate) fn sequence(
        &self,
        rounds: u32,
        level: Level,
        surprise: f64,
        best: f64,
    ) -> Difference {
        let rounds = f64::from(rounds.max(1));
        let (mean, growth) = (self.sum / rounds, 1.0 + rounds / PRIOR_ROUNDS);
        let boundary = (1.0 + PRIOR_ROUNDS / rounds) * (growth / level.chance.powi(2)).ln();
        let variance = ((self.squares + surprise * surprise) / rounds - mean * mean).max(0.0);
        let reach = if rounds > boundary {
            (boundary * variance / (rounds - boundary)).sqrt()
        } else {
            f64::INFINITY
        };
        Difference { mean, low: (mean - reach).max(-best), high: (mean + reach).min(best) }
    }
}
