use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::cli::Status;
use crate::cli::arguments::{
    AgainstFlag, FormatFlag, RulesFlags, SandboxFlags, SeedFlag, parse_margin, rounds_parser,
};
use crate::cli::cluster_flags::ExecutorFlags;
use crate::{Arena, CompareOptions};

use crate::cli::output::observer::TerminalObserver;
use crate::cli::output::{comparison, counted, terminal};

/// Tell whether a new version of a bot is better than the old, playing only as long as that takes
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop compare workerwars old/Mine.js Mine.js
  hilltop compare codebots Old.bot New.bot --against entries/ --margin 2")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    /// The bot as it was
    old: PathBuf,
    /// The bot as it is now
    new: PathBuf,
    #[command(flatten)]
    against: AgainstFlag,
    /// The most rounds to play [default: 50 times those of a contest]
    #[arg(long, alias = "games", value_name = "N", value_parser = rounds_parser())]
    rounds: Option<u32>,
    /// Mean scores that differ by less count as equal [default: the game's own]
    #[arg(long, value_name = "SCORE", value_parser = parse_margin)]
    margin: Option<f64>,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    executor: ExecutorFlags,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let arena = arguments.executor.apply(arguments.sandbox.apply(arena))?;
    let (setup, mut observer) = (
        arguments.rules.setup(&arguments.against.against, Some(&arguments.seed)),
        TerminalObserver::default(),
    );
    let options = CompareOptions {
        rounds: arguments.rounds,
        margin: arguments.margin,
        observer: Some(&mut observer),
    };
    let comparison = arena.compare(&setup, &arguments.old, &arguments.new, options)?;
    observer.finish();
    let game = arena.registry().game_of(&comparison.rules)?;
    comparison::print(&comparison, game.info(), arguments.output.format, out)?;
    if let Some(first) = comparison.unscored.first() {
        let count = counted(comparison.unscored.len(), "match is", "matches are");
        terminal::error(&format!(
            "{count} void: {}; the first seats {}",
            first.cause,
            first.seats_with_answers()
        ));
    }
    Ok(if comparison.complete {
        Status::passed_if(comparison.unscored.is_empty())
    } else {
        Status::Interrupted
    })
}
