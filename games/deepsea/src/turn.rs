//! A turn, phase by phase.

use hilltop_engine::{HostError, Players};

use crate::batch::{Phase, Questioner};
use crate::chart::WATER;
use crate::creature::{Action, Creature, Decision, Kind, Step};
use crate::sea::Sea;
use crate::{Chance, Edition};

const BIRTH_ODDS: usize = 10;
/// In `odds`, the counter after a birth.
const REST: u8 = 10;

impl Sea {
    pub(crate) fn play_turn(
        &mut self,
        bots: &mut Questioner,
        players: &mut Players,
        chance: &mut impl Chance,
    ) -> Result<(), HostError> {
        self.sting();
        self.dash(bots, players)?;
        self.decide(bots, players, chance)?;
        self.breed(chance);
        self.advance();
        self.fight(chance);
        self.bubble(chance);
        Ok(())
    }

    fn dash(&mut self, bots: &mut Questioner, players: &mut Players) -> Result<(), HostError> {
        let mut claims = Vec::new();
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
                claims.extend(targets.filter(|&(.., to)| self.chart[to] == WATER));
            }
        }
        if claims.is_empty() {
            return Ok(());
        }
        self.scratch.fill(0);
        claims.iter().for_each(|&(.., to)| self.scratch[to] += 1);
        for (seat, index, to) in claims.into_iter().filter(|&(.., to)| self.scratch[to] == 1) {
            let from = std::mem::replace(&mut self.shoals[seat].creatures[index].at, to);
            (self.chart[from], self.chart[to]) = (WATER, Kind::Shark.letter());
        }
        self.chart.wrap_margins();
        Ok(())
    }

    fn decide(
        &mut self,
        bots: &mut Questioner,
        players: &mut Players,
        chance: &mut impl Chance,
    ) -> Result<(), HostError> {
        for seat in 0..self.seats() {
            bots.ask(Phase::Act, seat, self, players)?;
        }
        self.steer_hazards(chance);
        Ok(())
    }

    fn breed(&mut self, chance: &mut impl Chance) {
        const BREEDS: Decision = Decision { step: Step::STAY, action: Action::Breed };
        let (shape, mut births) = (self.shape, Vec::new());
        for shoal in self.shoals.iter_mut().filter(|shoal| !shoal.kind.is_hazard()) {
            let home = shoal.kind.home();
            for animal in &mut shoal.creatures {
                animal.age += 1;
                if animal.counter == 0
                    && animal.decision == BREEDS
                    && home.contains(&animal.at.z)
                    && chance.one_in(BIRTH_ODDS)
                {
                    births.extend(
                        chance.pick(Step::all().filter_map(|step| shape.step(animal.at, step))),
                    );
                    animal.counter = if self.edition == Edition::Odds { REST } else { 0 };
                } else {
                    animal.counter = animal.counter.saturating_sub(1);
                }
            }
            for at in births.drain(..) {
                shoal.spawn(at).decision.action = Action::ALL[chance.below(3)];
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
