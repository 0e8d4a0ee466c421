//! Specialises a condition, on one line, into a decision graph for each pattern of neighbours.

use rustc_hash::FxHashMap;

use super::table::{Address, Lookup, Site, Table, Tables, Unfolded, both};
use crate::codebook::Id;
use crate::language::tree::{Condition, Number, Part, Slot, Value, Variable, Whose};
use crate::world::{WINDOW, code_mark, variable_mark};
use crate::{LINES, reduce};

/// The sets of occupied neighbours. Bit 0 is the cell ahead, and the others follow clockwise.
pub(super) const PATTERNS: usize = 16;

/// One of the three verdicts below, or the index of a [`Node`].
pub(super) type Target = u32;

/// Stands for a graph that has not been built.
pub(super) const UNBUILT: Target = 0;
pub(super) const FAILS: Target = 1;
pub(super) const FALSE: Target = 2;
pub(super) const TRUE: Target = 3;
pub(super) const FIRST_NODE: Target = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub(super) test: Test,
    pub(super) yes: Target,
    pub(super) no: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Test {
    /// A truth table.
    Holds(Lookup),
    SameCode(Address, Address),
    /// `length` consecutive lines are the same in two places.
    SameRun {
        part: Part,
        places: [(Whose, u8); 2],
        length: u8,
    },
    /// The bot's own mark with this bit is set.
    Marked(u8),
    /// Left to the walker.
    Walk {
        tree: Walked,
        this: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Walked {
    /// An index into [`Graphs::fragments`].
    Fragment(u32),
    Whole(Id),
}

/// A condition with all folded that can be before the neighbours are known.
enum Plan {
    Known(Target),
    Test(Test),
    /// The direction to look in, clockwise from straight ahead.
    BotAt(Table),
    Any(Vec<Plan>),
    All(Vec<Plan>),
    Not(Box<Plan>),
}

/// All the decision graphs of a game, sharing their nodes.
#[derive(Default)]
pub(super) struct Graphs {
    nodes: Vec<Node>,
    known: FxHashMap<Node, Target>,
    pub(super) fragments: Vec<Condition>,
}

impl Graphs {
    /// `None` for a verdict.
    #[inline(always)]
    pub(super) fn node(&self, target: Target) -> Option<&Node> {
        self.nodes.get(target.wrapping_sub(FIRST_NODE) as usize)
    }

    /// Roughly, in bytes.
    pub(super) fn size(&self) -> usize {
        3 * size_of_val(self.nodes.as_slice()) + 256 * self.fragments.len()
    }

    /// Where to begin for each pattern. Holds after the first turn, when `Start` is false.
    pub(super) fn build(
        &mut self,
        condition: &Condition,
        this: u8,
        tables: &mut Tables,
    ) -> [Target; PATTERNS] {
        let plans = [false, true]
            .map(|has_opponent| self.plan(condition, Site { this, has_opponent }, tables));
        std::array::from_fn(|pattern| {
            self.emit(&plans[pattern % 2], pattern, [TRUE, FALSE], tables)
        })
    }

    /// A graph of one node, which hands the whole condition to the walker.
    pub(super) fn walk(&mut self, condition: Id, this: u8) -> Target {
        self.add(Node {
            test: Test::Walk { tree: Walked::Whole(condition), this },
            yes: TRUE,
            no: FALSE,
        })
    }

    fn plan(&mut self, condition: &Condition, site: Site, tables: &mut Tables) -> Plan {
        let mut each = |operands: &[Condition]| {
            operands.iter().map(|operand| self.plan(operand, site, tables)).collect()
        };
        let marked = |mark: u64| Plan::Test(Test::Marked(mark.trailing_zeros() as u8));
        let planned = match condition {
            Condition::Never | Condition::Start => Ok(Plan::Known(FALSE)),
            Condition::Any(operands) => Ok(Plan::Any(each(operands))),
            Condition::All(operands) => Ok(Plan::All(each(operands))),
            Condition::Not(operand) => Ok(Plan::Not(Box::new(self.plan(operand, site, tables)))),
            Condition::BotAt(direction) => plan_bot_at(direction, site),
            Condition::Equals(left, right) => plan_equals(left, right, site, tables),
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
            Unfolded::Fails => Plan::Known(FAILS),
            Unfolded::Opaque => {
                self.fragments.push(condition.clone());
                let tree = Walked::Fragment(self.fragments.len() as u32 - 1);
                Plan::Test(Test::Walk { tree, this: site.this })
            }
        })
    }

    /// Builds from right to left, so that each test knows where its two answers lead.
    fn emit(
        &mut self,
        plan: &Plan,
        pattern: usize,
        [yes, no]: [Target; 2],
        tables: &mut Tables,
    ) -> Target {
        match plan {
            Plan::Known(TRUE) => yes,
            Plan::Known(FALSE) => no,
            Plan::Known(_) => FAILS,
            &Plan::Test(test) => self.add(Node { test, yes, no }),
            Plan::BotAt(direction) => {
                let occupied = |direction| (pattern as i32 >> direction) & 1;
                let plan = match direction.as_constant() {
                    Some(direction) => known(occupied(direction) == 1),
                    None => truth(&direction.map(occupied), tables),
                };
                self.emit(&plan, pattern, [yes, no], tables)
            }
            Plan::Any(plans) => {
                plans.iter().rfold(no, |rest, plan| self.emit(plan, pattern, [yes, rest], tables))
            }
            Plan::All(plans) => {
                plans.iter().rfold(yes, |rest, plan| self.emit(plan, pattern, [rest, no], tables))
            }
            Plan::Not(plan) => self.emit(plan, pattern, [no, yes], tables),
        }
    }

    fn add(&mut self, node: Node) -> Target {
        // A walked test is kept even when its answer is unused: it may fail, or spend references.
        if node.yes == node.no && !matches!(node.test, Test::Walk { .. }) {
            return node.yes;
        }
        let node = self.fused(node).unwrap_or(node);
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as Target - 1 + FIRST_NODE
        })
    }

    /// Joins a comparison of two lines to the comparison of the lines after them.
    fn fused(&self, node: Node) -> Option<Node> {
        let Test::SameRun { part, places, length: 1 } = node.test else { return None };
        let next = *self.node(node.yes)?;
        let Test::SameRun { length, .. } = next.test else { return None };
        let following = places.map(|(whose, line)| (whose, (line + 1) % LINES as u8));
        let joins = next.test == Test::SameRun { part, places: following, length };
        (joins && next.no == node.no && usize::from(length) < WINDOW)
            .then_some(Node { test: Test::SameRun { part, places, length: length + 1 }, ..next })
    }
}

fn known(answer: bool) -> Plan {
    Plan::Known(if answer { TRUE } else { FALSE })
}

fn truth(table: &Table, tables: &mut Tables) -> Plan {
    match table.as_constant() {
        Some(answer) => known(answer != 0),
        None => Plan::Test(Test::Holds(tables.store(table))),
    }
}

fn plan_bot_at(direction: &Number, site: Site) -> Result<Plan, Unfolded> {
    let direction = match site.fold(direction) {
        Err(Unfolded::Fails) => return Ok(known(false)),
        folded => folded?,
    };
    let facing = Table::variable(Whose::Own, Variable::D);
    let relative =
        |direction: i32, facing: i32| (i32::from(reduce(direction)) - facing).rem_euclid(4);
    direction.combine(&facing, relative).map(Plan::BotAt).ok_or(Unfolded::Opaque)
}

fn plan_equals(
    left: &Value,
    right: &Value,
    site: Site,
    tables: &mut Tables,
) -> Result<Plan, Unfolded> {
    let fold = |value: &Value| match value {
        Value::Number(number) => site.fold(number),
        Value::Code(slot) | Value::Type(slot) => site.fold_line(slot),
    };
    let (left_table, right_table) = both(fold(left), fold(right))?;
    let equal = left_table.combine(&right_table, |left, right| (left == right).into());
    match (left, right) {
        (Value::Number(_), Value::Number(_)) => Ok(truth(&equal.ok_or(Unfolded::Opaque)?, tables)),
        (Value::Code(left), Value::Code(right)) if left.part == right.part => {
            if left.whose == right.whose && equal.and_then(|equal| equal.as_constant()) == Some(1) {
                return Ok(known(true));
            }
            Ok(Plan::Test(same_code([(left, &left_table), (right, &right_table)], tables)))
        }
        (Value::Type(_), Value::Type(_)) => Err(Unfolded::Opaque),
        _ => Ok(known(false)),
    }
}

fn same_code(mut sides: [(&Slot, &Table); 2], tables: &mut Tables) -> Test {
    sides.sort_by_key(|(slot, _)| slot.whose);
    let part = sides[0].0.part;
    if let [Some(left), Some(right)] =
        sides.map(|(slot, line)| Some((slot.whose, line.as_constant()? as u8)))
    {
        return Test::SameRun { part, places: [left, right], length: 1 };
    }
    let [left, right] =
        sides.map(|(slot, line)| Address { whose: slot.whose, part, line: tables.store(line) });
    Test::SameCode(left, right)
}
