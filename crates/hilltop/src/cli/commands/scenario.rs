use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hilltop_contest::read_file;
use hilltop_engine::Game;
use hilltop_engine::scenario::Scenario;
use hilltop_engine::text::printable;
use hilltop_site::text::{Cell, Table};

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{Format, FormatFlag};
use crate::cli::output::{counted, json, terminal};

const MAX_FILE_BYTES: u64 = 32 << 20;

/// Play set positions and compare them with the states expected
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop scenario tests.jsonl
  hilltop scenario tests.jsonl --format json")]
pub(crate) struct Arguments {
    /// Files with one JSON scenario on each line
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The game whose positions they are [default: the first that has scenarios]
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    output: FormatFlag,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let first = arena.registry().iter().find(|game| game.scenario_reader().is_some());
    let game = arguments
        .game
        .as_deref()
        .map(|name| arena.game(name))
        .transpose()?
        .or(first)
        .context("no game has scenarios")?;
    let files: Vec<_> =
        arguments.files.iter().map(|path| read(path, game)).collect::<Result<_>>()?;
    let broken = files.iter().filter(|scenarios| scenarios.is_none()).count();
    ensure!(
        broken == 0,
        "{} errors, so nothing was played",
        counted(broken, "file has", "files have")
    );

    let format = arguments.output.format;
    let mut table = Table::new(["Name", "Edition", "Result"]);
    let (mut passed, mut failed) = (0, 0);
    for verdict in files.iter().flatten().flatten().flat_map(|scenario| scenario.play()) {
        *if verdict.ok { &mut passed } else { &mut failed } += 1;
        let (name, edition) = (verdict.name.as_str(), verdict.edition);
        match (format, verdict.difference.as_deref()) {
            (Format::Json, _) => json::print_line(&verdict, out)?,
            (Format::Table, None) => {}
            (Format::Table, Some(difference)) => {
                writeln!(
                    out,
                    "{}",
                    printable(&format!("FAILED {name} ({edition}): {difference}"))
                )?;
            }
            (_, difference) => {
                table.add([name, edition, difference.unwrap_or("ok")].map(Cell::text))
            }
        }
    }
    match format {
        Format::Json => {}
        Format::Table => writeln!(out, "{passed} passed, {failed} failed")?,
        Format::Csv | Format::Markdown => table.print(format, out)?,
    }
    Ok(Status::passed_if(failed == 0))
}

/// `None` if the file has errors, which have then been shown.
pub(super) fn read(path: &Path, game: &dyn Game) -> Result<Option<Vec<Box<dyn Scenario>>>> {
    let parse =
        game.scenario_reader().with_context(|| format!("{} has no scenarios", game.info().name))?;
    let shown = path.display().to_string();
    let bytes = read_file(path, MAX_FILE_BYTES).with_context(|| format!("cannot read {shown}"))?;
    let read_program = &mut |file: &str| {
        let path = path.with_file_name("").join(file);
        read_file(&path, game.info().largest_entry)
            .map_err(|cause| format!("cannot read {}: {cause}", path.display()))
    };
    let parsed = parse(&bytes, read_program).inspect_err(|problems| {
        for problem in problems {
            terminal::diagnostic(&problem.diagnostic, problem.program.as_ref().unwrap_or(&shown));
        }
    });
    Ok(parsed.ok())
}
