//! Well-typed conditions and actions, with the edition's meaning already applied.

use std::rc::Rc;

use crate::reduce;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Whose {
    Own,
    Opponent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Variable {
    A,
    B,
    C,
    D,
    E,
}

/// The two halves of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Part {
    Action,
    Condition,
}

impl Part {
    pub(crate) const BOTH: [Self; 2] = [Self::Action, Self::Condition];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Sub,
    Mult,
    Div,
    Mod,
}

impl Operator {
    /// One step of a call, reduced. Dividing by 0 gives 0.
    pub(crate) fn apply(self, left: i32, right: i32) -> i32 {
        let (left, right) = (i64::from(left), i64::from(right));
        let exact = match self {
            Self::Add => left + right,
            Self::Sub => left - right,
            Self::Mult => left * right,
            Self::Div => left.checked_div(right).unwrap_or(0),
            Self::Mod => left.checked_rem(right).unwrap_or(0),
        };
        reduce(exact).into()
    }

    /// Whether the last operand is evaluated first, and the other skipped if that gives 0.
    pub(crate) fn divides(self) -> bool {
        matches!(self, Self::Div | Self::Mod)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Number {
    /// The only number that can lie outside 0..=23.
    Literal(i32),
    This,
    Variable(Whose, Variable),
    /// At least two operands, combined from the left.
    Arithmetic(Operator, Vec<Number>),
}

/// `Line(n)`, `Cond(n)`, `OLine(n)` or `OCond(n)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub(crate) whose: Whose,
    pub(crate) part: Part,
    pub(crate) line: Number,
}

/// An operand of `Equals`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Number(Number),
    Code(Slot),
    Type(Slot),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Condition {
    /// An absent condition.
    Never,
    Start,
    BotAt(Number),
    Equals(Value, Value),
    VariableModified(Whose, Variable),
    CodeModified(Slot),
    /// The condition in the slot is not the one that its bot began the match with.
    Replaced(Slot),
    Any(Vec<Condition>),
    All(Vec<Condition>),
    Not(Box<Condition>),
    /// `Cond(n)` or `OCond(n)`, used as a condition.
    Follow(Slot),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    /// What a comment-only line holds in `classic`.
    Nothing,
    Flag,
    Move,
    CopyNumber {
        from: Number,
        whose: Whose,
        variable: Variable,
    },
    CopyCode {
        from: Slot,
        to: Slot,
    },
    If {
        test: Condition,
        then: Slot,
        otherwise: Slot,
    },
}

/// Half a line: its meaning, and the normalised text by which it is compared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Half<T> {
    pub(crate) text: String,
    pub(crate) tree: T,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Line {
    pub(crate) condition: Rc<Half<Condition>>,
    pub(crate) action: Rc<Half<Action>>,
    /// A flag that `classic` tells apart from its entry's others, as it is not spelled `Flag`.
    pub(crate) odd_flag: bool,
}

impl Line {
    pub(super) fn unconditional(text: &str, tree: Action) -> Self {
        let condition = Half { text: String::new(), tree: Condition::Never }.into();
        Self { condition, action: Half { text: text.into(), tree }.into(), odd_flag: false }
    }
}

/// Exactly 24 lines.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Program {
    pub(crate) lines: Vec<Line>,
    /// The line that holds `Start`, where every scan begins.
    pub(crate) start: u8,
}
