//! The games that a program knows.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hilltop_engine::text::unknown;
use hilltop_engine::{
    Diagnostic, Game, GameFiles, GameInfo, OptionValues, Rules, RulesRecord, SetupError,
};

/// Games by name, in the order in which they were added. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Registry {
    games: Arc<Vec<&'static dyn Game>>,
    loader: Option<GameLoader>,
    /// Script games that have been met on the way. Several may share a name, and clones share them all.
    loaded: Arc<Mutex<Vec<&'static dyn Game>>>,
}

/// Makes a game of a script game's files.
pub type GameLoader = fn(&GameFiles) -> Result<&'static dyn Game, Diagnostic>;

/// A name that is not in the [`Registry`]. The message lists those that are.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownGame(String);

impl Registry {
    /// A registry of these games. It fails as [`Self::add`] does.
    pub fn new(games: impl IntoIterator<Item = &'static dyn Game>) -> Result<Self, SetupError> {
        let mut registry = Self::default();
        games.into_iter().try_for_each(|game| registry.add(game)).map(|()| registry)
    }

    /// Adds a game, unless its name is taken or its description cannot work.
    pub fn add(&mut self, game: &'static dyn Game) -> Result<(), SetupError> {
        Self::admit(game.info(), self.iter())?;
        Arc::make_mut(&mut self.games).push(game);
        Ok(())
    }

    fn admit(
        info: &GameInfo,
        mut others: impl Iterator<Item = &'static dyn Game>,
    ) -> Result<(), SetupError> {
        let taken = others
            .any(|other| other.info().name == info.name)
            .then(|| "another game has that name".into());
        let refusal = taken
            .or_else(|| flaw(info))
            .map(|cause| format!("cannot add the game `{}`: {cause}", info.name));
        refusal.map_or(Ok(()), |refusal| Err(SetupError::new(refusal)))
    }

    /// Lets it play the script games that come with a database, a replay or a cluster's jobs.
    #[must_use]
    pub fn with_loader(self, loader: GameLoader) -> Self {
        Self { loader: Some(loader), ..self }
    }

    /// Has the rules of a script game's matches lead to it. It is not listed, and its name alone does not find it.
    pub fn remember(&self, game: &'static dyn Game) -> Result<(), SetupError> {
        Self::admit(game.info(), self.iter().filter(|other| other.files().is_none()))?;
        let mut loaded = self.loaded();
        loaded.retain(|other| !has_edition(*other, game.info().name, game.info().editions[0].name));
        loaded.push(game);
        Ok(())
    }

    /// The script game that these files make, which it [remembers](Self::remember).
    pub fn load(&self, files: &GameFiles) -> Result<&'static dyn Game, SetupError> {
        let loader =
            self.loader.ok_or_else(|| SetupError::new("this program plays no script games"))?;
        let game = loader(files).map_err(|error| SetupError::new(error.summary("game.toml")))?;
        self.remember(game).map(|()| game)
    }

    fn loaded(&self) -> MutexGuard<'_, Vec<&'static dyn Game>> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The game with this name that has this `edition`, which for a script game is its version.
    pub fn find_edition(&self, name: &str, edition: &str) -> Option<&'static dyn Game> {
        self.iter()
            .chain(self.loaded().iter().copied())
            .find(|game| has_edition(*game, name, edition))
    }

    /// The game that `rules` are of.
    pub fn game_of(&self, rules: &Rules) -> Result<&'static dyn Game, UnknownGame> {
        self.find_edition(rules.game(), rules.edition()).map_or_else(|| self.find(rules.game()), Ok)
    }

    /// Every game.
    pub fn iter(&self) -> impl Iterator<Item = &'static dyn Game> + Clone {
        self.games.iter().copied()
    }

    /// The game that the command line calls `name`.
    pub fn find(&self, name: &str) -> Result<&'static dyn Game, UnknownGame> {
        self.iter().find(|game| game.info().name == name).ok_or_else(|| {
            let names: Vec<_> = self.iter().map(|game| game.info().name).collect();
            UnknownGame(unknown("game", name, &names))
        })
    }

    /// Rules that were stored or sent.
    pub fn read_rules(&self, record: &RulesRecord) -> Result<Rules, SetupError> {
        let game = self.find_edition(record.game(), record.edition());
        let game = game
            .map_or_else(|| self.find(record.game()), Ok)
            .map_err(|error| SetupError::new(error.0))?;
        record.resolve(game.info()).map_err(|error| SetupError::new(error.to_string()))
    }
}

fn has_edition(game: &dyn Game, name: &str, edition: &str) -> bool {
    game.info().name == name && game.info().editions.iter().any(|known| known.name == edition)
}

fn flaw(info: &GameInfo) -> Option<String> {
    // A name is a word on the command line, and the first part of the workbench's addresses.
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    if !info.name.bytes().all(is_plain) || matches!(info.name, "" | "assets") {
        return Some("a name has letters, digits, - and _, and is not `assets`".into());
    }
    if info.editions.is_empty() || info.extensions.is_empty() || info.default_games == 0 {
        return Some(
            "it needs an edition, an extension for its entries, and a usual number of rounds"
                .into(),
        );
    }
    let wrong = info.options.iter().find(|option| match option.values {
        OptionValues::Number { default, min, max } => !(min..=max).contains(&default),
        OptionValues::Choice { default, choices } => !choices.contains(&default),
        _ => false,
    });
    wrong.map(|option| {
        format!("the default of its option `{}` is not {}", option.name, option.values)
    })
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|game| game.info().name)).finish()
    }
}

// A game keeps all that changes in its matches, so a panic leaves nothing here half done.
impl UnwindSafe for Registry {}
impl RefUnwindSafe for Registry {}
