use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use hilltop_engine::text::printable;

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{ENTRY_HELP, RulesFlags, SeedFlag};
use crate::cli::output::observer::TerminalObserver;
use crate::cli::output::terminal;

/// Follow one bot through a match, step by step, in a game that has a debugger
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop trace codebots Mine.bot example:Spore --seed 7 --from 100 --steps 5
  hilltop trace codebots Mine.bot example:Spore --seed 7 --bot 12 --break overwritten:0")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    #[arg(value_name = "ENTRY", help = ENTRY_HELP, required = true)]
    entries: Vec<PathBuf>,
    /// Which bot, by its place in the order of play [default: the first entry's first]
    #[arg(long, value_name = "N")]
    bot: Option<u32>,
    /// The first turn to show
    #[arg(long, value_name = "TURN", default_value_t = 1)]
    from: u32,
    /// The most steps to show, up to 10000
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    steps: u16,
    /// Show only steps at which this happens: fires:LINE or overwritten:LINE; may be repeated
    #[arg(long = "break", value_name = "EVENT")]
    breaks: Vec<String>,
    /// `json` is the whole trace
    #[arg(long, default_value = "text", value_parser = ["text", "json"])]
    format: String,
    #[command(flatten)]
    seed: SeedFlag,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let setup = arguments.rules.setup(&arguments.entries, Some(&arguments.seed));
    let game = arena.game(&setup.game)?;
    let debugger = game.debugger().with_context(|| {
        format!("{} has no debugger; `hilltop play` shows its logs, and `hilltop serve` each input and answer", game.info().name)
    })?;
    let spec =
        arena.match_spec(game, &setup, &arena.referee(), &mut TerminalObserver::default())?;
    if arguments.seed.seed.is_none() {
        terminal::note(&format!("the seed is {}", spec.seed.text()));
    }
    let trace =
        debugger.trace(&spec, arguments.bot, &mut || true)?.context("the trace was stopped")?;
    match arguments.format.as_str() {
        "json" => writeln!(out, "{}", trace.to_json())?,
        _ => {
            let text = trace.to_text(arguments.from, arguments.steps.into(), &arguments.breaks)?;
            text.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
        }
    }
    Ok(Status::Done)
}
