//! What a host decides about the running of bots.

use std::path::PathBuf;
use std::time::Duration;

use hilltop_engine::{JsEngine, RuntimeVersion};

use crate::ForgivenKills;

/// How bots are run on this machine. None of it changes the result of an honest bot.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The executable that children run, such as `hilltop`. By default it is the running one.
    /// Its `main` must begin with [`serve_if_child`](crate::serve_if_child).
    pub program: Option<PathBuf>,
    /// Whether process bots may be built and run at all.
    pub processes: bool,
    /// Whether process bots, and Node for the JIT, are sandboxed. The others always are.
    pub sandbox: bool,
    /// Whether WebAssembly runs in a sandboxed child. That is slower than running it in this process.
    pub isolates_webassembly: bool,
    /// What process bots may read, besides the system's programs and their own folder.
    pub readable: Vec<PathBuf>,
    /// Whether this process's limit on open files is raised as far as it may be. Each bot holds two pipes,
    /// so a large contest may need that.
    pub raises_file_limit: bool,
    /// The newest Landlock ABI to use. Tests lower it, to sandbox as an older kernel would.
    #[doc(hidden)]
    pub landlock_abi: u8,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            program: None,
            processes: true,
            sandbox: true,
            isolates_webassembly: false,
            readable: Vec::new(),
            raises_file_limit: true,
            landlock_abi: u8::MAX,
        }
    }
}

/// How one bot is run in one match.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BotOptions {
    /// As the game's revision asks.
    pub version: RuntimeVersion,
    /// What runs it, if it is JavaScript.
    pub js: JsEngine,
    /// Its total time in the match.
    pub time_limit: Option<Duration>,
    /// By default, a program that is killed has crashed.
    pub forgiven_kills: ForgivenKills,
}
