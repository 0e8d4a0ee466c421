use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::cli::Status;
use crate::cli::arguments::{
    AgainstFlag, RulesFlags, SandboxFlags, SeedFlag, SummaryFormatFlag, matches_parser,
};
use crate::cli::cluster_flags::ExecutorFlags;
use crate::cli::output::observer::TerminalObserver;
use crate::cli::output::{json, tuning};
use crate::cli::search_output::SearchOutput;
use crate::{Arena, TuneOptions};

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
        false => tuning::print(&tuning, arena.registry().game_of(&tuning.rules)?.info(), out)?,
    }
    out.flush()?;
    Ok(output.finish(tuning.complete))
}
