//! Whole scans: the graphs of a bot's lines, joined so that each false one leads to the next.

use rustc_hash::FxHashMap;

use super::graph::{FAILS, FALSE, Graph, Node, TRUE, Target};
use crate::code::Id;

/// A scan ends on this plus the line that fires, or plus one of the two numbers below.
const ENDS: Target = Target::MAX << 8;
/// No line fires, so line C runs.
pub(super) const NO_LINE: u8 = 24;
/// There was no room for this scan, so it has to be interpreted.
pub(super) const SCANS_FULL: u8 = 25;

pub(super) const fn end(line: u8) -> Target {
    ENDS | line as Target
}

/// All the scans in use. Bots whose last lines are alike share the nodes for them.
pub(super) struct Scans {
    pub(super) nodes: Vec<Node>,
    /// By condition, line, root and the rest of the scan.
    known: FxHashMap<(Id, u8, Target, Target), Target>,
    max_nodes: usize,
}

impl Scans {
    pub(super) fn new(max_nodes: usize) -> Self {
        Self { nodes: Vec::new(), known: FxHashMap::default(), max_nodes }
    }

    pub(super) fn is_full(&self) -> bool {
        self.nodes.len() > self.max_nodes
    }

    /// Every [`Target`] that was handed out is void after this.
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.known.clear();
    }

    /// The scan that tests condition `id` on `line`, from `root` of its `graph`, before `rest`.
    pub(super) fn before(
        &mut self,
        rest: Target,
        id: Id,
        line: u8,
        graph: &Graph,
        root: Target,
    ) -> Target {
        let is_full = self.is_full();
        if is_full || rest == end(SCANS_FULL) {
            return end(SCANS_FULL);
        }
        *self.known.entry((id, line, root, rest)).or_insert_with(|| {
            // A node leads only to earlier ones, so those after the root are not needed.
            let first = self.nodes.len() as Target;
            let moved = |target| match target {
                TRUE => end(line),
                FALSE | FAILS => rest,
                node => first + node,
            };
            let copy = |node: &Node| Node {
                next: node.next.map(moved),
                failure: rest,
                this: line,
                test: node.test.clone(),
            };
            self.nodes.extend(graph.nodes[..=root as usize].iter().map(copy));
            moved(root)
        })
    }
}
