use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::cli::Status;
use crate::cli::arguments::{AgainstFlag, RulesFlags, SandboxFlags, SeedFlag, rounds_parser};
use crate::cli::cluster_flags::ExecutorFlags;
use crate::cli::output::json;
use crate::cli::output::observer::TerminalObserver;
use crate::{Arena, ScoreOptions};

/// Print a bot's mean score as one line of JSON, for an optimiser of your own to read
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop score workerwars Mine.js
  hilltop score codebots candidate.bot --against entries/ --rounds 4 --seed 1")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    /// The bot to score
    entry: PathBuf,
    #[command(flatten)]
    against: AgainstFlag,
    /// Rounds to play [default: those of a contest]
    #[arg(long, value_name = "N", value_parser = rounds_parser())]
    rounds: Option<u32>,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    executor: ExecutorFlags,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let arena = arguments.executor.apply(arguments.sandbox.apply(arena))?;
    let setup = arguments.rules.setup(&arguments.against.against, Some(&arguments.seed));
    let mut observer = TerminalObserver::default();
    let options = ScoreOptions { rounds: arguments.rounds, observer: Some(&mut observer) };
    let score = arena.score(&setup, &arguments.entry, options)?;
    observer.finish();
    let Some(score) = score else { return Ok(Status::Interrupted) };
    json::print_line(&score, out)?;
    Ok(Status::passed_if(score.errors.is_empty() && score.unscored.is_empty()))
}
