use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use hilltop_contest::{Error, Report};
use hilltop_engine::{MatchSpec, Outcome};
use hilltop_replay::Replay;
use hilltop_runner::{Staging, Turn};
use serde_json::json;

use super::field::{self, ENTRY_HELP, Invalid};
use crate::Status;
use crate::arguments::{Format, RulesFlags, SandboxFlags, SeedFlag};
use crate::output::account::Account;
use crate::output::file::Destination;
use crate::output::progress::Progress;
use crate::output::{json, standings};

/// Play one match, seated in the order given, with an account of it and the bots' logs
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop play codebots Mine.bot example:Hunter
  hilltop play codebots Mine.bot Mine.bot --seed 7 --set copies=10
  hilltop play workerwars Mine.js example:Sentry --replay duel.replay")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    #[arg(value_name = "ENTRY", help = ENTRY_HELP, required = true)]
    entries: Vec<PathBuf>,
    /// Film the match into this file, for `hilltop view`
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
    /// How to print the result
    #[arg(long, value_enum, default_value = "table")]
    format: MatchFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum MatchFormat {
    Table,
    Json,
    Csv,
    Markdown,
    /// What cgarena and psyleague expect of a referee
    Ranks,
}

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let referee = arguments.sandbox.referee();
    let (game, rules) = arguments.rules.resolve()?;
    let seated = |entries| {
        // This explains too few entries better than the option's range would.
        game.seating(&rules, entries)?;
        arguments.rules.resolve_with(Some(entries)).map(|(_, rules)| rules)
    };
    let field = field::checked_if_it_fits(&referee, game, &rules, &arguments.entries, |entries| {
        seated(entries).map(drop)
    })?;
    let entries = field::admit(&field, Invalid::Refuse)?;
    let rules = seated(entries.len())?;
    let spec = MatchSpec::new(rules, arguments.seed.resolve()?, entries);

    let destination =
        arguments.replay.as_deref().map(|path| Destination::claim(path, Replay::MAGIC));
    let destination = destination.transpose()?;

    let names = spec.seats.iter().map(|entry| entry.name().into()).collect();
    let mut account = Account::new(names, arguments.format == MatchFormat::Table);
    let (progress, mut printed) = (Progress::new(&spec.seed), Ok(()));
    let mut staging = Staging::default();
    staging.account = true;
    let on_turn = |turn: Turn| {
        progress.show(turn.share);
        if printed.is_ok() && !turn.remarks.is_empty() {
            printed = progress.make_way(|| account.print(&turn.remarks, out));
        }
        // A reader that leaves early, as `head` does, must not cost the replay.
        if printed.is_ok() || destination.is_some() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let played = match destination {
        Some(_) => referee
            .film(&spec, staging, on_turn)
            .map(|replay| (replay.outcome().clone(), Some(replay))),
        None => referee.play(&spec, staging, on_turn).map(|played| (played.outcome, None)),
    };
    drop(progress);
    if let (Some(destination), Ok((_, Some(replay)))) = (destination, &played) {
        destination.write(replay.to_bytes()?)?;
    }
    printed?;
    let (outcome, _) = played.map_err(|cause| Error::in_match(&spec, cause))?;
    if account.has_narrated {
        writeln!(out)?;
    }
    let format = match arguments.format {
        MatchFormat::Table => Format::Table,
        MatchFormat::Json => Format::Json,
        MatchFormat::Csv => Format::Csv,
        MatchFormat::Markdown => Format::Markdown,
        MatchFormat::Ranks => return print_ranks(&spec, &outcome, out),
    };
    standings::print(&Report::of_match(&spec, outcome)?, format, out)?;
    Ok(Status::Done)
}

/// By seat. A rank is the number of seats that scored more, and an error is 1 after any fault.
fn print_ranks(spec: &MatchSpec, outcome: &Outcome, out: &mut dyn Write) -> Result<Status> {
    let Outcome { scores, faults, .. } = outcome;
    let ranks = scores.iter().map(|own| scores.iter().filter(|&other| other > own).count());
    let result = json!({
        "ranks": ranks.collect::<Vec<_>>(),
        "errors": faults.iter().map(|seat| u8::from(seat.total() > 0)).collect::<Vec<_>>(),
        "test_data": {"seed": spec.seed.text()},
        "player_data": scores.iter().map(|score| json!({"score": score})).collect::<Vec<_>>(),
    });
    json::print_line(&result, out)?;
    Ok(Status::Done)
}
