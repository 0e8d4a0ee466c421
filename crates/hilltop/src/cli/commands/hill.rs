use std::io::Write;
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use hilltop_engine::Game;
use hilltop_hill::{Follow, Hill, Message, Options};

use super::import::FetchFlags;
use crate::Arena;
use crate::cli::Status;
use crate::cli::arguments::{ReadFlag, RulesFlags, SeedFlag, rounds_parser};
use crate::cli::cluster_flags::ExecutorFlags;
use crate::cli::interrupt::Interrupt;
use crate::cli::output::terminal;

/// Stack Exchange and Pastebin ration their requests. Other sites are asked more often.
const RATIONED_SECONDS: u64 = 600;
const FETCH_SECONDS: u64 = 15;

/// Run a contest that stays open: people submit bots, and the standings follow
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  hilltop hill workerwars --db hill.db --port 8080
  hilltop hill mygame --invite pelican --size 30 --until 2030-06-01T18:00:00Z
  hilltop hill codebots --follow entries/ --sources public")]
#[command(mut_arg("match_seconds", |flag| flag.help("Each bot's total time in a match [default: 10, or 120 where everyone is in each match]")))]
#[command(mut_arg("seed", |flag| flag.help("In place of a drawn secret, for standings that repeat")))]
pub(crate) struct Arguments {
    #[command(flatten)]
    rules: RulesFlags,
    /// Where all of the hill is kept
    #[arg(long, value_name = "FILE", default_value = "hill.db")]
    db: PathBuf,
    /// 0 takes any free port
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,
    /// The address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: IpAddr,
    /// What the pages are headed with [default: the game's title]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The rounds that every entry gets at least [default: the game's usual number, up to 10]
    #[arg(long, visible_alias = "games", value_name = "N", value_parser = rounds_parser())]
    rounds: Option<u32>,
    /// Where spare play on close places ends; equal to --rounds, it is off [default: ten times --rounds]
    #[arg(long, value_name = "N", value_parser = rounds_parser())]
    max_rounds: Option<u32>,
    /// Keep the best so many entries, and retire the rest [default: as many as the game takes]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Active entries for one account
    #[arg(long, value_name = "N", default_value_t = 3)]
    entries_each: usize,
    /// Joining needs this code
    #[arg(long, value_name = "CODE", env = "HILLTOP_INVITE", hide_env_values = true)]
    invite: Option<String>,
    /// Who can read a bot's source and logs; if private, only its owner and the host
    #[arg(long, value_enum, default_value = "private")]
    sources: Visibility,
    /// Close then, and play a final contest; such as 2030-06-01T18:00:00Z
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<SystemTime>,
    /// Take Python, and other entries that are built or run as programs
    #[arg(long)]
    allow_processes: bool,
    #[command(flatten)]
    readable: ReadFlag,
    /// Go on under other rules than the file has, and play every match again
    #[arg(long)]
    new_rules: bool,
    /// Take each visitor's address from X-Forwarded-For, which your proxy must set
    #[arg(long)]
    behind_proxy: bool,
    /// How large the database may grow
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..))]
    storage_mib: u32,
    #[command(flatten)]
    seed: SeedFlag,
    /// Also take entries, and their edits, from a folder or from anything that `import` reads
    #[arg(long, value_name = "SOURCE")]
    follow: Option<String>,
    /// How often to fetch that source [default: 600 for Stack Exchange and Pastebin, and otherwise 15]
    #[arg(long, value_name = "SECONDS", requires = "follow", value_parser = clap::value_parser!(u64).range(1..))]
    follow_seconds: Option<u64>,
    #[command(flatten)]
    fetch: FetchFlags,
    #[command(flatten)]
    executor: ExecutorFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Visibility {
    Public,
    Private,
}

fn parse_time(text: &str) -> Result<SystemTime, &'static str> {
    let time = text.trim().parse::<jiff::Timestamp>().ok();
    time.and_then(|time| time.try_into().ok()).ok_or(
        "write a time with its zone, such as 2030-06-01T18:00:00Z or 2030-06-01T20:00:00+02:00",
    )
}

impl Arguments {
    /// What is fetched goes to a folder beside the database, where `import --pin` can correct it.
    fn follow(&self, source: &str, game: &dyn Game) -> Result<Follow> {
        if Path::new(source).is_dir() {
            return Ok(Follow::new(source.into()));
        }
        ensure!(
            source.contains(':'),
            "cannot follow {source}: it is not a folder, a URL or pastebin:ID"
        );
        let (source, settings) = (source.to_owned(), self.fetch.settings(Some(game))?);
        let usual =
            if hilltop_import::is_rationed(&source)? { RATIONED_SECONDS } else { FETCH_SECONDS };
        let folder = self.db.with_added_extension("follow");
        let mut follow = Follow::new(folder.clone());
        let fetch = move || {
            hilltop_import::import(&source, &folder, &settings, &mut drop)
                .map(drop)
                .map_err(|error| error.to_string())
        };
        follow.fetch =
            Some((Box::new(fetch), Duration::from_secs(self.follow_seconds.unwrap_or(usual))));
        Ok(follow)
    }
}

pub(crate) fn run(arena: &Arena, arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let arena = arguments.executor.apply(arguments.readable.apply(arena))?;
    let setup = arguments.rules.setup(&[], Some(&arguments.seed));
    let game = arena.playable_game(&setup.game, &arena.referee())?;
    let address = SocketAddr::new(arguments.host, arguments.port);
    let mut options = Options::new(
        arena.registry().clone(),
        setup.rules(game.info(), None)?,
        arguments.db.clone(),
        address,
    );
    (options.title, options.seed) = (arguments.title.clone(), setup.given_seed()?);
    (options.rounds, options.max_rounds) = (arguments.rounds, arguments.max_rounds);
    (options.size, options.entries_each) = (arguments.size, arguments.entries_each);
    (options.invite, options.until) = (arguments.invite.clone(), arguments.until);
    options.is_public = arguments.sources == Visibility::Public;
    options.follow =
        arguments.follow.as_ref().map(|source| arguments.follow(source, game)).transpose()?;
    (options.settings, options.jobs) = (arena.settings().clone(), arguments.executor.jobs());
    options.settings.processes = arguments.allow_processes;
    (options.accepts_new_rules, options.is_behind_proxy) =
        (arguments.new_rules, arguments.behind_proxy);
    options.max_storage_bytes = u64::from(arguments.storage_mib) << 20;
    if arguments.executor.is_cluster() {
        options.executor = Some(Box::new(move |referee| arena.executor(referee)));
    }
    options.on_message = Box::new(|message| match message {
        Message::Note(text) => terminal::note(&text),
        Message::Warning(text) => terminal::warning(&text),
        _ => {}
    });

    let hill = Hill::open(options)?;
    let interrupt = Interrupt::caught()?;
    writeln!(out, "The hill is at http://{}/", hill.address())?;
    out.flush()?;
    terminal::note(&format!("all of it is kept in {}; Ctrl-C stops it", arguments.db.display()));
    hill.serve(move || interrupt.is_raised())?;
    Ok(Status::Done)
}
