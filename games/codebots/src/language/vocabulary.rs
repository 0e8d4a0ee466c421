//! Every name in the language, with its operand count and the way to write it.

use std::ops::RangeInclusive;

use super::tree::Operator::{Add, Div, Mod, Mult, Sub};
use super::tree::Whose::{Opponent, Own};
use super::tree::{Operator, Part, Variable, Whose};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Move,
    Copy,
    Flag,
    If,
    Start,
    BotAt,
    Equals,
    Modified,
    Any,
    None,
    All,
    Not,
    Variable(Variable),
    This,
    Arithmetic(Operator),
    OVar,
    Code(Whose, Part),
    Type(Whose, Part),
}

/// What may stand in a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Action,
    Condition,
    Number,
    Variable,
    Line,
    /// An operand of `Equals`.
    Comparable,
    /// The first operand of `Copy`.
    Copyable,
    /// The second operand of `Copy`, or the operand of `Modified`.
    Writable,
}

impl Role {
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Action => "an action",
            Self::Condition => "a condition",
            Self::Number => "a number",
            Self::Variable => "a variable from A to E",
            Self::Line => "`Line(n)` or `OLine(n)`",
            Self::Comparable => "a number, `Line(n)`, `Cond(n)` or a type",
            Self::Copyable => "a number, `Line(n)` or `Cond(n)`",
            Self::Writable => "a variable, `Line(n)` or `Cond(n)`",
        }
    }
}

impl Meaning {
    pub(super) fn fits(self, role: Role) -> bool {
        use Role::{Action, Comparable, Condition, Copyable, Line, Number, Variable, Writable};
        let roles: &[Role] = match self {
            Self::Move | Self::Copy | Self::Flag | Self::If => &[Action],
            Self::Start | Self::BotAt | Self::Equals | Self::Modified => &[Condition],
            Self::Any | Self::None | Self::All | Self::Not => &[Condition],
            Self::Variable(_) => &[Number, Variable, Comparable, Copyable, Writable],
            Self::OVar => &[Number, Comparable, Copyable, Writable],
            Self::This | Self::Arithmetic(_) => &[Number, Comparable, Copyable],
            Self::Code(_, Part::Action) => &[Line, Comparable, Copyable, Writable],
            Self::Code(_, Part::Condition) => &[Condition, Comparable, Copyable, Writable],
            Self::Type(..) => &[Comparable],
        };
        roles.contains(&role)
    }

    /// What the name stands for, in an error message.
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::OVar => "the opponent's variable",
            Self::Variable(_) => "a variable",
            Self::Code(_, Part::Action) => "a line",
            Self::Type(..) => "a type",
            _ if self.fits(Role::Action) => "an action",
            _ if self.fits(Role::Condition) => "a condition",
            _ => "a number",
        }
    }
}

pub(crate) struct Word {
    /// The name, followed by its operands as the manual writes them.
    pub(super) usage: &'static str,
    pub(crate) meaning: Meaning,
}

impl Word {
    pub(crate) fn find(name: &str) -> Option<&'static Self> {
        let initial = name.bytes().next()?.to_ascii_uppercase();
        let mut words = WORDS.iter().filter(|word| word.usage.as_bytes()[0] == initial);
        words.find(|word| word.name().eq_ignore_ascii_case(name))
    }

    pub(crate) fn name(&self) -> &'static str {
        &self.usage[..self.usage.bytes().take_while(|&byte| byte != b'(').count()]
    }

    pub(super) fn operand_count(&self) -> RangeInclusive<usize> {
        if self.usage.ends_with("...)") {
            return 1..=usize::MAX;
        }
        let count = self.usage.matches(['(', ',']).count();
        count..=count
    }
}

const fn word(usage: &'static str, meaning: Meaning) -> Word {
    Word { usage, meaning }
}

pub(crate) const WORDS: &[Word] = &[
    word("Move", Meaning::Move),
    word("Copy(from, to)", Meaning::Copy),
    word("Flag", Meaning::Flag),
    word("If(condition, line, line)", Meaning::If),
    word("Start", Meaning::Start),
    word("BotAt(direction)", Meaning::BotAt),
    word("Equals(a, b)", Meaning::Equals),
    word("Modified(place)", Meaning::Modified),
    word("Any(condition, ...)", Meaning::Any),
    word("None(condition, ...)", Meaning::None),
    word("All(condition, ...)", Meaning::All),
    word("Not(condition)", Meaning::Not),
    word("A", Meaning::Variable(Variable::A)),
    word("B", Meaning::Variable(Variable::B)),
    word("C", Meaning::Variable(Variable::C)),
    word("D", Meaning::Variable(Variable::D)),
    word("E", Meaning::Variable(Variable::E)),
    word("This", Meaning::This),
    word("Add(n, ...)", Meaning::Arithmetic(Add)),
    word("Sub(n, m)", Meaning::Arithmetic(Sub)),
    word("Mult(n, ...)", Meaning::Arithmetic(Mult)),
    word("Div(n, m)", Meaning::Arithmetic(Div)),
    word("Mod(n, m)", Meaning::Arithmetic(Mod)),
    word("OVar(variable)", Meaning::OVar),
    word("Line(n)", Meaning::Code(Own, Part::Action)),
    word("Cond(n)", Meaning::Code(Own, Part::Condition)),
    word("OLine(n)", Meaning::Code(Opponent, Part::Action)),
    word("OCond(n)", Meaning::Code(Opponent, Part::Condition)),
    word("Type(n)", Meaning::Type(Own, Part::Action)),
    word("CondType(n)", Meaning::Type(Own, Part::Condition)),
    word("OType(n)", Meaning::Type(Opponent, Part::Action)),
    word("OCondType(n)", Meaning::Type(Opponent, Part::Condition)),
];

/// Normalised text as people write it, such as `Copy(Line(1), OLine(C))`.
pub(crate) fn pretty_print(text: &str) -> String {
    let pieces = text.split_inclusive(|letter: char| !letter.is_ascii_alphabetic()).map(|piece| {
        let name = piece.trim_end_matches(|letter: char| !letter.is_ascii_alphabetic());
        let rest = piece[name.len()..].replace(',', ", ");
        format!("{}{rest}", Word::find(name).map_or(name, |word| word.name()))
    });
    pieces.collect()
}

pub(crate) fn usages() -> Vec<&'static str> {
    WORDS.iter().map(|word| word.usage).collect()
}
