//! Specialises each (code, line) pair the first time that a bot needs it.

use std::cell::{Cell, OnceCell};

use super::graph::Graph;
use super::guard::{self, Guards};
use super::step::Step;
use super::table::Site;
use crate::LINES;
use crate::codebook::{Codebook, Id};
use crate::language::tree::Part;

/// How many characters of code a game may specialise. The rest is walked, so that huge programs
/// cannot exhaust memory.
pub(super) const DEFAULT_BUDGET: usize = 2_000_000;

/// A line's condition: it is true when the guards are open and the graph says so.
pub(super) struct Trigger {
    pub(super) graph: Graph,
    pub(super) guards: Guards,
}

pub(super) struct Specialiser {
    pub(super) book: Codebook,
    /// By condition, then by line.
    triggers: Box<[[OnceCell<Trigger>; LINES]]>,
    /// By action, then by line, then by whether there is an opponent.
    steps: Box<[[OnceCell<[Step; 2]>; LINES]]>,
    budget: Cell<usize>,
}

impl Specialiser {
    pub(super) fn new(book: Codebook, budget: usize) -> Self {
        let triggers = book.conditions.iter().map(|_| Default::default()).collect();
        let steps = book.actions.iter().map(|_| Default::default()).collect();
        Self { book, triggers, steps, budget: Cell::new(budget) }
    }

    #[inline(always)]
    pub(super) fn trigger(&self, id: Id, line: u8) -> &Trigger {
        let cell = &self.triggers[usize::from(id)][usize::from(line)];
        cell.get().unwrap_or_else(|| self.build_trigger(cell, id, line))
    }

    #[inline(always)]
    pub(super) fn step(&self, id: Id, this: u8, pattern: usize) -> &Step {
        let cell = &self.steps[usize::from(id)][usize::from(this)];
        &cell.get().unwrap_or_else(|| self.build_steps(cell, id, this))[pattern % 2]
    }

    #[cold]
    #[inline(never)]
    fn build_trigger<'a>(&self, cell: &'a OnceCell<Trigger>, id: Id, line: u8) -> &'a Trigger {
        cell.get_or_init(|| {
            if !self.affords(Part::Condition, id) {
                return Trigger { graph: Graph::walked(), guards: guard::OPEN };
            }
            let (guards, rest) = guard::split(&self.book.conditions[usize::from(id)].tree, line);
            Trigger { graph: Graph::new(&rest, line), guards }
        })
    }

    #[cold]
    #[inline(never)]
    fn build_steps<'a>(&self, cell: &'a OnceCell<[Step; 2]>, id: Id, this: u8) -> &'a [Step; 2] {
        cell.get_or_init(|| {
            if !self.affords(Part::Action, id) {
                return [Step::walked(), Step::walked()];
            }
            let action = &self.book.actions[usize::from(id)].tree;
            [false, true].map(|has_opponent| Step::new(action, Site { this, has_opponent }))
        })
    }

    fn affords(&self, part: Part, id: Id) -> bool {
        let left = self.budget.get().checked_sub(self.book.text(part, id).len());
        left.inspect(|&left| self.budget.set(left)).is_some()
    }
}
