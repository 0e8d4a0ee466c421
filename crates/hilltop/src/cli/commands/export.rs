use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hilltop_contest::{Contest, MatchInspector, StoredMatch};
use hilltop_engine::Entry;
use hilltop_engine::text::unknown;

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{SandboxFlags, StoredFlags};
use crate::cli::output::file::create;
use crate::cli::output::{counted, json, terminal};

/// Write out the sources that played in a stored contest, or all that one bot was sent in a match
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop export contest.db --sources played
  hilltop export contest.db --match 9f2c41 --sent-to Falcon > falcon.jsonl")]
#[group(id = "export")]
pub(crate) struct Arguments {
    #[command(flatten)]
    stored: StoredFlags,
    /// Write each entry as it played, in this folder
    #[arg(long, value_name = "DIR", required_unless_present = "id", conflicts_with = "id")]
    sources: Option<PathBuf>,
    /// The match for --sent-to; the first few digits will do
    #[arg(long = "match", value_name = "ID", requires = "sent_to")]
    id: Option<String>,
    /// Print a line of JSON for each thing that this entry was sent, with its answer
    #[arg(long, value_name = "NAME", requires = "id")]
    sent_to: Option<String>,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    if let Some(folder) = &arguments.sources {
        write_sources(&arguments.stored.open(arena)?, folder)?;
    }
    if let Some((id, name)) = arguments.id.as_ref().zip(arguments.sent_to.as_ref()) {
        let stored = StoredMatch::find(&arena.read_database(&arguments.stored.database)?, id)?;
        let names = Vec::from_iter(stored.spec.seats.iter().map(Entry::name));
        let seat = names
            .iter()
            .position(|seat| seat == name)
            .with_context(|| unknown("entry", name, &names))?;
        let (referee, mut written) = (arguments.sandbox.apply(arena).referee(), Ok(()));
        MatchInspector::new(&referee, &stored.spec, stored.recorded_answers())?.for_each_decision(
            seat,
            |decision| {
                written = json::print_line(&decision, out);
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        )?;
        written?;
    }
    Ok(Status::Done)
}

fn write_sources(contest: &Contest, folder: &Path) -> Result<()> {
    let mut files = Vec::new();
    for entry in contest.entrants().iter().map(|entrant| &entrant.entry) {
        let name = entry.name().replace('/', "_");
        for (part, bytes) in entry.parts() {
            let path = PathBuf::from(if part.is_empty() {
                format!("{name}.{}", entry.extension())
            } else {
                format!("{name}/{part}")
            });
            // The database may be a stranger's.
            let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
            ensure!(
                is_inside,
                "the entry `{name}` has a file outside its folder, so nothing was written"
            );
            let path = folder.join(path);
            ensure!(
                !path.exists(),
                "{} already exists, so nothing was written; choose another folder",
                path.display()
            );
            files.push((path, bytes));
        }
    }
    files.iter().try_for_each(|(path, bytes)| create(path, bytes))?;
    terminal::note(&format!(
        "wrote {} to {}",
        counted(contest.entrants().len(), "entry", "entries"),
        folder.display()
    ));
    Ok(())
}
