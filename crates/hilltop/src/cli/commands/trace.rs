use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use hilltop_engine::scenario::Scenario;
use hilltop_engine::text::{listed, printable, unknown};
use hilltop_engine::{Game, Subject};

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{ENTRY_HELP, RulesFlags, SeedFlag};
use crate::cli::output::observer::TerminalObserver;
use crate::cli::output::terminal;

/// Follow one bot through a match, step by step, in a game that has a debugger
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop trace codebots Mine.bot example:Spore --seed 7 --from 100 --steps 5
  hilltop trace codebots Mine.bot example:Spore --seed 7 --bot 12 --break overwritten:0
  hilltop trace codebots tests.jsonl --scenario 'my test' --bot Mine")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    #[arg(value_name = "ENTRY", help = format!("{ENTRY_HELP}; or one file of scenarios, ending in .jsonl or .json"), required = true)]
    entries: Vec<PathBuf>,
    /// Which bot: its place in the order of play, or an entry's name [default: the first entry's first]
    #[arg(long, value_name = "N|NAME")]
    bot: Option<String>,
    /// Which of the file's scenarios, if it has several
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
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
        format!(
            "{} has no debugger; `hilltop play` shows its logs, and `hilltop serve` each input and answer",
            game.info().name
        )
    })?;
    let subject = arguments.bot.as_ref().map_or(Subject::First, |bot| {
        bot.parse().map_or_else(|_| Subject::Entry(bot.clone()), Subject::Unit)
    });
    let holds_scenarios = |path: &Path| {
        path.extension()
            .is_some_and(|end| ["jsonl", "json"].iter().any(|kind| end.eq_ignore_ascii_case(kind)))
    };
    let trace = match &arguments.entries[..] {
        [path] if holds_scenarios(path) || arguments.scenario.is_some() => {
            scenario_in(path, game, arguments.scenario.as_deref())?
                .trace(setup.edition.as_deref(), &subject)?
        }
        _ => {
            ensure!(
                arguments.scenario.is_none(),
                "--scenario takes one file of scenarios, and no entries"
            );
            let spec = arena.match_spec(
                game,
                &setup,
                &arena.referee(),
                &mut TerminalObserver::default(),
            )?;
            if arguments.seed.seed.is_none() {
                terminal::note(&format!("the seed is {}", spec.seed.text()));
            }
            debugger
                .trace_subject(&spec, &subject, &mut || true)?
                .context("the trace was stopped")?
        }
    };
    match arguments.format.as_str() {
        "json" => writeln!(out, "{}", trace.to_json())?,
        _ => {
            let text = trace.to_text(arguments.from, arguments.steps.into(), &arguments.breaks)?;
            text.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
        }
    }
    Ok(Status::Done)
}

fn scenario_in(path: &Path, game: &dyn Game, name: Option<&str>) -> Result<Box<dyn Scenario>> {
    let mut scenarios = super::scenario::read(path, game)?
        .with_context(|| format!("{} has errors", path.display()))?;
    let names = Vec::from_iter(scenarios.iter().map(|scenario| scenario.name()));
    let found = match name {
        Some(name) => names
            .iter()
            .position(|&known| known == name)
            .with_context(|| unknown("scenario", name, &names))?,
        None if names.len() == 1 => 0,
        None => {
            bail!(
                "{} holds several scenarios; choose one with --scenario: {}",
                path.display(),
                listed(names.iter().map(|&name| name.into()), 10)
            )
        }
    };
    Ok(scenarios.swap_remove(found))
}
