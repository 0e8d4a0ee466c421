//! The workbench: a web application in which to write a bot, fight it, and find out why it lost.

mod app;
mod boards;
mod catalogue;
mod gate;
mod guard;
mod jobs;
mod limits;
mod refusal;
mod routes;
mod setup;
mod studio;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use hilltop_contest::Store;
use hilltop_runner::Referee;

use crate::app::App;
use crate::limits::SHORTEST_TOKEN;

#[non_exhaustive]
pub struct Options {
    /// It is created if there is none.
    pub database: PathBuf,
    pub address: SocketAddr,
    /// Any but a loopback address needs one.
    pub token: Option<String>,
    /// Matches that a contest plays at once. By default one core is left for everything else.
    pub jobs: Option<NonZeroUsize>,
}

impl Options {
    pub fn new(database: PathBuf, address: SocketAddr) -> Self {
        Self { database, address, token: None, jobs: None }
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("other machines can reach {0}, so it needs a token: set HILLTOP_TOKEN to a secret")]
    NoToken(SocketAddr),
    #[error("a token has at least {SHORTEST_TOKEN} characters, each a letter, a digit, - or _")]
    WeakToken,
    #[error("cannot listen on {address}: {cause}; --port N takes another port")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error("the workbench cannot run: {0}")]
    Run(#[from] io::Error),
    #[error(transparent)]
    Contest(#[from] hilltop_contest::Error),
}

/// A workbench that is listening, and does not answer yet.
pub struct Workbench {
    listener: TcpListener,
    address: SocketAddr,
    app: Arc<App>,
}

impl Workbench {
    pub fn open(Options { database, address, token, jobs }: Options) -> Result<Self, Error> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        match &token {
            None if !address.ip().is_loopback() => return Err(Error::NoToken(address)),
            Some(token) if token.len() < SHORTEST_TOKEN || !token.bytes().all(is_plain) => {
                return Err(Error::WeakToken);
            }
            _ => {}
        }
        let listener =
            TcpListener::bind(address).map_err(|cause| Error::Listen { address, cause })?;
        let app = Arc::new(App::new(Store::open(&database)?, token, jobs)?);
        Ok(Self { address: listener.local_addr()?, listener, app })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers until `should_stop` says so. A contest in play keeps its finished matches.
    pub fn serve(self, should_stop: impl Fn() -> bool) -> Result<(), Error> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .thread_stack_size(Referee::STACK_BYTES)
            .max_blocking_threads(limits::MOST_THREADS)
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
