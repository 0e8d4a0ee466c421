//! Fits the Bradley-Terry model.

use crate::Record;

const MAX_SWEEPS: usize = 1000;

/// `opponents` lists, for each entry, whom it met and how that went.
pub(crate) fn fit(opponents: &[Vec<(usize, Record)>]) -> Vec<f64> {
    let mut strengths = vec![1.0f64; opponents.len()];
    // One imagined draw for each entry, spread over the field, keeps an unbeaten one finite.
    let pairings = opponents.iter().map(Vec::len).sum::<usize>().max(1);
    let prior = 0.5 * opponents.len() as f64 / pairings as f64;
    for _ in 0..MAX_SWEEPS {
        let mut change = 0.0f64;
        for (entry, met) in opponents.iter().enumerate().filter(|(_, met)| !met.is_empty()) {
            // The likelihood's fixed point, in the form that converges fastest.
            let (mut won, mut lost) = (0.0, 0.0);
            for &(other, record) in met {
                let both = strengths[entry] + strengths[other];
                won += (record.points() + prior) * strengths[other] / both;
                lost += (f64::from(record.matches()) - record.points() + prior) / both;
            }
            change = change.max((won / lost / strengths[entry] - 1.0).abs());
            strengths[entry] = won / lost;
        }
        if change < 1e-7 {
            break;
        }
    }
    let ratings: Vec<_> = strengths.iter().map(|strength| 400.0 * strength.log10()).collect();
    let mean = ratings.iter().sum::<f64>() / ratings.len() as f64;
    ratings.iter().map(|rating| rating - mean).collect()
}

#[cfg(test)]
mod tests {
    use crate::PairRecords;

    fn ratings(wins: &[(usize, usize, u32)]) -> Vec<f64> {
        let mut records = PairRecords::new(3);
        for &(winner, loser, times) in wins {
            (0..times).for_each(|_| records.add_match(&[(winner, 1.0), (loser, 0.0)]));
        }
        records.ratings().iter().map(|rating| rating.round()).collect()
    }

    #[test]
    fn odds_of_ten_to_one_are_400_points_even_through_a_third_entry() {
        let wins = [(0, 1, 100_000), (1, 0, 10_000), (1, 2, 10_000), (2, 1, 1000)];
        assert_eq!(ratings(&wins), [400.0, 0.0, -400.0]);
    }

    #[test]
    fn an_unbeaten_entry_has_a_finite_rating() {
        let found = ratings(&[(2, 0, 10), (2, 1, 10), (0, 1, 5), (1, 0, 5)]);
        // The odds are 10.25 to 0.25, which is 645 points.
        assert_eq!(found, [-215.0, -215.0, 430.0]);
    }
}
