//! The games that a program plays, and where it plays them.

use std::num::NonZeroUsize;
use std::sync::Arc;

use hilltop_cluster::ClusterExecutor;
use hilltop_engine::{Game, HostError};
use hilltop_runner::{Executor, LocalExecutor, Referee, Runtimes};

use crate::{ConnectionSettings, Error, ErrorKind, Registry, Settings};

/// The way into Hilltop. It holds only settings, so it is cheap to make and to clone.
#[derive(Clone)]
pub struct Arena {
    registry: Registry,
    settings: Settings,
    jobs: Option<NonZeroUsize>,
    cluster: Option<ConnectionSettings>,
}

impl Default for Arena {
    fn default() -> Self {
        Self::new()
    }
}

impl Arena {
    /// An arena with Code Bots 2, Deep Sea and Web Worker Wars.
    pub fn new() -> Self {
        let games = [hilltop_codebots::GAME, hilltop_deepsea::GAME, hilltop_workerwars::GAME];
        Self::with_registry(Registry::new(games).expect("the built-in games are sound"))
    }

    /// An arena with only the games in `registry`.
    pub fn with_registry(registry: Registry) -> Self {
        Self { registry, settings: Settings::default(), jobs: None, cluster: None }
    }

    /// Adds a game, unless its name is taken or its description cannot work.
    pub fn with_game(mut self, game: &'static dyn Game) -> Result<Self, Error> {
        self.registry.add(game)?;
        Ok(self)
    }

    /// Sets how bots are run and sandboxed.
    #[must_use]
    pub fn with_settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Sets how many matches are played at once. By default, and with 0, it is one for each core.
    #[must_use]
    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { jobs: NonZeroUsize::new(jobs), ..self }
    }

    /// Has contests played by the workers of a NATS server. Entries are still checked here.
    #[must_use]
    pub fn with_cluster(self, cluster: ConnectionSettings) -> Self {
        Self { cluster: Some(cluster), ..self }
    }

    /// Its games.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// How its bots are run.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Each use case has its own, as a referee keeps every entry that it has met.
    pub(crate) fn referee(&self) -> Arc<Referee> {
        let runtimes = Runtimes::new(self.settings.clone());
        Arc::new(Referee::with_registry(runtimes, self.registry.clone()))
    }

    pub(crate) fn executor(&self, referee: &Arc<Referee>) -> Result<Box<dyn Executor>, Error> {
        let Some(cluster) = &self.cluster else {
            return Ok(Box::new(LocalExecutor::new(Arc::clone(referee), self.jobs)?));
        };
        match ClusterExecutor::connect_with(self.registry.clone(), cluster) {
            Ok(executor) => Ok(Box::new(executor)),
            Err(error) if error.kind() == ErrorKind::BadInput => {
                Err(Error::Refused(error.to_string()))
            }
            Err(error) => Err(HostError::new(error.to_string()).into()),
        }
    }
}
