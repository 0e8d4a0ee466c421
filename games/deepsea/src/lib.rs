//! Deep Sea: whales, sharks and squid that breed and fight in a 3-D sea full of hazards.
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

pub use game::GAME;

#[cfg(test)]
mod tests;
