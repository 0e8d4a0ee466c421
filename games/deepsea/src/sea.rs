//! A position: everything in the sea, and how it first gets there.

use std::ops::RangeInclusive;

use crate::cell_map::{CellMap, NET, WATER};
use crate::creature::{Kind, Shoal};
use crate::edition::Edition;
use crate::geometry::{LAYERS, Position, Shape};
use crate::net::Net;
use crate::random_source::RandomSource;

/// How many of each thing there are for each entry.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SpawnCounts {
    pub(crate) animals: usize,
    pub(crate) nets: usize,
    pub(crate) jellyfish: usize,
    pub(crate) shrimp: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Sea {
    pub(crate) edition: Edition,
    pub(crate) shape: Shape,
    /// One for each seat, then the jellyfish, then the shrimp.
    pub(crate) shoals: Vec<Shoal>,
    pub(crate) nets: Vec<Net>,
    /// The shrimp that blew a bubble at the end of the last turn.
    pub(crate) bubbles: Vec<Position>,
    /// What animals see. It is up to date between turns, and after the dashes.
    pub(crate) cell_map: CellMap,
    /// Room for a phase to count or mark cells in.
    pub(crate) scratch: CellMap,
}

impl Sea {
    /// The options' limits keep `counts` within what the sea can hold.
    pub(crate) fn new(
        edition: Edition,
        species: &[Kind],
        counts: SpawnCounts,
        rng: &mut impl RandomSource,
    ) -> Self {
        let (seats, shape) = (species.len(), Shape::for_entries(species.len()));
        let shoals = species
            .iter()
            .chain(&[Kind::Jellyfish, Kind::Shrimp])
            .map(|&kind| Shoal::new(kind))
            .collect();
        let mut sea = Self {
            edition,
            shape,
            shoals,
            nets: Vec::new(),
            bubbles: Vec::new(),
            cell_map: CellMap::new(shape, WATER),
            scratch: CellMap::new(shape, 0),
        };
        for heading in [1, -1].into_iter().cycle().take(seats * counts.nets) {
            let net = Net { tip: sea.empty_cell(LAYERS - 1..=LAYERS - 1, rng), heading };
            net.cells(shape).for_each(|at| sea.cell_map[at] = NET);
            sea.nets.push(net);
        }
        let hazards = [(seats, seats * counts.jellyfish), (seats + 1, seats * counts.shrimp)];
        let animals = species.iter().map(|&kind| {
            counts.animals + if kind == Kind::Whale { (counts.animals + 5) / 10 } else { 0 }
        });
        for (shoal, count) in hazards.into_iter().chain(animals.enumerate()) {
            let kind = sea.shoals[shoal].kind;
            for _ in 0..count {
                let at = sea
                    .empty_cell(if kind.is_hazard() { kind.home() } else { 0..=LAYERS - 1 }, rng);
                sea.cell_map[at] = kind.letter();
                let creature = sea.shoals[shoal].spawn(at);
                if kind == Kind::Jellyfish {
                    creature.heading = if rng.one_in(2) { 1 } else { -1 };
                    creature.turn_at_the_bounds();
                }
            }
        }
        sea.cell_map.wrap_margins();
        sea
    }

    fn empty_cell(&self, layers: RangeInclusive<u8>, rng: &mut impl RandomSource) -> Position {
        loop {
            let [x, y] = [(); 2].map(|()| rng.below(self.shape.size.into()) as u16);
            let at = Position { x, y, z: layers.start() + rng.below(layers.len()) as u8 };
            if self.cell_map[at] == WATER {
                return at;
            }
        }
    }

    pub(crate) fn seats(&self) -> usize {
        self.shoals.len() - 2
    }

    /// How many animals each seat has.
    pub(crate) fn populations(&self) -> impl Iterator<Item = usize> {
        self.shoals[..self.seats()].iter().map(|shoal| shoal.creatures.len())
    }

    /// The index in [`Self::shoals`] of a kind of hazard.
    pub(crate) fn hazard(&self, kind: Kind) -> usize {
        self.seats() + usize::from(kind == Kind::Shrimp)
    }

    pub(crate) fn update_cell_map(&mut self) {
        self.cell_map.fill(WATER);
        self.nets
            .iter()
            .flat_map(|net| net.cells(self.shape))
            .for_each(|at| self.cell_map[at] = NET);
        for shoal in &self.shoals {
            shoal
                .creatures
                .iter()
                .for_each(|creature| self.cell_map[creature.at] = shoal.kind.letter());
        }
        self.cell_map.wrap_margins();
    }

    pub(crate) fn digest(&self) -> u64 {
        let mut bytes = Vec::new();
        let mut put = |at: Position, rest: [u8; 3]| {
            bytes.extend(
                at.x.to_le_bytes().into_iter().chain(at.y.to_le_bytes()).chain([at.z]).chain(rest),
            );
        };
        self.nets.iter().for_each(|net| put(net.tip, [NET, 0, 0]));
        for (index, shoal) in self.shoals.iter().enumerate() {
            shoal.creatures.iter().for_each(|creature| {
                put(creature.at, [index as u8, creature.counter, creature.is_blind.into()])
            });
        }
        hilltop_engine::digest(&bytes)
    }
}
