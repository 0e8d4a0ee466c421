//! The separable natural evolution strategy of Schaul, Glasmachers and Schmidhuber (2011), on the unit cube.
//!
//! It needs only the order of a generation's scores, so neither their scale nor a wild one can mislead it.

use std::f64::consts::TAU;

use hilltop_engine::Rng;
use serde::{Deserialize, Serialize};

const FIRST_SPREAD: f64 = 0.25;
const MAX_SPREAD: f64 = 0.4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Snes {
    /// One for each generation, the latest last.
    centres: Vec<Vec<f64>>,
    spreads: Vec<f64>,
}

impl Snes {
    pub(super) fn new(centre: Vec<f64>) -> Self {
        Self { spreads: vec![FIRST_SPREAD; centre.len()], centres: vec![centre] }
    }

    pub(super) fn has_dimensions(&self, count: usize) -> bool {
        !self.centres.is_empty()
            && self.centres.iter().chain([&self.spreads]).all(|point| point.len() == count)
    }

    fn centre(&self) -> &[f64] {
        self.centres.last().map_or(&[], |centre| centre)
    }

    /// A point to try. It may lie outside the cube, and is then scored as the nearest point within.
    pub(super) fn sample(&self, rng: &mut Rng) -> Vec<f64> {
        let mut normal =
            || (-2.0 * (1.0 - rng.fraction()).ln()).sqrt() * (TAU * rng.fraction()).cos();
        self.centre()
            .iter()
            .zip(&self.spreads)
            .map(|(centre, spread)| centre + spread * normal())
            .collect()
    }

    /// Takes the samples with their merits. `min_spreads` keep a whole number's neighbours in play.
    pub(super) fn update(&mut self, points: &[Vec<f64>], merits: &[f64], min_spreads: &[f64]) {
        let (utilities, count) = (utilities(merits), self.spreads.len() as f64);
        let rate = (3.0 + count.ln()) / (5.0 * count.sqrt());
        let mut centre = self.centre().to_vec();
        for (axis, (centre, spread)) in centre.iter_mut().zip(&mut self.spreads).enumerate() {
            let (mut shift, mut growth) = (0.0, 0.0);
            for (point, utility) in points.iter().zip(&utilities) {
                let step = (point[axis] - *centre) / *spread;
                shift += utility * step;
                growth += utility * (step * step - 1.0);
            }
            *centre = (*centre + *spread * shift).clamp(0.0, 1.0);
            *spread = (*spread * (rate / 2.0 * growth).exp()).clamp(min_spreads[axis], MAX_SPREAD);
        }
        self.centres.push(centre);
    }

    /// Noise keeps the centre moving round the optimum, so this is its mean over the last third of the way.
    pub(super) fn best(&self) -> Vec<f64> {
        let last = &self.centres[self.centres.len() * 2 / 3..];
        let mean =
            |axis: usize| last.iter().map(|centre| centre[axis]).sum::<f64>() / last.len() as f64;
        (0..self.spreads.len()).map(mean).collect()
    }
}

/// Weights by rank, which add up to 0. Equal merits share theirs, so a flat generation moves nothing.
fn utilities(merits: &[f64]) -> Vec<f64> {
    let count = merits.len() as f64;
    let of_rank = |rank: usize| ((count / 2.0 + 1.0) / (rank + 1) as f64).ln().max(0.0);
    let total: f64 = (0..merits.len()).map(of_rank).sum();
    let utility = |merit: &f64| {
        let above = merits.iter().filter(|&other| other > merit).count();
        let level = merits.iter().filter(|&other| other == merit).count();
        (above..above + level).map(of_rank).sum::<f64>() / (level as f64 * total) - 1.0 / count
    };
    merits.iter().map(utility).collect()
}

/// Points that cover the cube evenly along each axis.
pub(super) fn latin_hypercube(count: usize, dimensions: usize, rng: &mut Rng) -> Vec<Vec<f64>> {
    let mut points = vec![Vec::new(); count];
    for _ in 0..dimensions {
        let mut positions =
            Vec::from_iter((0..count).map(|slice| (slice as f64 + rng.fraction()) / count as f64));
        rng.shuffle(&mut positions);
        points.iter_mut().zip(positions).for_each(|(point, position)| point.push(position));
    }
    points
}

#[cfg(test)]
mod tests {
    use hilltop_engine::Seed;

    use super::*;

    #[test]
    fn it_finds_the_top_of_a_noisy_hill() {
        let (rng, top) = (&mut Seed::new("snes").engine_stream(), [0.8, 0.3, 0.0, 0.55]);
        let mut snes = Snes::new(vec![0.2; 4]);
        for _ in 0..30 {
            let points = Vec::from_iter((0..20).map(|_| snes.sample(rng)));
            let mut merit = |point: &Vec<f64>| {
                let distance: f64 =
                    point.iter().zip(top).map(|(at, top)| (at.clamp(0.0, 1.0) - top).powi(2)).sum();
                0.1 * rng.fraction() - distance
            };
            snes.update(&points, &Vec::from_iter(points.iter().map(&mut merit)), &[0.01; 4]);
        }
        assert!(
            snes.best().iter().zip(top).all(|(found, top)| (found - top).abs() < 0.06),
            "{snes:?}"
        );
    }

    #[test]
    fn equal_merits_weigh_nothing() {
        assert!(utilities(&[1.0; 9]).iter().all(|utility| utility.abs() < 1e-12));
    }
}
