use std::io::Write;
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};

use anyhow::Result;
use hilltop_workbench::{Options, Workbench};

use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::JobsFlag;
use crate::cli::interrupt::Interrupt;
use crate::cli::output::terminal;
use crate::game_folder::settings_file;

/// Start the workbench: write bots, play them and debug them in the browser
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop serve
  hilltop serve mygame
  hilltop serve --db contest.db --port 8080")]
pub(crate) struct Arguments {
    /// Script games to offer beside the others [default: the one in this folder, and those in the database]
    #[arg(value_name = "GAME")]
    games: Vec<String>,
    /// Where contests and saved bots are kept
    #[arg(long, value_name = "FILE", default_value = "workbench.db")]
    db: PathBuf,
    /// 0 takes any free port
    #[arg(long, value_name = "N", default_value_t = 4455)]
    port: u16,
    /// The address to listen on; any but a loopback address needs a token
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    /// A secret that visitors must bring; the variable keeps it out of process lists
    #[arg(long, value_name = "TEXT", env = "HILLTOP_TOKEN", hide_env_values = true)]
    token: Option<String>,
    #[command(flatten)]
    jobs: JobsFlag,
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let here = settings_file(Path::new("."))
        .filter(|_| arguments.games.is_empty())
        .map(|_| ".".to_owned());
    let (mut registry, referee) = (arena.registry().clone(), arena.referee());
    for name in
        arguments.games.iter().chain(&here).filter(|name| arena.registry().find(name).is_err())
    {
        registry.add(arena.playable_game(name, &referee)?)?;
    }
    drop(referee);
    let mut options = Options::with_registry(
        registry,
        arguments.db.clone(),
        SocketAddr::new(arguments.host, arguments.port),
    );
    (options.token, options.jobs) = (arguments.token.clone(), arguments.jobs.count());
    let interrupt = Interrupt::caught()?;
    let workbench = Workbench::open(options)?;
    let query = if arguments.token.is_some() { "?token=YOUR_TOKEN" } else { "" };
    writeln!(out, "The workbench is at http://{}/{query}", workbench.address())?;
    out.flush()?;
    match workbench.ensure_writable() {
        Ok(()) => terminal::note(&format!(
            "your work is kept in {}; Ctrl-C stops the workbench",
            arguments.db.display()
        )),
        Err(error) => terminal::warning(&format!("nothing that you do here can be saved: {error}")),
    }
    workbench.serve(move || interrupt.is_raised())?;
    Ok(Status::Done)
}
