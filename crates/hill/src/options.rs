//! What a host decides about a hill.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use hilltop_engine::{Rules, Seed};
use hilltop_runner::{Executor, Referee, Registry, Settings};

/// Makes what plays the matches. It is called again now and then, so that nothing piles up in a long contest.
pub type ExecutorFactory =
    Box<dyn Fn(&Arc<Referee>) -> Result<Box<dyn Executor>, hilltop_contest::Error> + Send + Sync>;

/// What a hill has to tell its host.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Message {
    /// Something has happened.
    Note(String),
    /// Something has gone wrong, and the hill goes on.
    Warning(String),
}

/// A folder whose entries the hill takes, and takes again when they are edited.
#[non_exhaustive]
pub struct Follow {
    /// Where the entries are.
    pub folder: PathBuf,
    /// What brings the folder up to date, and how long to wait between its calls.
    #[expect(clippy::type_complexity)]
    pub fetch: Option<(Box<dyn Fn() -> Result<(), String> + Send + Sync>, Duration)>,
}

impl Follow {
    /// A folder that the host fills.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, fetch: None }
    }
}

/// How a hill is run. Its file remembers only the rules and the seed.
#[non_exhaustive]
pub struct Options {
    /// The game, its edition and its options. Without a limit on a bot's time, it gets the hill's usual one.
    pub rules: Rules,
    /// It is created if there is none.
    pub database: PathBuf,
    /// With port 0, any free port is taken.
    pub address: SocketAddr,
    /// What the pages are headed with. By default it is the game's title.
    pub title: Option<String>,
    /// In place of a drawn secret.
    pub seed: Option<Seed>,
    /// What every entry gets at least. By default it is the game's usual number, up to 10.
    pub rounds: Option<u32>,
    /// Where spare play ends. By default it is ten times `rounds`.
    pub max_rounds: Option<u32>,
    /// How many entries stay. By default it is as many as the game takes.
    pub size: Option<usize>,
    /// Active entries for one account.
    pub entries_each: usize,
    /// What one must know to join.
    pub invite: Option<String>,
    /// Whether anyone may read sources and logs.
    pub is_public: bool,
    /// Where else entries come from.
    pub follow: Option<Follow>,
    /// When it closes, and plays its final contest.
    pub until: Option<SystemTime>,
    /// How bots are run. The sandbox is always on, and WebAssembly always isolated.
    pub settings: Settings,
    /// Matches to play at once. By default it is one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// In place of this machine's cores.
    pub executor: Option<ExecutorFactory>,
    /// Whether the rules may differ from the stored ones. Every match is then played again.
    pub accepts_new_rules: bool,
    /// Whether the last address in `X-Forwarded-For` is believed to be the visitor's.
    pub is_behind_proxy: bool,
    /// How large the database may grow.
    pub max_storage_bytes: u64,
    /// Is called from any thread.
    pub on_message: Box<dyn Fn(Message) + Send + Sync>,
    pub(crate) registry: Registry,
}

impl Options {
    /// A private hill that anyone may join, and that takes no programs.
    pub fn new(registry: Registry, rules: Rules, database: PathBuf, address: SocketAddr) -> Self {
        let mut settings = Settings::default();
        settings.processes = false;
        Self {
            registry,
            rules,
            database,
            address,
            settings,
            title: None,
            seed: None,
            rounds: None,
            max_rounds: None,
            size: None,
            entries_each: 3,
            invite: None,
            is_public: false,
            follow: None,
            until: None,
            jobs: None,
            executor: None,
            accepts_new_rules: false,
            is_behind_proxy: false,
            max_storage_bytes: 4 << 30,
            on_message: Box::new(drop),
        }
    }
}
