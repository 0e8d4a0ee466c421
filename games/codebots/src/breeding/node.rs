//! Half a line as a tree whose every node has a sort, so that one part can stand in for another.

use std::fmt;

use crate::language::syntax::{self, Term};
use crate::language::tree::{Operator, Part, Whose};
use crate::language::vocabulary::{Meaning, WORDS, Word};
use crate::reduce;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Node {
    Literal(i32),
    Call(Meaning, Vec<Node>),
}

/// Any node of a sort can replace any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Action,
    Condition,
    Number,
    /// A variable of the bot or of its opponent, which is written or watched.
    Place,
    /// The operand of `OVar`.
    Name,
    /// `Line(n)` or `Cond(n)`, or the opponent's.
    Code(Part),
    Type,
}

impl Node {
    pub(super) const FLAG: Self = Self::Call(Meaning::Flag, Vec::new());
    pub(super) const START: Self = Self::Call(Meaning::Start, Vec::new());
    pub(super) const THIS: Self = Self::Call(Meaning::This, Vec::new());

    /// `text` is that of a half which has no errors. `None` if it is empty.
    pub(super) fn parse(text: &str) -> Option<Self> {
        Self::from_term(&syntax::parse(text).ok()?)
    }

    fn from_term(term: &Term) -> Option<Self> {
        let Some(word) = Word::find(term.word) else {
            return term.word.parse().ok().map(Self::Literal);
        };
        let operands = term.operands.iter().flatten().map(Self::from_term);
        Some(Self::Call(word.meaning, operands.collect::<Option<_>>()?))
    }

    pub(super) fn call<const N: usize>(meaning: Meaning, operands: [Self; N]) -> Self {
        Self::Call(meaning, operands.into())
    }

    pub(super) fn sum<const N: usize>(operands: [Self; N]) -> Self {
        Self::call(Meaning::Arithmetic(Operator::Add), operands)
    }

    pub(super) fn operands(&self) -> &[Self] {
        match self {
            Self::Literal(_) => &[],
            Self::Call(_, operands) => operands,
        }
    }

    /// Calls `visit` with each node, from the root down. This node is of the given `sort`.
    pub(super) fn walk<'a>(&'a self, sort: Sort, visit: &mut impl FnMut(&'a Self, Sort)) {
        visit(self, sort);
        let Self::Call(meaning, operands) = self else { return };
        for (place, operand) in operands.iter().enumerate() {
            operand.walk(sort_of_operand(*meaning, place, operand), visit);
        }
    }

    /// Puts what `change` gives in place of each node, in the order of [`Self::walk`]. It does not look inside a new node.
    pub(super) fn replace(
        &mut self,
        sort: Sort,
        change: &mut impl FnMut(&Self, Sort) -> Option<Self>,
    ) {
        if let Some(new) = change(self, sort) {
            *self = new;
        } else if let Self::Call(meaning, operands) = self {
            for (place, operand) in operands.iter_mut().enumerate() {
                operand.replace(sort_of_operand(*meaning, place, operand), change);
            }
        }
    }

    pub(super) fn has(&self, is_wanted: &impl Fn(Meaning) -> bool) -> bool {
        matches!(self, Self::Call(meaning, operands) if is_wanted(*meaning) || operands.iter().any(|operand| operand.has(is_wanted)))
    }

    /// The line number, if this reads or writes one of the bot's own lines.
    pub(super) fn own_line_mut(&mut self) -> Option<&mut Self> {
        match self {
            Self::Call(Meaning::Code(Whose::Own, _) | Meaning::Type(Whose::Own, _), operands) => {
                operands.first_mut()
            }
            _ => None,
        }
    }

    /// Writes it more plainly, with the same meaning.
    pub(super) fn tidy(&mut self) {
        let Self::Call(meaning, operands) = self else { return };
        operands.iter_mut().for_each(Self::tidy);
        if matches!(meaning, Meaning::All | Meaning::Any | Meaning::Arithmetic(Operator::Add)) {
            let flat = std::mem::take(operands).into_iter().flat_map(|operand| match operand {
                Self::Call(inner, operands) if inner == *meaning => operands,
                operand => vec![operand],
            });
            *operands = flat.collect();
        }
        *self = match (*meaning, &operands[..]) {
            (Meaning::All | Meaning::Any, [only]) => only.clone(),
            (Meaning::Not, [Self::Call(Meaning::Not, inner)]) => inner[0].clone(),
            (Meaning::Arithmetic(operator), &[Self::Literal(left), Self::Literal(right)]) => {
                Self::Literal(operator.apply(left, right))
            }
            (Meaning::Arithmetic(Operator::Add), _)
            | (Meaning::Arithmetic(Operator::Sub), [_, Self::Literal(_)]) => Sum::of(self).into(),
            _ => return,
        };
    }
}

fn sort_of_operand(meaning: Meaning, place: usize, operand: &Node) -> Sort {
    let value = |otherwise| match operand {
        Node::Call(Meaning::Code(_, part), _) => Sort::Code(*part),
        Node::Call(Meaning::Type(..), _) => Sort::Type,
        _ => otherwise,
    };
    match (meaning, place) {
        (Meaning::If, 0) | (Meaning::Any | Meaning::None | Meaning::All | Meaning::Not, _) => {
            Sort::Condition
        }
        (Meaning::Copy, 1) | (Meaning::Modified, _) => value(Sort::Place),
        (Meaning::OVar, _) => Sort::Name,
        _ => value(Sort::Number),
    }
}

/// A number as a constant plus some other terms, modulo 24.
pub(super) struct Sum {
    pub(super) constant: u8,
    pub(super) terms: Vec<Node>,
}

impl Sum {
    pub(super) fn of(number: &Node) -> Self {
        match (number, number.operands()) {
            (&Node::Literal(literal), _) => Self { constant: reduce(literal), terms: Vec::new() },
            (Node::Call(Meaning::Arithmetic(Operator::Sub), _), [rest, Node::Literal(less)]) => {
                Self::of(rest).plus(-i64::from(*less))
            }
            (Node::Call(Meaning::Arithmetic(Operator::Add), _), operands) => {
                let parts = Vec::from_iter(operands.iter().map(Self::of));
                let constant =
                    reduce(parts.iter().map(|part| i64::from(part.constant)).sum::<i64>());
                Self { constant, terms: parts.into_iter().flat_map(|part| part.terms).collect() }
            }
            _ => Self { constant: 0, terms: vec![number.clone()] },
        }
    }

    pub(super) fn plus(self, more: i64) -> Self {
        Self { constant: reduce(i64::from(self.constant) + more), ..self }
    }
}

impl From<Sum> for Node {
    fn from(Sum { constant, mut terms }: Sum) -> Self {
        let constant = i32::from(constant);
        terms.sort_by_key(|term| *term != Self::THIS);
        let is_back = constant > 12 && terms.len() == 1;
        if terms.is_empty() || (constant > 0 && !is_back) {
            terms.insert(terms.len().min(1), Self::Literal(constant));
        }
        match <[Self; 1]>::try_from(terms) {
            Ok([only]) if is_back => {
                Self::call(Meaning::Arithmetic(Operator::Sub), [only, Self::Literal(24 - constant)])
            }
            Ok([only]) => only,
            Err(terms) => Self::Call(Meaning::Arithmetic(Operator::Add), terms),
        }
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (meaning, operands) = match self {
            Self::Literal(literal) => return write!(f, "{literal}"),
            Self::Call(meaning, operands) => (meaning, operands),
        };
        f.write_str(WORDS.iter().find(|word| word.meaning == *meaning).ok_or(fmt::Error)?.name())?;
        for (place, operand) in operands.iter().enumerate() {
            write!(f, "{}{operand}", if place == 0 { "(" } else { ", " })?;
        }
        f.write_str(if operands.is_empty() { "" } else { ")" })
    }
}
