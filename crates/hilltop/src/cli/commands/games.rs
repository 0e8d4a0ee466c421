use std::io::Write;

use anyhow::Result;
use hilltop_engine::GameInfo;

use serde_json::json;

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{Format, FormatFlag};
use crate::cli::output::json;
use crate::cli::output::table::{Cell, Table};

/// List the games, with their editions, options and example bots
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop games
  hilltop games --format json")]
pub(crate) struct Arguments {
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let games = arena.registry().iter().map(|game| game.info());
    match arguments.output.format {
        Format::Json => {
            json::print_line(&json!({"games": games.map(as_json).collect::<Vec<_>>()}), out)?
        }
        Format::Table => {
            for (index, game) in games.enumerate() {
                let gap = if index == 0 { "" } else { "\n" };
                writeln!(out, "{gap}{}: {}\n  {}", game.name, game.title, game.summary)?;
                for [kind, name, detail] in facts(game) {
                    writeln!(out, "  {kind:<8}  {}", format!("{name:<9}  {detail}").trim())?;
                }
            }
        }
        format => {
            let mut table = Table::new(["Game", "Kind", "Name", "Detail"]);
            for game in games {
                for [kind, name, detail] in facts(game) {
                    table.add([game.name.into(), kind, name, detail].map(Cell::text));
                }
            }
            table.print(format, out)?;
        }
    }
    Ok(Status::Done)
}

fn names(bots: &[hilltop_engine::Example]) -> Vec<&'static str> {
    bots.iter().map(|bot| bot.name).collect()
}

fn facts(game: &GameInfo) -> Vec<[String; 3]> {
    let editions = game.editions.iter().enumerate().map(|(index, edition)| {
        let default = if index == 0 { " (default)" } else { "" };
        ("edition", edition.name, format!("{}{default}", edition.summary))
    });
    let options = game.options.iter().map(|option| {
        let (summary, values, default) = (option.summary, &option.values, option.default_value());
        ("option", option.name, format!("{summary}: {values} (default {default})"))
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
        ("examples", "", names(game.examples).join(", ")),
    ];
    editions
        .chain(options)
        .chain(others)
        .map(|(kind, name, detail)| [kind.into(), name.into(), detail])
        .collect()
}

fn as_json(game: &GameInfo) -> serde_json::Value {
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
        "examples": names(game.examples),
    })
}
