//! Means, their intervals, and the places that follow from them.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// An entry's mean score.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    pub mean: f64,
    /// The 95% interval. One score gives none.
    pub interval: Option<(f64, f64)>,
}

impl Estimate {
    /// Student's t interval, cut to the scores that are possible: 0 to `best_score`.
    pub fn new(scores: &[f64], best_score: f64) -> Self {
        let count = scores.len() as f64;
        let mean = scores.iter().sum::<f64>() / count.max(1.0);
        let interval = StudentsT::new(0.0, 1.0, count - 1.0).ok().map(|students| {
            let variance =
                scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / (count - 1.0);
            let margin = students.inverse_cdf(0.975) * (variance / count).sqrt();
            ((mean - margin).max(0.0), (mean + margin).min(best_score))
        });
        Self { mean, interval }
    }
}

/// The place of each score, from 1 for the highest. Equal scores share the better place.
pub fn ranks(scores: &[f64]) -> Vec<usize> {
    scores.iter().map(|score| 1 + scores.iter().filter(|&other| other > score).count()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_matches_a_table_of_t() {
        // Mean 12, standard error √2, and t(0.975, 4) = 2.7764.
        let estimate = Estimate::new(&[8.0, 10.0, 12.0, 14.0, 16.0], 100.0);
        let (low, high) = estimate.interval.unwrap();
        assert_eq!(estimate.mean, 12.0);
        assert!((low - 8.0735).abs() < 1e-3 && (high - 15.9265).abs() < 1e-3, "{low} {high}");
    }

    #[test]
    fn one_score_has_no_interval() {
        assert_eq!(Estimate::new(&[3.0], 10.0), Estimate { mean: 3.0, interval: None });
    }

    #[test]
    fn an_interval_holds_only_possible_scores() {
        assert_eq!(Estimate::new(&[0.0, 10.0], 10.0).interval, Some((0.0, 10.0)));
    }

    #[test]
    fn equal_scores_share_a_place() {
        assert_eq!(ranks(&[5.0, 9.0, 5.0, 1.0]), [2, 1, 2, 4]);
    }
}
