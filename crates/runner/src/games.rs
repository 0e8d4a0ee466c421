//! The games, which the build script takes from `Cargo.toml`.

use hilltop_engine::text::unknown;
use hilltop_engine::{Game, Rules, RulesRecord, SetupError};

/// Every game that Hilltop can play.
pub static GAMES: &[&dyn Game] = include!(concat!(env!("OUT_DIR"), "/games.rs"));

/// A name that is not in [`GAMES`]. The message lists those that are.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownGame(String);

pub fn find_game(name: &str) -> Result<&'static dyn Game, UnknownGame> {
    GAMES.iter().copied().find(|game| game.info().name == name).ok_or_else(|| {
        let names: Vec<_> = GAMES.iter().map(|game| game.info().name).collect();
        UnknownGame(unknown("game", name, &names))
    })
}

/// Rules that were stored or sent.
pub fn read_rules(record: &RulesRecord) -> Result<Rules, SetupError> {
    let game = find_game(record.game()).map_err(|error| SetupError::new(error.0))?;
    record.resolve(game.info()).map_err(|error| SetupError::new(error.to_string()))
}
