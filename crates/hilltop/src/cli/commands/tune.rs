use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use hilltop_contest::{describe_rules, short_score};
use hilltop_engine::GameInfo;
use hilltop_engine::text::printable;
use hilltop_site::text::{Cell, Table, TextFormat};

use crate::cli::Status;
use crate::cli::arguments::{
    AgainstFlag, RulesFlags, SandboxFlags, SeedFlag, SummaryFormatFlag, matches_parser,
};
use crate::cli::cluster_flags::ExecutorFlags;
use crate::cli::output::observer::TerminalObserver;
use crate::cli::output::{counted, curve, json};
use crate::cli::search_output::SearchOutput;
use crate::{Arena, Constant, TuneOptions, Tuning, Verdict};

const MAX_GRID_ROWS: usize = 20;

/// Find the best values for the numbers that a bot marks, as in `const RANGE = 3; // tune 1..8`
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop tune workerwars Mine.js --matches 20000 --out Tuned.js
  hilltop tune mygame Mine.py --against rivals/ --matches 3000 --out Tuned.py --grid

Run the same command again to go on after Ctrl-C, or with more matches.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    /// The bot: a file, or a folder with bot.toml
    entry: PathBuf,
    #[command(flatten)]
    against: AgainstFlag,
    /// The most matches to play, with those of the comparison at the end
    #[arg(long, value_name = "N", value_parser = matches_parser())]
    matches: u64,
    /// Where to write the bot with its new values; the search is kept in FILE.search
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Try evenly spread values in every combination, in place of searching
    #[arg(long)]
    grid: bool,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    output: SummaryFormatFlag,
    #[command(flatten)]
    executor: ExecutorFlags,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let arena = arguments.executor.apply(arguments.sandbox.apply(arena))?;
    let (against, mut observer) = (&arguments.against.against, TerminalObserver::default());
    let setup = arguments.rules.setup(against, Some(&arguments.seed));
    let output = SearchOutput::reserve(&arguments.out, against.iter().chain([&arguments.entry]))?;
    let options =
        TuneOptions::new(arguments.matches).grid(arguments.grid).checkpoint(&output.checkpoint);
    let tuning = arena.tune(&setup, &arguments.entry, options.observer(&mut observer))?;
    observer.finish();
    output.write(&tuning.entry)?;
    match arguments.output.is_json() {
        true => json::print_line(&tuning, out)?,
        false => print(&tuning, arena.registry().game_of(&tuning.rules)?.info(), out)?,
    }
    out.flush()?;
    Ok(output.finish(tuning.complete))
}

fn print(tuning: &Tuning, game: &GameInfo, out: &mut dyn Write) -> Result<()> {
    let (rules, matches) =
        (describe_rules(&tuning.rules, game), counted(tuning.matches, "match", "matches"));
    writeln!(
        out,
        "{}\n",
        printable(&format!("{rules}: a search of {matches}, seed {}", tuning.seed))
    )?;
    let place = |constant: &Constant| format!("{}:{}", constant.file, constant.line);
    if tuning.grid.is_empty() {
        curve::print("The mean score of the best values so far", &tuning.curve, out)?;
    } else {
        let names = tuning
            .constants
            .iter()
            .map(|constant| constant.name.clone().unwrap_or_else(|| place(constant)));
        let mut table = Table::new(names.chain(["Mean".into()]));
        for point in tuning.grid.iter().take(MAX_GRID_ROWS) {
            let score = Cell::number(point.score.map_or("none".into(), short_score));
            table.add(point.values.iter().map(Cell::number).chain([score]));
        }
        writeln!(
            out,
            "The best {} of {}\n",
            tuning.grid.len().min(MAX_GRID_ROWS),
            counted(tuning.grid.len(), "point", "points")
        )?;
        table.print(TextFormat::Table, out)?;
        writeln!(out)?;
    }

    let mut table = Table::new(["Line", "Constant", "Range", "Old", "New", "Explains", "Mattered"]);
    for constant in &tuning.constants {
        table.add([
            Cell::text(place(constant)),
            Cell::text(constant.name.as_deref().unwrap_or_default()),
            Cell::number(format!("{}..{}", constant.low, constant.high)),
            Cell::number(constant.old),
            Cell::number(constant.new),
            Cell::number(format!("{:.0}%", 100.0 * constant.share)),
            Cell::text(if constant.mattered { "yes" } else { "not shown" }),
        ]);
    }
    table.print(TextFormat::Table, out)?;

    match &tuning.comparison {
        Some(found) => {
            let (rounds, decimals) = (counted(found.rounds, "round", "rounds"), found.decimals);
            let (old, new) = (found.old.score, found.new.score);
            writeln!(
                out,
                "\nIn {rounds} on fresh seeds, the old values scored {old:.decimals$} and the new {new:.decimals$}."
            )?;
            writeln!(out, "{}", found.conclusion())?;
            if found.verdict != Verdict::Better {
                writeln!(out, "So no gain has been shown.")?;
            }
            found.notes().iter().try_for_each(|note| writeln!(out, "\n{note}"))?;
        }
        None if tuning.complete => {
            writeln!(out, "\nThe search found no better values than the old.")?
        }
        None => writeln!(
            out,
            "\nThe new values have not been compared with the old, so no gain has been shown."
        )?,
    }
    Ok(())
}
