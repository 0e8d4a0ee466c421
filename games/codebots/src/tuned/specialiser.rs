//! Specialises each (code, line) pair the first time that a bot needs it.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::graph::{Graph, TRUE};
use super::guard::{self, Guards};
use super::step::{Give, Plain, Step};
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
    /// Whether it can ever be true.
    pub(super) is_live: bool,
    /// Whether any neighbour but the one ahead matters.
    pub(super) looks_aside: bool,
}

impl Trigger {
    fn new(graph: Graph, guards: Guards) -> Self {
        let is_live = graph.roots.iter().any(|&root| root <= TRUE);
        let looks_aside = graph.roots.chunks(2).any(|roots| *roots != graph.roots[..2]);
        Self { graph, guards, is_live, looks_aside }
    }
}

pub(super) struct Specialiser {
    pub(super) book: Codebook,
    /// By condition, then by line.
    triggers: Box<[[OnceCell<Trigger>; LINES]]>,
    /// By action, then by line, then by whether there is an opponent.
    steps: Box<[[OnceCell<[Step; 2]>; LINES]]>,
    plains: RefCell<FxHashSet<Rc<Plain>>>,
    gives: RefCell<FxHashSet<Rc<Give>>>,
    budget: Cell<usize>,
}

impl Specialiser {
    pub(super) fn new(book: Codebook, budget: usize) -> Self {
        let triggers = book.conditions.iter().map(|_| Default::default()).collect();
        let steps = book.actions.iter().map(|_| Default::default()).collect();
        Self {
            book,
            triggers,
            steps,
            plains: Default::default(),
            gives: Default::default(),
            budget: Cell::new(budget),
        }
    }

    #[inline(always)]
    pub(super) fn trigger(&self, id: Id, line: u8) -> &Trigger {
        let cell = &self.triggers[usize::from(id)][usize::from(line)];
        cell.get().unwrap_or_else(|| self.build_trigger(cell, id, line))
    }

    #[inline(always)]
    pub(super) fn step(&self, id: Id, this: u8, facing: usize) -> &Step {
        let cell = &self.steps[usize::from(id)][usize::from(this)];
        &cell.get().unwrap_or_else(|| self.build_steps(cell, id, this))[facing]
    }

    #[cold]
    #[inline(never)]
    fn build_trigger<'a>(&self, cell: &'a OnceCell<Trigger>, id: Id, line: u8) -> &'a Trigger {
        cell.get_or_init(|| {
            if !self.affords(Part::Condition, id) {
                return Trigger::new(Graph::walked(), guard::OPEN);
            }
            let (guards, rest) = guard::split(&self.book.conditions[usize::from(id)].tree, line);
            Trigger::new(Graph::new(&rest, line), guards)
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
            [false, true]
                .map(|has_opponent| self.shared(Step::new(action, Site { this, has_opponent })))
        })
    }

    /// Equal steps share their memory, so that they stay in the fastest cache.
    fn shared(&self, step: Step) -> Step {
        fn share<T: Eq + Hash>(known: &RefCell<FxHashSet<Rc<T>>>, item: Rc<T>) -> Rc<T> {
            known.borrow_mut().insert(Rc::clone(&item));
            known.borrow().get(&item).cloned().unwrap_or(item)
        }
        match step {
            Step::Plain(plain) => Step::Plain(share(&self.plains, plain)),
            Step::Give(give) => Step::Give(share(&self.gives, give)),
            step => step,
        }
    }

    fn affords(&self, part: Part, id: Id) -> bool {
        let left = self.budget.get().checked_sub(self.book.text(part, id).len());
        left.inspect(|&left| self.budget.set(left)).is_some()
    }
}
