use std::io::Write;

use anyhow::Result;
use hilltop_engine::Game;
use hilltop_engine::text::printable;

use hilltop_site::text::{Cell, Table};
use serde_json::json;

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{Format, FormatFlag};
use crate::cli::output::json;

/// List the games, with their editions, options and example bots
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop games
  hilltop games --format json
  hilltop games mygame")]
pub(crate) struct Arguments {
    /// Describe only these: names, or folders with game.toml
    #[arg(value_name = "GAME")]
    games: Vec<String>,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let referee = arena.referee();
    let named = arguments
        .games
        .iter()
        .map(|game| arena.playable_game(game, &referee))
        .collect::<Result<Vec<_>, _>>()?;
    let games =
        if named.is_empty() { arena.registry().iter().collect() } else { named }.into_iter();
    match arguments.output.format {
        Format::Json => {
            json::print_line(&json!({"games": games.map(as_json).collect::<Vec<_>>()}), out)?
        }
        Format::Table => {
            for (index, game) in games.enumerate() {
                let gap = if index == 0 { "" } else { "\n" };
                let info = game.info();
                writeln!(out, "{gap}{}: {}\n  {}", info.name, printable(info.title), info.summary)?;
                for [kind, name, detail] in facts(game) {
                    writeln!(
                        out,
                        "  {kind:<8}  {}",
                        printable(&format!("{name:<9}  {detail}")).trim()
                    )?;
                }
            }
        }
        format => {
            let mut table = Table::new(["Game", "Kind", "Name", "Detail"]);
            for game in games {
                for [kind, name, detail] in facts(game) {
                    table.add([game.info().name.into(), kind, name, detail].map(Cell::text));
                }
            }
            table.print(format, out)?;
        }
    }
    Ok(Status::Done)
}

fn example_names(game: &dyn Game) -> Vec<String> {
    game.example_entries().iter().map(|entry| entry.name().into()).collect()
}

fn facts(game: &dyn Game) -> Vec<[String; 3]> {
    let (examples, is_script, game) = (example_names(game), game.files().is_some(), game.info());
    let editions = game.editions.iter().enumerate().map(|(index, edition)| {
        let default = if index == 0 { " (default)" } else { "" };
        match is_script {
            true => ("version", "", edition.name.into()),
            false => ("edition", edition.name, format!("{}{default}", edition.summary)),
        }
    });
    let options = game.options.iter().map(|option| {
        let (summary, values, default) = (option.summary, &option.values, option.default_value());
        (
            "option",
            option.name,
            format!(
                "{summary}{}{values} (default {default})",
                if summary.is_empty() { "" } else { ": " }
            ),
        )
    });
    let others = [
        ("contest", "", format!("{} rounds unless --rounds says otherwise", game.default_games)),
        (
            "entries",
            "",
            format!(
                ".{}{}",
                game.extensions.join(", ."),
                if game.hosting.is_some() { ", or a folder with bot.toml" } else { "" }
            ),
        ),
        ("examples", "", if examples.is_empty() { "none".into() } else { examples.join(", ") }),
    ];
    editions
        .chain(options)
        .chain(others)
        .map(|(kind, name, detail)| [kind.into(), name.into(), detail])
        .collect()
}

fn as_json(game: &dyn Game) -> serde_json::Value {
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
