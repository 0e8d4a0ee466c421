//! The tests and actions that are too rare for the main loop, and the hand-over to the interpreter.

use super::digit::wrap;
use super::graph::{FAILS, RareTest, TRUE};
use super::specialiser::Specialiser;
use super::step::{RareStep, Step};
use super::view::View;
use crate::LINES;
use crate::bot::Bot;
use crate::code::Id;
use crate::code_table::CodeTable;
use crate::grid::Grid;
use crate::interpreter::Interpreter;
use crate::language::tree::{Part, Variable, Whose};
use crate::world::Effect;

/// What a bot uses up in its turn.
#[derive(Default)]
pub(super) struct TurnState {
    pub(super) references_left: u8,
    /// The `If`s that it has entered.
    entered: Vec<Id>,
}

impl TurnState {
    /// `marks` are the bot's own, as its `Modified` sees them.
    #[allow(clippy::too_many_arguments)]
    #[inline(never)]
    pub(super) fn test(
        &mut self,
        test: &RareTest,
        this: u8,
        marks: u64,
        view: &View,
        code_table: &CodeTable,
        grid: &Grid,
        bots: &[Bot],
    ) -> Option<bool> {
        let condition = match test {
            &RareTest::Own { part, lines } => {
                let [left, right] = lines.map(|line| view.me.code.get(part, line as u8));
                return Some(left == right);
            }
            RareTest::Same([left, right]) => return Some(view.read(left) == view.read(right)),
            RareTest::Holds(table) => return Some(table.get(&view.registers) != 0),
            RareTest::Marked(mark) => return Some(marks & mark != 0),
            RareTest::Interpret(Some(fragment)) => fragment,
            RareTest::Interpret(None) => {
                &code_table.conditions[usize::from(view.me.code.get(Part::Condition, this))].tree
            }
        };
        self.interpret(code_table, grid, bots, grid.index_of(view.me), marks, |interpreter, _| {
            interpreter.test(condition, this)
        })
    }

    /// The line that the bot runs.
    #[cold]
    pub(super) fn interpret_scan(
        &mut self,
        code_table: &CodeTable,
        grid: &Grid,
        bots: &[Bot],
        actor: usize,
    ) -> u8 {
        let fired =
            self.interpret(code_table, grid, bots, actor, bots[actor].marks, |interpreter, _| {
                interpreter.first_true_line()
            });
        fired.unwrap_or(bots[actor].get(Variable::C))
    }

    fn interpret<T>(
        &mut self,
        code_table: &CodeTable,
        grid: &Grid,
        bots: &[Bot],
        actor: usize,
        marks: u64,
        run: impl FnOnce(&mut Interpreter, &mut Vec<Id>) -> T,
    ) -> T {
        let references_left = self.references_left;
        let mut interpreter = Interpreter {
            code_table,
            grid,
            bots,
            first_turn: false,
            actor,
            marks,
            references_left,
            copied_from: None,
        };
        let result = run(&mut interpreter, &mut self.entered);
        self.references_left = interpreter.references_left;
        result
    }
}

/// What the action on line C does, following a chain of `If`s to its end.
#[inline(always)]
pub(super) fn effect(
    code: &Specialiser,
    grid: &Grid,
    bots: &[Bot],
    turn: &mut TurnState,
    actor: usize,
    marks: u64,
) -> Option<Effect> {
    let me = &bots[actor];
    let (pattern, opponent) = (grid.pattern(me), grid.neighbour(me, me.facing()).unwrap_or(actor));
    let view = View::new(me, &bots[opponent]);
    let bot = |whose| if whose == Whose::Own { actor } else { opponent };
    let set_code = |whose, part, line, id| Effect::SetCode {
        bot: bot(whose),
        part,
        line: view.locate(whose, line).1,
        id,
    };

    let mut this = me.get(Variable::C);
    let mut action = me.code.get(Part::Action, this);
    turn.entered.clear();
    loop {
        let step = match code.step(action, this, pattern % 2) {
            Step::Simple(simple) if simple.mark == 0 => {
                return simple.moves.then_some(Effect::Move);
            }
            Step::Simple(set) => {
                let stored = set.value.get(&view.registers);
                let value = if set.variable == Variable::C {
                    wrap(stored + LINES as u8 - 1)
                } else {
                    stored
                };
                return Some(Effect::SetVariable { bot: actor, variable: set.variable, value });
            }
            Step::CopyToOpponent(copy) => {
                let id = me.code.get(copy.part, copy.from.get(&view.registers));
                return Some(set_code(
                    Whose::Opponent,
                    copy.part,
                    copy.to.get(&view.registers),
                    id,
                ));
            }
            Step::Rare(step) => step,
        };
        match &**step {
            RareStep::CopyCode { from, to } => {
                return Some(set_code(
                    to.whose,
                    to.part,
                    to.line.get(&view.registers),
                    view.read(from),
                ));
            }
            &RareStep::CopyNumber { ref from, whose, variable } => {
                let value = from.get(&view.registers);
                let value =
                    if variable == Variable::C { view.locate(whose, value).1 } else { value };
                return Some(Effect::SetVariable { bot: bot(whose), variable, value });
            }
            RareStep::Interpret => {
                return turn.interpret(
                    &code.code_table,
                    grid,
                    bots,
                    actor,
                    marks,
                    |interpreter, entered| interpreter.act(action, this, entered),
                );
            }
            RareStep::If { .. } if turn.entered.contains(&action) => return None,
            RareStep::If { test, branches } => {
                turn.entered.push(action);
                let rare =
                    |test: &_, _| turn.test(test, this, marks, &view, &code.code_table, grid, bots);
                let verdict = view.decide(&test.nodes, test.roots[pattern], rare);
                let branch =
                    branches[usize::from(verdict == TRUE)].as_ref().filter(|_| verdict != FAILS)?;
                (action, this) = (view.read(branch), branch.line.get(&view.registers));
            }
        }
    }
}
