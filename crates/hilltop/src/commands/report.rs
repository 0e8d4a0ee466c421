use std::io::Write;

use anyhow::Result;

use crate::Status;
use crate::arguments::{FormatFlag, StoredFlags};
use crate::output::standings;

/// Print the standings of a stored contest
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop report contest.db
  hilltop report contest.db --format markdown")]
pub(crate) struct Arguments {
    #[command(flatten)]
    stored: StoredFlags,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    standings::print(&arguments.stored.open()?.report()?, arguments.output.format, out)?;
    Ok(Status::Done)
}
