//! A standing hill: a public contest that takes entries for weeks, and trusts no visitor.
//!
//! ```
//! use hilltop_engine::Rules;
//! use hilltop_hill::{Hill, Options};
//! use hilltop_runner::Registry;
//!
//! let (folder, game) = (tempfile::tempdir()?, hilltop_codebots::GAME);
//! let (registry, rules) = (Registry::new([game])?, Rules::new(game.info(), None, &[])?);
//! let hill = Hill::open(Options::new(registry, rules, folder.path().join("hill.db"), "127.0.0.1:0".parse()?))?;
//! assert_ne!(hill.address().port(), 0);
//! hill.serve(|| true)?; // It answers and plays until this says to stop.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Requests write to the database (`records`), and tell the one thread that plays (`scheduler`). That thread
//! publishes a `snapshot` of the standings, which is all that most pages read.

pub mod admin;
mod app;
mod archive;
mod auth;
mod error;
mod follow;
mod intake;
mod limits;
mod options;
mod rates;
mod records;
mod routes;
mod scheduler;
mod server;
mod snapshot;
mod start;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use crate::app::App;
pub use crate::archive::{pack, upload_limit};
pub use crate::error::Error;
use crate::follow::Follower;
pub use crate::options::{ExecutorFactory, Follow, Message, Options};
use crate::scheduler::Scheduler;
use crate::server::Server;

/// A hill that is listening, and does not answer yet.
pub struct Hill {
    listener: TcpListener,
    address: SocketAddr,
    app: Arc<App>,
    scheduler: Scheduler,
    follower: Option<Follower>,
}

impl Hill {
    /// Opens the database, takes in what the followed source holds, and begins to listen.
    pub fn open(mut options: Options) -> Result<Self, Error> {
        let listener = TcpListener::bind(options.address).map_err(|cause| {
            Error::host(format!(
                "cannot listen on {}: {cause}; --port N takes another port",
                options.address
            ))
        })?;
        let follow = options.follow.take();
        let (app, commands) = start::open(options)?;
        let follower =
            follow.map(|follow| Follower::begin(Arc::clone(&app), follow)).transpose()?;
        let scheduler = Scheduler::new(Arc::clone(&app), commands)?;
        Ok(Self { address: listener.local_addr()?, listener, app, scheduler, follower })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers and plays until `should_stop` says so. Matches that are cut short are played at the next start.
    pub fn serve(mut self, should_stop: impl Fn() -> bool) -> Result<(), Error> {
        let server = Server::start(self.listener, Arc::clone(&self.app))?;
        let following = self.follower.map(Follower::spawn).transpose()?;
        self.scheduler.run(should_stop);
        drop((following, self.scheduler));
        server.stop();
        self.app.database.checkpoint()
    }
}
