use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use hilltop_contest::Contest;

use super::field::{self, ENTRY_HELP, Invalid};
use crate::Status;
use crate::arguments::{FormatFlag, RulesFlags, SeedFlag};
use crate::output::progress::Progress;
use crate::output::standings;

/// Play one match, seated in the order given
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop play codebots Mine.bot example:Hunter
  hilltop play codebots Mine.bot Mine.bot --seed 7 --set copies=10")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    #[arg(value_name = "ENTRY", help = ENTRY_HELP, required = true)]
    entries: Vec<PathBuf>,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let (game, rules) = arguments.rules.resolve()?;
    let entries =
        field::admit(&field::checked(game, &rules, &arguments.entries)?, Invalid::Refuse)?;
    let seed = arguments.seed.resolve()?;
    let progress = Progress::new(&seed);
    let report = Contest::new(rules, seed, entries)?.play(|share| progress.show(share))?;
    drop(progress);
    standings::print(&report, game.info(), arguments.output.format, out)?;
    Ok(Status::Done)
}
