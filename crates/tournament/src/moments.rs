//! One entry's scores: their mean, and its interval.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The square of the normal distribution's 97.5th percentile.
pub(crate) const Z_SQUARED: f64 = 3.841_458_820_694_124;

/// A mean score.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean of the samples.
    pub mean: f64,
    /// The 95% interval. One sample gives none.
    pub interval: Option<(f64, f64)>,
}

/// Central moments, kept up to date by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
    cubes: f64,
    range: Option<(f64, f64)>,
}

/// How far above and below its mean an entry might score in a kind of round that it has not had.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unseen {
    pub(crate) rise: f64,
    pub(crate) fall: f64,
}

impl Moments {
    pub(crate) fn add(&mut self, score: f64) {
        let (deviation, count) = (score - self.mean(), self.count + 1.0);
        let shift = deviation / count;
        let square = deviation * shift * self.count;
        self.cubes += square * shift * (count - 2.0) - 3.0 * shift * self.squares;
        self.squares += square;
        (self.count, self.sum) = (count, self.sum + score);
        let (least, most) = self.range.unwrap_or((score, score));
        self.range = Some((least.min(score), most.max(score)));
    }

    /// Adds the shape of `other` about its own mean.
    pub(crate) fn pool(&mut self, other: &Self) {
        (self.squares, self.cubes) = (self.squares + other.squares(), self.cubes + other.cubes);
        self.range = self.range.or(other.range.filter(|(least, most)| least < most));
    }

    /// The same shape, as if it were of so many scores with this `mean`.
    pub(crate) fn placed(self, count: f64, mean: f64) -> Self {
        Self { count, sum: count * mean, ..self }
    }

    /// The summed squares of the deviations. Scores that are all the same have exactly none.
    pub(crate) fn squares(&self) -> f64 {
        if self.surprise() > 0.0 { self.squares } else { 0.0 }
    }

    pub(crate) fn range(&self) -> Option<(f64, f64)> {
        self.range
    }

    pub(crate) fn count(&self) -> f64 {
        self.count
    }

    /// The third moment over the second: how far out the long tail is, and on which side.
    pub(crate) fn skew(&self) -> f64 {
        if self.squares > 0.0 && self.surprise() > 0.0 { self.cubes / self.squares } else { 0.0 }
    }

    pub(crate) fn mean(&self) -> f64 {
        self.sum / self.count.max(1.0)
    }

    /// The farthest that any score lies from the mean.
    pub(crate) fn surprise(&self) -> f64 {
        let varied = self.range.filter(|(least, most)| least < most);
        varied.map_or(0.0, |(least, most)| (most - self.mean()).max(self.mean() - least))
    }

    /// A score interval: the means `m` that a t test accepts when the variance is taken to grow
    /// with `m` as it would if rare scores were a little less rare than they have been.
    pub(crate) fn estimate(&self, unseen: Unseen, best_score: f64) -> Estimate {
        let (count, mean) = (self.count, self.mean());
        let interval = StudentsT::new(0.0, 1.0, count - 1.0).ok().map(|students| {
            let spread = students.inverse_cdf(0.975).powi(2) * self.squares / (count - 1.0) / count;
            let skew = self.skew();
            let reach = |jump: f64| {
                let lean = Z_SQUARED * jump / count / 2.0;
                lean + (lean * lean + spread).sqrt()
            };
            let (down, up) = (reach(unseen.fall.max(-skew)), reach(unseen.rise.max(skew)));
            ((mean - down).max(0.0), (mean + up).min(best_score))
        });
        Estimate { mean, interval }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interval(scores: &[f64], rise: f64) -> Option<(f64, f64)> {
        let mut moments = Moments::default();
        scores.iter().for_each(|&score| moments.add(score));
        let (low, high) = moments.estimate(Unseen { rise, fall: 0.0 }, 100.0).interval?;
        Some(((low * 1e3).round() / 1e3, (high * 1e3).round() / 1e3))
    }

    #[test]
    fn symmetric_scores_get_students_interval() {
        // t(0.975, 4) = 2.776, and the standard error is 0.7071.
        assert_eq!(interval(&[11.0, 12.0, 13.0, 14.0, 15.0], 0.0), Some((11.037, 14.963)));
        assert_eq!(interval(&[11.0], 0.0), None);
    }

    #[test]
    fn a_long_tail_stretches_its_own_side() {
        // The mean is 12, Student's margin 5.553, and the third moment over the second 6.
        assert_eq!(interval(&[10.0, 10.0, 10.0, 10.0, 20.0], 0.0), Some((6.447, 20.317)));
    }

    #[test]
    fn ten_zeroes_leave_room_for_a_rare_score() {
        assert_eq!(interval(&[0.0; 10], 10.0), Some((0.0, 3.841)));
    }
}
