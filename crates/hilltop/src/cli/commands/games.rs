use std::io::Write;

use anyhow::Result;
use hilltop_engine::Game;
use hilltop_engine::text::printable;

use hilltop_site::text::{Cell, Table};

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{Format, FormatFlag};
use crate::cli::output::json;
use crate::cli::printed::{example_names, games_json};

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
    let games = arena.games(&arguments.games)?;
    match arguments.output.format {
        Format::Json => json::print_line(&games_json(&games), out)?,
        Format::Table => {
            for (index, game) in games.into_iter().enumerate() {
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
