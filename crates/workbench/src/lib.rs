//! The workbench: a web application in which to write a bot, play it, and find out why it lost.
//!
//! ```
//! use hilltop_runner::Registry;
//! use hilltop_workbench::{Options, Workbench};
//!
//! let (folder, registry) = (tempfile::tempdir()?, Registry::new([hilltop_codebots::GAME])?);
//! let options = Options::with_registry(registry, folder.path().join("my.db"), "127.0.0.1:0".parse()?);
//! let workbench = Workbench::open(options)?;
//! assert_ne!(workbench.address().port(), 0);
//! workbench.serve(|| true)?; // It answers until this says to stop.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod app;
mod auth;
mod catalogue;
mod comparison_view;
mod jobs;
mod leaderboard;
mod limits;
mod query;
mod replay_cache;
mod routes;
mod validation;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use hilltop_contest::Store;
use hilltop_engine::ErrorKind;
use hilltop_runner::{Referee, Registry, built_in_games};

use crate::app::App;
use crate::limits::MIN_TOKEN_LENGTH;

/// Where a workbench listens, and where it keeps its work.
#[non_exhaustive]
pub struct Options {
    /// It is created if there is none.
    pub database: PathBuf,
    /// With port 0, any free port is taken.
    pub address: SocketAddr,
    /// Any but a loopback address needs one.
    pub token: Option<String>,
    /// Matches that a contest plays at once. By default one core is left for everything else.
    pub jobs: Option<NonZeroUsize>,
    registry: Registry,
}

impl Options {
    /// A workbench for the built-in games.
    pub fn new(database: PathBuf, address: SocketAddr) -> Self {
        Self::with_registry(built_in_games(), database, address)
    }

    /// A workbench for the games in `registry`.
    pub fn with_registry(registry: Registry, database: PathBuf, address: SocketAddr) -> Self {
        Self { database, address, token: None, jobs: None, registry }
    }
}

/// Why a workbench cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Other machines can reach this address, and there is no token.
    #[error("other machines can reach {0}, so it needs a token: set HILLTOP_TOKEN to a secret")]
    NoToken(SocketAddr),
    /// The token is too short, or has odd characters.
    #[error("a token has at least {MIN_TOKEN_LENGTH} characters, each a letter, a digit, - or _")]
    WeakToken,
    /// The address cannot be listened on.
    #[error("cannot listen on {address}: {cause}; --port N takes another port")]
    Listen {
        /// That address.
        address: SocketAddr,
        /// What the system said.
        cause: io::Error,
    },
    /// A thread or a socket failed.
    #[error("the workbench cannot run: {0}")]
    Run(#[from] io::Error),
    /// The database cannot be used.
    #[error(transparent)]
    Contest(#[from] hilltop_contest::Error),
}

impl Error {
    /// Whose doing it is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::NoToken(_) | Self::WeakToken => ErrorKind::BadInput,
            Self::Listen { .. } | Self::Run(_) => ErrorKind::Host,
            Self::Contest(error) => error.kind(),
        }
    }
}

/// A workbench that is listening, and does not answer yet.
pub struct Workbench {
    listener: TcpListener,
    address: SocketAddr,
    app: Arc<App>,
}

impl Workbench {
    /// Opens the database, and begins to listen.
    pub fn open(
        Options { database, address, token, jobs, mut registry }: Options,
    ) -> Result<Self, Error> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        match &token {
            None if !address.ip().is_loopback() => return Err(Error::NoToken(address)),
            Some(token) if token.len() < MIN_TOKEN_LENGTH || !token.bytes().all(is_plain) => {
                return Err(Error::WeakToken);
            }
            _ => {}
        }
        let listener =
            TcpListener::bind(address).map_err(|cause| Error::Listen { address, cause })?;
        // The script games of its contests are offered too, unless a newer version has been given.
        for game in Store::open_with(registry.clone(), &database)?.script_games()? {
            if registry.find(game.info().name).is_err() {
                registry.add(game).map_err(hilltop_contest::Error::from)?;
            }
        }
        let app = Arc::new(App::new(Store::open_with(registry, &database)?, token, jobs)?);
        Ok(Self { address: listener.local_addr()?, listener, app })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Fails if nothing can be saved in its database. The pages that only read still work.
    pub fn ensure_writable(&self) -> Result<(), Error> {
        Ok(self.app.store.ensure_writable()?)
    }

    /// Answers until `should_stop` says so. A contest in play keeps its finished matches.
    pub fn serve(self, should_stop: impl Fn() -> bool) -> Result<(), Error> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .thread_stack_size(Referee::STACK_BYTES)
            .max_blocking_threads(limits::MAX_THREADS)
            .enable_all()
            .build()?;
        self.listener.set_nonblocking(true)?;
        let router = routes::router(Arc::clone(&self.app));
        let served = runtime.block_on(async {
            let server = axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router);
            let server = tokio::spawn(server.into_future());
            while !should_stop() && !server.is_finished() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            Ok(())
        });
        self.app.jobs.close();
        runtime.shutdown_timeout(Duration::from_secs(5));
        served
    }
}
