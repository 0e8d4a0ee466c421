use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use hilltop_contest::describe_rules;
use hilltop_engine::GameInfo;
use hilltop_engine::text::printable;

use crate::cli::Status;
use crate::cli::arguments::{
    AgainstFlag, Format, RulesFlags, SandboxFlags, SeedFlag, SummaryFormatFlag, matches_parser,
};
use crate::cli::cluster_flags::ExecutorFlags;
use crate::cli::output::observer::TerminalObserver;
use crate::cli::output::{counted, curve, json, standings};
use crate::cli::search_output::SearchOutput;
use crate::{Arena, Budget, Evolution, EvolveOptions};

/// Breed a Code Bots program that beats some opponents
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("budget").args(["minutes", "matches"]).required(true))]
#[command(after_help = "Examples:
  hilltop evolve codebots --minutes 3 --out Bred.bot
  hilltop evolve codebots --from Mine.bot --against entries/ --matches 100000 --seed 1 --out Bred.bot

Run the same command again to go on after Ctrl-C, or with a larger budget.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    /// The bots to begin from; no other code enters the result [default: the built-in examples]
    #[arg(long, value_name = "ENTRY", num_args = 1..)]
    from: Vec<PathBuf>,
    #[command(flatten)]
    against: AgainstFlag,
    /// Search for so long, with all earlier runs of this search
    #[arg(long, value_name = "N", value_parser = parse_minutes)]
    minutes: Option<Duration>,
    /// Or search for about so many matches, most of them short; this repeats from its seed
    #[arg(long, value_name = "N", value_parser = matches_parser())]
    matches: Option<u64>,
    /// Where to write the best bot; the search is kept in FILE.search
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    output: SummaryFormatFlag,
    #[command(flatten)]
    executor: ExecutorFlags,
}

fn parse_minutes(text: &str) -> Result<Duration, &'static str> {
    let time =
        text.parse().ok().and_then(|minutes: f64| Duration::try_from_secs_f64(60.0 * minutes).ok());
    time.filter(|time| !time.is_zero()).ok_or("write a number above 0, such as 3 or 0.5")
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let arena = arguments.executor.apply(arguments.sandbox.apply(arena))?;
    let (against, mut observer) = (&arguments.against.against, TerminalObserver::default());
    let setup = arguments.rules.setup(against, Some(&arguments.seed));
    let output = SearchOutput::reserve(&arguments.out, against.iter().chain(&arguments.from))?;
    let budget = arguments
        .minutes
        .map_or(Budget::Matches(arguments.matches.unwrap_or_default()), Budget::Time);
    let options =
        EvolveOptions::new(budget).ancestors(&arguments.from).checkpoint(&output.checkpoint);
    let options = options.name(arguments.out.file_stem().unwrap_or_default().to_string_lossy());
    let evolution = arena.evolve(&setup, options.observer(&mut observer))?;
    observer.finish();
    output.write(&evolution.entry)?;
    match arguments.output.is_json() {
        true => json::print_line(&evolution, out)?,
        false => print(&evolution, arena.registry().game_of(&evolution.rules)?.info(), out)?,
    }
    out.flush()?;
    Ok(output.finish(evolution.complete))
}

fn print(evolution: &Evolution, game: &GameInfo, out: &mut dyn Write) -> Result<()> {
    let Evolution { rules, seed, matches, candidates, .. } = evolution;
    let (matches, bots) =
        (counted(matches, "match", "matches"), counted(candidates, "bot", "bots"));
    writeln!(
        out,
        "{}\n",
        printable(&format!(
            "{}: {bots} bred in {matches}, seed {seed}",
            describe_rules(rules, game)
        ))
    )?;
    curve::print(
        "The best bot's mean score in full matches, which its luck flatters",
        &evolution.curve,
        out,
    )?;
    String::from_utf8_lossy(evolution.entry.bytes())
        .lines()
        .try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    if let Some(report) = &evolution.report {
        writeln!(out, "\nOn fresh seeds:\n")?;
        standings::print(game, report, Format::Table, out)?;
    }
    Ok(())
}
