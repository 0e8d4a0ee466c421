use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use hilltop_contest::{Comparison, Trial};
use hilltop_engine::GameInfo;

use super::field::{self, Invalid};
use crate::Status;
use crate::arguments::{
    Format, FormatFlag, RulesFlags, SandboxFlags, SeedFlag, games_parser, parse_margin,
};
use crate::cluster_flags::ExecutorFlags;
use crate::interrupt::Interrupt;
use crate::output::json;
use crate::output::progress::Progress;
use crate::output::sheet::{Cell, Sheet, sentence};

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
    /// The opponents that each version plays [default: the built-in examples]
    #[arg(long, value_name = "ENTRY", num_args = 1..)]
    against: Vec<PathBuf>,
    /// The most rounds to play [default: 50 times those of a contest]
    #[arg(long, value_name = "N", value_parser = games_parser())]
    games: Option<u32>,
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

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let referee = arguments.sandbox.referee();
    let (game, rules) = arguments.rules.resolve()?;
    let admit = |paths: &[PathBuf]| {
        field::admit(&field::checked(&referee, game, &rules, paths)?, Invalid::Refuse)
    };
    let version = |path: &PathBuf| match &admit(std::slice::from_ref(path))?[..] {
        [entry] => Ok(entry.clone()),
        entries => bail!("{} is {} entries, and a version is one", path.display(), entries.len()),
    };
    let versions = [version(&arguments.old)?, version(&arguments.new)?];
    let mut trial =
        Trial::new(rules.clone(), arguments.seed.resolve()?, versions, admit(&arguments.against)?);
    (trial.games, trial.margin) = (arguments.games, arguments.margin);

    let interrupt = Interrupt::catch()?;
    let mut executor = arguments.executor.executor(&referee)?;
    let mut watcher = Progress::new(&trial.seed).watcher(interrupt);
    let comparison = trial.run(&mut *executor, &mut watcher)?;
    drop(watcher);
    print(&comparison, game.info(), arguments.output.format, out)?;
    Ok(if comparison.complete { Status::Done } else { Status::Interrupted })
}

fn print(found: &Comparison, game: &GameInfo, format: Format, out: &mut dyn Write) -> Result<()> {
    match format {
        Format::Json => json::print_line(found, out)?,
        Format::Csv => {
            let titles =
                ["old", "new", "verdict", "seed", "difference", "low", "high", "margin", "games"];
            let verdict = format!("{:?}", found.verdict).to_lowercase();
            let words = [&found.old.name, &found.new.name, &verdict, &found.seed].map(Cell::text);
            let numbers =
                [found.difference, found.low, found.high, found.margin, found.games.into()];
            let mut sheet = Sheet::new(titles);
            sheet.add(words.into_iter().chain(numbers.map(Cell::number)));
            sheet.print(format, out)?;
        }
        Format::Table | Format::Markdown => {
            let mut sheet = Sheet::new(["Version", "Entry", "Mean", "Faults"]);
            for (label, version) in [("old", &found.old), ("new", &found.new)] {
                let mean = Cell::number(format!("{:.1$}", version.score, found.decimals));
                sheet.add([
                    Cell::text(label),
                    Cell::text(&version.name),
                    mean,
                    Cell::number(version.faults),
                ]);
            }
            writeln!(out, "{}\n", sentence(&found.heading(game), format))?;
            sheet.print(format, out)?;
            writeln!(out, "\n{}", found.conclusion())?;
        }
    }
    Ok(())
}
