//! One turn of the game, on specialised code.

use super::digit::wrap;
use super::filter::Filter;
use super::graph::{FAILS, TRUE};
use super::specialiser::Specialiser;
use super::step::{RareStep, Step};
use super::view::{Turn, View};
use crate::LINES;
use crate::codebook::Id;
use crate::language::tree::{Part, Variable, Whose};
use crate::walker::MOST_REFERENCES;
use crate::world::{Bot, Effect, Grid};

const C: usize = Variable::C as usize;

/// The parts are passed one by one, so that the compiler knows that they do not overlap.
#[inline(never)]
pub(super) fn play(
    code: &Specialiser,
    grid: &mut Grid,
    bots: &mut [Bot],
    filters: &mut [Filter],
    draws: &[u8],
) {
    let (filters, draws) = (&mut filters[..bots.len()], &draws[..bots.len()]);
    let mut turn = Turn::default();
    for actor in 0..bots.len() {
        let me = &mut bots[actor];
        me.variables[Variable::E as usize] = draws[actor];
        let pattern = grid.pattern(me);
        turn.marks = std::mem::take(&mut me.marks);
        let (candidates, surely) = filters[actor].candidates(pattern, &me.variables);

        turn.references_left = MOST_REFERENCES;
        let place = if candidates & candidates.wrapping_neg() & !surely == 0 {
            candidates
        } else {
            turn.actor = actor;
            scan(code, grid, bots, &mut turn, pattern, candidates, surely)
        };

        let me = &mut bots[actor];
        let line = wrap(if place == 0 {
            me.variables[C]
        } else {
            me.start + place.trailing_zeros() as u8
        });
        me.variables[C] = line;

        let action = me.code.get(Part::Action, line);
        match code.step(action, line, pattern) {
            Step::Nothing => {}
            Step::Move => grid.step(actor, me),
            Step::Set(set) => me.set_variable(set.1, set.0.get(&me.variables)),
            Step::Give(give) => {
                let (part, [from, to]) = &**give;
                let opponent = grid.last_ahead(me);
                let view = View::new(&bots[actor], &bots[opponent]);
                let id = bots[actor].code.get(*part, from.get(&view.registers));
                let (_, line) = view.locate(Whose::Opponent, to.get(&view.registers));
                bots[opponent].set_code(*part, line, id);
                if *part == Part::Condition {
                    install(code, &bots[opponent], line, &mut filters[opponent]);
                }
            }
            Step::Rare(_) => {
                turn.actor = actor;
                turn.marks &= code.book.marks_visible_to_if;
                let effect = act(code, grid, bots, &mut turn, action, line, pattern)
                    .unwrap_or(Effect::Nothing);
                effect.apply(actor, grid, bots);
                if let Effect::SetCode { bot, part: Part::Condition, line, .. } = effect {
                    install(code, &bots[bot], line, &mut filters[bot]);
                }
            }
        }
        let counter = &mut bots[actor].variables[C];
        *counter = wrap(*counter + 1);
    }
}

/// Drops candidates from the front, until the first is one that fires or none is left.
#[inline(always)]
fn scan(
    code: &Specialiser,
    grid: &Grid,
    bots: &[Bot],
    turn: &mut Turn,
    pattern: usize,
    mut candidates: u32,
    surely: u32,
) -> u32 {
    let me = &bots[turn.actor];
    let view = View::new(me, &bots[grid.last_ahead(me)]);
    loop {
        let line = wrap(me.start + candidates.trailing_zeros() as u8);
        let graph = &code.trigger(me.code.get(Part::Condition, line), line).graph;
        if view.decide(graph, pattern, |test| turn.test(test, &view, line, &code.book, grid, bots))
            == TRUE
        {
            return candidates;
        }
        candidates &= candidates - 1;
        if candidates & candidates.wrapping_neg() & !surely == 0 {
            return candidates;
        }
    }
}

/// What any action does, following a chain of `If`s to its end.
#[inline(never)]
fn act(
    code: &Specialiser,
    grid: &Grid,
    bots: &[Bot],
    turn: &mut Turn,
    mut action: Id,
    mut this: u8,
    pattern: usize,
) -> Option<Effect> {
    let (actor, me) = (turn.actor, &bots[turn.actor]);
    let opponent = grid.last_ahead(me);
    let view = View::new(me, &bots[opponent]);
    let bot = |whose| if whose == Whose::Own { actor } else { opponent };
    let set_code = |whose, part, line, id| Effect::SetCode {
        bot: bot(whose),
        part,
        line: view.locate(whose, line).1,
        id,
    };
    turn.entered.clear();
    loop {
        let step = match code.step(action, this, pattern) {
            Step::Nothing => return None,
            Step::Move => return Some(Effect::Move),
            Step::Set(set) => {
                return Some(Effect::SetVariable {
                    bot: actor,
                    variable: set.1,
                    value: set.0.get(&view.registers),
                });
            }
            Step::Give(give) => {
                let (part, [from, to]) = &**give;
                let id = me.code.get(*part, from.get(&view.registers));
                return Some(set_code(Whose::Opponent, *part, to.get(&view.registers), id));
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
                return turn
                    .walk(&code.book, grid, bots, |walk, entered| walk.act(action, this, entered));
            }
            RareStep::If { .. } if turn.entered.contains(&action) => return None,
            RareStep::If { test, branches } => {
                turn.entered.push(action);
                let verdict = view.decide(test, pattern, |test| {
                    turn.test(test, &view, this, &code.book, grid, bots)
                });
                let branch =
                    branches[usize::from(verdict == TRUE)].as_ref().filter(|_| verdict != FAILS)?;
                (action, this) = (view.read(branch), branch.line.get(&view.registers));
            }
        }
    }
}

/// Brings a bot's filter up to date with the condition on one of its lines.
#[inline(never)]
pub(super) fn install(code: &Specialiser, bot: &Bot, line: u8, filter: &mut Filter) {
    filter.install(
        wrap(line + LINES as u8 - bot.start),
        code.trigger(bot.code.get(Part::Condition, line), line),
    );
}
