use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use hilltop_contest::{example_origin, find_example_entries};
use hilltop_engine::text::{decode, printable, unknown};
use hilltop_engine::{GameInfo, Starter};

use crate::Arena;
use crate::cli::Status;
use crate::cli::output::file::create;
use crate::cli::output::{program_name, shell_word};

/// Write a starter bot that already plays
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop new codebots Mine
  hilltop new codebots bots/Virus --from Spore
  hilltop new deepsea Mine --lang python")]
pub(crate) struct Arguments {
    /// The game: a name that `hilltop games` lists, or a folder with game.toml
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
    let found = arena.game(&arguments.game)?;
    let game = found.info();
    let (extension, source) = match &arguments.from {
        Some(name) => {
            let examples =
                find_example_entries(found, &example_origin(name)).transpose()?.unwrap_or_default();
            let example = examples
                .first()
                .filter(|example| examples.len() == 1 && example.files().is_empty());
            let text = example.and_then(|example| {
                Some((example.extension().to_owned(), decode(example.bytes()).ok()?.text))
            });
            text.with_context(|| {
                format!("`{name}` is not one file of text, so it cannot be copied")
            })?
        }
        None => {
            let model = starter(
                game,
                arguments.lang.as_deref().or(implied_language(&arguments.name, game)),
            )?;
            (model.extension.into(), model.source.into())
        }
    };
    let headers = game
        .starters
        .iter()
        .find(|starter| starter.extension == extension)
        .map_or(&[][..], |starter| starter.headers);
    let path = file_name(&arguments.name, &extension, game)?;
    create(&path, &source)?;
    for (name, text) in headers.iter().filter(|(name, _)| !path.with_file_name(name).exists()) {
        create(&path.with_file_name(name), text)?;
    }

    let word = |path: &Path| shell_word(&printable(&path.display().to_string()));
    writeln!(out, "Wrote {}. Edit it, then:", printable(&path.display().to_string()))?;
    let mut entry = word(&path);
    if extension == "c" && !game.extensions.contains(&"c") {
        entry = word(&path.with_extension("wasm"));
        writeln!(out, "  {C_COMPILER} -o {entry} {}", word(&path))?;
    }
    let (program, game) = (program_name(), word(Path::new(&arguments.game)));
    let rivals = if found.example_entries().is_empty() { "OTHER_ENTRIES" } else { "example:all" };
    writeln!(out, "  {program} check {game} {entry}\n  {program} run {game} {entry} {rivals}")?;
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

/// `name`, with the `extension` unless it already has one that fits.
fn file_name(name: &Path, extension: &str, game: &GameInfo) -> Result<PathBuf> {
    let is_named =
        name.file_name().is_some() && !name.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(is_named, "`{}` does not end in a name for the bot", name.display());
    // A game that runs its entries itself has one language, whatever the extension.
    let fitting = if game.hosting.is_none() { game.extensions } else { &[extension] };
    let has_one = fitting
        .iter()
        .any(|known| name.extension().unwrap_or_default().eq_ignore_ascii_case(known));
    Ok(if has_one { name.into() } else { name.with_added_extension(extension) })
}
