use std::io::Write;

use anyhow::Result;
use hilltop_contest::{random_seed, read_seed};
use hilltop_site::text::{Cell, Table};

use crate::cli::Status;
use crate::cli::arguments::{Format, FormatFlag, JobsFlag, SandboxFlags, SeedFlag, StoredFlags};
use crate::{Arena, Verification, VerifyOptions};

use crate::cli::output::observer::TerminalObserver;
use crate::cli::output::{counted, json, terminal};

/// Play a stored contest's matches again from its stored sources, and name any that differ
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop verify contest.db
  hilltop verify contest.db --sample 100")]
pub(crate) struct Arguments {
    #[command(flatten)]
    stored: StoredFlags,
    /// Replay only so many matches, which --seed picks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// Replay only this match; the first few digits will do
    #[arg(long = "match", value_name = "ID", conflicts_with = "sample")]
    id: Option<String>,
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
    let (contest, mut observer) = (arguments.stored.open(&arena)?, TerminalObserver::default());
    let mut options = VerifyOptions::new().observer(&mut observer);
    if let Some(matches) = arguments.sample {
        let seed = arguments.seed.seed.as_deref().map_or_else(random_seed, read_seed)?;
        terminal::note(&format!("the sample is drawn with seed {}", seed.text()));
        options = options.sample(matches, seed.text());
    }
    let options = arguments.id.iter().fold(options, VerifyOptions::only);
    let found = arena.verify(&contest, options)?;
    let interrupt = observer.finish();
    print(&found, arguments.output.format, out)?;
    out.flush()?;
    if !found.from_tape.is_empty() {
        terminal::warning(&format!(
            "in {} a process bot answered otherwise this time; only the answers that the host recorded bear those results out",
            counted(found.from_tape.len(), "match", "matches")
        ));
    }
    if found.ok && !contest.report()?.complete {
        terminal::warning("the contest is unfinished: some of its matches are not stored");
    }
    Ok(if interrupt.is_raised() { Status::Interrupted } else { Status::passed_if(found.ok) })
}

fn print(found: &Verification, format: Format, out: &mut dyn Write) -> Result<()> {
    let mut table = Table::new(["Match", "Seed", "Seats", "Difference"]);
    for differing in &found.differing {
        let (id, seats) = (differing.id.to_string(), differing.seats.join(", "));
        table.add([&id, &differing.seed, &seats, &differing.cause].map(Cell::text));
    }
    match format {
        Format::Json => json::print_line(found, out)?,
        Format::Csv => table.print(format, out)?,
        Format::Table | Format::Markdown => {
            if !found.differing.is_empty() {
                table.print(format, out)?;
                writeln!(out)?;
            }
            let (stored, differing) =
                (counted(found.stored, "match", "matches"), found.differing.len());
            writeln!(
                out,
                "Replayed {} of {stored}: {}.",
                found.replayed,
                counted(differing, "differs", "differ")
            )?;
        }
    }
    Ok(())
}
