//! A condition on one line, as a decision graph for each pattern of neighbours.

use rustc_hash::FxHashMap;

use super::digit::Digit;
use super::plan::Plan;
use super::table::{Address, Lookup, Single, Site};
use crate::code::{Id, WINDOW};
use crate::grid::PATTERNS;
use crate::language::tree::{Condition, Part};

/// One of the verdicts below, or the index of a [`Node`].
pub(super) type Target = u32;

pub(super) const TRUE: Target = Target::MAX - 2;
pub(super) const FALSE: Target = Target::MAX - 1;
pub(super) const FAILS: Target = Target::MAX;

/// A test, and where its answers lead: false first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub(super) test: Test,
    pub(super) next: [Target; 2],
    /// Where a failure leads.
    pub(super) failure: Target,
    /// In a whole scan, the line that the test is on.
    pub(super) this: u8,
}

impl Node {
    fn new(test: Test, next: [Target; 2]) -> Self {
        Self { test, next, failure: FAILS, this: 0 }
    }
}

/// Three kinds compile to comparisons, which are predicted better than a table of jumps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(super) enum Test {
    /// One of the bot's own lines is the same as one of the opponent's.
    Facing {
        part: Part,
        own: Single,
        theirs: Single,
    },
    /// The same, for the `counted` lines from two fixed ones on.
    Run {
        part: Part,
        own: Digit,
        theirs: Digit,
        counted: [Id; WINDOW],
    },
    Rare(RareTest),
}

impl Test {
    /// The part, the two first lines and the length, if this compares fixed lines of two bots.
    fn as_run(&self) -> Option<(Part, [Digit; 2], usize)> {
        match *self {
            Self::Facing { part, own, theirs } => {
                Some((part, [own.as_constant()?, theirs.as_constant()?], 1))
            }
            Self::Run { part, own, theirs, counted } => {
                Some((part, [own, theirs], counted.partition_point(|&mask| mask != 0)))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum RareTest {
    /// Two fixed lines of the bot's own are the same.
    Own {
        part: Part,
        lines: [Digit; 2],
    },
    Same([Address; 2]),
    /// A truth table.
    Holds(Lookup),
    /// This one of the bot's own marks is set.
    Marked(u64),
    /// A piece of a condition that is left to the interpreter; with `None`, all of the line's.
    Interpret(Option<std::rc::Rc<Condition>>),
}

pub(super) struct Graph {
    /// Where to begin, for each pattern.
    pub(super) roots: [Target; PATTERNS],
    pub(super) nodes: Box<[Node]>,
}

impl Graph {
    /// The graph holds after the first turn, when `Start` is false.
    pub(super) fn new(condition: &Condition, this: u8) -> Self {
        let plans =
            [false, true].map(|has_opponent| Plan::new(condition, Site { this, has_opponent }));
        let mut builder = Builder::default();
        let mut roots = [FALSE; PATTERNS];
        for pattern in 0..PATTERNS {
            let plan = &plans[pattern % 2];
            roots[pattern] = if pattern < 2 || plan.reads_other_neighbours() {
                builder.emit(plan, pattern, [FALSE, TRUE])
            } else {
                roots[pattern % 2]
            };
        }
        Self { roots, nodes: builder.nodes.into() }
    }

    /// Hands the whole condition of a line to the interpreter.
    pub(super) fn interpreted() -> Self {
        let node = Node::new(Test::Rare(RareTest::Interpret(None)), [FALSE, TRUE]);
        Self { roots: [0; PATTERNS], nodes: Box::new([node]) }
    }
}

#[derive(Default)]
struct Builder {
    nodes: Vec<Node>,
    known: FxHashMap<Node, Target>,
}

impl Builder {
    /// Builds from right to left, so that each test knows where its two answers lead.
    fn emit(&mut self, plan: &Plan, pattern: usize, [no, yes]: [Target; 2]) -> Target {
        match plan {
            &Plan::Known(answer) => [no, yes][usize::from(answer)],
            Plan::Fails => FAILS,
            Plan::Test(test) => self.add(Node::new(test.clone(), [no, yes])),
            Plan::BotAt(direction) => {
                self.emit(&Plan::for_pattern(direction, pattern), pattern, [no, yes])
            }
            Plan::Any(plans) => {
                plans.iter().rfold(no, |no, plan| self.emit(plan, pattern, [no, yes]))
            }
            Plan::All(plans) => {
                plans.iter().rfold(yes, |yes, plan| self.emit(plan, pattern, [no, yes]))
            }
            Plan::Not(plan) => self.emit(plan, pattern, [yes, no]),
        }
    }

    fn add(&mut self, node: Node) -> Target {
        // An interpreted test is kept even if its answer is unused: it may fail or spend references.
        if node.next[0] == node.next[1] && !matches!(node.test, Test::Rare(RareTest::Interpret(_)))
        {
            return node.next[0];
        }
        let node = self.fused(&node).unwrap_or(node);
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() as Target - 1
        })
    }

    /// Joins a comparison of two fixed lines to the comparison of the lines after them.
    fn fused(&self, node: &Node) -> Option<Node> {
        let [no, yes] = node.next;
        let rest = self.nodes.get(yes as usize).filter(|rest| rest.next[0] == no)?;
        let ((part, [own, theirs], _), (rest_part, following, length)) =
            (node.test.as_run()?, rest.test.as_run()?);
        if (part, [own, theirs].map(|line| Digit::new(line as u8 + 1))) != (rest_part, following)
            || length == WINDOW
        {
            return None;
        }
        let counted = std::array::from_fn(|at| if at <= length { Id::MAX } else { 0 });
        Some(Node::new(Test::Run { part, own, theirs, counted }, rest.next))
    }
}
