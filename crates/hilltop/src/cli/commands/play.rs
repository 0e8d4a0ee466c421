use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use hilltop_engine::MatchSpec;

use crate::cli::Status;
use crate::cli::arguments::{ENTRY_HELP, Format, RulesFlags, SandboxFlags, SeedFlag, TimesFlag};
use crate::cli::output::file::OutputFile;
use crate::cli::output::match_log::MatchLogPrinter;
use crate::cli::output::observer::TerminalObserver;
use crate::cli::output::progress::Progress;
use crate::cli::output::{json, ranks, standings, terminal};
use crate::{Arena, Error, MatchResults, Observer, PlayOptions, Replay, Report, Submissions, Turn};
use hilltop_runner::MatchError;

/// Play one match, seated in the order given, and print its events and the bots' logs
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
    /// Record the match in this file, for `hilltop view`
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    times: TimesFlag,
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

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let file = arguments
        .replay
        .as_deref()
        .map(|path| OutputFile::reserve(path, Replay::MAGIC))
        .transpose()?;
    let (narrates, is_recorded) = (arguments.format == MatchFormat::Table, file.is_some());
    let mut spectator = Spectator {
        out,
        log: MatchLogPrinter::new(narrates),
        bar: None,
        printed: Ok(()),
        is_recorded,
        spec: None,
    };
    let setup = arguments.rules.setup(&arguments.entries, Some(&arguments.seed));
    let options = PlayOptions::new().replay(is_recorded).observer(&mut spectator);
    let played = arguments.sandbox.apply(arena).play(&setup, options);
    let Spectator { log, bar, printed, spec, .. } = spectator;
    drop(bar);
    if let (Some(file), Ok(MatchResults { replay: Some(replay), .. })) = (file, &played) {
        file.write(replay.to_bytes()?)?;
    }
    printed?;
    if let (Err(Error::Match { cause: MatchError::RefereeFailed(void, _), .. }), Some(spec)) =
        (&played, &spec)
    {
        let report =
            Report::of_void_match(arena.registry().game_of(&spec.rules)?, spec, void.clone())?;
        terminal::error(&format!("the match is void: {}", void.cause));
        terminal::note(&format!(
            "it has seed {}, and seats {}",
            report.seed,
            report.unscored[0].seats_with_answers()
        ));
        if arguments.format == MatchFormat::Json {
            json::print_line(&report, out)?;
        }
        return Ok(Status::Failed);
    }
    let MatchResults { mut report, outcome, .. } = played?;
    arguments.times.apply(&mut report);
    if log.has_narrated {
        writeln!(out)?;
    }
    let format = match arguments.format {
        MatchFormat::Table => Format::Table,
        MatchFormat::Json => Format::Json,
        MatchFormat::Csv => Format::Csv,
        MatchFormat::Markdown => Format::Markdown,
        MatchFormat::Ranks => {
            ranks::print(&report, &outcome, out)?;
            return Ok(Status::Done);
        }
    };
    standings::print(arena.registry().game_of(&report.rules)?.info(), &report, format, out)?;
    Ok(Status::Done)
}

/// Prints the match as it is played.
struct Spectator<'a> {
    out: &'a mut dyn Write,
    log: MatchLogPrinter,
    bar: Option<Progress>,
    printed: io::Result<()>,
    spec: Option<MatchSpec>,
    is_recorded: bool,
}

impl Observer for Spectator<'_> {
    fn checked(&mut self, submissions: &Submissions) {
        TerminalObserver::default().checked(submissions);
    }

    fn match_started(&mut self, spec: &MatchSpec) {
        self.log.names = spec.seats.iter().map(|entry| entry.name().into()).collect();
        self.bar = Some(Progress::new(&spec.seed));
        self.spec = Some(spec.clone());
    }

    fn turn(&mut self, turn: Turn) -> ControlFlow<()> {
        if let Some(bar) = &self.bar {
            bar.show(turn.share);
            if self.printed.is_ok() && !turn.remarks.is_empty() {
                self.printed = bar.make_way(|| self.log.print(&turn.remarks, self.out));
            }
        }
        // A reader that leaves early, as `head` does, must not cost the replay.
        if self.printed.is_ok() || self.is_recorded {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}
