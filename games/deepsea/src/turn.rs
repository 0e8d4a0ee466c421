//! A turn, phase by phase.

use hilltop_engine::{HostError, Players};

use crate::batch::{BatchClient, Phase};
use crate::cell_map::WATER;
use crate::creature::{Action, Creature, Decision, Kind};
use crate::edition::Edition;
use crate::geometry::Step;
use crate::random_source::RandomSource;
use crate::sea::Sea;
use crate::vital_counts::Event;

const BIRTH_ODDS: usize = 10;
/// In `odds`, the counter after a birth.
const BREEDING_COOLDOWN: u8 = 10;

impl Sea {
    pub(crate) fn play_turn(
        &mut self,
        bots: &mut BatchClient,
        players: &mut Players,
        rng: &mut impl RandomSource,
    ) -> Result<(), HostError> {
        self.sting();
        self.dash(bots, players)?;
        self.decide(bots, players, rng)?;
        self.breed(rng);
        self.advance();
        self.fight(rng);
        self.bubble(rng);
        Ok(())
    }

    fn dash(&mut self, bots: &mut BatchClient, players: &mut Players) -> Result<(), HostError> {
        let mut claims = Vec::new();
        bots.preview(Phase::Dash, self, players);
        for seat in 0..self.seats() {
            if bots.ask(Phase::Dash, seat, self, players)? {
                let sharks = self.shoals[seat]
                    .creatures
                    .iter()
                    .enumerate()
                    .filter(|(_, shark)| !shark.is_stung);
                let targets = sharks.filter_map(|(index, shark)| {
                    Some((seat, index, self.shape.step(shark.at, shark.decision.step)?))
                });
                claims.extend(targets.filter(|&(.., to)| self.cell_map[to] == WATER));
            }
        }
        if claims.is_empty() {
            return Ok(());
        }
        self.scratch.fill(0);
        claims.iter().for_each(|&(.., to)| self.scratch[to] += 1);
        for (seat, index, to) in claims.into_iter().filter(|&(.., to)| self.scratch[to] == 1) {
            let from = std::mem::replace(&mut self.shoals[seat].creatures[index].at, to);
            (self.cell_map[from], self.cell_map[to]) = (WATER, Kind::Shark.letter());
        }
        self.cell_map.wrap_margins();
        Ok(())
    }

    fn decide(
        &mut self,
        bots: &mut BatchClient,
        players: &mut Players,
        rng: &mut impl RandomSource,
    ) -> Result<(), HostError> {
        bots.preview(Phase::Act, self, players);
        for seat in 0..self.seats() {
            bots.ask(Phase::Act, seat, self, players)?;
        }
        self.steer_hazards(rng);
        Ok(())
    }

    fn breed(&mut self, rng: &mut impl RandomSource) {
        const BREEDS: Decision = Decision { step: Step::STAY, action: Action::Breed };
        let (shape, mut births) = (self.shape, Vec::new());
        for shoal in self.shoals.iter_mut().filter(|shoal| !shoal.kind.is_hazard()) {
            let home = shoal.kind.home();
            for animal in &mut shoal.creatures {
                animal.age += 1;
                if animal.counter == 0
                    && animal.decision == BREEDS
                    && home.contains(&animal.at.z)
                    && rng.one_in(BIRTH_ODDS)
                {
                    births.extend(
                        rng.pick(Step::all().filter_map(|step| shape.step(animal.at, step))),
                    );
                    animal.counter =
                        if self.edition == Edition::Odds { BREEDING_COOLDOWN } else { 0 };
                } else {
                    animal.counter = animal.counter.saturating_sub(1);
                }
            }
            for at in births.drain(..) {
                shoal.counts.add(Event::Birth);
                shoal.spawn(at).decision.action = Action::ALL[rng.below(3)];
            }
        }
    }

    /// The phase that the rules call "move".
    fn advance(&mut self) {
        let creatures = self.shoals.iter_mut().flat_map(|shoal| &mut shoal.creatures);
        for creature in
            creatures.filter(|creature| creature.decision.step != Step::STAY && !creature.is_stung)
        {
            creature.at =
                self.shape.step(creature.at, creature.decision.step).unwrap_or(creature.at);
        }
        let jellyfish = self.hazard(Kind::Jellyfish);
        self.shoals[jellyfish].creatures.iter_mut().for_each(Creature::turn_at_the_bounds);
        for net in &mut self.nets {
            net.tip = self.shape.offset(net.tip, [0, net.heading, 0]).unwrap_or(net.tip);
        }
    }
}
