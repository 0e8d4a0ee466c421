//! Python entries whose functions are called.
//!
//! A match may have a million calls, so the host talks to the bot itself (`connection`), while the
//! supervisor only looks on (`watch`). A match may also be shorter than Python takes to start, so a
//! server that runs none of the entry's code forks a process for each (`py/fork_server.py`).

mod bot;
mod connection;
mod watch;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hilltop_engine::{Declared, HostError, Language, Seed};
use serde::{Deserialize, Serialize};

use self::bot::ForkedBot;
use self::connection::Connection;
pub(super) use self::watch::Watch;
use super::Launch;
use super::install::{Installed, Installer, with_log};
use super::line_protocol::failures::Ending;
use crate::pool::Pool;
use crate::runtime::{Preparation, PrepareError, Runtime, SeatSeeds};
use crate::time_limit::MeteredBot;
use crate::{BotOptions, locate};

/// Of all entries together. Each takes some 15 MB.
const MAX_IDLE: usize = 96;
static IDLE: AtomicUsize = AtomicUsize::new(0);

#[derive(Serialize, Deserialize)]
pub(crate) enum ForkServerRequest {
    /// Starts the server, and sends its three pipes to the host.
    Start(Launch),
    /// The process with this id is about to play a match.
    Begin(u32),
    Measure,
    /// Has the process print where it is.
    Interrupt,
    /// Kills the process, and finds out whether it has left anything behind.
    Recycle,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Status {
    /// Of the server and all that it has started.
    cpu: Duration,
    is_awake: bool,
    /// Set once the server has ended, which it does as its process did.
    ending: Option<Ending>,
    /// After `Recycle`: whether the server may be used again.
    is_clean: bool,
}

pub(crate) struct PythonFunctions(Arc<Servers>);

/// One entry's servers.
struct Servers {
    pool: Arc<Pool>,
    is_trusted: bool,
    /// They end before their folder is removed.
    idle: Mutex<Vec<Connection>>,
    installed: Installed,
}

impl Servers {
    fn take(&self) -> Result<Connection, HostError> {
        let waiting = self.idle.lock().ok().and_then(|mut idle| idle.pop());
        let waiting = waiting.inspect(|_| _ = IDLE.fetch_sub(1, Relaxed));
        waiting.map_or_else(|| Connection::open(&self.pool.program, &self.installed.launch), Ok)
    }

    fn give_back(&self, mut connection: Connection) {
        if self.is_trusted
            && IDLE.load(Relaxed) < MAX_IDLE
            && connection.recycle()
            && let Ok(mut idle) = self.idle.lock()
        {
            IDLE.fetch_add(1, Relaxed);
            idle.push(connection);
        }
    }
}

impl Drop for Servers {
    fn drop(&mut self) {
        IDLE.fetch_sub(self.idle.lock().map_or(0, |idle| idle.len()), Relaxed);
    }
}

impl Runtime for PythonFunctions {
    fn prepare(job: &Preparation, _: &mut Declared) -> Result<Self, PrepareError> {
        let (installer, calls) =
            (Installer(job), crate::calls::for_language(job.hosting, Language::Python));
        let servers = Arc::new(Servers {
            pool: Arc::clone(job.pool),
            is_trusted: installer.is_python_trusted(),
            idle: Mutex::default(),
            installed: installer.fork_server(&calls.unwrap_or_default())?,
        });
        let options =
            BotOptions { forgiven_kills: job.forgiven_kills.clone(), ..BotOptions::default() };
        let loaded =
            ForkedBot::new(Arc::clone(&servers), SeatSeeds::new(&Seed::new("check"), 0), options)
                .load()?;
        match &loaded.failure {
            Some(fault) => Err(with_log(locate(fault, job.entry), &loaded.log).into()),
            None => Ok(Self(servers)),
        }
    }

    fn start(&self, seeds: SeatSeeds, options: BotOptions) -> Box<dyn MeteredBot> {
        Box::new(ForkedBot::new(Arc::clone(&self.0), seeds, options))
    }
}
