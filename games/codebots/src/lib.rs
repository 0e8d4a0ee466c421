//! Code Bots 2: 24-line event-driven programs that overwrite each other's code on a grid.
//!
//! ```
//! use hilltop_codebots::GAME;
//! use hilltop_engine::{Entry, MatchSpec, Players, Progress, Rules, Seed};
//!
//! let rules = Rules::new(GAME.info(), None, &[("turns", "1"), ("copies", "5")])?;
//! let entry = Entry::new("Mover", "bot", "Start: Move");
//! let mut state = GAME.start(&MatchSpec::new(rules, Seed::new("7"), vec![entry]), &[])?;
//!
//! // Nobody overwrites their flags, so all five copies score for their entry.
//! let Progress::Over(outcome) = state.step(&mut Players::new(1, Vec::new()))? else { panic!() };
//! assert_eq!(outcome.scores[0].0, 5.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `language` reads programs, `code_table` numbers their texts, and `world` holds a position.
//! `interpreter` defines a turn; `optimized` plays the same turn faster.

mod bot;
mod breeding;
mod cache;
mod check;
mod code;
mod code_table;
mod edition;
mod frame_recorder;
mod game;
mod grid;
mod interpreter;
mod language;
mod layout;
mod limits;
mod match_state;
mod optimized;
mod provenance;
mod scenario;
mod setup;
mod trace;
mod world;

pub use game::GAME;

/// Lines in a program, which is also the number of values that a variable can hold.
const LINES: usize = 24;

/// Takes `value` modulo 24, into 0..=23.
fn reduce(value: impl Into<i64>) -> u8 {
    value.into().rem_euclid(LINES as i64) as u8
}
