//! Which constants made a difference to the score.
//!
//! A parabola in each constant is fitted to the scores, within generations, as those differ in their seeds.
//! A permutation test then tells whether it fits better than chance would.

use hilltop_engine::Rng;

use crate::mean;

const PERMUTATIONS: usize = 1999;
const LEVEL: f64 = 0.05;

/// A point in the unit cube, and its merit.
pub(super) type Sample = (Vec<f64>, f64);

pub(super) struct Effect {
    /// How much of the variance between candidates the constant explains, from 0 to 1.
    pub(super) share: f64,
    /// If no constant matters, the chance that any has this set is at most 5%.
    pub(super) is_significant: bool,
}

pub(super) fn effects(
    generations: &[Vec<Sample>],
    dimensions: usize,
    rng: &mut Rng,
) -> Vec<Effect> {
    let centred = |of: &dyn Fn(&Sample) -> f64| {
        let each = generations.iter().flat_map(|samples| {
            let values = Vec::from_iter(samples.iter().map(of));
            let centre = mean(&values).unwrap_or_default();
            // Equal values must leave exactly nothing, and their mean may be off in its last digit.
            let is_flat = values.iter().all(|&value| value == values[0]);
            values.into_iter().map(move |value| if is_flat { 0.0 } else { value - centre })
        });
        Vec::from_iter(each)
    };
    let bases = Vec::from_iter((0..dimensions).map(|axis| {
        let line = unit(centred(&|(point, _)| point[axis]));
        let mut square = centred(&|(point, _)| point[axis].powi(2));
        let overlap = dot(&line, &square);
        square.iter_mut().zip(&line).for_each(|(square, line)| *square -= overlap * line);
        [line, unit(square)]
    }));
    let shares = |merits: &[f64]| {
        Vec::from_iter(
            bases
                .iter()
                .map(|basis| basis.iter().map(|unit| dot(unit, merits).powi(2)).sum::<f64>()),
        )
    };

    let mut merits = centred(&|&(_, merit)| merit);
    let scale = merits.iter().fold(f64::MIN_POSITIVE, |most, merit| merit.abs().max(most));
    merits = unit(merits.iter().map(|merit| merit / scale).collect());
    let (observed, mut as_large) = (shares(&merits), vec![1; dimensions]);
    for _ in 0..PERMUTATIONS {
        let mut rest = &mut merits[..];
        for samples in generations {
            rng.shuffle(rest.split_off_mut(..samples.len()).unwrap_or_default());
        }
        for ((count, share), observed) in as_large.iter_mut().zip(shares(&merits)).zip(&observed) {
            *count += usize::from(share >= observed - 1e-12);
        }
    }
    let most = LEVEL / dimensions as f64 * (PERMUTATIONS + 1) as f64;
    observed
        .into_iter()
        .zip(as_large)
        .map(|(share, count)| Effect { share, is_significant: count as f64 <= most })
        .collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// A vector of no length stays so.
fn unit(vector: Vec<f64>) -> Vec<f64> {
    let length = dot(&vector, &vector).sqrt();
    vector.into_iter().map(|part| if length > 1e-9 { part / length } else { 0.0 }).collect()
}

#[cfg(test)]
mod tests {
    use hilltop_engine::Seed;

    use super::*;

    fn significant(seed: usize, merit: fn(&[f64]) -> f64) -> Vec<bool> {
        let rng = &mut Seed::new(seed.to_string()).engine_stream();
        let generations = Vec::from_iter((0..5).map(|luck| {
            Vec::from_iter((0..12).map(|_| {
                let point = Vec::from_iter((0..3).map(|_| rng.fraction()));
                (point.clone(), merit(&point) + 0.2 * rng.fraction() + f64::from(luck))
            }))
        }));
        effects(&generations, 3, rng).iter().map(|effect| effect.is_significant).collect()
    }

    #[test]
    fn a_slope_and_a_peak_are_found_and_noise_seldom_is() {
        assert_eq!(
            significant(0, |at| 0.4 * at[0] - 2.0 * (at[2] - 0.5).powi(2)),
            [true, false, true]
        );
        let alarms = (0..100).filter(|&seed| significant(seed, |_| 0.0).contains(&true)).count();
        assert!(alarms <= 9, "{alarms}");
    }
}
