//! The games that a program knows.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use hilltop_engine::text::unknown;
use hilltop_engine::{Game, GameInfo, OptionValues, Rules, RulesRecord, SetupError};

/// Games by name, in the order in which they were added. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Registry(Arc<Vec<&'static dyn Game>>);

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
        let name = game.info().name;
        let taken = self.find(name).is_ok().then(|| "another game has that name".into());
        if let Some(cause) = taken.or_else(|| flaw(game.info())) {
            return Err(SetupError::new(format!("cannot add the game `{name}`: {cause}")));
        }
        Arc::make_mut(&mut self.0).push(game);
        Ok(())
    }

    /// Every game.
    pub fn iter(&self) -> impl Iterator<Item = &'static dyn Game> + Clone {
        self.0.iter().copied()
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
        let game = self.find(record.game()).map_err(|error| SetupError::new(error.0))?;
        record.resolve(game.info()).map_err(|error| SetupError::new(error.to_string()))
    }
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
