//! Which of a bot's lines can fire, given its neighbours and its variables.

use super::graph::TRUE;
use super::guard::{GUARDED, OPEN};
use super::specialiser::Trigger;
use crate::LINES;
use crate::world::PATTERNS;

/// Bit `n` of each mask stands for the line `n` places after the bot's `Start` line.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Filter {
    /// By pattern: the lines that may fire.
    may_fire: [u32; PATTERNS],
    /// By pattern: the lines that fire with no test, if their guards are open.
    surely_fires: [u32; PATTERNS],
    /// By guarded variable and its value: the lines that it shuts.
    shut: [[u32; LINES]; GUARDED.len()],
    /// The lines that some value shuts.
    guarded: u32,
}

impl Filter {
    #[inline]
    pub(super) fn install(&mut self, place: u8, trigger: &Trigger) {
        let bit = 1 << place;
        let with = |mask: u32, set: bool| mask & !bit | if set { bit } else { 0 };
        for (pattern, root) in trigger.graph.roots.into_iter().enumerate() {
            self.may_fire[pattern] = with(self.may_fire[pattern], root <= TRUE);
            self.surely_fires[pattern] = with(self.surely_fires[pattern], root == TRUE);
        }
        if self.guarded & bit != 0 || trigger.guards != OPEN {
            self.guarded = with(self.guarded, trigger.guards != OPEN);
            for (masks, guard) in self.shut.iter_mut().zip(trigger.guards) {
                for (value, mask) in masks.iter_mut().enumerate() {
                    *mask = with(*mask, guard & 1 << value == 0);
                }
            }
        }
    }

    /// The lines that may fire, and a mask of those that need no test.
    #[inline(always)]
    pub(super) fn candidates(&self, pattern: usize, variables: &[u8; 8]) -> (u32, u32) {
        let shut = |guard: usize| self.shut[guard][usize::from(variables[GUARDED[guard] as usize])];
        (self.may_fire[pattern] & !(shut(0) | shut(1)), self.surely_fires[pattern])
    }
}
