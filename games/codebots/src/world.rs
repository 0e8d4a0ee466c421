//! A position: each bot's place, variables, marks and code.

use std::hint::select_unpredictable;

use crate::LINES;
use crate::code_table::{CodeTable, Id, Seat};
use crate::grid::Grid;
use crate::language::tree::{Part, Variable};

/// How many consecutive lines [`Code::window`] shows.
pub(crate) const WINDOW: usize = 16;

/// A bot's 24 actions and conditions. The first few are repeated at the end, so that a window of
/// consecutive lines never has to wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Code([[Id; LINES + WINDOW]; 2]);

impl Code {
    pub(crate) const BLANK: Self = Self([[0; LINES + WINDOW]; 2]);

    #[inline]
    pub(crate) fn get(&self, part: Part, line: u8) -> Id {
        self.0[part as usize][usize::from(line)]
    }

    #[inline]
    pub(crate) fn set(&mut self, part: Part, line: u8, id: Id) {
        let (ids, line) = (&mut self.0[part as usize], usize::from(line));
        ids[line] = id;
        ids[select_unpredictable(line < WINDOW, line + LINES, line)] = id;
    }

    #[inline]
    pub(crate) fn window(&self, part: Part, line: u8) -> &[Id] {
        &self.0[part as usize][usize::from(line)..][..WINDOW]
    }
}

/// The bit of [`Bot::marks`] for a variable.
pub(crate) fn variable_mark(variable: Variable) -> u64 {
    1 << (2 * LINES + variable as usize)
}

/// The bit of [`Bot::marks`] for half of a line.
pub(crate) fn code_mark(part: Part, line: u8) -> u64 {
    1 << (part as usize * LINES + usize::from(line))
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Bot {
    /// A to E, then zeroes that round the size up.
    pub(crate) variables: [u8; 8],
    /// Opponents see line `n + offset` as line `n`.
    pub(crate) offset: u8,
    /// Where the scan for a true condition begins.
    pub(crate) start: u8,
    pub(crate) entry: Seat,
    /// `x + y * width`.
    pub(crate) cell: u32,
    /// The cells to its north, east, south and west.
    pub(crate) around: [u32; 4],
    /// What has been copied to since the bot's last scan.
    pub(crate) marks: u64,
    pub(crate) code: Code,
}

impl Bot {
    pub(crate) fn new(
        code_table: &CodeTable,
        entry: Seat,
        cell: u32,
        offset: u8,
        [d, e]: [u8; 2],
    ) -> Self {
        let (code, start) = code_table.programs[usize::from(entry)];
        Self {
            variables: [0, 0, 0, d, e, 0, 0, 0],
            offset,
            start,
            entry,
            cell,
            around: [cell; 4],
            marks: 0,
            code,
        }
    }

    #[inline]
    pub(crate) fn get(&self, variable: Variable) -> u8 {
        self.variables[variable as usize]
    }

    #[inline]
    pub(crate) fn set_variable(&mut self, variable: Variable, value: u8) {
        self.variables[variable as usize] = value;
        self.marks |= variable_mark(variable);
    }

    #[inline]
    pub(crate) fn set_code(&mut self, part: Part, line: u8, id: Id) {
        self.code.set(part, line, id);
        self.marks |= code_mark(part, line);
    }

    /// 0 north, 1 east, 2 south, 3 west.
    #[inline]
    pub(crate) fn facing(&self) -> u8 {
        self.get(Variable::D) % 4
    }

    /// The entry that owns more of this bot's flags than any other does.
    pub(crate) fn majority(&self, code_table: &CodeTable) -> Option<Seat> {
        let actions = (0..LINES as u8).map(|line| self.code.get(Part::Action, line));
        let mut owners: Vec<_> =
            actions.filter_map(|id| code_table.flag_owners[usize::from(id)]).collect();
        owners.sort_unstable();
        let holdings = || owners.chunk_by(|a, b| a == b);
        let most = holdings().map(<[Seat]>::len).max()?;
        let mut leaders = holdings().filter(|flags| flags.len() == most);
        leaders.next().filter(|_| leaders.next().is_none()).map(|flags| flags[0])
    }
}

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
