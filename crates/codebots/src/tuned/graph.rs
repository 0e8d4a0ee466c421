//! A condition on one line, as a decision graph for each pattern of neighbours.

use rustc_hash::FxHashMap;

use super::plan::Plan;
use super::table::{Address, Lookup, Single, Site};
use crate::LINES;
use crate::language::tree::{Condition, Part, Whose};
use crate::world::{PATTERNS, WINDOW};

/// One of the verdicts below, or the index of a [`Node`].
pub(super) type Target = u16;

pub(super) const TRUE: Target = Target::MAX - 2;
pub(super) const FALSE: Target = Target::MAX - 1;
pub(super) const FAILS: Target = Target::MAX;

/// A test, and where its answers lead: false first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub(super) test: Test,
    pub(super) next: [Target; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(super) enum Test {
    /// One of the bot's own lines is the same as one of the opponent's.
    Facing {
        part: Part,
        own: Single,
        theirs: Single,
    },
    /// `length` consecutive lines are the same in two fixed places.
    Run {
        part: Part,
        places: [(Whose, u8); 2],
        length: u8,
    },
    Rare(RareTest),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum RareTest {
    Same([Address; 2]),
    /// A truth table.
    Holds(Lookup),
    /// This one of the bot's own marks is set.
    Marked(u64),
    /// A piece of a condition that is left to the walker; with `None`, all of the line's.
    Walk(Option<std::rc::Rc<Condition>>),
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
            roots[pattern] = if pattern < 2 || plan.looks_aside() {
                builder.emit(plan, pattern, [FALSE, TRUE])
            } else {
                roots[pattern % 2]
            };
        }
        Self { roots, nodes: builder.nodes.into_iter().map(unfused).collect() }
    }

    /// Hands the whole condition of a line to the walker.
    pub(super) fn walked() -> Self {
        let node = Node { test: Test::Rare(RareTest::Walk(None)), next: [FALSE, TRUE] };
        Self { roots: [0; PATTERNS], nodes: Box::new([node]) }
    }
}

/// A run of one line is quicker as a plain comparison.
fn unfused(node: Node) -> Node {
    let Test::Run { part, places: [(Whose::Own, own), (Whose::Opponent, theirs)], length: 1 } =
        node.test
    else {
        return node;
    };
    Node {
        test: Test::Facing { part, own: Single::constant(own), theirs: Single::constant(theirs) },
        ..node
    }
}

/// A line of 2,000 characters holds some hundreds of tests, so a [`Target`] can name every node.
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
            Plan::Test(test) => self.add(Node { test: test.clone(), next: [no, yes] }),
            Plan::BotAt(direction) => {
                self.emit(&Plan::look(direction, pattern), pattern, [no, yes])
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
        // A walked test is kept even when its answer is unused: it may fail, or spend references.
        if node.next[0] == node.next[1] && !matches!(node.test, Test::Rare(RareTest::Walk(_))) {
            return node.next[0];
        }
        let node = self.fused(&node).unwrap_or(node);
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() as Target - 1
        })
    }

    /// Joins a comparison of two fixed lines to the comparison of the lines after them.
    fn fused(&self, Node { test, next: [no, yes] }: &Node) -> Option<Node> {
        let rest = self.nodes.get(usize::from(*yes))?;
        let (&Test::Run { part, places, .. }, &Test::Run { length, .. }) = (test, &rest.test)
        else {
            return None;
        };
        let following = places.map(|(whose, line)| (whose, (line + 1) % LINES as u8));
        let continues =
            rest.test == Test::Run { part, places: following, length } && rest.next[0] == *no;
        (continues && usize::from(length) < WINDOW).then_some(Node {
            test: Test::Run { part, places, length: length + 1 },
            next: rest.next,
        })
    }
}
