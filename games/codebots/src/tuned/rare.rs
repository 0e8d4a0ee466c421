//! The tests and actions that are too rare for the main loop, and the hand-over to the walker.

use super::digit::wrap;
use super::graph::{FAILS, RareTest, TRUE};
use super::specialiser::Specialiser;
use super::step::{RareStep, Step};
use super::view::View;
use crate::LINES;
use crate::codebook::{Codebook, Id};
use crate::grid::Grid;
use crate::language::tree::{Part, Variable, Whose};
use crate::walker::Walk;
use crate::world::{Bot, Effect};

/// What a bot uses up in its turn.
#[derive(Default)]
pub(super) struct Turn {
    pub(super) references_left: u8,
    /// The `If`s that it has entered.
    entered: Vec<Id>,
}

impl Turn {
    /// `marks` are the bot's own, as its `Modified` sees them.
    #[allow(clippy::too_many_arguments)]
    #[inline(never)]
    pub(super) fn test(
        &mut self,
        test: &RareTest,
        this: u8,
        marks: u64,
        view: &View,
        book: &Codebook,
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
            RareTest::Walk(Some(fragment)) => fragment,
            RareTest::Walk(None) => {
                &book.conditions[usize::from(view.me.code.get(Part::Condition, this))].tree
            }
        };
        self.walk(book, grid, bots, grid.index_of(view.me), marks, |walk, _| {
            walk.test(condition, this)
        })
    }

    /// The line that the bot runs.
    #[cold]
    pub(super) fn walk_scan(
        &mut self,
        book: &Codebook,
        grid: &Grid,
        bots: &[Bot],
        actor: usize,
    ) -> u8 {
        let fired =
            self.walk(book, grid, bots, actor, bots[actor].marks, |walk, _| walk.first_true_line());
        fired.unwrap_or(bots[actor].get(Variable::C))
    }

    fn walk<T>(
        &mut self,
        book: &Codebook,
        grid: &Grid,
        bots: &[Bot],
        actor: usize,
        marks: u64,
        run: impl FnOnce(&mut Walk, &mut Vec<Id>) -> T,
    ) -> T {
        let references_left = self.references_left;
        let mut walk = Walk {
            book,
            grid,
            bots,
            first_turn: false,
            actor,
            marks,
            references_left,
            copied_from: None,
        };
        let result = run(&mut walk, &mut self.entered);
        self.references_left = walk.references_left;
        result
    }
}

/// What the action on line C does, following a chain of `If`s to its end.
#[inline(always)]
pub(super) fn effect(
    code: &Specialiser,
    grid: &Grid,
    bots: &[Bot],
    turn: &mut Turn,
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
            Step::Plain(plain) if plain.mark == 0 => return plain.moves.then_some(Effect::Move),
            Step::Plain(set) => {
                let stored = set.value.get(&view.registers);
                let value = if set.variable == Variable::C {
                    wrap(stored + LINES as u8 - 1)
                } else {
                    stored
                };
                return Some(Effect::SetVariable { bot: actor, variable: set.variable, value });
            }
            Step::Give(give) => {
                let id = me.code.get(give.part, give.from.get(&view.registers));
                return Some(set_code(
                    Whose::Opponent,
                    give.part,
                    give.to.get(&view.registers),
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
            RareStep::Walk => {
                return turn.walk(&code.book, grid, bots, actor, marks, |walk, entered| {
                    walk.act(action, this, entered)
                });
            }
            RareStep::If { .. } if turn.entered.contains(&action) => return None,
            RareStep::If { test, branches } => {
                turn.entered.push(action);
                let rare =
                    |test: &_, _| turn.test(test, this, marks, &view, &code.book, grid, bots);
                let verdict = view.decide(&test.nodes, test.roots[pattern], rare);
                let branch =
                    branches[usize::from(verdict == TRUE)].as_ref().filter(|_| verdict != FAILS)?;
                (action, this) = (view.read(branch), branch.line.get(&view.registers));
            }
        }
    }
}
