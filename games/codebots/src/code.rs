//! A bot's lines, as the ids that a `CodeTable` gave them.

use std::hint::select_unpredictable;

use crate::LINES;
use crate::language::tree::Part;

/// Names a condition or an action. The two are numbered separately.
pub(crate) type Id = u16;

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
