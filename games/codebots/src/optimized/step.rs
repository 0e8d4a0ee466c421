//! An action, specialised for its line and for whether the bot has an opponent.

use std::rc::Rc;

use super::graph::Graph;
use super::table::{Address, Lookup, Register, Single, Site, Table, Unfolded, both};
use crate::bot::variable_mark;
use crate::language::tree::{Action, Part, Slot, Variable, Whose};

#[derive(Clone)]
pub(super) enum Step {
    Simple(Rc<Simple>),
    CopyToOpponent(Rc<CopyToOpponent>),
    Rare(Rc<RareStep>),
}

/// Sets one of the bot's own variables from another, or moves, or does nothing. These share one
/// form so that they share their code: the last two set A to itself, and no mark.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Simple {
    pub(super) moves: bool,
    pub(super) variable: Variable,
    /// For C, this includes the rise that ends the turn.
    pub(super) value: Single,
    pub(super) mark: u64,
}

/// Copies one of the bot's own lines to the opponent.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct CopyToOpponent {
    pub(super) part: Part,
    pub(super) from: Single,
    pub(super) to: Single,
}

/// The main loop raises C before the action, so only rare steps may read it.
fn common(table: &Table) -> Option<Single> {
    Single::new(table).filter(|single| !single.reads_counter())
}

pub(super) enum RareStep {
    CopyNumber {
        from: Lookup,
        whose: Whose,
        variable: Variable,
    },
    CopyCode {
        from: Address,
        to: Address,
    },
    /// False comes first, and a branch that fails is `None`.
    If {
        test: Graph,
        branches: [Option<Address>; 2],
    },
    Interpret,
}

impl Step {
    pub(super) fn new(action: &Action, site: Site) -> Self {
        Self::fold(action, site).unwrap_or_else(|unfolded| match unfolded {
            Unfolded::Fails => Self::idle(false),
            Unfolded::Opaque => Self::interpreted(),
        })
    }

    fn idle(moves: bool) -> Self {
        Self::Simple(Rc::new(Simple {
            moves,
            variable: Variable::A,
            value: Single::register(Register::A),
            mark: 0,
        }))
    }

    pub(super) fn interpreted() -> Self {
        Self::Rare(Rc::new(RareStep::Interpret))
    }

    fn fold(action: &Action, site: Site) -> Result<Self, Unfolded> {
        let rare = match action {
            Action::Move => return Ok(Self::idle(!site.has_opponent)),
            Action::Nothing | Action::Flag => return Ok(Self::idle(false)),
            &Action::CopyNumber { ref from, whose, variable } => {
                let (from, ()) = both(site.fold_reduced(from), site.reach(whose))?;
                match common(&from.map(|value| value + i32::from(variable == Variable::C)))
                    .filter(|value| !value.reads_opponent())
                {
                    Some(value) if whose == Whose::Own => {
                        return Ok(Self::Simple(Rc::new(Simple {
                            moves: false,
                            variable,
                            value,
                            mark: variable_mark(variable),
                        })));
                    }
                    _ => RareStep::CopyNumber { from: Lookup::new(&from), whose, variable },
                }
            }
            Action::CopyCode { from, to } => {
                let (source, target) = both(site.fold_line(from), site.fold_line(to))?;
                match (from.whose, common(&source), to.whose, common(&target)) {
                    (Whose::Own, Some(source), Whose::Opponent, Some(target)) => {
                        return Ok(Self::CopyToOpponent(Rc::new(CopyToOpponent {
                            part: to.part,
                            from: source,
                            to: target,
                        })));
                    }
                    _ => RareStep::CopyCode {
                        from: Address::new(from, &source),
                        to: Address::new(to, &target),
                    },
                }
            }
            Action::If { test, then, otherwise } => {
                let branch = |slot: &Slot| match site.fold_line(slot) {
                    Err(Unfolded::Fails) => Ok(None),
                    line => line.map(|line| Some(Address::new(slot, &line))),
                };
                RareStep::If {
                    branches: [branch(otherwise)?, branch(then)?],
                    test: Graph::new(test, site.this),
                }
            }
        };
        Ok(Self::Rare(Rc::new(rare)))
    }
}
