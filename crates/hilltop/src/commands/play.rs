use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use hilltop_contest::Contest;

use super::field::{self, ENTRY_HELP, Invalid};
use crate::Status;
use crate::arguments::{Format, FormatFlag, RulesFlags, SandboxFlags, SeedFlag};
use crate::output::account::Account;
use crate::output::progress::Progress;
use crate::output::standings;

/// Play one match, seated in the order given, with an account of it and the bots' logs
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
    sandbox: SandboxFlags,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let referee = arguments.sandbox.referee();
    let (game, rules) = arguments.rules.resolve()?;
    let entries = field::admit(
        &field::checked(&referee, game, &rules, &arguments.entries)?,
        Invalid::Refuse,
    )?;
    // This explains too few entries better than the option's range would.
    game.seating(&rules, entries.len())?;
    let (_, rules) = arguments.rules.resolve_with(Some(entries.len()))?;
    let (seed, format) = (arguments.seed.resolve()?, arguments.output.format);

    let mut account = Account::new(
        entries.iter().map(|entry| entry.name().into()).collect(),
        format == Format::Table,
    );
    let (progress, mut printed) = (Progress::new(&seed), Ok(()));
    let report = Contest::new(rules, seed, entries)?.play(&referee, |turn| {
        progress.show(turn.share);
        if !turn.remarks.is_empty() {
            printed = progress.make_way(|| account.print(&turn.remarks, out));
        }
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    drop(progress);
    printed?;
    if account.has_narrated {
        writeln!(out)?;
    }
    standings::print(&report?, game.info(), format, out)?;
    Ok(Status::Done)
}
