//! Web Worker Wars: JavaScript workers in a turn-based shoot-out.
//!
//! `field` is the position and what can be done to it, `messages` is what bots read and write,
//! and `match_state` is the order of play.

mod field;
mod frame_recorder;
mod game;
mod match_state;
mod messages;

pub use game::GAME;

#[cfg(test)]
mod tests;
