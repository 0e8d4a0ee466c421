//! The games that a program plays, and where it plays them.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use hilltop_cluster::ClusterExecutor;
use hilltop_engine::{Game, HostError};
use hilltop_runner::{Executor, LocalExecutor, Referee, Runtimes};

use crate::{ConnectionSettings, Diagnostic, Error, ErrorKind, Registry, Settings, game_folder};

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

    /// An arena with only the games in `registry`, and any script game.
    pub fn with_registry(registry: Registry) -> Self {
        Self {
            registry: registry.with_loader(hilltop_script::load),
            settings: Settings::default(),
            jobs: None,
            cluster: None,
        }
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

    /// One of its games by name, or else the script game whose folder or `game.toml` has this path.
    pub fn game(&self, name_or_path: &str) -> Result<&'static dyn Game, Error> {
        let path = Path::new(name_or_path);
        match (self.registry.find(name_or_path), game_folder::settings_file(path)) {
            (Ok(game), _) => Ok(game),
            (_, Some(file)) => {
                let game = game_folder::load(&file)?;
                self.registry.remember(game).map(|()| game).map_err(|cause| Error::InvalidGame {
                    file: file.display().to_string(),
                    diagnostic: Diagnostic::error(format!("{cause}; give it another `name`")),
                })
            }
            _ if path.exists() || name_or_path.contains('/') => {
                let lack = if path.exists() { "has no game.toml" } else { "does not exist" };
                Err(Error::Refused(format!(
                    "{name_or_path} {lack}, and so is no game; `hilltop init NAME` begins one"
                )))
            }
            (Err(unknown), None) => Err(unknown.into()),
        }
    }

    /// The games with these names or paths, once their referees have been found to load. With none, all its own.
    pub fn games(&self, names_or_paths: &[String]) -> Result<Vec<&'static dyn Game>, Error> {
        if names_or_paths.is_empty() {
            return Ok(self.registry.iter().collect());
        }
        let referee = self.referee();
        names_or_paths.iter().map(|game| self.playable_game(game, &referee)).collect()
    }

    /// As [`Self::game`], once a script game's referee has been found to load.
    pub(crate) fn playable_game(
        &self,
        name_or_path: &str,
        referee: &Referee,
    ) -> Result<&'static dyn Game, Error> {
        let game = self.game(name_or_path)?;
        let Some(mut diagnostic) = referee.check_game(game)?.into_iter().find(Diagnostic::is_error)
        else {
            return Ok(game);
        };
        let mut file = game_folder::settings_file(Path::new(name_or_path)).unwrap_or_default();
        if let Some(script) = game.referee_script().filter(|_| diagnostic.position().is_none()) {
            file.set_file_name(script.entry.name());
            diagnostic.message =
                diagnostic.message.trim_start_matches(&format!("{}: ", script.entry.name())).into();
        }
        Err(Error::InvalidGame { file: file.display().to_string(), diagnostic })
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

    /// How many threads may work on this machine.
    pub(crate) fn local_jobs(&self) -> NonZeroUsize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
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
