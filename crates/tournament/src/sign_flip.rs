//! A randomisation test for pairs of matches that should be interchangeable.

use hilltop_engine::Rng;

const FLIPS: u32 = 9999;

/// Each row holds one pair's differences, as columns and values. Gives the chance that flipping the
/// rows' signs at random leaves some column at least as far from 0 as the farthest one is now.
pub fn sign_flip_test(rows: &[Vec<(usize, f64)>], rng: &mut Rng) -> f64 {
    let cells = || rows.iter().flatten();
    let columns = cells().map(|&(column, _)| column + 1).max().unwrap_or_default();
    let mut scales = vec![0.0f64; columns];
    cells().for_each(|&(column, value)| scales[column] = scales[column].hypot(value));

    let mut farthest = |is_flipped: bool| {
        let mut sums = vec![0.0; columns];
        for row in rows {
            let sign = if is_flipped && rng.below(2) == 0 { -1.0 } else { 1.0 };
            row.iter().for_each(|&(column, value)| sums[column] += sign * value / scales[column]);
        }
        // A column of zeroes gives NaN, which `max` passes over.
        sums.into_iter().map(f64::abs).fold(0.0, f64::max)
    };
    let observed = farthest(false);
    let as_far = (0..FLIPS).filter(|_| farthest(true) >= observed - 1e-9).count();
    (as_far + 1) as f64 / f64::from(FLIPS + 1)
}

#[cfg(test)]
mod tests {
    use hilltop_engine::Seed;

    use super::*;

    #[test]
    fn it_agrees_with_the_sign_test() {
        let chance = |values: &[f64]| {
            let rows = Vec::from_iter(values.iter().map(|&value| vec![(0, 0.0), (2, value)]));
            sign_flip_test(&rows, &mut Seed::new("7").engine_stream())
        };
        assert!((chance(&[3.0; 5]) - 2.0 / 32.0).abs() < 0.01);
        assert_eq!(
            (chance(&[1.0, -1.0, 0.0]), chance(&[0.0; 9]), chance(&[1e300; 40])),
            (1.0, 1.0, 1e-4)
        );
    }
}
