//! A position: the grid, and each bot's variables, marks and code.

use crate::LINES;
use crate::codebook::{Codebook, Id, Seat};
use crate::language::tree::{Part, Variable};

/// How many consecutive lines [`Code::window`] shows.
pub(crate) const WINDOW: usize = 8;

/// A bot's 24 actions and conditions. The first few are repeated at the end, so that a window of
/// consecutive lines never has to wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Code([[Id; LINES + WINDOW]; 2]);

impl Code {
    #[inline]
    pub(crate) fn get(&self, part: Part, line: u8) -> Id {
        self.0[part as usize][usize::from(line) % (LINES + WINDOW)]
    }

    #[inline]
    pub(crate) fn set(&mut self, part: Part, line: u8, id: Id) {
        let (ids, line) = (&mut self.0[part as usize], usize::from(line));
        ids[line] = id;
        ids[if line < WINDOW { line + LINES } else { line }] = id;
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
pub(crate) struct Bot {
    /// A to E.
    pub(crate) variables: [u8; 5],
    /// Opponents see line `n + offset` as line `n`.
    pub(crate) offset: u8,
    /// Where the scan for a true condition begins.
    pub(crate) start: u8,
    pub(crate) entry: Seat,
    /// `x + y * width`.
    pub(crate) cell: u32,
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
        Self { variables: [0, 0, 0, d, e], offset, start, entry, cell, marks: 0, code }
    }

    #[inline]
    pub(crate) fn get(&self, variable: Variable) -> u8 {
        self.variables[variable as usize]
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

const EMPTY: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct World {
    pub(crate) width: u32,
    /// In the order in which they act.
    pub(crate) bots: Vec<Bot>,
    /// Completed turns.
    pub(crate) turn: u32,
    /// For each cell, the cells to its north, east, south and west.
    pub(crate) around: Vec<[u32; 4]>,
    occupants: Vec<u32>,
}

impl World {
    /// Both sides are at least 2, so that no bot faces itself, and the bots' cells differ.
    pub(crate) fn new(width: u32, height: u32, bots: Vec<Bot>) -> Self {
        let at = |x: u32, y: u32| x % width + y % height * width;
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let around: Vec<_> = cells
            .map(|(x, y)| [at(x, y + height - 1), at(x + 1, y), at(x, y + 1), at(x + width - 1, y)])
            .collect();
        let mut occupants = vec![EMPTY; around.len()];
        for (index, bot) in (0..).zip(&bots) {
            occupants[bot.cell as usize] = index;
        }
        Self { width, bots, turn: 0, around, occupants }
    }

    /// The bot one step from `cell` in `direction`, which is taken modulo 4.
    #[inline]
    pub(crate) fn neighbour(&self, cell: u32, direction: u8) -> Option<usize> {
        let next = self.around[cell as usize][usize::from(direction % 4)];
        Some(self.occupants[next as usize]).filter(|&bot| bot != EMPTY).map(|bot| bot as usize)
    }

    #[inline(always)]
    pub(crate) fn apply(&mut self, actor: usize, effect: Effect) {
        match effect {
            Effect::Nothing => {}
            Effect::Move => {
                let bot = &mut self.bots[actor];
                self.occupants[bot.cell as usize] = EMPTY;
                bot.cell = self.around[bot.cell as usize][usize::from(bot.facing())];
                self.occupants[bot.cell as usize] = actor as u32;
            }
            Effect::SetVariable { bot, variable, value } => {
                self.bots[bot].variables[variable as usize] = value;
                self.bots[bot].marks |= variable_mark(variable);
            }
            Effect::SetCode { bot, part, line, id } => {
                self.bots[bot].code.set(part, line, id);
                self.bots[bot].marks |= code_mark(part, line);
            }
        }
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
