//! An action, specialised for its line and for whether the bot has an opponent.

use super::graph::Graph;
use super::table::{Address, Lookup, Single, Site, Unfolded, both};
use crate::language::tree::{Action, Part, Slot, Variable, Whose};

pub(super) enum Step {
    Nothing,
    Move,
    /// Sets one of the bot's own variables from another.
    Set(Box<(Single, Variable)>),
    /// Copies one of the bot's own lines to the opponent.
    Give(Box<(Part, [Single; 2])>),
    Rare(Box<RareStep>),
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
    Walk,
}

impl Step {
    pub(super) fn new(action: &Action, site: Site) -> Self {
        Self::fold(action, site).unwrap_or_else(|unfolded| match unfolded {
            Unfolded::Fails => Self::Nothing,
            Unfolded::Opaque => Self::walked(),
        })
    }

    pub(super) fn walked() -> Self {
        Self::Rare(Box::new(RareStep::Walk))
    }

    fn fold(action: &Action, site: Site) -> Result<Self, Unfolded> {
        let rare = match action {
            Action::Move if !site.has_opponent => return Ok(Self::Move),
            Action::Nothing | Action::Flag | Action::Move => return Ok(Self::Nothing),
            &Action::CopyNumber { ref from, whose, variable } => {
                let (from, ()) = both(site.fold_reduced(from), site.reach(whose))?;
                match Single::new(&from).filter(|from| !from.reads_opponent()) {
                    Some(from) if whose == Whose::Own => {
                        return Ok(Self::Set(Box::new((from, variable))));
                    }
                    _ => RareStep::CopyNumber { from: Lookup::new(&from), whose, variable },
                }
            }
            Action::CopyCode { from, to } => {
                let (source, target) = both(site.fold_line(from), site.fold_line(to))?;
                match (from.whose, Single::new(&source), to.whose, Single::new(&target)) {
                    (Whose::Own, Some(source), Whose::Opponent, Some(target)) => {
                        return Ok(Self::Give(Box::new((to.part, [source, target]))));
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
        Ok(Self::Rare(Box::new(rare)))
    }
}
