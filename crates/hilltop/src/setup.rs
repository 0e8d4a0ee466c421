//! What every use case is told: the game, its rules, the entries and the seed.

use std::path::{Path, PathBuf};

use hilltop_contest::{random_seed, read_seed};
use hilltop_engine::{Game, GameInfo, JsEngine, Rules, Seed};

use crate::{Entry, Error, Registry, Submissions};

/// A game with its edition and options, some entries, and perhaps a seed.
///
/// ```
/// use hilltop::{Arena, Entry, Setup};
///
/// let setup = Setup::new("codebots").edition("classic").set("turns", 100);
/// let setup = setup.entries(["example:Spore"]).entries([Entry::new("Mine", "bot", "Start: Mvoe")]);
/// let invalid = Arena::new().check(&setup)?.invalid();
/// assert_eq!(invalid[0].diagnostics[0].message, "unknown name `Mvoe`");
/// # Ok::<(), hilltop::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Setup {
    pub(crate) game: String,
    pub(crate) edition: Option<String>,
    options: Vec<(String, String)>,
    pub(crate) entries: Vec<EntrySource>,
    seed: Option<String>,
    match_seconds: Option<f64>,
    js: Option<JsEngine>,
}

/// Where entries come from. Text, a path and an [`Entry`] each convert to this.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum EntrySource {
    /// As on the command line: a file, a folder, `example:NAME` or `example:all`.
    Path(PathBuf),
    /// Source that is in memory.
    Memory(Entry),
}

impl<T: AsRef<Path> + ?Sized> From<&T> for EntrySource {
    fn from(path: &T) -> Self {
        Self::Path(path.as_ref().into())
    }
}

impl From<PathBuf> for EntrySource {
    fn from(path: PathBuf) -> Self {
        Self::Path(path)
    }
}

impl From<String> for EntrySource {
    fn from(path: String) -> Self {
        Self::Path(path.into())
    }
}

impl From<Entry> for EntrySource {
    fn from(entry: Entry) -> Self {
        Self::Memory(entry)
    }
}

impl Setup {
    /// The game that the command line calls `game`, with its usual rules. For a script game, that is its path.
    pub fn new(game: &str) -> Self {
        Self {
            game: game.into(),
            edition: None,
            options: Vec::new(),
            entries: Vec::new(),
            seed: None,
            match_seconds: None,
            js: None,
        }
    }

    /// Chooses an edition, in place of the game's first.
    pub fn edition(self, edition: &str) -> Self {
        Self { edition: Some(edition.into()), ..self }
    }

    /// Changes one of the game's options, as `--set` does.
    pub fn set(mut self, option: &str, value: impl ToString) -> Self {
        self.options.push((option.into(), value.to_string()));
        self
    }

    /// Adds entries. A setup with none has the game's examples.
    pub fn entries(mut self, entries: impl IntoIterator<Item = impl Into<EntrySource>>) -> Self {
        self.entries.extend(entries.into_iter().map(Into::into));
        self
    }

    /// Fixes all chance. Without a seed, one is drawn, and the results name it.
    pub fn seed(self, seed: impl ToString) -> Self {
        Self { seed: Some(seed.to_string()), ..self }
    }

    /// Gives each bot a total of so many `seconds` in a match, after which it is not asked again.
    pub fn match_seconds(self, seconds: f64) -> Self {
        Self { match_seconds: Some(seconds), ..self }
    }

    /// Chooses what runs the JavaScript bots, as `--js` does.
    pub fn js(self, js: JsEngine) -> Self {
        Self { js: Some(js), ..self }
    }

    /// `seats` is given for a single match.
    pub(crate) fn rules(&self, game: &GameInfo, seats: Option<usize>) -> Result<Rules, Error> {
        let options: Vec<_> =
            self.options.iter().map(|(name, value)| (&**name, &**value)).collect();
        let rules = match seats {
            Some(seats) => Rules::for_match(game, self.edition.as_deref(), &options, seats),
            None => Rules::new(game, self.edition.as_deref(), &options),
        }?;
        let rules = self.js.into_iter().try_fold(rules, |rules, js| rules.with_js(game, js))?;
        Ok(self
            .match_seconds
            .into_iter()
            .try_fold(rules, |rules, seconds| rules.with_match_seconds(game, seconds))?)
    }

    pub(crate) fn given_seed(&self) -> Result<Option<Seed>, Error> {
        self.seed.as_deref().map(read_seed).transpose()
    }

    pub(crate) fn given_or_drawn_seed(&self) -> Result<Seed, Error> {
        self.given_seed()?.map_or_else(random_seed, Ok)
    }
}

pub(crate) fn gather(
    registry: &Registry,
    game: &dyn Game,
    sources: &[EntrySource],
) -> Result<Submissions, Error> {
    let (mut found, examples) = (Submissions::default(), [hilltop_contest::ALL_EXAMPLES.into()]);
    add_sources(&mut found, registry, game, if sources.is_empty() { &examples } else { sources })?;
    Ok(found)
}

pub(crate) fn add_sources(
    found: &mut Submissions,
    registry: &Registry,
    game: &dyn Game,
    sources: &[EntrySource],
) -> Result<(), Error> {
    for source in sources {
        match source {
            EntrySource::Path(path) => found
                .add_for_game(game, path)
                .map_err(|error| with_other_game(error, path, registry, game.info()))?,
            EntrySource::Memory(entry) => {
                found.add_entry(entry.clone(), entry.file_name().into())?
            }
        }
    }
    Ok(())
}

/// Names a game that takes a file which this one has refused for its extension.
fn with_other_game(error: Error, path: &Path, registry: &Registry, game: &GameInfo) -> Error {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let game_takes_it = game.extensions.contains(&&*extension) || !path.is_file();
    let takers = registry
        .iter()
        .map(|game| game.info())
        .filter(|game| game.extensions.contains(&&*extension));
    match (error, Vec::from_iter(takers.map(|game| game.name)).join(" or ")) {
        (Error::Entries(message), games) if !game_takes_it && !games.is_empty() => {
            Error::Entries(format!("{message}; was it meant for {games}?"))
        }
        (error, _) => error,
    }
}
