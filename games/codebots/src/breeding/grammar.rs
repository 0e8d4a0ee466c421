//! Draws small trees. It leaves out the words on which the editions differ.

use hilltop_engine::Rng;

use super::genome::Line;
use super::node::{Node, Sort};
use crate::LINES;
use crate::language::tree::Variable::{A, B, C, D, E};
use crate::language::tree::Whose::{Opponent, Own};
use crate::language::tree::{Operator, Part, Variable, Whose};
use crate::language::vocabulary::Meaning;

pub(super) struct Grammar<'a> {
    pub(super) rng: &'a mut Rng,
    /// Parts of the parents. What has served once often serves again.
    pub(super) parts: Vec<(Node, Sort)>,
}

fn variable(variable: Variable) -> Node {
    Node::call(Meaning::Variable(variable), [])
}

impl Grammar<'_> {
    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.rng.below(bound.max(1) as u64) as usize
    }

    pub(super) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub(super) fn draw(&mut self, sort: Sort) -> Node {
        let known = Vec::from_iter((0..self.parts.len()).filter(|&at| self.parts[at].1 == sort));
        if !known.is_empty() && (self.one_in(3) || sort == Sort::Type) {
            let at = self.pick(&known);
            return self.parts[at].0.clone();
        }
        match sort {
            Sort::Action => self.action(),
            Sort::Condition => self.condition(),
            Sort::Number | Sort::Type => self.number(),
            Sort::Name => variable(self.pick(&[A, B, C, C, D, E])),
            Sort::Place if self.one_in(3) => Node::call(Meaning::OVar, [self.draw(Sort::Name)]),
            Sort::Place => variable(self.pick(&[A, A, B, D, D, C])),
            Sort::Code(part) => {
                let whose = self.pick(&[Own, Opponent]);
                self.code(whose, part)
            }
        }
    }

    /// Often it is a copy that is made only if it would change something.
    pub(super) fn line(&mut self) -> Line {
        let action = self.draw(Sort::Action);
        let condition = match &action {
            _ if self.one_in(8) => None,
            Node::Call(Meaning::Copy, sides) if self.below(3) > 0 => {
                let differs =
                    Node::call(Meaning::Not, [Node::Call(Meaning::Equals, sides.clone())]);
                Some(if self.one_in(2) {
                    Node::call(Meaning::All, [self.draw(Sort::Condition), differs])
                } else {
                    differs
                })
            }
            _ => Some(self.draw(Sort::Condition)),
        };
        Line { condition, action }
    }

    pub(super) fn literal(&mut self) -> Node {
        let bound = self.pick(&[4, LINES]);
        Node::Literal(self.below(bound) as i32)
    }

    /// A small number to add, modulo 24.
    pub(super) fn step(&mut self) -> i32 {
        self.pick(&[1, 1, 2, 3, 21, 22, 23, 23])
    }

    pub(super) fn variable(&mut self) -> Node {
        variable(self.pick(&[A, A, B, D, E, E, C]))
    }

    fn number(&mut self) -> Node {
        match self.below(12) {
            0..=3 => self.literal(),
            4..=6 => self.variable(),
            7 => Node::call(Meaning::OVar, [self.draw(Sort::Name)]),
            8 => Node::sum([Node::THIS, Node::Literal(self.below(LINES) as i32)]),
            9 => Node::sum([self.draw(Sort::Number), self.draw(Sort::Number)]),
            _ => {
                let operator = self.pick(&[
                    Operator::Add,
                    Operator::Sub,
                    Operator::Mult,
                    Operator::Mod,
                    Operator::Div,
                ]);
                Node::call(
                    Meaning::Arithmetic(operator),
                    [variable(self.pick(&[A, B, E])), self.literal()],
                )
            }
        }
    }

    fn code(&mut self, whose: Whose, part: Part) -> Node {
        let is_relative = whose == Own && self.below(3) > 0;
        let line = if is_relative {
            Node::sum([Node::THIS, Node::Literal(self.below(LINES) as i32)])
        } else {
            self.draw(Sort::Number)
        };
        Node::call(Meaning::Code(whose, part), [line])
    }

    fn condition(&mut self) -> Node {
        match self.below(12) {
            0 => Node::call(Meaning::BotAt, [variable(D)]),
            1 => Node::call(Meaning::BotAt, [Node::sum([variable(D), self.literal()])]),
            2 | 3 => {
                Node::call(Meaning::Equals, [variable(self.pick(&[A, A, B, E])), self.literal()])
            }
            4 | 5 => {
                Node::call(Meaning::Equals, [self.draw(Sort::Number), self.draw(Sort::Number)])
            }
            6..=8 => {
                let part = self.pick(&Part::BOTH);
                Node::call(
                    Meaning::Equals,
                    [self.code(Opponent, part), self.draw(Sort::Code(part))],
                )
            }
            9 | 10 => Node::call(Meaning::Not, [self.draw(Sort::Condition)]),
            _ => Node::call(
                self.pick(&[Meaning::All, Meaning::Any]),
                [self.draw(Sort::Condition), self.draw(Sort::Condition)],
            ),
        }
    }

    fn action(&mut self) -> Node {
        match self.below(12) {
            0 => Node::call(Meaning::Move, []),
            1 => Node::FLAG,
            2 | 3 => {
                let place = self.draw(Sort::Place);
                Node::call(Meaning::Copy, [Node::sum([place.clone(), self.literal()]), place])
            }
            4..=6 => Node::call(Meaning::Copy, [self.draw(Sort::Number), self.draw(Sort::Place)]),
            7 => Node::call(
                Meaning::If,
                [
                    self.draw(Sort::Condition),
                    self.code(Own, Part::Action),
                    self.code(Own, Part::Action),
                ],
            ),
            _ => {
                let (part, to) =
                    (self.pick(&Part::BOTH), self.pick(&[Opponent, Opponent, Opponent, Own]));
                Node::call(Meaning::Copy, [self.code(Own, part), self.code(to, part)])
            }
        }
    }
}
