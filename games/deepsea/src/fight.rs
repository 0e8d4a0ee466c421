//! What happens in nets and in crowded cells.

use crate::creature::{Action, Kind};
use crate::edition::Edition;
use crate::random_source::RandomSource;
use crate::sea::Sea;
use crate::vital_counts::Event;

/// All that matters about one side of a fight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub(crate) kind: Kind,
    pub(crate) action: Action,
}

/// Which of two creatures in layer `z` survives, if either does.
pub(crate) fn survivor(
    edition: Edition,
    z: u8,
    sides: [Side; 2],
    rng: &mut impl RandomSource,
) -> Option<usize> {
    let [first, second] = sides;
    // The side that survives only one time in three.
    let is_weaker = sides.map(|side| match first.kind.is_hazard() || second.kind.is_hazard() {
        true => side.kind.is_hazard(),
        false => side.kind.home().contains(&z),
    });
    let first_survives = match (first.action, second.action, edition) {
        (Action::Breed, Action::Breed, _) => return None,
        (Action::Breed, _, _) => false,
        (_, Action::Breed, _) => true,
        (ours, theirs, Edition::Rps) if ours != theirs => ours.beats(theirs),
        (_, _, Edition::Odds) if is_weaker[0] != is_weaker[1] => rng.one_in(3) == is_weaker[0],
        _ => rng.one_in(2),
    };
    Some(usize::from(!first_survives))
}

impl Sea {
    /// Both arguments are shoals.
    fn count_loss(&mut self, loser: usize, opponent: usize) {
        let cause = match self.shoals[opponent].kind {
            Kind::Jellyfish => Event::LostToJellyfish,
            Kind::Shrimp => Event::LostToShrimp,
            _ if loser == opponent => Event::LostToOwn,
            _ => Event::LostToRival,
        };
        self.shoals[loser].counts.add(cause);
    }

    /// Leaves at most one creature in each cell, and none in a net's.
    pub(crate) fn fight(&mut self, rng: &mut impl RandomSource) {
        const CROWDED: u8 = 2;
        const NETTED: u8 = 3;
        self.scratch.fill(0);
        for creature in self.shoals.iter().flat_map(|shoal| &shoal.creatures) {
            self.scratch[creature.at] = CROWDED.min(self.scratch[creature.at] + 1);
        }
        self.nets
            .iter()
            .flat_map(|net| net.cells(self.shape))
            .for_each(|at| self.scratch[at] = NETTED);

        // Everyone in a crowded cell counts as dead until the last fight there is over.
        let mut fighters = Vec::new();
        for (shoal, members) in self.shoals.iter_mut().enumerate() {
            for (index, creature) in members.creatures.iter_mut().enumerate() {
                creature.is_dead = self.scratch[creature.at] >= CROWDED;
                if self.scratch[creature.at] == CROWDED {
                    fighters.push((
                        [creature.at.z.into(), creature.at.y, creature.at.x],
                        shoal,
                        index,
                    ));
                } else if creature.is_dead {
                    members.counts.add(Event::Netted);
                }
            }
        }
        fighters.sort_unstable();
        let mut crowd = Vec::new();
        for cell in fighters.chunk_by(|a, b| a.0 == b.0) {
            crowd.extend(cell.iter().map(|&(_, shoal, index)| (shoal, index)));
            while crowd.len() > 1 {
                let pair = [(); 2].map(|()| crowd.swap_remove(rng.below(crowd.len())));
                let side = |(shoal, index): (usize, usize)| Side {
                    kind: self.shoals[shoal].kind,
                    action: self.shoals[shoal].creatures[index].decision.action,
                };
                let survivor = survivor(self.edition, cell[0].0[0] as u8, pair.map(side), rng);
                crowd.extend(survivor.map(|side| pair[side]));
                for side in (0..2).filter(|&side| survivor != Some(side)) {
                    self.count_loss(pair[side].0, pair[1 - side].0);
                }
            }
            if let Some((shoal, index)) = crowd.pop() {
                self.shoals[shoal].creatures[index].is_dead = false;
            }
        }
        self.shoals.iter_mut().for_each(|shoal| shoal.remove_dead());
        self.update_cell_map();
    }
}
