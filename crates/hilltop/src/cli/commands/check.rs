use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use hilltop_contest::Submission;
use hilltop_site::text::{Cell, Table};

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{ENTRY_HELP, Format, FormatFlag, RulesFlags, SandboxFlags};
use crate::cli::output::observer::note_passed_over;
use crate::cli::output::{counted, json, terminal};
use crate::cli::printed::check_json;

/// Report the errors in entries, and try each bot on its game's messages
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop check codebots Mine.bot
  hilltop check codebots entries/ --edition classic --format json")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    #[arg(value_name = "ENTRY", help = format!("{ENTRY_HELP} [default: the examples]"))]
    entries: Vec<PathBuf>,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let checked =
        arguments.sandbox.apply(arena).check(&arguments.rules.setup(&arguments.entries, None))?;
    note_passed_over(&checked);
    let passes = |submission: &Submission| submission.playable().is_some();

    if arguments.output.format == Format::Json {
        json::print_line(&check_json(&checked), out)?;
    } else {
        let mut table = Table::new(["Entry", "Result"]);
        for submission in &checked.submissions {
            for diagnostic in &submission.diagnostics {
                terminal::diagnostic(diagnostic, &submission.file);
            }
            table.add([Cell::text(&submission.name), Cell::text(summary(submission))]);
        }
        table.print(arguments.output.format, out)?;
    }
    let clash = checked.playable().err().inspect(|clash| terminal::error(&clash.to_string()));
    Ok(Status::passed_if(clash.is_none() && checked.submissions.iter().all(passes)))
}

fn summary(submission: &Submission) -> String {
    let errors = submission.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let verdict = if errors == 0 { "ok".into() } else { counted(errors, "error", "errors") };
    match submission.diagnostics.len() - errors {
        0 => verdict,
        warnings => format!("{verdict}, {}", counted(warnings, "warning", "warnings")),
    }
}
