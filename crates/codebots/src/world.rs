//! A position: the grid, and each bot's variables, marks and code.

use std::hint::select_unpredictable;

use crate::LINES;
use crate::codebook::{Codebook, Id, Seat};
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
    around: [u32; 4],
    /// What has been copied to since the bot's last scan.
    pub(crate) marks: u64,
    pub(crate) code: Code,
}

impl Bot {
    pub(crate) fn new(
        book: &Codebook,
        entry: Seat,
        cell: u32,
        offset: u8,
        [d, e]: [u8; 2],
    ) -> Self {
        let (code, start) = book.programs[usize::from(entry)];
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
    pub(crate) fn majority(&self, book: &Codebook) -> Option<Seat> {
        let actions = (0..LINES as u8).map(|line| self.code.get(Part::Action, line));
        let mut owners: Vec<_> =
            actions.filter_map(|id| book.flag_owners[usize::from(id)]).collect();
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

/// The sets of occupied neighbours. Bit 0 is the cell ahead, and the others follow clockwise.
pub(crate) const PATTERNS: usize = 16;

/// Who stands where. Both sides are at least 2, so that no bot faces itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    /// For each cell, the cells to its north, east, south and west.
    around: Vec<[u32; 4]>,
    /// For each cell, a bit for each direction in which a bot stands, twice over.
    neighbours: Vec<u8>,
    /// For each cell, the last bot to stand on it.
    last_occupant: Vec<u32>,
}

impl Grid {
    /// The bot next to `bot` in `direction`, which is taken modulo 4.
    pub(crate) fn neighbour(&self, bot: &Bot, direction: u8, bots: &[Bot]) -> Option<usize> {
        let cell = bot.around[usize::from(direction % 4)];
        Some(self.last_occupant[cell as usize] as usize).filter(|&last| bots[last].cell == cell)
    }

    /// The opponent if there is one, and otherwise some bot that does not matter.
    #[inline(always)]
    pub(crate) fn last_ahead(&self, bot: &Bot) -> usize {
        self.last_occupant[bot.around[usize::from(bot.facing())] as usize] as usize
    }

    /// Which of the [`PATTERNS`] surrounds `bot`.
    #[inline(always)]
    pub(crate) fn pattern(&self, bot: &Bot) -> usize {
        (usize::from(self.neighbours[bot.cell as usize]) >> bot.facing()) % PATTERNS
    }

    /// Moves `bot`, whose index is `index`, to the empty cell ahead.
    #[inline(always)]
    pub(crate) fn step(&mut self, index: usize, bot: &mut Bot) {
        announce(&mut self.neighbours, bot.around);
        self.place(index, bot, bot.around[usize::from(bot.facing())]);
    }

    #[inline(always)]
    fn place(&mut self, index: usize, bot: &mut Bot, cell: u32) {
        (bot.cell, bot.around) = (cell, self.around[cell as usize]);
        self.last_occupant[cell as usize] = index as u32;
        announce(&mut self.neighbours, bot.around);
    }
}

/// Tells the four cells `around` one that a bot has come or gone.
#[inline(always)]
fn announce(neighbours: &mut [u8], around: [u32; 4]) {
    for (direction, cell) in around.into_iter().enumerate() {
        neighbours[cell as usize] ^= 0x11 << (direction ^ 2);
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
        let at = |x: u32, y: u32| x % width + y % height * width;
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let around: Vec<_> = cells
            .map(|(x, y)| [at(x, y + height - 1), at(x + 1, y), at(x, y + 1), at(x + width - 1, y)])
            .collect();
        let mut grid = Grid {
            neighbours: vec![0; around.len()],
            last_occupant: vec![0; around.len()],
            around,
        };
        for (index, bot) in bots.iter_mut().enumerate() {
            grid.place(index, bot, bot.cell);
        }
        Self { width, bots, grid, turn: 0 }
    }

    pub(crate) fn digest(&self) -> u64 {
        let mut hasher = blake3::Hasher::new();
        for bot in &self.bots {
            hasher.update(&bot.variables).update(&bot.cell.to_le_bytes());
            hasher.update(&bot.marks.to_le_bytes()).update(&[bot.offset]);
            for id in bot.code.0.as_flattened() {
                hasher.update(&id.to_le_bytes());
            }
        }
        let mut digest = [0; 8];
        hasher.finalize_xof().fill(&mut digest);
        u64::from_le_bytes(digest)
    }
}
