//! A contest's results as text and as web pages: a static site, whose tables the workbench shows too.
//!
//! ```
//! use hilltop_contest::Report;
//! use hilltop_engine::{Entry, MatchSpec, Players, Rules, Seed};
//!
//! let game = hilltop_codebots::GAME;
//! let seats = vec![Entry::new("Idle", "bot", "Start: Flag")];
//! let spec = MatchSpec::new(Rules::new(game.info(), None, &[])?, Seed::new("7"), seats);
//! let report = Report::of_single_match(game, &spec, Players::new(1, Vec::new()).outcome([50.0]))?;
//! assert!(hilltop_site::index(game.info(), &report, &[]).contains("Idle"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod entry_page;
mod highlights;
mod results;
mod rules_page;
// For the command line and the hill.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod text;

use askama::Template;
use hilltop_contest::Report;
use hilltop_engine::{Game, GameInfo};

pub use crate::entry_page::{entry_address, entry_highlights, entry_page};
pub use crate::highlights::{Highlight, highlights};
pub use crate::results::Results;
pub use crate::rules_page::rules_html;

/// What [`Results`] needs beside [`hilltop_replay::THEME`].
pub const STYLE: &str = include_str!("../templates/results.css");

#[derive(Template)]
#[template(path = "index.html")]
struct Index<'a> {
    game: &'a GameInfo,
    report: &'a Report,
    results: Results<'a>,
    replays: &'a [(String, Highlight)],
    rules: Option<String>,
}

/// The site's front page. Each of `replays` is the address of a page, and the match that it shows.
pub fn index(game: &GameInfo, report: &Report, replays: &[(String, Highlight)]) -> String {
    Index { game, report, results: Results::new(game, report), replays, rules: None }.to_string()
}

/// As [`index`], with the game's rules page if it has one, and a link to each [`entry_page`].
pub fn linked_index(game: &dyn Game, report: &Report, replays: &[(String, Highlight)]) -> String {
    let (rules, game) = (game.rules_page().map(rules_html), game.info());
    Index {
        game,
        report,
        results: Results::new(game, report).with_entry_pages(entry_address),
        replays,
        rules,
    }
    .to_string()
}
