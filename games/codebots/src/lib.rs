//! Code Bots 2: 24-line event-driven programs that overwrite each other's code on a grid.
//!
//! `language` reads programs, `codebook` numbers their texts, and `world` holds a position.
//! `walker` defines a turn; `tuned` plays the same turn faster.

mod camera;
mod codebook;
mod edition;
mod game;
mod grid;
mod language;
mod layout;
mod pedigree;
mod scenario;
mod trace;
mod tuned;
mod walker;
mod world;

pub use game::GAME;

/// Lines in a program, which is also the number of values that a variable can hold.
const LINES: usize = 24;

/// Takes `value` modulo 24, into 0..=23.
fn reduce(value: impl Into<i64>) -> u8 {
    value.into().rem_euclid(LINES as i64) as u8
}
