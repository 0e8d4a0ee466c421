use std::io::Write;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;

use crate::Arena;
use crate::cli::Status;
use crate::cli::output::program_name;

/// Print a script with which a shell completes commands, flags and games
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop completions bash > ~/.local/share/bash-completion/completions/hilltop
  hilltop completions zsh > ~/.zfunc/_hilltop
  hilltop completions fish > ~/.config/fish/completions/hilltop.fish")]
pub(crate) struct Arguments {
    shell: Shell,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let games = PossibleValuesParser::new(arena.registry().iter().map(|game| game.info().name));
    let offer_games = |argument: Arg| {
        if argument.get_id() == "game" { argument.value_parser(games.clone()) } else { argument }
    };
    let mut command =
        crate::cli::Arguments::command().mut_subcommands(|command| command.mut_args(offer_games));
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, program_name(), &mut script);
    out.write_all(&script)?;
    Ok(Status::Done)
}
