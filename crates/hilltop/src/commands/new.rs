use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use hilltop_engine::text::{printable, unknown};
use hilltop_engine::{Example, GameInfo};

use crate::Status;
use crate::output::shell_word;

/// Write a starter bot that already plays
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop new codebots Mine
  hilltop new codebots bots/Virus --from Spore")]
pub(crate) struct Arguments {
    /// The game, as `hilltop games` lists it
    game: String,
    /// The bot's name, or a path ending in it
    name: PathBuf,
    /// The language to write it in [default: the game's first]
    #[arg(long, value_name = "L")]
    lang: Option<String>,
    /// Begin with a copy of this built-in example
    #[arg(long, value_name = "EXAMPLE", conflicts_with = "lang")]
    from: Option<String>,
}

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let game = hilltop_runner::find_game(&arguments.game)?.info();
    let model = match &arguments.from {
        Some(name) => choose("example", Some(name), game.examples)?,
        None => choose("language", arguments.lang.as_deref(), game.starters)?,
    };
    let path = file_name(&arguments.name, model, game)?;
    create(&path, model.source)?;

    let (game, shown) = (game.name, printable(&path.display().to_string()));
    let word = shell_word(&shown);
    writeln!(out, "Wrote {shown}. Edit it, then:")?;
    writeln!(out, "  hilltop check {game} {word}\n  hilltop run {game} {word} example:all")?;
    Ok(Status::Done)
}

fn choose(what: &str, name: Option<&str>, bots: &'static [Example]) -> Result<&'static Example> {
    bots.iter().find(|bot| name.is_none_or(|name| bot.name.eq_ignore_ascii_case(name))).ok_or_else(
        || {
            let names: Vec<_> = bots.iter().map(|bot| bot.name).collect();
            anyhow!(unknown(what, name.unwrap_or_default(), &names))
        },
    )
}

/// `name`, with the model's extension unless it has one of the game's already.
fn file_name(name: &Path, model: &Example, game: &GameInfo) -> Result<PathBuf> {
    let is_named =
        name.file_name().is_some() && !name.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(is_named, "`{}` does not end in a name for the bot", name.display());
    let extension = name.extension().unwrap_or_default();
    let has_one = game.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known));
    Ok(if has_one { name.into() } else { name.with_added_extension(model.extension) })
}

fn create(path: &Path, source: &str) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).with_context(cannot_write)?;
    match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} already exists, and was left as it is; choose another name", path.display())
        }
        file => {
            file.and_then(|mut file| file.write_all(source.as_bytes())).with_context(cannot_write)
        }
    }
}
