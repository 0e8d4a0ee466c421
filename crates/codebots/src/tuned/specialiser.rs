//! Specialises each (code, line) pair the first time that a bot holds it.

use super::conditions::{Graphs, PATTERNS, Target, UNBUILT};
use super::table::{Address, Lookup, Site, Tables, Unfolded, both};
use crate::LINES;
use crate::codebook::{Codebook, Id};
use crate::language::tree::{Action, Variable, Whose};

/// Past this many bytes new code is walked, so that huge programs cannot exhaust memory.
pub(super) const DEFAULT_BUDGET: usize = 16 << 20;

/// An action, specialised for its line and for whether the bot has an opponent.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    CopyNumber {
        from: Lookup,
        whose: Whose,
        variable: Variable,
    },
    CopyCode {
        from: Address,
        to: Address,
    },
    /// `test` is an index into [`Specialiser::tests`]. A branch that fails is `None`.
    If {
        test: u32,
        branches: [Option<Address>; 2],
    },
    Walk,
}

/// One of the constants below, or a [`Step`].
pub(super) type StepId = u32;

pub(super) const NOTHING: StepId = 1;
pub(super) const MOVE: StepId = 2;
const FIRST_STEP: StepId = 3;

pub(super) struct Specialiser {
    pub(super) tables: Tables,
    pub(super) graphs: Graphs,
    /// The graphs of the conditions inside `If`s.
    pub(super) tests: Vec<[Target; PATTERNS]>,
    /// By condition and line.
    roots: Vec<[Target; PATTERNS]>,
    /// By action and line, then by whether there is an opponent.
    step_ids: Vec<[StepId; 2]>,
    steps: Vec<Step>,
    budget: usize,
}

#[inline(always)]
fn index(id: Id, line: u8) -> usize {
    usize::from(id) * LINES + usize::from(line)
}

impl Specialiser {
    pub(super) fn new(book: &Codebook, budget: usize) -> Self {
        Self {
            tables: Tables::default(),
            graphs: Graphs::default(),
            tests: Vec::new(),
            roots: vec![[UNBUILT; PATTERNS]; book.conditions.len() * LINES],
            step_ids: vec![[UNBUILT; 2]; book.actions.len() * LINES],
            steps: Vec::new(),
            budget,
        }
    }

    /// The graphs of a condition that has been through [`Self::condition`].
    #[inline(always)]
    pub(super) fn roots(&self, id: Id, line: u8) -> &[Target; PATTERNS] {
        &self.roots[index(id, line)]
    }

    #[inline]
    pub(super) fn condition(&mut self, book: &Codebook, id: Id, line: u8) -> &[Target; PATTERNS] {
        if self.roots(id, line)[0] == UNBUILT {
            self.build_condition(book, id, line);
        }
        self.roots(id, line)
    }

    #[inline(always)]
    pub(super) fn action(&mut self, book: &Codebook, id: Id, site: Site) -> StepId {
        match self.step_ids[index(id, site.this)][usize::from(site.has_opponent)] {
            UNBUILT => self.build_action(book, id, site),
            step => step,
        }
    }

    #[inline(always)]
    pub(super) fn step(&self, step: StepId) -> &Step {
        &self.steps[(step - FIRST_STEP) as usize]
    }

    fn is_over_budget(&self) -> bool {
        self.tables.size() + self.graphs.size() >= self.budget
    }

    #[cold]
    fn build_condition(&mut self, book: &Codebook, id: Id, line: u8) {
        self.roots[index(id, line)] = if self.is_over_budget() {
            [self.graphs.walk(id, line); PATTERNS]
        } else {
            self.graphs.build(&book.conditions[usize::from(id)].tree, line, &mut self.tables)
        };
    }

    #[cold]
    fn build_action(&mut self, book: &Codebook, id: Id, site: Site) -> StepId {
        let step = match &book.actions[usize::from(id)].tree {
            Action::Nothing | Action::Flag => Ok(NOTHING),
            Action::Move => Ok(if site.has_opponent { NOTHING } else { MOVE }),
            _ if self.is_over_budget() => Err(Unfolded::Opaque),
            &Action::CopyNumber { ref from, whose, variable } => {
                both(site.fold_reduced(from), site.reach(whose)).map(|(from, ())| {
                    let from = self.tables.store(&from);
                    self.add(Step::CopyNumber { from, whose, variable })
                })
            }
            Action::CopyCode { from, to } => {
                both(self.tables.address(from, site), self.tables.address(to, site))
                    .map(|(from, to)| self.add(Step::CopyCode { from, to }))
            }
            Action::If { test, then, otherwise } => {
                let branches = [otherwise, then].map(|branch| self.tables.address(branch, site));
                if branches.contains(&Err(Unfolded::Opaque)) {
                    Err(Unfolded::Opaque)
                } else {
                    self.tests.push(self.graphs.build(test, site.this, &mut self.tables));
                    let test = self.tests.len() as u32 - 1;
                    Ok(self.add(Step::If { test, branches: branches.map(Result::ok) }))
                }
            }
        };
        let step = step.unwrap_or_else(|unfolded| match unfolded {
            Unfolded::Fails => NOTHING,
            Unfolded::Opaque => self.add(Step::Walk),
        });
        self.step_ids[index(id, site.this)][usize::from(site.has_opponent)] = step;
        step
    }

    fn add(&mut self, step: Step) -> StepId {
        self.steps.push(step);
        self.steps.len() as StepId - 1 + FIRST_STEP
    }
}
