use std::io::Write;

use anyhow::Result;

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{FormatFlag, SandboxFlags, SiteFlags, StoredFlags, TimesFlag};
use crate::cli::interrupt::Interrupt;
use crate::cli::output::standings;

/// Print the standings of a stored contest
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop report contest.db
  hilltop report contest.db --format markdown
  hilltop report contest.db --site results")]
pub(crate) struct Arguments {
    #[command(flatten)]
    stored: StoredFlags,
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
    let contest = arguments.stored.open(arena)?;
    let (mut report, site) = (contest.report()?, arguments.site.reserve()?);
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
