//! A contest as its host asks for it.

use hilltop_engine::{Game, Rules, Seed};
use hilltop_runner::built_in_games;
use hilltop_tournament::Schedule;

use crate::{Entrant, Error};

/// What a host asks for. [`Contest::enter`](crate::Contest::enter) fills in the defaults.
#[derive(Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The game, its edition and its options.
    pub rules: Rules,
    /// They have been checked, and their names differ.
    pub entrants: Vec<Entrant>,
    /// By default that of the store's latest contest in this game, or else a new one.
    pub seed: Option<Seed>,
    /// The number of rounds. By default as many as that contest had, or else the game's usual number.
    pub games: Option<u32>,
    /// Whether to stop early, once each pair of neighbours is separated or equal.
    pub until_settled: bool,
    /// Mean scores that differ by less count as equal. By default the game's own.
    pub margin: Option<f64>,
    /// The names of the entries that were left out for their errors.
    pub skipped: Vec<String>,
    /// Whether it is a side contest, as the workbench's are. Such a contest never becomes the
    /// store's latest, and never alters one of the host's.
    pub is_aside: bool,
    /// What its results are headed with. By default a stored contest keeps the one that it has.
    pub title: Option<String>,
}

impl Plan {
    /// A plan with every default.
    pub fn new(rules: Rules, entrants: Vec<Entrant>) -> Self {
        let (seed, games, until_settled, margin, skipped, is_aside) = Default::default();
        Self { rules, entrants, seed, games, until_settled, margin, skipped, is_aside, title: None }
    }

    /// The matches in a round of a built-in game.
    #[deprecated = "use the function `matches_per_round`, which takes any game"]
    pub fn matches_per_round(&self) -> Result<u64, Error> {
        let game = built_in_games().game_of(&self.rules)?;
        matches_per_round(game, &self.rules, self.entrants.len())
    }
}

/// How many matches one round has, in a contest of so many `entries`.
pub fn matches_per_round(game: &dyn Game, rules: &Rules, entries: usize) -> Result<u64, Error> {
    let group = game.seating(rules, entries)?.group;
    Ok(Schedule::new(vec![String::new(); entries], group, Seed::new("")).matches_per_round() as u64)
}
