//! Jellyfish and shrimp: how they move, and what they do to animals near them.

use crate::creature::{Action, Creature, Decision, Kind};
use crate::edition::Edition;
use crate::geometry::{Position, Step};
use crate::random_source::RandomSource;
use crate::sea::Sea;

const BUBBLE_ODDS: usize = 10;
pub(crate) const BUBBLE_RADIUS: i32 = 4;

impl Sea {
    pub(crate) fn sting(&mut self) {
        let jellyfish: Vec<_> = self.shoals[self.hazard(Kind::Jellyfish)]
            .creatures
            .iter()
            .map(|creature| creature.at)
            .collect();
        self.mark_animals_near(&jellyfish, 1, |animal, is_near| animal.is_stung = is_near);
    }

    pub(crate) fn bubble(&mut self, rng: &mut impl RandomSource) {
        let shrimp = self.shoals[self.hazard(Kind::Shrimp)].creatures.iter();
        let bubbles: Vec<_> =
            shrimp.filter(|_| rng.one_in(BUBBLE_ODDS)).map(|creature| creature.at).collect();
        self.mark_animals_near(&bubbles, BUBBLE_RADIUS, |animal, is_near| {
            animal.is_blind = is_near
        });
        self.bubbles = bubbles;
    }

    fn mark_animals_near(
        &mut self,
        sources: &[Position],
        radius: i32,
        mark: impl Fn(&mut Creature, bool),
    ) {
        self.scratch.fill(0);
        sources
            .iter()
            .flat_map(|&source| self.shape.block(source, radius))
            .for_each(|at| self.scratch[at] = 1);
        for shoal in self.shoals.iter_mut().filter(|shoal| !shoal.kind.is_hazard()) {
            shoal
                .creatures
                .iter_mut()
                .for_each(|animal| mark(animal, self.scratch[animal.at] == 1));
        }
    }

    /// Makes the decisions of the jellyfish and the shrimp.
    pub(crate) fn steer_hazards(&mut self, rng: &mut impl RandomSource) {
        let (jellyfish, shrimp) = (self.hazard(Kind::Jellyfish), self.hazard(Kind::Shrimp));
        for index in 0..self.shoals[jellyfish].creatures.len() {
            let step = self.jellyfish_step(&self.shoals[jellyfish].creatures[index], rng);
            let action = if rng.one_in(2) { Action::Paper } else { Action::Scissors };
            self.shoals[jellyfish].creatures[index].decision = Decision { step, action };
        }
        let step = rng.pick(Step::all().filter(|step| step.dz() == 0)).unwrap_or(Step::STAY);
        self.shoals[shrimp]
            .creatures
            .iter_mut()
            .for_each(|shrimp| shrimp.decision = Decision { step, action: Action::Scissors });
    }

    fn jellyfish_step(&self, jellyfish: &Creature, rng: &mut impl RandomSource) -> Step {
        let (is_rps, heading) = (self.edition == Edition::Rps, i32::from(jellyfish.heading));
        let holds_an_animal = |at| {
            [Kind::Whale, Kind::Shark, Kind::Squid].map(Kind::letter).contains(&self.cell_map[at])
        };
        let watched = Step::all().filter(|step| is_rps || step.dz() == heading);
        let prey = watched
            .filter(|&step| self.shape.step(jellyfish.at, step).is_some_and(holds_an_animal));
        let upwards =
            Step::all().filter(|&step| step.dz() == 1 && !(is_rps && step == Step::new(0, 0, 1)));
        let step = rng
            .pick(prey)
            .or_else(|| (heading == 1).then(|| rng.pick(upwards))?)
            .unwrap_or(Step::new(0, 0, -1));

        let [dx, dy, dz] = step.offsets();
        let stays_home =
            Kind::Jellyfish.home().contains(&jellyfish.at.z.wrapping_add_signed(dz as i8));
        Step::new(dx, dy, if stays_home { dz } else { 0 })
    }
}
