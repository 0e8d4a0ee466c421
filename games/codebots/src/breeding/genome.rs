//! A program as 24 lines of trees, which can be moved with their references kept.

use std::fmt;

use super::node::{Node, Sort, Sum};
use crate::LINES;
use crate::edition::Edition;
use crate::language::load;
use crate::language::tree::Variable;
use crate::language::vocabulary::Meaning;
use crate::reduce;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub(super) condition: Option<Node>,
    pub(super) action: Node,
}

impl Line {
    pub(super) const FLAG: Self = Self { condition: None, action: Node::FLAG };

    pub(super) fn is_start(&self) -> bool {
        self.condition == Some(Node::START)
    }

    /// Each node with its sort, but for `Start`, which a program must keep.
    pub(super) fn nodes(&self) -> Vec<(&Node, Sort)> {
        let mut nodes = Vec::new();
        let condition = self.condition.iter().filter(|_| !self.is_start());
        for (half, sort) in
            condition.map(|half| (half, Sort::Condition)).chain([(&self.action, Sort::Action)])
        {
            half.walk(sort, &mut |node, sort| nodes.push((node, sort)));
        }
        nodes
    }

    /// As [`Node::replace`], in the order of [`Self::nodes`].
    pub(super) fn replace(&mut self, mut change: impl FnMut(&Node, Sort) -> Option<Node>) {
        if let Some(condition) = self.condition.as_mut().filter(|half| **half != Node::START) {
            condition.replace(Sort::Condition, &mut change);
        }
        self.action.replace(Sort::Action, &mut change);
    }

    /// Replaces the node at this `place` among [`Self::nodes`].
    pub(super) fn replace_at(&mut self, place: usize, new: &Node) {
        let mut places = 0..;
        self.replace(|_, _| (places.next() == Some(place)).then(|| new.clone()));
    }

    /// Keeps its references right, as it goes `from` one line `to` another and every line `n` goes to `moved(n)`.
    /// A reference such as `Line(Add(This, 22, A))` is taken to count from the line that it names when `A` is 0.
    pub(super) fn relocate(&mut self, from: usize, to: usize, moved: impl Fn(usize) -> usize) {
        let follow = |number: &Node, past: usize| {
            let sum = Sum::of(number);
            let uses = sum.terms.iter().filter(|&term| *term == Node::THIS).count();
            let target =
                usize::from(reduce((usize::from(sum.constant) + uses * from + past) as i64));
            let shift =
                moved(target) as i64 - target as i64 - uses as i64 * (to as i64 - from as i64);
            // A line that is wholly computed, such as `Line(E)`, counts from no line.
            let is_anchored = uses > 0 || sum.terms.is_empty() || sum.constant > 0;
            (is_anchored && reduce(shift) != 0).then(|| Node::from(sum.plus(shift)))
        };
        self.replace(|node, _| {
            let mut node = node.clone();
            match &mut node {
                // The line that runs next is the one after C.
                Node::Call(Meaning::Copy, operands)
                    if operands[1] == Node::call(Meaning::Variable(Variable::C), []) =>
                {
                    operands[0] = follow(&operands[0], 1)?;
                }
                node => {
                    let number = node.own_line_mut()?;
                    *number = follow(number, 0)?;
                }
            }
            Some(node)
        });
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Genome(pub(super) Vec<Line>);

impl Genome {
    /// `None` if the source has errors.
    pub(super) fn read(source: &[u8], edition: Edition) -> Option<Self> {
        let lines = load(source, edition).program?.lines.into_iter().map(|line| Line {
            condition: Node::parse(&line.condition.text),
            action: Node::parse(&line.action.text).unwrap_or(Node::FLAG),
        });
        Some(Self(lines.collect()))
    }

    /// The lines up to the last that is not a bare flag.
    pub(super) fn length(&self) -> usize {
        self.0.iter().rposition(|line| *line != Line::FLAG).map_or(0, |last| last + 1)
    }

    /// The lines between shift by one, and every reference still names the code that it did.
    pub(super) fn move_line(&mut self, from: usize, to: usize) {
        let moved = |line: usize| match line {
            _ if line == from => to,
            _ if (from..=to).contains(&line) => line - 1,
            _ if (to..=from).contains(&line) => line + 1,
            _ => line,
        };
        for (number, line) in self.0.iter_mut().enumerate().filter(|(_, line)| **line != Line::FLAG)
        {
            line.relocate(number, moved(number), moved);
        }
        let line = self.0.remove(from);
        self.0.insert(to, line);
    }

    /// Opens a place for a line, by taking the first of the flags that fill up the program. False if there is none.
    pub(super) fn make_room(&mut self, at: usize) -> bool {
        let spare = self.length();
        let has_room = spare < LINES;
        if has_room {
            self.move_line(spare, at.min(spare));
        }
        has_room
    }

    /// It becomes the first of those flags.
    pub(super) fn remove(&mut self, line: usize) {
        let last = self.length().saturating_sub(1).max(line);
        self.0[line] = Line::FLAG;
        self.move_line(line, last);
    }

    /// If the line has an `If`, the actions that it chooses between, as they would be written in its place.
    pub(super) fn branches(&self, line: usize) -> Vec<Node> {
        let Node::Call(Meaning::If, operands) = &self.0[line].action else { return Vec::new() };
        let action = |branch: &Node| {
            let Sum { constant, terms } = Sum::of(branch.operands().first()?);
            let is_fixed = terms.iter().all(|term| *term == Node::THIS);
            let target = is_fixed.then(|| (usize::from(constant) + terms.len() * line) % LINES)?;
            let mut chosen = self.0[target].clone();
            chosen.relocate(target, line, |line| line);
            Some(chosen.action)
        };
        operands[1..].iter().filter_map(action).collect()
    }

    pub(super) fn tidy(&mut self) {
        self.0
            .iter_mut()
            .flat_map(|line| line.condition.iter_mut().chain([&mut line.action]))
            .for_each(Node::tidy);
    }
}

/// Each line ends in a comment with its number. A comment of its own would take a number in `classic`.
impl fmt::Display for Genome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, Line { condition, action }) in self.0[..self.length()].iter().enumerate() {
            condition.iter().try_for_each(|condition| write!(f, "{condition}: "))?;
            writeln!(f, "{action}  // {number}")?;
        }
        Ok(())
    }
}
