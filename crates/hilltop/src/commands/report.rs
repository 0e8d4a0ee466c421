use std::io::Write;

use anyhow::Result;

use crate::Status;
use crate::arguments::{FormatFlag, SandboxFlags, SiteFlags, StoredFlags};
use crate::interrupt::Interrupt;
use crate::output::standings;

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
    sandbox: SandboxFlags,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let contest = arguments.stored.open()?;
    let (report, site) = (contest.report()?, arguments.site.claim()?);
    standings::print(&report, arguments.output.format, out)?;
    if let Some(site) = site {
        out.flush()?;
        site.write(&contest, &report, &arguments.sandbox.referee(), &Interrupt::catch()?)?;
    }
    Ok(Status::Done)
}
