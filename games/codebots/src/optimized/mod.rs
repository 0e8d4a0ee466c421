//! The engine that contests use. It plays exactly as [`interpreter`] does.
//!
//! - Each (code, line) pair is specialised once. Numbers become tables (`table`), actions become
//!   steps (`step`), and a condition becomes guards on single variables (`guard`) and a decision
//!   graph for each pattern of neighbours (`plan`, `graph`).
//! - The graphs of a bot's lines are joined into one (`scans`), and the bot remembers where that
//!   begins (`scan_cache`), so most scans test nothing.
//! - What is too rare to be worth specialising is handed to the interpreter (`slow_path`).

mod digit;
mod graph;
mod guard;
mod plan;
mod scan_cache;
mod scans;
mod slow_path;
mod specialiser;
mod step;
mod table;
mod turn;
mod view;

use self::graph::{Graph, TRUE};
use self::scan_cache::ScanCache;
use self::scans::Scans;
use self::specialiser::{DEFAULT_BUDGET, Specialiser};
use self::table::Site;
use self::turn::Context;
use crate::code_table::CodeTable;
use crate::grid::PATTERNS;
use crate::language::tree::Condition;
use crate::world::World;
use crate::{LINES, interpreter};

/// Whether `condition`, on `line`, holds in every position after the first turn.
pub(crate) fn is_always_true(condition: &Condition, line: u8) -> bool {
    let table = guard::truth_table(condition, Site { this: line, has_opponent: false });
    table.and_then(|table| table.as_constant()) == Some(1)
        || Graph::new(condition, line).roots == [TRUE; PATTERNS]
}

pub(crate) struct Engine {
    context: Context,
    world: World,
    /// One for each bot.
    scan_caches: Vec<ScanCache>,
}

impl Engine {
    /// `world` is at the start of a match.
    pub(crate) fn new(code_table: CodeTable, world: World) -> Self {
        Self::with_budget(code_table, world, DEFAULT_BUDGET)
    }

    fn with_budget(code_table: CodeTable, world: World, budget: usize) -> Self {
        Self {
            context: Context {
                code: Specialiser::new(code_table, budget),
                scans: Scans::new(budget / 20),
                turn: Default::default(),
            },
            scan_caches: vec![ScanCache::default(); world.bots.len()],
            world,
        }
    }

    pub(crate) fn code_table(&self) -> &CodeTable {
        &self.context.code.code_table
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    /// Plays one turn of the match. `draws` holds each bot's new E.
    pub(crate) fn play_turn(&mut self, draws: &[u8]) {
        let Self { context, world, scan_caches } = self;
        if world.turn > 0 {
            if context.scans.is_full() {
                context.scans.clear();
                scan_caches.iter_mut().for_each(ScanCache::invalidate);
            }
            turn::play(context, &mut world.grid, &mut world.bots, scan_caches, draws);
            world.turn += 1;
            return;
        }
        // The first turn is interpreted, which lets all specialised code take `Start` as false.
        interpreter::play_turn(&context.code.code_table, world, draws);
        for (bot, scan_cache) in world.bots.iter().zip(scan_caches) {
            (0..LINES as u8).for_each(|line| scan_cache.update(&context.code, bot, line));
        }
    }
}

#[cfg(test)]
mod tests;
