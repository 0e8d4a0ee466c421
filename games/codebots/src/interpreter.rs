//! The definition of a turn: a plain tree-walking interpreter.
//!
//! An evaluation gives `None` when it *fails*: it needs an opponent and there is none, or it
//! follows too many references.

use crate::bot::{Bot, code_mark, variable_mark};
use crate::code::Id;
use crate::code_table::CodeTable;
use crate::grid::Grid;
use crate::language::tree::{Action, Condition, Number, Part, Slot, Value, Variable, Whose};
use crate::world::{Effect, World};
use crate::{LINES, reduce};

/// How many `Cond` and `OCond` references one bot may follow in a turn. This ends cycles.
pub(crate) const MAX_REFERENCES: u8 = 64;

/// Plays one turn of the match. `draws` holds each bot's new E.
pub(crate) fn play_turn(code_table: &CodeTable, world: &mut World, draws: &[u8]) {
    for (actor, &draw) in draws.iter().enumerate() {
        play_bot(code_table, world, actor, draw);
    }
    world.turn += 1;
}

/// What a bot did in its turn.
#[derive(Clone, Copy)]
pub(crate) struct ActionResult {
    /// The line whose action it ran.
    pub(crate) line: u8,
    pub(crate) effect: Effect,
    /// Set if the effect was to copy code over different code.
    pub(crate) copied_from: Option<Location>,
}

pub(crate) fn play_bot(
    code_table: &CodeTable,
    world: &mut World,
    actor: usize,
    draw: u8,
) -> ActionResult {
    const C: usize = Variable::C as usize;
    world.bots[actor].variables[Variable::E as usize] = draw;

    let marks = world.bots[actor].marks;
    let mut scan = Interpreter::new(code_table, world, actor, marks, MAX_REFERENCES);
    let (fired, references_left) = (scan.first_true_line(), scan.references_left);

    let bot = &mut world.bots[actor];
    let line = fired.unwrap_or(bot.variables[C]);
    bot.variables[C] = line;
    bot.marks = 0;

    let action = bot.code.get(Part::Action, line);
    let marks = marks & code_table.marks_visible_to_if;
    let mut interpreter = Interpreter::new(code_table, world, actor, marks, references_left);
    let effect = interpreter.act(action, line, &mut Vec::new()).unwrap_or(Effect::Nothing);
    let copied_from = interpreter.copied_from.filter(|_| {
        matches!(effect, Effect::SetCode { bot, part, line, id } if world.bots[bot].code.get(part, line) != id)
    });
    effect.apply(actor, &mut world.grid, &mut world.bots);

    let counter = &mut world.bots[actor].variables[C];
    *counter = reduce(*counter + 1);
    ActionResult { line, effect, copied_from }
}

/// What each of the bot's conditions would come to in a scan that began now and did not stop.
pub(crate) fn test_all(
    code_table: &CodeTable,
    world: &World,
    actor: usize,
) -> [Option<bool>; LINES] {
    let bot = &world.bots[actor];
    let mut scan = Interpreter::new(code_table, world, actor, bot.marks, MAX_REFERENCES);
    let mut values = [None; LINES];
    for line in (0..LINES as u8).map(|step| reduce(bot.start + step)) {
        let condition = &code_table.conditions[usize::from(bot.code.get(Part::Condition, line))];
        values[usize::from(line)] = scan.test(&condition.tree, line);
    }
    values
}

/// One bot's view of the world, for evaluating code without changing anything.
pub(crate) struct Interpreter<'a> {
    pub(crate) code_table: &'a CodeTable,
    pub(crate) grid: &'a Grid,
    pub(crate) bots: &'a [Bot],
    pub(crate) first_turn: bool,
    pub(crate) actor: usize,
    /// The bot's own marks, as its `Modified` sees them.
    pub(crate) marks: u64,
    pub(crate) references_left: u8,
    /// Where the last `Copy` of code read it.
    pub(crate) copied_from: Option<Location>,
}

/// A [`Slot`] resolved to a bot and one of its real lines.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub(crate) bot: usize,
    pub(crate) line: u8,
}

/// What `Equals` compares. Different kinds are unequal.
#[derive(PartialEq, Eq)]
enum Compared {
    Number(i32),
    Code(Part, Id),
    Type(u32),
}

impl<'a> Interpreter<'a> {
    fn new(
        code_table: &'a CodeTable,
        world: &'a World,
        actor: usize,
        marks: u64,
        references_left: u8,
    ) -> Self {
        let World { grid, bots, turn, .. } = world;
        Self {
            code_table,
            grid,
            bots,
            first_turn: *turn == 0,
            actor,
            marks,
            references_left,
            copied_from: None,
        }
    }

    pub(crate) fn first_true_line(&mut self) -> Option<u8> {
        let (start, code) = (self.me().start, self.me().code);
        (0..LINES as u8).map(|step| reduce(start + step)).find(|&line| {
            let condition =
                &self.code_table.conditions[usize::from(code.get(Part::Condition, line))];
            self.test(&condition.tree, line) == Some(true)
        })
    }

    /// Runs `action` as line `this`. `entered` holds the `If`s that led here.
    pub(crate) fn act(&mut self, action: Id, this: u8, entered: &mut Vec<Id>) -> Option<Effect> {
        Some(match &self.code_table.actions[usize::from(action)].tree {
            Action::Nothing | Action::Flag => Effect::Nothing,
            Action::Move if self.bot(Whose::Opponent).is_some() => Effect::Nothing,
            Action::Move => Effect::Move,
            &Action::CopyNumber { ref from, whose, variable } => {
                let value = reduce(self.number(from, this)?);
                let value = reduce(value + self.shift(whose, variable)?);
                Effect::SetVariable { bot: self.bot(whose)?, variable, value }
            }
            Action::CopyCode { from, to } => {
                let id = self.read(from, this)?;
                self.copied_from = self.locate(from, this);
                let Location { bot, line } = self.locate(to, this)?;
                Effect::SetCode { bot, part: to.part, line, id }
            }
            Action::If { .. } if entered.contains(&action) => Effect::Nothing,
            Action::If { test, then, otherwise } => {
                entered.push(action);
                let branch = if self.test(test, this)? { then } else { otherwise };
                let line = reduce(self.number(&branch.line, this)?);
                return self.act(self.read(branch, this)?, line, entered);
            }
        })
    }

    pub(crate) fn test(&mut self, condition: &Condition, this: u8) -> Option<bool> {
        Some(match condition {
            Condition::Never => false,
            Condition::Start => self.first_turn,
            Condition::BotAt(direction) => self.number(direction, this).is_some_and(|direction| {
                self.grid.neighbour(self.me(), reduce(direction)).is_some()
            }),
            Condition::Equals(left, right) => self.value(left, this)? == self.value(right, this)?,
            &Condition::VariableModified(whose, variable) => {
                self.marks_of(self.bot(whose)?) & variable_mark(variable) != 0
            }
            Condition::CodeModified(slot) => {
                let Location { bot, line } = self.locate(slot, this)?;
                self.marks_of(bot) & code_mark(slot.part, line) != 0
            }
            Condition::Replaced(slot) => {
                let Location { bot, line } = self.locate(slot, this)?;
                let bot = &self.bots[bot];
                let (original, _) = &self.code_table.programs[usize::from(bot.entry)];
                bot.code.get(slot.part, line) != original.get(slot.part, line)
            }
            Condition::Any(operands) => self.reaches(true, operands, this)?,
            Condition::All(operands) => !self.reaches(false, operands, this)?,
            Condition::Not(operand) => !self.test(operand, this)?,
            Condition::Follow(slot) => {
                let id = self.read(slot, this)?;
                self.references_left = self.references_left.checked_sub(1)?;
                self.test(&self.code_table.conditions[usize::from(id)].tree, this)?
            }
        })
    }

    /// Tests `operands` from the left, and stops at the first that gives `answer`.
    fn reaches(&mut self, answer: bool, operands: &[Condition], this: u8) -> Option<bool> {
        for operand in operands {
            if self.test(operand, this)? == answer {
                return Some(true);
            }
        }
        Some(false)
    }

    fn value(&self, value: &Value, this: u8) -> Option<Compared> {
        Some(match value {
            Value::Number(number) => Compared::Number(self.number(number, this)?),
            Value::Code(slot) => Compared::Code(slot.part, self.read(slot, this)?),
            Value::Type(slot) => Compared::Type(self.code_table.type_of(
                slot.whose,
                slot.part,
                self.read(slot, this)?,
            )),
        })
    }

    fn number(&self, number: &Number, this: u8) -> Option<i32> {
        match number {
            &Number::Literal(literal) => Some(literal),
            Number::This => Some(this.into()),
            &Number::Variable(whose, variable) => {
                let value = self.bots[self.bot(whose)?].get(variable);
                Some(reduce(i32::from(value) - i32::from(self.shift(whose, variable)?)).into())
            }
            Number::Arithmetic(operator, operands) if operator.divides() => {
                match self.number(&operands[1], this)? {
                    0 => Some(0),
                    divisor => Some(operator.apply(self.number(&operands[0], this)?, divisor)),
                }
            }
            Number::Arithmetic(operator, operands) => {
                let first = self.number(&operands[0], this)?;
                operands[1..].iter().try_fold(first, |total, operand| {
                    Some(operator.apply(total, self.number(operand, this)?))
                })
            }
        }
    }

    fn read(&self, slot: &Slot, this: u8) -> Option<Id> {
        let Location { bot, line } = self.locate(slot, this)?;
        Some(self.bots[bot].code.get(slot.part, line))
    }

    fn locate(&self, slot: &Slot, this: u8) -> Option<Location> {
        let line = reduce(self.number(&slot.line, this)?) + self.offset(slot.whose)?;
        Some(Location { bot: self.bot(slot.whose)?, line: reduce(line) })
    }

    /// How far a variable's real value lies from the one that is seen: only C is shifted.
    fn shift(&self, whose: Whose, variable: Variable) -> Option<u8> {
        if variable == Variable::C { self.offset(whose) } else { Some(0) }
    }

    fn offset(&self, whose: Whose) -> Option<u8> {
        match whose {
            Whose::Own => Some(0),
            Whose::Opponent => Some(self.bots[self.bot(whose)?].offset),
        }
    }

    fn marks_of(&self, bot: usize) -> u64 {
        if bot == self.actor { self.marks } else { self.bots[bot].marks }
    }

    fn bot(&self, whose: Whose) -> Option<usize> {
        match whose {
            Whose::Own => Some(self.actor),
            Whose::Opponent => self.grid.neighbour(self.me(), self.me().facing()),
        }
    }

    fn me(&self) -> &Bot {
        &self.bots[self.actor]
    }
}
