//! One bot: its place, variables, marks and code.

use crate::LINES;
use crate::code::{Code, Id};
use crate::code_table::{CodeTable, Seat};
use crate::language::tree::{Part, Variable};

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
