//! The engine that contests use. It plays exactly as [`walker`] does.
//!
//! - Each (code, line) pair is specialised once. Numbers become tables (`table`), actions become
//!   steps (`step`), and a condition becomes guards on single variables (`guard`) and a decision
//!   graph for each pattern of neighbours (`plan`, `graph`).
//! - Each bot keeps masks of the lines that can fire (`filter`), so most scans test nothing.
//! - What is too rare to be worth specialising is handed to the walker, piece by piece.

mod digit;
mod filter;
mod graph;
mod guard;
mod plan;
mod specialiser;
mod step;
mod table;
mod turn;
mod view;

use self::filter::Filter;
use self::graph::{Graph, TRUE};
use self::specialiser::{DEFAULT_BUDGET, Specialiser};
use self::table::Site;
use crate::codebook::Codebook;
use crate::language::tree::Condition;
use crate::world::{PATTERNS, World};
use crate::{LINES, walker};

/// Whether `condition`, on `line`, holds in every position after the first turn.
pub(crate) fn is_always_true(condition: &Condition, line: u8) -> bool {
    let table = guard::truth_table(condition, Site { this: line, has_opponent: false });
    table.and_then(|table| table.as_constant()) == Some(1)
        || Graph::new(condition, line).roots == [TRUE; PATTERNS]
}

pub(crate) struct Engine {
    code: Specialiser,
    world: World,
    /// One for each bot.
    filters: Vec<Filter>,
}

impl Engine {
    /// `world` is at the start of a game.
    pub(crate) fn new(book: Codebook, world: World) -> Self {
        Self::with_budget(book, world, DEFAULT_BUDGET)
    }

    fn with_budget(book: Codebook, world: World, budget: usize) -> Self {
        Self {
            code: Specialiser::new(book, budget),
            filters: vec![Filter::default(); world.bots.len()],
            world,
        }
    }

    pub(crate) fn book(&self) -> &Codebook {
        &self.code.book
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    /// Plays one turn of the game. `draws` holds each bot's new E.
    pub(crate) fn play_turn(&mut self, draws: &[u8]) {
        let Self { code, world, filters } = self;
        if world.turn > 0 {
            turn::play(code, &mut world.grid, &mut world.bots, filters, draws);
            world.turn += 1;
            return;
        }
        // The first turn is walked, which lets all specialised code take `Start` as false.
        walker::play_turn(&code.book, world, draws);
        for (bot, filter) in world.bots.iter().zip(filters) {
            (0..LINES as u8).for_each(|line| turn::install(code, bot, line, filter));
        }
    }
}

#[cfg(test)]
mod tests;
