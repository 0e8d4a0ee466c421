//! What the command line prints, for the Python package to give too.

use std::io::Write;

use hilltop_engine::{Game, GameInfo};
use hilltop_site::text::{TextFormat, write_standings};
use serde_json::{Value, json};

use super::arguments::Format;
use super::output::{comparison, tuning};
use crate::{Comparison, Report, Submissions, Tuning};

/// As `games --format json`.
pub fn games_json(games: &[&dyn Game]) -> Value {
    json!({"games": Vec::from_iter(games.iter().map(|&game| game_json(game)))})
}

fn game_json(game: &dyn Game) -> Value {
    let (examples, game) = (example_names(game), game.info());
    json!({
        "name": game.name,
        "title": game.title,
        "summary": game.summary,
        "editions": game.editions,
        "options": game.options,
        "default_rounds": game.default_games,
        "default_games": game.default_games,
        "extensions": game.extensions,
        "languages": game.starters.iter().map(|starter| starter.language).collect::<Vec<_>>(),
        "examples": examples,
    })
}

pub(super) fn example_names(game: &dyn Game) -> Vec<String> {
    game.example_entries().iter().map(|entry| entry.name().into()).collect()
}

/// As `check --format json`.
pub fn check_json(checked: &Submissions) -> Value {
    let entries = checked.submissions.iter().map(|entry| {
        let ok = entry.playable().is_some();
        json!({"name": entry.name, "file": entry.file, "ok": ok, "diagnostics": entry.diagnostics})
    });
    json!({"entries": Vec::from_iter(entries)})
}

/// As `run`.
pub fn report_text(game: &GameInfo, report: &Report) -> String {
    text(|out| Ok(write_standings(game, report, TextFormat::Table, out)?))
}

/// As the front page of `run --site`, with no links.
pub fn report_page(game: &GameInfo, report: &Report) -> String {
    hilltop_site::index(game, report, &[])
}

/// As `compare`.
pub fn comparison_text(game: &GameInfo, found: &Comparison) -> String {
    text(|out| comparison::print(found, game, Format::Table, out))
}

/// As `tune`.
pub fn tuning_text(game: &GameInfo, found: &Tuning) -> String {
    text(|out| tuning::print(found, game, out))
}

fn text(print: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> String {
    let mut bytes = Vec::new();
    print(&mut bytes).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).trim_end().into()
}
