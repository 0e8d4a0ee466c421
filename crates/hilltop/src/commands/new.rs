use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use hilltop_engine::text::{printable, unknown};
use hilltop_engine::{GameInfo, Starter};

use crate::Status;
use crate::output::shell_word;

/// Write a starter bot that already plays
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop new codebots Mine
  hilltop new codebots bots/Virus --from Spore
  hilltop new deepsea Mine --lang python")]
pub(crate) struct Arguments {
    /// The game, as `hilltop games` lists it
    game: String,
    /// The bot's name, or a path ending in it
    name: PathBuf,
    /// The language to write it in: js, python or c, for a game that hosts them
    #[arg(long, value_name = "L")]
    lang: Option<String>,
    /// Begin with a copy of this built-in example
    #[arg(long, value_name = "EXAMPLE", conflicts_with = "lang")]
    from: Option<String>,
}

/// Builds a C starter with Debian's clang, lld and wasi-libc.
const C_COMPILER: &str = "clang --target=wasm32-wasi -O2 -mexec-model=reactor";

pub(crate) fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let game = hilltop_runner::find_game(&arguments.game)?.info();
    let model = match &arguments.from {
        Some(name) => {
            let example = choose("example", Some(name), game.examples, |example| example.name)?;
            &Starter {
                language: "",
                extension: example.extension,
                source: example.source,
                headers: &[],
            }
        }
        None => choose(
            "language",
            arguments.lang.as_deref().or(implied_language(&arguments.name, game)),
            game.starters,
            |starter| starter.language,
        )?,
    };
    let path = file_name(&arguments.name, model, game)?;
    create(&path, model.source)?;
    for (name, text) in model.headers.iter().filter(|(name, _)| !path.with_file_name(name).exists())
    {
        create(&path.with_file_name(name), text)?;
    }

    let word = |path: &Path| shell_word(&printable(&path.display().to_string()));
    writeln!(out, "Wrote {}. Edit it, then:", printable(&path.display().to_string()))?;
    let mut entry = word(&path);
    if model.extension == "c" {
        entry = word(&path.with_extension("wasm"));
        writeln!(out, "  {C_COMPILER} -o {entry} {}", word(&path))?;
    }
    writeln!(out, "  hilltop check {0} {entry}\n  hilltop run {0} {entry} example:all", game.name)?;
    Ok(Status::Done)
}

fn choose<'a, T>(
    what: &str,
    wanted: Option<&str>,
    choices: &'a [T],
    name: fn(&T) -> &'static str,
) -> Result<&'a T> {
    let chosen = choices
        .iter()
        .find(|choice| wanted.is_none_or(|wanted| name(choice).eq_ignore_ascii_case(wanted)));
    chosen.ok_or_else(|| {
        anyhow!(unknown(
            what,
            wanted.unwrap_or_default(),
            &choices.iter().map(name).collect::<Vec<_>>()
        ))
    })
}

fn implied_language(name: &Path, game: &GameInfo) -> Option<&'static str> {
    let extension = name.extension()?;
    game.starters
        .iter()
        .find(|starter| extension.eq_ignore_ascii_case(starter.extension))
        .map(|starter| starter.language)
}

/// `name`, with the model's extension unless it already has one that fits.
fn file_name(name: &Path, model: &Starter, game: &GameInfo) -> Result<PathBuf> {
    let is_named =
        name.file_name().is_some() && !name.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(is_named, "`{}` does not end in a name for the bot", name.display());
    // A game that runs its entries itself has one language, whatever the extension.
    let fitting = if game.hosting.is_none() { game.extensions } else { &[model.extension] };
    let has_one = fitting
        .iter()
        .any(|known| name.extension().unwrap_or_default().eq_ignore_ascii_case(known));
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
