//! Web Worker Wars: JavaScript workers in a turn-based shoot-out.
//!
//! `field` is the position and what can be done to it, `messages` is what bots read and write,
//! and `battle` is the order of play.

mod battle;
mod camera;
mod field;
mod game;
mod messages;

pub use game::GAME;

#[cfg(test)]
mod tests;
