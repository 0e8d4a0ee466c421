//! The three games that released constructors play when they are given no [`Registry`].
#![expect(deprecated)]

use hilltop_engine::{Game, Rules, RulesRecord, SetupError};

use crate::{Registry, UnknownGame};

/// The built-in games.
#[deprecated = "use a `Registry`, such as `hilltop::Arena::registry` gives"]
pub static GAMES: &[&dyn Game] =
    &[hilltop_codebots::GAME, hilltop_deepsea::GAME, hilltop_workerwars::GAME];

/// The built-in game with this name.
#[deprecated = "use `Registry::find`"]
pub fn find_game(name: &str) -> Result<&'static dyn Game, UnknownGame> {
    built_in_games().find(name)
}

/// Rules of a built-in game that were stored or sent.
#[deprecated = "use `Registry::read_rules`"]
pub fn read_rules(record: &RulesRecord) -> Result<Rules, SetupError> {
    built_in_games().read_rules(record)
}

/// For the released constructors of the other crates.
#[doc(hidden)]
pub fn built_in_games() -> Registry {
    Registry::new(GAMES.iter().copied()).expect("the built-in games are sound")
}
