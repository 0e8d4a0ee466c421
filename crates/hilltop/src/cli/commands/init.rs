use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use hilltop_engine::text::{printable, unknown};
use hilltop_script::{TEMPLATE_LANGUAGES, template};

use crate::Arena;
use crate::cli::Status;
use crate::cli::output::file::create;
use crate::cli::output::{program_name, shell_word};

/// Write a game of your own that already plays, with two bots and a rules page
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop init mygame
  hilltop init mygame --lang python")]
pub(crate) struct Arguments {
    /// The game's folder, which is made if need be
    #[arg(value_name = "NAME")]
    folder: PathBuf,
    /// The referee's language: js or python
    #[arg(long, value_name = "L", default_value = TEMPLATE_LANGUAGES[0])]
    lang: String,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let (folder, language) = (&arguments.folder, arguments.lang.to_ascii_lowercase());
    let language = match &*language {
        "javascript" => "js",
        "py" => "python",
        other => other,
    };
    let files =
        template(language).with_context(|| unknown("language", language, &TEMPLATE_LANGUAGES))?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    ensure!(
        arena.registry().find(&name).is_err() && name != "assets",
        "the name `{name}` is taken; choose another"
    );
    for path in files.map(|(path, _)| folder.join(path)) {
        ensure!(
            !path.exists(),
            "{} already exists, so nothing was written; choose another folder",
            path.display()
        );
    }
    files.iter().try_for_each(|(path, text)| create(&folder.join(path), text))?;

    let shown = printable(&folder.display().to_string());
    let (program, game, referee) = (program_name(), shell_word(&shown), files[1].0);
    writeln!(
        out,
        "Wrote a game of rock, paper, scissors in {shown}. Its rules are in {referee}. Try it:"
    )?;
    writeln!(out, "  {program} run {game}\n  {program} audit {game}\n  {program} serve {game}")?;
    Ok(Status::Done)
}
