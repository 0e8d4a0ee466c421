//! One turn of a match, on specialised code.
//!
//! Its time goes in about equal parts to instructions and to mispredicted branches, so all that
//! is not common is kept out of it.

use super::digit::wrap;
use super::scan_cache::ScanCache;
use super::scans::{NO_LINE, SCANS_FULL, Scans};
use super::slow_path::{self, TurnState};
use super::specialiser::Specialiser;
use super::step::Step;
use super::view::View;
use crate::bot::Bot;
use crate::code::Id;
use crate::grid::Grid;
use crate::interpreter::MAX_REFERENCES;
use crate::language::tree::{Part, Variable};
use crate::world::Effect;

const C: usize = Variable::C as usize;

/// All that the loop does not need at every step.
pub(super) struct Context {
    pub(super) code: Specialiser,
    pub(super) scans: Scans,
    pub(super) turn: TurnState,
}

/// The parts are passed one by one, so that the compiler knows that they do not overlap.
#[inline(never)]
pub(super) fn play(
    context: &mut Context,
    grid: &mut Grid,
    bots: &mut [Bot],
    scan_caches: &mut [ScanCache],
    draws: &[u8],
) {
    let (scan_caches, draws) = (&mut scan_caches[..bots.len()], &draws[..bots.len()]);
    for actor in 0..bots.len() {
        let me = &mut bots[actor];
        me.variables[Variable::E as usize] = draws[actor];
        context.turn.references_left = MAX_REFERENCES;
        // Two copies of `play_bot`, each without the other's cases.
        match grid.neighbour(me, me.facing()) {
            None => play_bot(context, grid, bots, scan_caches, actor, None),
            Some(opponent) => play_bot(context, grid, bots, scan_caches, actor, Some(opponent)),
        }
    }
}

#[inline(always)]
fn play_bot(
    context: &mut Context,
    grid: &mut Grid,
    bots: &mut [Bot],
    scan_caches: &mut [ScanCache],
    actor: usize,
    opponent: Option<usize>,
) {
    let (me, scan_cache, facing) =
        (&bots[actor], &mut scan_caches[actor], usize::from(opponent.is_some()));
    let mut scan = match scan_cache.reads_other_neighbours() {
        false => scan_cache.scan(&context.code, &mut context.scans, me, facing),
        true => scan_cache.scan(&context.code, &mut context.scans, me, grid.pattern(me)),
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
        SCANS_FULL.. => {
            wrap(context.turn.interpret_scan(&context.code.code_table, grid, bots, actor))
        }
    };

    let me = &mut bots[actor];
    me.variables[C] = wrap(line + 1);
    let marks = std::mem::take(&mut me.marks);
    match (context.code.step(me.code.get(Part::Action, line), line, facing), opponent) {
        (Step::Simple(simple), _) => {
            if opponent.is_none() && simple.moves {
                grid.step(actor, me);
            }
            me.variables[simple.variable as usize] = simple.value.get(&me.variables);
            me.marks = simple.mark;
        }
        (Step::CopyToOpponent(copy), Some(opponent)) => {
            let view = View::new(&bots[actor], &bots[opponent]);
            let (id, line) = (
                view.me.code.get(copy.part, copy.from.get(&view.registers)),
                view.shifted(copy.to.get(&view.registers)),
            );
            set_code(
                &context.code,
                &mut bots[opponent],
                &mut scan_caches[opponent],
                copy.part,
                line,
                id,
            );
        }
        _ => run_rare_step(context, grid, bots, scan_caches, (actor, line, marks)),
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
        turn.test(test, this, me.marks, &view, &code.code_table, grid, bots)
    })
}

#[inline(always)]
fn set_code(
    code: &Specialiser,
    bot: &mut Bot,
    scan_cache: &mut ScanCache,
    part: Part,
    line: u8,
    id: Id,
) {
    let changes_a_condition = part == Part::Condition && bot.code.get(part, line) != id;
    bot.set_code(part, line, id);
    if changes_a_condition {
        scan_cache.update(code, bot, line);
    }
}

#[inline(never)]
fn run_rare_step(
    context: &mut Context,
    grid: &mut Grid,
    bots: &mut [Bot],
    scan_caches: &mut [ScanCache],
    (actor, line, marks): (usize, u8, u64),
) {
    let Context { code, turn, .. } = context;
    bots[actor].variables[C] = line;
    match slow_path::effect(
        code,
        grid,
        bots,
        turn,
        actor,
        marks & code.code_table.marks_visible_to_if,
    ) {
        None => {}
        Some(Effect::SetCode { bot, part, line, id }) => {
            set_code(code, &mut bots[bot], &mut scan_caches[bot], part, line, id)
        }
        Some(effect) => effect.apply(actor, grid, bots),
    }
    bots[actor].variables[C] = wrap(bots[actor].variables[C] + 1);
}
