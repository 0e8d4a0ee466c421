//! Folds all of a condition that can be folded before the bot's neighbours are known.

use std::rc::Rc;

use super::graph::{RareTest, Test};
use super::table::{Address, Lookup, Register, Single, Site, Table, Unfolded, both};
use crate::bot::{code_mark, variable_mark};
use crate::language::tree::{Condition, Number, Slot, Value, Whose};

pub(super) enum Plan {
    Known(bool),
    Fails,
    Test(Test),
    /// The direction to look in, clockwise from straight ahead.
    BotAt(Table),
    Any(Vec<Plan>),
    All(Vec<Plan>),
    Not(Box<Plan>),
}

impl Plan {
    pub(super) fn new(condition: &Condition, site: Site) -> Self {
        let each = |operands: &[Condition]| {
            operands.iter().map(|operand| Self::new(operand, site)).collect()
        };
        let marked = |mark| Self::rare(RareTest::Marked(mark));
        let planned = match condition {
            Condition::Never | Condition::Start => Ok(Self::Known(false)),
            Condition::Any(operands) => Ok(Self::Any(each(operands))),
            Condition::All(operands) => Ok(Self::All(each(operands))),
            Condition::Not(operand) => Ok(Self::Not(Box::new(Self::new(operand, site)))),
            Condition::BotAt(direction) => Self::bot_at(direction, site),
            Condition::Equals(left, right) => Self::equals(left, right, site),
            &Condition::VariableModified(Whose::Own, variable) => {
                Ok(marked(variable_mark(variable)))
            }
            &Condition::VariableModified(whose, _) => site.reach(whose).and(Err(Unfolded::Opaque)),
            Condition::CodeModified(slot) if slot.whose == Whose::Own => {
                let line = site
                    .fold_line(slot)
                    .and_then(|line| line.as_constant().ok_or(Unfolded::Opaque));
                line.map(|line| marked(code_mark(slot.part, line as u8)))
            }
            Condition::CodeModified(slot) | Condition::Replaced(slot) | Condition::Follow(slot) => {
                site.fold_line(slot).and(Err(Unfolded::Opaque))
            }
        };
        planned.unwrap_or_else(|unfolded| match unfolded {
            Unfolded::Fails => Self::Fails,
            Unfolded::Opaque => Self::rare(RareTest::Interpret(Some(Rc::new(condition.clone())))),
        })
    }

    /// What a [`Plan::BotAt`] comes to under one pattern of neighbours.
    pub(super) fn for_pattern(direction: &Table, pattern: usize) -> Self {
        Self::truth(&direction.map(|direction| (pattern as i32 >> direction) & 1))
    }

    /// Whether any neighbour but the one ahead matters.
    pub(super) fn reads_other_neighbours(&self) -> bool {
        match self {
            Self::BotAt(direction) => direction.as_constant() != Some(0),
            Self::Any(plans) | Self::All(plans) => plans.iter().any(Self::reads_other_neighbours),
            Self::Not(plan) => plan.reads_other_neighbours(),
            Self::Known(_) | Self::Fails | Self::Test(_) => false,
        }
    }

    fn rare(test: RareTest) -> Self {
        Self::Test(Test::Rare(test))
    }

    fn truth(table: &Table) -> Self {
        match table.as_constant() {
            Some(answer) => Self::Known(answer != 0),
            None => Self::rare(RareTest::Holds(Lookup::new(table))),
        }
    }

    fn bot_at(direction: &Number, site: Site) -> Result<Self, Unfolded> {
        let direction = match site.fold_reduced(direction) {
            Err(Unfolded::Fails) => return Ok(Self::Known(false)),
            folded => folded?,
        };
        let relative = |direction: i32, facing: i32| (direction - facing).rem_euclid(4);
        direction
            .combine(&Table::register(Register::D), relative)
            .map(Self::BotAt)
            .ok_or(Unfolded::Opaque)
    }

    fn equals(left: &Value, right: &Value, site: Site) -> Result<Self, Unfolded> {
        let fold = |value: &Value| match value {
            Value::Number(number) => site.fold(number),
            Value::Code(slot) | Value::Type(slot) => site.fold_line(slot),
        };
        let (left_table, right_table) = both(fold(left), fold(right))?;
        let equal = || left_table.combine(&right_table, |left, right| (left == right).into());
        match (left, right) {
            (Value::Number(_), Value::Number(_)) => {
                Ok(Self::truth(&equal().ok_or(Unfolded::Opaque)?))
            }
            (Value::Code(left), Value::Code(right)) if left.part == right.part => {
                if left.whose == right.whose
                    && equal().and_then(|equal| equal.as_constant()) == Some(1)
                {
                    return Ok(Self::Known(true));
                }
                Ok(Self::Test(same_code([(left, &left_table), (right, &right_table)])))
            }
            (Value::Type(_), Value::Type(_)) => Err(Unfolded::Opaque),
            _ => Ok(Self::Known(false)),
        }
    }
}

/// The quickest test that compares these two slots.
fn same_code(mut sides: [(&Slot, &Table); 2]) -> Test {
    sides.sort_by_key(|(slot, _)| slot.whose);
    let part = sides[0].0.part;
    match sides.map(|(slot, line)| (slot.whose, Single::new(line))) {
        [(Whose::Own, Some(own)), (Whose::Opponent, Some(theirs))] => {
            Test::Facing { part, own, theirs }
        }
        [(Whose::Own, Some(left)), (Whose::Own, Some(right))]
            if let Some((left, right)) = left.as_constant().zip(right.as_constant()) =>
        {
            Test::Rare(RareTest::Own { part, lines: [left, right] })
        }
        _ => Test::Rare(RareTest::Same(sides.map(|(slot, line)| Address::new(slot, line)))),
    }
}
