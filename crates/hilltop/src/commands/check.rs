use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use hilltop_contest::Submission;
use serde_json::json;

use super::field::{self, ENTRY_HELP};
use crate::Status;
use crate::arguments::{Format, FormatFlag, RulesFlags, SandboxFlags};
use crate::output::sheet::{Cell, Sheet};
use crate::output::{counted, json, terminal};

/// Report the errors in entries, and walk hosted bots through the protocol
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop check codebots Mine.bot
  hilltop check codebots entries/ --edition classic --format json")]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    #[arg(value_name = "ENTRY", help = ENTRY_HELP, required = true)]
    entries: Vec<PathBuf>,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let referee = arguments.sandbox.referee();
    let (game, rules) = arguments.rules.resolve()?;
    let mut field = field::checked(&referee, game, &rules, &arguments.entries)?;
    field.rehearse(&referee, game, &rules)?;
    let passes = |submission: &Submission| submission.playable().is_some();

    if arguments.output.format == Format::Json {
        let entries = field.submissions.iter().map(|entry| {
            json!({"name": entry.name, "file": entry.file, "ok": passes(entry), "diagnostics": entry.diagnostics})
        });
        json::print_line(&json!({"entries": entries.collect::<Vec<_>>()}), out)?;
    } else {
        let mut sheet = Sheet::new(["Entry", "Result"]);
        for submission in &field.submissions {
            for diagnostic in &submission.diagnostics {
                terminal::diagnostic(diagnostic, &submission.file);
            }
            sheet.add([Cell::text(&submission.name), Cell::text(summary(submission))]);
        }
        sheet.print(arguments.output.format, out)?;
    }
    let clash = field.playable().err().inspect(|clash| terminal::error(&clash.to_string()));
    Ok(Status::passed_if(clash.is_none() && field.submissions.iter().all(passes)))
}

fn summary(submission: &Submission) -> String {
    let errors = submission.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let verdict = if errors == 0 { "ok".into() } else { counted(errors, "error", "errors") };
    match submission.diagnostics.len() - errors {
        0 => verdict,
        warnings => format!("{verdict}, {}", counted(warnings, "warning", "warnings")),
    }
}
