//! The command line: arguments in, text out.

mod arguments;
mod cluster_flags;
mod commands;
mod hill_client;
mod interrupt;
mod output;
pub mod printed;
mod search_output;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::cli::arguments::{Arguments, Command};
use crate::cli::output::terminal;
use crate::{Arena, Error};

/// How a command that ran to its end turned out.
enum Status {
    Done,
    /// A check or a verification failed.
    Failed,
    Interrupted,
}

impl Status {
    fn passed_if(passed: bool) -> Self {
        if passed { Self::Done } else { Self::Failed }
    }
}

impl Arena {
    /// Runs the whole `hilltop` command line, on this program's arguments and with this arena's
    /// games. It calls [`serve_if_child`](crate::serve_if_child) itself.
    ///
    /// ```no_run
    /// # const MY_GAME: &dyn hilltop::engine::Game = hilltop_codebots::GAME;
    /// fn main() -> Result<std::process::ExitCode, hilltop::Error> {
    ///     Ok(hilltop::Arena::new().with_game(MY_GAME)?.main())
    /// }
    /// ```
    pub fn main(&self) -> ExitCode {
        crate::serve_if_child();
        run(self)
    }
}

fn run(arena: &Arena) -> ExitCode {
    let command = Arguments::parse().command;
    let out = &mut BufWriter::new(io::stdout().lock());
    let result = match command {
        Command::Games(arguments) => commands::games::run(arena, &arguments, out),
        Command::Init(arguments) => commands::init::run(arena, &arguments, out),
        Command::Audit(arguments) => commands::audit::run(arena, &arguments, out),
        Command::New(arguments) => commands::new::run(arena, &arguments, out),
        Command::Check(arguments) => commands::check::run(arena, &arguments, out),
        Command::Play(arguments) => commands::play::run(arena, &arguments, out),
        Command::View(arguments) => commands::view::run(arena, &arguments),
        Command::Trace(arguments) => commands::trace::run(arena, &arguments, out),
        Command::Serve(arguments) => commands::serve::run(arena, &arguments, out),
        Command::Run(arguments) => commands::run::run(arena, &arguments, out),
        Command::Compare(arguments) => commands::compare::run(arena, &arguments, out),
        Command::Tune(arguments) => commands::tune::run(arena, &arguments, out),
        Command::Evolve(arguments) => commands::evolve::run(arena, &arguments, out),
        Command::Score(arguments) => commands::score::run(arena, &arguments, out),
        Command::Report(arguments) => commands::report::run(arena, &arguments, out),
        Command::Verify(arguments) => commands::verify::run(arena, &arguments, out),
        Command::Export(arguments) => commands::export::run(arena, &arguments, out),
        Command::Hill(arguments) => commands::hill::run(arena, &arguments, out),
        Command::HillAdmin(arguments) => commands::hill_admin::run(arena, &arguments, out),
        Command::Join(arguments) => commands::join::run(&arguments, out),
        Command::Login(arguments) => commands::join::log_in(&arguments, out),
        Command::Submit(arguments) => commands::submit::run(&arguments, out),
        Command::Withdraw(arguments) => commands::withdraw::run(&arguments, out),
        Command::Worker(arguments) => commands::worker::run(arena, &arguments),
        Command::Completions(arguments) => commands::completions::run(arena, &arguments, out),
        Command::Scenario(arguments) => commands::scenario::run(arena, &arguments, out),
        Command::Import(arguments) => commands::import::run(arena, &arguments, out),
    };
    match result.and_then(|status| Ok(out.flush().map(|()| status)?)) {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::Failed) => ExitCode::from(1),
        Ok(Status::Interrupted) => ExitCode::from(interrupt::STATUS),
        Err(error) if is_closed_pipe(&error) => ExitCode::from(CLOSED_PIPE),

        // Every other file's errors come with its name.
        Err(error) if error.chain().count() == 1 && error.is::<io::Error>() => {
            terminal::error(&format!("cannot write to standard output: {error}"));
            ExitCode::from(2)
        }
        Err(error) => {
            match error.downcast_ref() {
                Some(
                    Error::InvalidGame { file, diagnostic }
                    | Error::InvalidMarks { file, diagnostic },
                ) => terminal::diagnostic(diagnostic, file),
                _ => terminal::error(&format!("{error:#}")),
            }
            ExitCode::from(2)
        }
    }
}

/// What a shell reports for a program whose reader went away, as in `hilltop games | head -1`.
const CLOSED_PIPE: u8 = 141;

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
