//! The engine that contests use. It plays exactly as [`walker`] does.
//!
//! - Each (code, line) pair is specialised once. Numbers become tables (`table`), actions become
//!   steps (`step`), and a condition becomes guards on single variables (`guard`) and a decision
//!   graph for each pattern of neighbours (`plan`, `graph`).
//! - The graphs of a bot's lines are joined into one (`scans`), and the bot remembers where that
//!   begins (`outlook`), so most scans test nothing.
//! - What is too rare to be worth specialising is handed to the walker (`rare`).

mod digit;
mod graph;
mod guard;
mod outlook;
mod plan;
mod rare;
mod scans;
mod specialiser;
mod step;
mod table;
mod turn;
mod view;

use self::graph::{Graph, TRUE};
use self::outlook::Outlook;
use self::scans::Scans;
use self::specialiser::{DEFAULT_BUDGET, Specialiser};
use self::table::Site;
use self::turn::Context;
use crate::codebook::Codebook;
use crate::grid::PATTERNS;
use crate::language::tree::Condition;
use crate::world::World;
use crate::{LINES, walker};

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
    outlooks: Vec<Outlook>,
}

impl Engine {
    /// `world` is at the start of a game.
    pub(crate) fn new(book: Codebook, world: World) -> Self {
        Self::with_budget(book, world, DEFAULT_BUDGET)
    }

    fn with_budget(book: Codebook, world: World, budget: usize) -> Self {
        Self {
            context: Context {
                code: Specialiser::new(book, budget),
                scans: Scans::new(budget / 20),
                turn: Default::default(),
            },
            outlooks: vec![Outlook::default(); world.bots.len()],
            world,
        }
    }

    pub(crate) fn book(&self) -> &Codebook {
        &self.context.code.book
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    /// Plays one turn of the game. `draws` holds each bot's new E.
    pub(crate) fn play_turn(&mut self, draws: &[u8]) {
        let Self { context, world, outlooks } = self;
        if world.turn > 0 {
            if context.scans.is_full() {
                context.scans.clear();
                outlooks.iter_mut().for_each(Outlook::forget);
            }
            turn::play(context, &mut world.grid, &mut world.bots, outlooks, draws);
            world.turn += 1;
            return;
        }
        // The first turn is walked, which lets all specialised code take `Start` as false.
        walker::play_turn(&context.code.book, world, draws);
        for (bot, outlook) in world.bots.iter().zip(outlooks) {
            (0..LINES as u8).for_each(|line| outlook.update(&context.code, bot, line));
        }
    }
}

#[cfg(test)]
mod tests;
