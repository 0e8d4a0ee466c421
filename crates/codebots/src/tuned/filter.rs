//! Which of a bot's lines can fire, for each pattern of neighbours.

use super::conditions::{PATTERNS, TRUE, Target};
use crate::LINES;

/// Bit `n` of each mask stands for the line `n` places after the bot's `Start` line.
#[derive(Clone, Debug, Default)]
pub(super) struct Filter([Masks; PATTERNS]);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Masks {
    pub(super) may_fire: u32,
    pub(super) surely_fires: u32,
}

impl Filter {
    /// Records that `line` now holds the condition whose graphs begin at `roots`.
    #[inline]
    pub(super) fn install(&mut self, start: u8, line: u8, roots: &[Target; PATTERNS]) {
        let bit = 1 << ((line + LINES as u8 - start) % LINES as u8);
        let with = |mask: u32, set: bool| mask & !bit | if set { bit } else { 0 };
        for (masks, &root) in self.0.iter_mut().zip(roots) {
            masks.may_fire = with(masks.may_fire, root >= TRUE);
            masks.surely_fires = with(masks.surely_fires, root == TRUE);
        }
    }

    #[inline(always)]
    pub(super) fn masks(&self, pattern: usize) -> Masks {
        self.0[pattern]
    }
}
