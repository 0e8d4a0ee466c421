//! Specialises each (code, line) pair the first time that a bot needs it.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::graph::{Graph, TRUE};
use super::guard::{self, Guards};
use super::step::{CopyToOpponent, Simple, Step};
use super::table::Site;
use crate::LINES;
use crate::cache::Cache;
use crate::code::Id;
use crate::code_table::CodeTable;
use crate::language::tree::{Action, Condition, Half, Part};

/// How many characters of code a match may specialise. The rest is interpreted, so that huge
/// programs cannot exhaust memory.
pub(super) const DEFAULT_BUDGET: usize = 2_000_000;

/// What has been specialised for earlier matches, by the code and its line.
type Specialised<Code, T> = RefCell<Cache<(Rc<Half<Code>>, u8), T>>;

thread_local! {
    static CONDITIONS: Specialised<Condition, Rc<CompiledCondition>> = Cache::new(200_000).into();
    static STEPS: Specialised<Action, [Step; 2]> = Cache::new(200_000).into();
}

/// A line's condition: it is true when the guards are open and the graph says so.
pub(super) struct CompiledCondition {
    pub(super) graph: Graph,
    pub(super) guards: Guards,
    /// Whether it can ever be true.
    pub(super) is_live: bool,
    /// Whether any neighbour but the one ahead matters.
    pub(super) reads_other_neighbours: bool,
}

impl CompiledCondition {
    fn new(graph: Graph, guards: Guards) -> Self {
        let is_live = graph.roots.iter().any(|&root| root <= TRUE);
        let reads_other_neighbours = graph.roots.chunks(2).any(|roots| *roots != graph.roots[..2]);
        Self { graph, guards, is_live, reads_other_neighbours }
    }
}

pub(super) struct Specialiser {
    pub(super) code_table: CodeTable,
    /// By condition, then by line.
    conditions: Box<[[OnceCell<Rc<CompiledCondition>>; LINES]]>,
    /// By action, then by line, then by whether there is an opponent.
    steps: Box<[[OnceCell<[Step; 2]>; LINES]]>,
    simple_steps: RefCell<FxHashSet<Rc<Simple>>>,
    copy_steps: RefCell<FxHashSet<Rc<CopyToOpponent>>>,
    budget: Cell<usize>,
}

impl Specialiser {
    pub(super) fn new(code_table: CodeTable, budget: usize) -> Self {
        let conditions = code_table.conditions.iter().map(|_| Default::default()).collect();
        let steps = code_table.actions.iter().map(|_| Default::default()).collect();
        Self {
            code_table,
            conditions,
            steps,
            simple_steps: Default::default(),
            copy_steps: Default::default(),
            budget: Cell::new(budget),
        }
    }

    #[inline(always)]
    pub(super) fn condition(&self, id: Id, line: u8) -> &CompiledCondition {
        let cell = &self.conditions[usize::from(id)][usize::from(line)];
        cell.get().unwrap_or_else(|| self.build_condition(cell, id, line))
    }

    #[inline(always)]
    pub(super) fn step(&self, id: Id, this: u8, facing: usize) -> &Step {
        let cell = &self.steps[usize::from(id)][usize::from(this)];
        &cell.get().unwrap_or_else(|| self.build_steps(cell, id, this))[facing]
    }

    #[cold]
    #[inline(never)]
    fn build_condition<'a>(
        &self,
        cell: &'a OnceCell<Rc<CompiledCondition>>,
        id: Id,
        line: u8,
    ) -> &'a Rc<CompiledCondition> {
        cell.get_or_init(|| {
            if !self.try_spend_budget(Part::Condition, id) {
                return CompiledCondition::new(Graph::interpreted(), guard::OPEN).into();
            }
            let condition = &self.code_table.conditions[usize::from(id)];
            let make = || {
                let (guards, rest) = guard::split(&condition.tree, line);
                CompiledCondition::new(Graph::new(&rest, line), guards).into()
            };
            let (key, length) = ((Rc::clone(condition), line), condition.text.len());
            CONDITIONS.with_borrow_mut(|known| known.get_or_make(key, length, make))
        })
    }

    #[cold]
    #[inline(never)]
    fn build_steps<'a>(&self, cell: &'a OnceCell<[Step; 2]>, id: Id, this: u8) -> &'a [Step; 2] {
        cell.get_or_init(|| {
            if !self.try_spend_budget(Part::Action, id) {
                return [Step::interpreted(), Step::interpreted()];
            }
            let action = &self.code_table.actions[usize::from(id)];
            let step = |has_opponent| Step::new(&action.tree, Site { this, has_opponent });
            let (key, length) = ((Rc::clone(action), this), action.text.len());
            STEPS
                .with_borrow_mut(|known| known.get_or_make(key, length, || [false, true].map(step)))
                .map(|step| self.shared(step))
        })
    }

    /// Equal steps share their memory, so that they stay in the fastest cache.
    fn shared(&self, step: Step) -> Step {
        fn share<T: Eq + Hash>(known: &RefCell<FxHashSet<Rc<T>>>, item: Rc<T>) -> Rc<T> {
            known.borrow_mut().insert(Rc::clone(&item));
            known.borrow().get(&item).cloned().unwrap_or(item)
        }
        match step {
            Step::Simple(simple) => Step::Simple(share(&self.simple_steps, simple)),
            Step::CopyToOpponent(copy) => Step::CopyToOpponent(share(&self.copy_steps, copy)),
            step => step,
        }
    }

    fn try_spend_budget(&self, part: Part, id: Id) -> bool {
        let left = self.budget.get().checked_sub(self.code_table.text(part, id).len());
        left.inspect(|&left| self.budget.set(left)).is_some()
    }
}
