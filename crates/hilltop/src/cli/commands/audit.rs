use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use hilltop_contest::describe_rules;
use hilltop_engine::text::printable;
use hilltop_site::text::{Cell, Table};

use crate::cli::Status;
use crate::cli::arguments::{
    ENTRY_HELP, Format, FormatFlag, JobsFlag, RulesFlags, SandboxFlags, SeedFlag,
};
use crate::cli::output::json;
use crate::cli::output::observer::TerminalObserver;
use crate::{Arena, AuditOptions};

/// Tell whether a game is fit for a contest: repeatable, fair, a matter of skill, and proof against broken bots
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop audit mygame
  hilltop audit mygame entries/ --samples 50 --format json

Exit status: 0 every check is passed, 1 one has failed, 2 bad input.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    #[arg(value_name = "ENTRY", help = format!("{ENTRY_HELP} [default: the examples]"))]
    entries: Vec<PathBuf>,
    /// Line-ups to draw, each of which is played three times [default: 200, or 60 if everyone plays at once]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(12..=100_000))]
    samples: Option<u32>,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let arena = arguments.jobs.apply(arguments.sandbox.apply(arena));
    let (setup, mut observer) = (
        arguments.rules.setup(&arguments.entries, Some(&arguments.seed)),
        TerminalObserver::default(),
    );
    let audit = arena
        .audit(&setup, AuditOptions { samples: arguments.samples, observer: Some(&mut observer) });
    if observer.finish().is_raised() {
        return Ok(Status::Interrupted);
    }
    let audit = audit?;
    let rows = audit
        .checks
        .iter()
        .map(|check| [check.name, if check.ok { "ok" } else { "FAILED" }, &check.detail]);
    match arguments.output.format {
        Format::Json => json::print_line(&audit, out)?,
        Format::Table => {
            let rules =
                describe_rules(&audit.rules, arena.registry().game_of(&audit.rules)?.info());
            writeln!(out, "{}", printable(&format!("{rules}: an audit with seed {}", audit.seed)))?;
            for [name, result, detail] in rows {
                writeln!(out, "\n{name}: {result}\n  {}", printable(detail))?;
            }
        }
        format => {
            let mut table = Table::new(["Check", "Result", "Detail"]);
            rows.for_each(|row| table.add(row.map(Cell::text)));
            table.print(format, out)?;
        }
    }
    Ok(Status::passed_if(audit.checks.iter().all(|check| check.ok)))
}
