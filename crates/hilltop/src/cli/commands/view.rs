use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use hilltop_contest::{StoredMatch, read_file};
use hilltop_replay::{GENERATOR, Replay};
use hilltop_runner::MatchOptions;

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{SandboxFlags, SourcesFlag};
use crate::cli::output::file::{OutputFile, begins_with};
use crate::cli::output::progress::Progress;
use crate::cli::output::terminal;

/// Watch a replay, or a match of a stored contest, in the browser
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop view duel.replay
  hilltop view duel.replay --html duel.html
  hilltop view contest.db --match 9f2c41 --replay final.replay")]
pub(crate) struct Arguments {
    /// A file that `play --replay` wrote, or with --match a database
    #[arg(value_name = "REPLAY")]
    file: PathBuf,
    /// Show this match of the database; the first few digits will do
    #[arg(long = "match", value_name = "ID")]
    id: Option<String>,
    /// Write one page that works anywhere, and open no browser
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the match as a replay file, and open no browser
    #[arg(long, value_name = "FILE", requires = "id")]
    replay: Option<PathBuf>,
    #[command(flatten)]
    sources: SourcesFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments) -> Result<Status> {
    let reserve = |path: &Option<PathBuf>, mark| {
        path.as_deref().map(|path| OutputFile::reserve(path, mark)).transpose()
    };
    let (html, copy) =
        (reserve(&arguments.html, GENERATOR)?, reserve(&arguments.replay, Replay::MAGIC)?);
    let about = || arguments.file.display().to_string();
    let replay = match &arguments.id {
        Some(id) => record(arena, arguments, id)?,
        None => read(&arguments.file).with_context(about)?,
    };
    let game = match replay.game_files() {
        Some(files) => arena.registry().load(files).with_context(about)?.info(),
        None => arena.registry().find(replay.game()).with_context(about)?.info(),
    };
    let page = || replay.page(game, arguments.sources.choice());
    if let Some(copy) = &copy {
        copy.write(replay.to_bytes()?)?;
    }
    match html {
        Some(html) => html.write(page())?,
        None if copy.is_none() => open(&page())?,
        None => {}
    }
    Ok(Status::Done)
}

fn read(path: &Path) -> Result<Replay> {
    if begins_with(path, "SQLite format 3") {
        bail!(
            "this is a database, so say which match with --match ID; `hilltop report --format json` lists the ids"
        );
    }
    if begins_with(path, GENERATOR) {
        bail!("this is a page already, so open it in a browser");
    }
    Ok(Replay::from_bytes(&read_file(path, Replay::MAX_BYTES)?)?)
}

fn record(arena: &Arena, arguments: &Arguments, id: &str) -> Result<Replay> {
    let stored = StoredMatch::find(&arena.read_database(&arguments.file)?, id)?;
    let progress = Progress::new(&stored.spec.seed);
    Ok(stored.record_replay(
        &arguments.sandbox.apply(arena).referee(),
        MatchOptions::default(),
        |turn| {
            progress.show(turn.share);
            ControlFlow::Continue(())
        },
    )?)
}

/// The file is kept, as the browser reads it after this program has ended.
fn open(page: &str) -> Result<()> {
    let file = tempfile::Builder::new()
        .prefix("hilltop-")
        .suffix(".html")
        .disable_cleanup(true)
        .tempfile();
    let file = file.and_then(|file| std::fs::write(&file, page).map(|()| file));
    let path = file.context("cannot write a temporary page")?.path().display().to_string();
    match webbrowser::open(&path) {
        Ok(()) => terminal::note(&format!("opened {path}")),
        Err(_) => terminal::warning(&format!("no browser could be started; open {path} yourself")),
    }
    Ok(())
}
