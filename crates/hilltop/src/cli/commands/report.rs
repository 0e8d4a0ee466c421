use std::io::Write;

use anyhow::Result;

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{FormatFlag, SandboxFlags, SiteFlags, StoredFlags, TimesFlag};
use crate::cli::interrupt::Interrupt;
use crate::cli::output::{lists, standings};

/// Print the standings of a stored contest
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop report contest.db
  hilltop report contest.db --format markdown
  hilltop report contest.db --site results
  hilltop report contest.db --list
  hilltop report contest.db --between Falcon Hornet")]
pub(crate) struct Arguments {
    #[command(flatten)]
    stored: StoredFlags,
    /// List the database's contests instead
    #[arg(long, conflicts_with_all = ["contest", "site", "between"])]
    list: bool,
    /// List the matches that these two entries shared instead
    #[arg(long, num_args = 2, value_names = ["ENTRY", "ENTRY"], conflicts_with = "site", action = clap::ArgAction::Set)]
    between: Vec<String>,
    #[command(flatten)]
    site: SiteFlags,
    #[command(flatten)]
    times: TimesFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    if arguments.list {
        lists::print_contests(
            &arena.read_database(&arguments.stored.database)?,
            arguments.output.format,
            out,
        )?;
        return Ok(Status::Done);
    }
    let contest = arguments.stored.open(arena)?;
    let (mut report, site) = (contest.report()?, arguments.site.reserve()?);
    if let [one, other] = &arguments.between[..] {
        lists::print_matches(&report, [one, other], arguments.output.format, out)?;
        return Ok(Status::Done);
    }
    contest.add_movement(&mut report)?;
    arguments.times.apply(&mut report);
    standings::print(contest.game()?.info(), &report, arguments.output.format, out)?;
    if let Some(site) = site {
        out.flush()?;
        site.write(
            &contest,
            &report,
            &arguments.sandbox.apply(arena).referee(),
            &Interrupt::caught()?,
        )?;
    }
    Ok(Status::Done)
}
