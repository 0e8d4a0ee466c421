//! What a bot's scan comes to, remembered for as long as it holds.

use super::digit::wrap;
use super::graph::{TRUE, Target};
use super::guard::{GUARDED, Guards, OPEN};
use super::scans::{NO_LINE, Scans, end};
use super::specialiser::Specialiser;
use crate::LINES;
use crate::bot::Bot;
use crate::grid::PATTERNS;
use crate::language::tree::Part;

/// A scan, less all that the neighbours and the guarded variables decide.
#[derive(Clone, Copy, Debug, Default)]
struct CachedScan {
    /// For each guarded variable, the values for which this holds. None, once it is out of date.
    valid_for: Guards,
    scan: Target,
}

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct ScanCache {
    /// The lines whose conditions can ever be true. Bit `n` is `n` lines after the `Start` line.
    live: u32,
    /// Those of them that depend on a neighbour other than the one ahead.
    reading_other_neighbours: u32,
    /// By pattern of neighbours.
    by_pattern: [CachedScan; PATTERNS],
}

impl ScanCache {
    /// If not, the first two patterns stand for all.
    #[inline(always)]
    pub(super) fn reads_other_neighbours(&self) -> bool {
        self.reading_other_neighbours != 0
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
        let CachedScan { valid_for, scan } = &self.by_pattern[pattern];
        let holds = |guard: usize| {
            valid_for[guard].wrapping_shr(me.variables[GUARDED[guard] as usize].into()) & 1 == 1
        };
        if holds(0) && holds(1) { *scan } else { self.compute(code, scans, me, pattern) }
    }

    #[cold]
    #[inline(never)]
    fn compute(
        &mut self,
        code: &Specialiser,
        scans: &mut Scans,
        me: &Bot,
        pattern: usize,
    ) -> Target {
        let look_up = |place: u32| {
            let line = wrap(me.start + place as u8);
            let id = me.code.get(Part::Condition, line);
            (id, line, code.condition(id, line))
        };
        let (mut valid_for, mut scan) = (OPEN, end(NO_LINE));
        let (mut lines, mut to_test) = (self.live, 0u32);
        while lines != 0 {
            let place = lines.trailing_zeros();
            lines &= lines - 1;
            let (_, line, condition) = look_up(place);
            let root = condition.graph.roots[pattern];
            if root > TRUE {
                continue;
            }
            let is_closed = |guard: usize| {
                condition.guards[guard] >> me.variables[GUARDED[guard] as usize] & 1 == 0
            };
            if let Some(guard) = (0..GUARDED.len()).find(|&guard| is_closed(guard)) {
                valid_for[guard] &= !condition.guards[guard];
                continue;
            }
            valid_for = std::array::from_fn(|guard| valid_for[guard] & condition.guards[guard]);
            if root == TRUE {
                scan = end(line);
                break;
            }
            to_test |= 1 << place;
        }
        while let Some(last) = to_test.checked_ilog2() {
            to_test ^= 1 << last;
            let (id, line, condition) = look_up(last);
            scan = scans.before(scan, id, line, &condition.graph, condition.graph.roots[pattern]);
        }
        self.by_pattern[pattern] = CachedScan { valid_for, scan };
        scan
    }

    /// Takes in the condition that `me` now has on `line`.
    #[inline(never)]
    pub(super) fn update(&mut self, code: &Specialiser, me: &Bot, line: u8) {
        let bit = 1 << wrap(line + LINES as u8 - me.start);
        let with = |lines: u32, set: bool| lines & !bit | if set { bit } else { 0 };
        let condition = code.condition(me.code.get(Part::Condition, line), line);
        self.live = with(self.live, condition.is_live);
        self.reading_other_neighbours =
            with(self.reading_other_neighbours, condition.reads_other_neighbours);
        self.invalidate();
    }

    pub(super) fn invalidate(&mut self) {
        let in_use = if self.reads_other_neighbours() { PATTERNS } else { 2 };
        self.by_pattern[..in_use].iter_mut().for_each(|cached| cached.valid_for[0] = 0);
    }
}
