//! A position: the bots on their grid, and the ways in which an action changes it.

use crate::LINES;
use crate::bot::Bot;
use crate::code::Id;
use crate::grid::Grid;
use crate::language::tree::{Part, Variable};

/// What one bot's action does to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Nothing,
    /// The bot steps into the empty cell that it faces.
    Move,
    SetVariable {
        bot: usize,
        variable: Variable,
        value: u8,
    },
    SetCode {
        bot: usize,
        part: Part,
        line: u8,
        id: Id,
    },
}

impl Effect {
    #[inline]
    pub(crate) fn apply(self, actor: usize, grid: &mut Grid, bots: &mut [Bot]) {
        match self {
            Self::Nothing => {}
            Self::Move => grid.step(actor, &mut bots[actor]),
            Self::SetVariable { bot, variable, value } => bots[bot].set_variable(variable, value),
            Self::SetCode { bot, part, line, id } => bots[bot].set_code(part, line, id),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct World {
    pub(crate) width: u32,
    /// In the order in which they act.
    pub(crate) bots: Vec<Bot>,
    pub(crate) grid: Grid,
    /// Completed turns.
    pub(crate) turn: u32,
}

impl World {
    /// The bots' cells differ.
    pub(crate) fn new(width: u32, height: u32, mut bots: Vec<Bot>) -> Self {
        let grid = Grid::new(width, height, &mut bots);
        Self { width, bots, grid, turn: 0 }
    }

    pub(crate) fn digest(&self) -> u64 {
        let mut bytes = Vec::new();
        for bot in &self.bots {
            bytes.extend(bot.variables.into_iter().chain([bot.offset]));
            bytes.extend(bot.cell.to_le_bytes().into_iter().chain(bot.marks.to_le_bytes()));
            for part in [Part::Action, Part::Condition] {
                bytes.extend(
                    (0..LINES as u8).flat_map(|line| bot.code.get(part, line).to_le_bytes()),
                );
            }
        }
        hilltop_engine::digest(&bytes)
    }
}
