//! Splits off the parts of a condition that test just one of the bot's own variables.

use super::table::{Register, Site, Table};
use crate::LINES;
use crate::language::tree::{Condition, Value};

/// Each one costs every turn a little, so only the two that programs test most are guarded.
pub(super) const GUARDED: [Register; 2] = [Register::A, Register::E];

/// For each of [`GUARDED`], a bit for each value with which the condition can be true.
pub(super) type Guards = [u32; GUARDED.len()];

pub(super) const OPEN: Guards = [(1 << LINES) - 1; GUARDED.len()];

/// A line fires exactly when its guards are open and the condition that is returned is true.
///
/// This holds because a scan takes failure as false, so the order within an `All` matters only
/// for the references that are spent.
pub(super) fn split(condition: &Condition, this: u8) -> (Guards, Condition) {
    if follows_references(condition) {
        return (OPEN, condition.clone());
    }
    let mut guards = OPEN;
    let rest = take_guards(condition, Site { this, has_opponent: false }, &mut guards);
    (guards, rest)
}

fn take_guards(condition: &Condition, site: Site, guards: &mut Guards) -> Condition {
    if let Condition::All(operands) = condition {
        return Condition::All(
            operands.iter().map(|operand| take_guards(operand, site, guards)).collect(),
        );
    }
    let table = truth_table(condition, site);
    let Some((register, values)) = table.as_ref().and_then(Table::as_single) else {
        return condition.clone();
    };
    let Some(guard) = GUARDED.iter().position(|&guarded| guarded == register) else {
        return condition.clone();
    };
    guards[guard] &= values.iter().rfold(0, |bits, &holds| bits << 1 | holds as u32);
    Condition::All(Vec::new())
}

/// The table of a condition that only compares numbers, and never fails.
pub(super) fn truth_table(condition: &Condition, site: Site) -> Option<Table> {
    let join = |operands: &[Condition], start, join: fn(i32, i32) -> i32| {
        let mut tables = operands.iter().map(|operand| truth_table(operand, site));
        tables.try_fold(Table::constant(start), |joined, table| joined.combine(&table?, join))
    };
    match condition {
        Condition::Equals(Value::Number(left), Value::Number(right)) => site
            .fold(left)
            .ok()?
            .combine(&site.fold(right).ok()?, |left, right| (left == right).into()),
        Condition::Not(operand) => Some(truth_table(operand, site)?.map(|holds| 1 - holds)),
        Condition::Any(operands) => join(operands, 0, i32::max),
        Condition::All(operands) => join(operands, 1, i32::min),
        _ => None,
    }
}

fn follows_references(condition: &Condition) -> bool {
    match condition {
        Condition::Follow(_) => true,
        Condition::Not(operand) => follows_references(operand),
        Condition::Any(operands) | Condition::All(operands) => {
            operands.iter().any(follows_references)
        }
        _ => false,
    }
}
