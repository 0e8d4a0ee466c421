//! What a host decides about the running of bots.

use std::path::PathBuf;

/// How bots are run on this machine. None of it changes the result of an honest bot.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The executable that children run, such as `hilltop`. By default it is the running one.
    /// Its `main` must begin with [`serve_if_child`](crate::serve_if_child).
    pub program: Option<PathBuf>,
    /// Whether process bots may be built and run at all.
    pub processes: bool,
    /// Whether process bots are sandboxed. The others always are.
    pub sandbox: bool,
    /// What process bots may read, besides the system's programs and their own folder.
    pub readable: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { program: None, processes: true, sandbox: true, readable: Vec::new() }
    }
}
