//! Code Bots 2: 24-line event-driven programs that overwrite each other's code on a grid.
//!
//! `language` reads programs, `code_table` numbers their texts, and `world` holds a position.
//! `interpreter` defines a turn; `optimized` plays the same turn faster.

mod bot;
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
