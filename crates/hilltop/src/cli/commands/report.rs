use std::io::Write;

use anyhow::{Result, ensure};
use ureq::http::Method;

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{Format, FormatFlag, SandboxFlags, SiteFlags, StoredFlags, TimesFlag};
use crate::cli::hill_client::{HillClient, is_address, printable_lines};
use crate::cli::interrupt::Interrupt;
use crate::cli::output::{json, lists, standings};

/// Print the standings of a stored contest, or of the hill at a URL
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop report contest.db
  hilltop report contest.db --format markdown
  hilltop report contest.db --site results
  hilltop report contest.db --list
  hilltop report contest.db --between Falcon Hornet
  hilltop report https://hill.example")]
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
    if let Some(address) = arguments.stored.database.to_str().filter(|text| is_address(text)) {
        return report_hill(address, arguments, out);
    } else if arguments.list {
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

fn report_hill(address: &str, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let Arguments { stored, list, between, site, output, .. } = arguments;
    ensure!(
        stored.contest.is_none() && !list && between.is_empty() && !site.is_wanted(),
        "a hill's address gives only its standings; the other flags need its file"
    );
    let (hill, format) = (HillClient::new(address)?, format!("{:?}", output.format).to_lowercase());
    let standings = hill.address(&["api", "standings"], &[("format", &format)]);
    if output.format == Format::Json {
        json::print_line(&hill.json(Method::GET, &standings, None)?, out)?;
    } else {
        // Any site might answer with text.
        hill.json(Method::GET, &hill.address(&["api", "hill"], &[]), None)?;
        write!(out, "{}", printable_lines(&hill.text(Method::GET, &standings, None)?))?;
    }
    Ok(Status::Done)
}
