//! What lives in the sea, and what it can decide.

use std::ops::RangeInclusive;

use crate::geometry::{Position, Step};
use crate::vital_counts::VitalCounts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Whale,
    Shark,
    Squid,
    Jellyfish,
    Shrimp,
}

/// The names of the first three kinds.
pub(crate) const SPECIES: &[&str] = &["whale", "shark", "squid"];

impl Kind {
    pub(crate) const ALL: [Self; 5] =
        [Self::Whale, Self::Shark, Self::Squid, Self::Jellyfish, Self::Shrimp];

    pub(crate) fn of_species(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| !kind.is_hazard() && kind.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Jellyfish => "jellyfish",
            Self::Shrimp => "shrimp",
            species => SPECIES[species as usize],
        }
    }

    pub(crate) fn letter(self) -> u8 {
        b"WSQJM"[self as usize]
    }

    pub(crate) fn is_hazard(self) -> bool {
        matches!(self, Self::Jellyfish | Self::Shrimp)
    }

    /// The layers in which a species breeds, or to which a hazard keeps.
    pub(crate) fn home(self) -> RangeInclusive<u8> {
        match self {
            Self::Whale => 16..=20,
            Self::Shark => 8..=12,
            Self::Squid => 0..=4,
            Self::Jellyfish => 9..=11,
            Self::Shrimp => 0..=0,
        }
    }

    /// How many cells it sees in each direction.
    pub(crate) fn sight(self) -> usize {
        if self == Self::Squid { 2 } else { 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Rock,
    Paper,
    Scissors,
    Breed,
}

impl Action {
    pub(crate) const ALL: [Self; 4] = [Self::Rock, Self::Paper, Self::Scissors, Self::Breed];

    pub(crate) fn beats(self, other: Self) -> bool {
        matches!(
            (self, other),
            (Self::Rock, Self::Scissors)
                | (Self::Paper, Self::Rock)
                | (Self::Scissors, Self::Paper)
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decision {
    pub(crate) step: Step,
    pub(crate) action: Action,
}

impl Decision {
    /// What a fault comes to.
    pub(crate) const STAY: Self = Self { step: Step::STAY, action: Action::Rock };

    /// A byte of an answer is the step plus 27 times the action.
    #[inline]
    pub(crate) fn from_byte(byte: u8) -> Option<Self> {
        let action = *Action::ALL.get(usize::from(byte / Step::COUNT))?;
        Some(Self { step: Step(byte % Step::COUNT), action })
    }
}

const FIRST_COUNTER: u8 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Creature {
    pub(crate) at: Position,
    /// Tells an entry's living animals apart. It is used again after a death.
    pub(crate) id: u32,
    pub(crate) age: u32,
    /// Turns until it may breed.
    pub(crate) counter: u8,
    pub(crate) decision: Decision,
    /// For a jellyfish, 1 up or -1 down.
    pub(crate) heading: i8,
    pub(crate) is_stung: bool,
    pub(crate) is_blind: bool,
    pub(crate) is_dead: bool,
}

impl Creature {
    /// A jellyfish heads up from its lowest layer, and down from its highest.
    pub(crate) fn turn_at_the_bounds(&mut self) {
        let (lowest, highest) = Kind::Jellyfish.home().into_inner();
        self.heading = if self.at.z == lowest {
            1
        } else if self.at.z == highest {
            -1
        } else {
            self.heading
        };
    }
}

/// One entry's animals, or all the hazards of one kind.
#[derive(Clone, Debug)]
pub(crate) struct Shoal {
    pub(crate) kind: Kind,
    pub(crate) creatures: Vec<Creature>,
    /// The ids of those that have died since the bot was last asked.
    pub(crate) unreported_dead: Vec<u32>,
    pub(crate) counts: VitalCounts,
    free_ids: Vec<u32>,
}

impl Shoal {
    pub(crate) fn new(kind: Kind) -> Self {
        Self {
            kind,
            creatures: Vec::new(),
            unreported_dead: Vec::new(),
            counts: VitalCounts::default(),
            free_ids: Vec::new(),
        }
    }

    pub(crate) fn spawn(&mut self, at: Position) -> &mut Creature {
        let id = self.free_ids.pop().unwrap_or(self.creatures.len() as u32);
        let (is_stung, is_blind, is_dead) = Default::default();
        self.creatures.push_mut(Creature {
            at,
            id,
            age: 0,
            counter: FIRST_COUNTER,
            decision: Decision::STAY,
            heading: 0,
            is_stung,
            is_blind,
            is_dead,
        })
    }

    pub(crate) fn remove_dead(&mut self) {
        for dead in self.creatures.extract_if(.., |creature| creature.is_dead) {
            self.free_ids.push(dead.id);
            self.unreported_dead.push(dead.id);
        }
    }
}
