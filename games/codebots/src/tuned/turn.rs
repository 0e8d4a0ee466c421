//! One turn of the game, on specialised code.
//!
//! Its time goes in about equal parts to instructions and to mispredicted branches, so all that
//! is not common is kept out of it.

use super::digit::wrap;
use super::outlook::Outlook;
use super::rare::{self, Turn};
use super::scans::{NO_LINE, NO_ROOM, Scans};
use super::specialiser::Specialiser;
use super::step::Step;
use super::view::View;
use crate::codebook::Id;
use crate::grid::Grid;
use crate::language::tree::{Part, Variable};
use crate::walker::MAX_REFERENCES;
use crate::world::{Bot, Effect};

const C: usize = Variable::C as usize;

/// All that the loop does not need at every step.
pub(super) struct Context {
    pub(super) code: Specialiser,
    pub(super) scans: Scans,
    pub(super) turn: Turn,
}

/// The parts are passed one by one, so that the compiler knows that they do not overlap.
#[inline(never)]
pub(super) fn play(
    context: &mut Context,
    grid: &mut Grid,
    bots: &mut [Bot],
    outlooks: &mut [Outlook],
    draws: &[u8],
) {
    let (outlooks, draws) = (&mut outlooks[..bots.len()], &draws[..bots.len()]);
    for actor in 0..bots.len() {
        let me = &mut bots[actor];
        me.variables[Variable::E as usize] = draws[actor];
        context.turn.references_left = MAX_REFERENCES;
        // Two copies of `play_bot`, each without the other's cases.
        match grid.neighbour(me, me.facing()) {
            None => play_bot(context, grid, bots, outlooks, actor, None),
            Some(opponent) => play_bot(context, grid, bots, outlooks, actor, Some(opponent)),
        }
    }
}

#[inline(always)]
fn play_bot(
    context: &mut Context,
    grid: &mut Grid,
    bots: &mut [Bot],
    outlooks: &mut [Outlook],
    actor: usize,
    opponent: Option<usize>,
) {
    let (me, outlook, facing) =
        (&bots[actor], &mut outlooks[actor], usize::from(opponent.is_some()));
    let mut scan = match outlook.looks_aside() {
        false => outlook.scan(&context.code, &mut context.scans, me, facing),
        true => outlook.scan(&context.code, &mut context.scans, me, grid.pattern(me)),
    };
    if (scan as usize) < context.scans.nodes.len() {
        scan = test_lines(
            context,
            grid,
            bots,
            me,
            opponent.map_or(me, |opponent| &bots[opponent]),
            scan,
        );
    }
    let line = match scan as u8 {
        line @ ..NO_LINE => line,
        NO_LINE => wrap(me.variables[C]),
        NO_ROOM.. => wrap(context.turn.walk_scan(&context.code.book, grid, bots, actor)),
    };

    let me = &mut bots[actor];
    me.variables[C] = wrap(line + 1);
    let marks = std::mem::take(&mut me.marks);
    match (context.code.step(me.code.get(Part::Action, line), line, facing), opponent) {
        (Step::Plain(plain), _) => {
            if opponent.is_none() && plain.moves {
                grid.step(actor, me);
            }
            me.variables[plain.variable as usize] = plain.value.get(&me.variables);
            me.marks = plain.mark;
        }
        (Step::Give(give), Some(opponent)) => {
            let view = View::new(&bots[actor], &bots[opponent]);
            let (id, line) = (
                view.me.code.get(give.part, give.from.get(&view.registers)),
                view.shifted(give.to.get(&view.registers)),
            );
            set_code(
                &context.code,
                &mut bots[opponent],
                &mut outlooks[opponent],
                give.part,
                line,
                id,
            );
        }
        _ => act_rarely(context, grid, bots, outlooks, (actor, line, marks)),
    }
}

#[inline(always)]
fn test_lines(
    context: &mut Context,
    grid: &Grid,
    bots: &[Bot],
    me: &Bot,
    opponent: &Bot,
    scan: u32,
) -> u32 {
    let Context { code, scans, turn } = context;
    let view = View::new(me, opponent);
    view.decide(&scans.nodes, scan, |test, this| {
        turn.test(test, this, me.marks, &view, &code.book, grid, bots)
    })
}

#[inline(always)]
fn set_code(
    code: &Specialiser,
    bot: &mut Bot,
    outlook: &mut Outlook,
    part: Part,
    line: u8,
    id: Id,
) {
    let changes_a_condition = part == Part::Condition && bot.code.get(part, line) != id;
    bot.set_code(part, line, id);
    if changes_a_condition {
        outlook.update(code, bot, line);
    }
}

#[inline(never)]
fn act_rarely(
    context: &mut Context,
    grid: &mut Grid,
    bots: &mut [Bot],
    outlooks: &mut [Outlook],
    (actor, line, marks): (usize, u8, u64),
) {
    let Context { code, turn, .. } = context;
    bots[actor].variables[C] = line;
    match rare::effect(code, grid, bots, turn, actor, marks & code.book.marks_visible_to_if) {
        None => {}
        Some(Effect::SetCode { bot, part, line, id }) => {
            set_code(code, &mut bots[bot], &mut outlooks[bot], part, line, id)
        }
        Some(effect) => effect.apply(actor, grid, bots),
    }
    bots[actor].variables[C] = wrap(bots[actor].variables[C] + 1);
}
