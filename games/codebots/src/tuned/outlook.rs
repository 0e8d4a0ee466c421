//! What a bot's scan comes to, remembered for as long as it holds.

use super::digit::wrap;
use super::graph::{TRUE, Target};
use super::guard::{GUARDED, Guards, OPEN};
use super::scans::{NO_LINE, Scans, end};
use super::specialiser::Specialiser;
use crate::LINES;
use crate::grid::PATTERNS;
use crate::language::tree::Part;
use crate::world::Bot;

/// A scan, less all that the neighbours and the guarded variables decide.
#[derive(Clone, Copy, Debug, Default)]
struct Shortcut {
    /// For each guarded variable, the values for which this holds. None, once it is out of date.
    holds_for: Guards,
    scan: Target,
}

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Outlook {
    /// The lines whose conditions can ever be true. Bit `n` is `n` lines after the `Start` line.
    live: u32,
    /// Those of them that depend on a neighbour other than the one ahead.
    looking_aside: u32,
    /// By pattern of neighbours.
    shortcuts: [Shortcut; PATTERNS],
}

impl Outlook {
    /// If not, the first two patterns stand for all.
    #[inline(always)]
    pub(super) fn looks_aside(&self) -> bool {
        self.looking_aside != 0
    }

    /// Where the bot's scan begins in `scans`. Most often that is already its end.
    #[inline(always)]
    pub(super) fn scan(
        &mut self,
        code: &Specialiser,
        scans: &mut Scans,
        me: &Bot,
        pattern: usize,
    ) -> Target {
        let Shortcut { holds_for, scan } = &self.shortcuts[pattern];
        let holds = |guard: usize| {
            holds_for[guard].wrapping_shr(me.variables[GUARDED[guard] as usize].into()) & 1 == 1
        };
        if holds(0) && holds(1) { *scan } else { self.work_out(code, scans, me, pattern) }
    }

    #[cold]
    #[inline(never)]
    fn work_out(
        &mut self,
        code: &Specialiser,
        scans: &mut Scans,
        me: &Bot,
        pattern: usize,
    ) -> Target {
        let look_up = |place: u32| {
            let line = wrap(me.start + place as u8);
            let id = me.code.get(Part::Condition, line);
            (id, line, code.trigger(id, line))
        };
        let (mut holds_for, mut scan) = (OPEN, end(NO_LINE));
        let (mut lines, mut to_test) = (self.live, 0u32);
        while lines != 0 {
            let place = lines.trailing_zeros();
            lines &= lines - 1;
            let (_, line, trigger) = look_up(place);
            let root = trigger.graph.roots[pattern];
            if root > TRUE {
                continue;
            }
            let is_shut = |guard: usize| {
                trigger.guards[guard] >> me.variables[GUARDED[guard] as usize] & 1 == 0
            };
            if let Some(guard) = (0..GUARDED.len()).find(|&guard| is_shut(guard)) {
                holds_for[guard] &= !trigger.guards[guard];
                continue;
            }
            holds_for = std::array::from_fn(|guard| holds_for[guard] & trigger.guards[guard]);
            if root == TRUE {
                scan = end(line);
                break;
            }
            to_test |= 1 << place;
        }
        while let Some(last) = to_test.checked_ilog2() {
            to_test ^= 1 << last;
            let (id, line, trigger) = look_up(last);
            scan = scans.before(scan, id, line, &trigger.graph, trigger.graph.roots[pattern]);
        }
        self.shortcuts[pattern] = Shortcut { holds_for, scan };
        scan
    }

    /// Takes in the condition that `me` now has on `line`.
    #[inline(never)]
    pub(super) fn update(&mut self, code: &Specialiser, me: &Bot, line: u8) {
        let bit = 1 << wrap(line + LINES as u8 - me.start);
        let with = |lines: u32, set: bool| lines & !bit | if set { bit } else { 0 };
        let trigger = code.trigger(me.code.get(Part::Condition, line), line);
        self.live = with(self.live, trigger.is_live);
        self.looking_aside = with(self.looking_aside, trigger.looks_aside);
        self.forget();
    }

    pub(super) fn forget(&mut self) {
        let in_use = if self.looks_aside() { PATTERNS } else { 2 };
        self.shortcuts[..in_use].iter_mut().for_each(|shortcut| shortcut.holds_for[0] = 0);
    }
}
