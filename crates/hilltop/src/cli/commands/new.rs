use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use hilltop_engine::text::{printable, unknown};
use hilltop_engine::{GameInfo, Starter};

use crate::Arena;
use crate::cli::Status;
use crate::cli::interrupt::catch_file_size_limit;
use crate::cli::output::{program_name, shell_word};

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

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let game = arena.registry().find(&arguments.game)?.info();
    let model = match &arguments.from {
        Some(name) => {
            let example = game.example(name)?;
            &Starter {
                language: "",
                extension: example.extension,
                source: example.source,
                headers: game
                    .starters
                    .iter()
                    .find(|starter| starter.extension == example.extension)
                    .map_or(&[], |starter| starter.headers),
            }
        }
        None => {
            starter(game, arguments.lang.as_deref().or(implied_language(&arguments.name, game)))?
        }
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
    let (program, game) = (program_name(), game.name);
    writeln!(out, "  {program} check {game} {entry}\n  {program} run {game} {entry} example:all")?;
    Ok(Status::Done)
}

fn starter(game: &GameInfo, language: Option<&str>) -> Result<&'static Starter> {
    let is_wanted = |starter: &&Starter| {
        language.is_none_or(|name| starter.language.eq_ignore_ascii_case(name))
    };
    game.starters.iter().find(is_wanted).ok_or_else(|| match language {
        Some(name) => anyhow!(unknown(
            "language",
            name,
            &Vec::from_iter(game.starters.iter().map(|starter| starter.language))
        )),
        None => anyhow!("{} has no starter; copy an example with --from NAME", game.name),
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
    catch_file_size_limit()?;
    fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).with_context(cannot_write)?;
    match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} already exists, and was left as it is; choose another name", path.display())
        }
        file => {
            let written = file.with_context(cannot_write)?.write_all(source.as_bytes());
            // Half a file would be in the way of the next try.
            written.inspect_err(|_| _ = fs::remove_file(path)).with_context(cannot_write)
        }
    }
}
