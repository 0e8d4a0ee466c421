//! Web Worker Wars: JavaScript workers in a turn-based shoot-out.
//!
//! ```
//! use hilltop_engine::{
//!     Bot, Entry, HostError, MatchSpec, Players, Progress, Reply, Request, Rules, Seed,
//! };
//! use hilltop_workerwars::GAME;
//!
//! struct Shooter;
//! impl Bot for Shooter {
//!     fn ask(&mut self, _: &Request) -> Result<Reply, HostError> {
//!         Ok(Reply::answered(r#"{"action": "shoot", "options": {"x": 1, "y": 1}}"#))
//!     }
//! }
//!
//! let rules = Rules::new(GAME.info(), None, &[("turns", "1")])?;
//! let seats = vec![Entry::new("Shooter", "js", ""); 2];
//! let mut state = GAME.start(&MatchSpec::new(rules, Seed::new("7"), seats), &[])?;
//! let mut players = Players::new(2, vec![Box::new(Shooter), Box::new(Shooter)]);
//!
//! // The first seat stands on (1, 1), so it shoots itself and loses.
//! let Progress::Over(outcome) = state.step(&mut players)? else { panic!() };
//! assert_eq!([outcome.scores[0].0, outcome.scores[1].0], [0.0, 1.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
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
