//! Deep Sea: whales, sharks and squid that breed and fight in a 3-D sea full of hazards.
//!
//! ```
//! use hilltop_deepsea::GAME;
//! use hilltop_engine::{Declared, Entry, Frames, MatchSpec, Rules, Seed};
//!
//! let rules = Rules::new(GAME.info(), None, &[("animals", "50")])?;
//! let spec = MatchSpec::new(rules, Seed::new("7"), vec![Entry::new("Idle", "js", ""); 2]);
//! let species = ["whale", "squid"].map(|name| Declared::from([("species".into(), name.into())]));
//!
//! // The replay's first frame shows that whales start with a tenth more animals.
//! let mut frames = Frames::default();
//! GAME.start(&spec, &species)?.begin_film(&mut frames);
//! let scores = &frames.frames[0].scores;
//! assert_eq!([scores[0].0, scores[1].0], [55.0, 50.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `turn` is the six phases of a turn. They work on a `Sea` of creatures and its `CellMap`, and ask
//! bots through `batch`.

mod batch;
mod cell_map;
mod creature;
mod edition;
mod explanation;
mod fight;
mod frame_recorder;
mod game;
mod geometry;
mod hazards;
mod json_lines;
mod match_state;
mod net;
mod random_source;
mod sea;
mod turn;
mod vital_counts;

pub use game::GAME;

#[cfg(test)]
mod tests;
