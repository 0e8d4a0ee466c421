//! Editions and options: what a game offers, and what was chosen.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::text::{shorten, unknown};
use crate::{Entry, Game, GameInfo, JsEngine, Language, Protocol, SetupError, Value};

/// A rule set that people choose.
#[derive(Debug, Serialize)]
pub struct Edition {
    /// What `--edition` calls it.
    pub name: &'static str,
    /// Rises whenever a change alters any result.
    pub revision: u32,
    /// One line about it.
    pub summary: &'static str,
}

/// A setting that `--set` can change.
#[derive(Debug, Serialize)]
pub struct OptionInfo {
    /// What `--set` calls it.
    pub name: &'static str,
    /// One line about it.
    pub summary: &'static str,
    /// What it may be set to.
    #[serde(flatten)]
    pub values: OptionValues,
}

/// What an option may be set to.
#[derive(Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum OptionValues {
    /// A whole number.
    Number {
        /// Its value unless it is set.
        default: u32,
        /// The least that it may be.
        min: u32,
        /// The most that it may be.
        max: u32,
    },
    /// One of some words.
    Choice {
        /// Its value unless it is set.
        default: &'static str,
        /// All that it may be.
        choices: &'static [&'static str],
    },
    /// Any value of the same kind as its default: a number, true or false, or text.
    Any {
        /// Its value unless it is set.
        default: Value,
    },
}

impl fmt::Display for OptionValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number { min, max, .. } => write!(f, "a whole number from {min} to {max}"),
            Self::Choice { choices, .. } => write!(f, "{}", choices.join(" or ")),
            Self::Any { default } => f.write_str(default.kind()),
        }
    }
}

impl OptionInfo {
    /// Its value unless it is set.
    pub fn default_value(&self) -> Value {
        match self.values {
            OptionValues::Number { default, .. } => Value::Number(default),
            OptionValues::Choice { default, .. } => Value::Choice(default),
            OptionValues::Any { default } => default,
        }
    }

    fn parse(&self, text: &str) -> Result<Value, RulesError> {
        let value = match self.values {
            OptionValues::Number { min, max, .. } => {
                text.parse().ok().filter(|number| (min..=max).contains(number)).map(Value::Number)
            }
            OptionValues::Choice { choices, .. } => {
                choices.iter().find(|&&choice| choice == text).map(|choice| Value::Choice(choice))
            }
            OptionValues::Any { default } => default.parse_alike(text),
        };
        value.ok_or_else(|| {
            let (name, values, text) = (self.name, &self.values, shorten(text, 40));
            RulesError(format!("option `{name}` must be {values}, not `{text}`"))
        })
    }
}

/// An edition or option that the game does not offer. The message lists the choices.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RulesError(String);

/// A game, one of its editions, and a valid value for each of its options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "RulesRecord")]
pub struct Rules {
    game: &'static str,
    edition: &'static str,
    revision: u32,
    options: BTreeMap<&'static str, Value>,
    /// Options that the game gained after these rules were stored. They are at their defaults, and
    /// are left out of JSON and of ids, so that stored matches keep theirs.
    added_later: BTreeSet<&'static str>,
    match_seconds: Option<TimeLimit>,
    js: JsEngine,
}

/// [`Rules`] as they were stored or sent, which this release may or may not know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RulesRecord {
    game: String,
    edition: String,
    revision: u32,
    options: BTreeMap<String, serde_json::Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    match_seconds: Option<TimeLimit>,
    #[serde(default, skip_serializing_if = "JsEngine::is_default")]
    js: JsEngine,
}

/// In whole milliseconds. In JSON it is in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "f64", try_from = "f64")]
struct TimeLimit(Duration);

impl From<TimeLimit> for f64 {
    fn from(limit: TimeLimit) -> Self {
        limit.0.as_millis() as f64 / 1000.0
    }
}

impl TryFrom<f64> for TimeLimit {
    type Error = RulesError;

    fn try_from(seconds: f64) -> Result<Self, RulesError> {
        if !(0.001..=1e6).contains(&seconds) {
            return Err(RulesError(format!(
                "a bot's time in a match is 0.001 to 1000000 seconds, not {seconds}"
            )));
        }
        Ok(Self(Duration::from_millis((seconds * 1000.0).round() as u64)))
    }
}

impl RulesRecord {
    /// The game's name.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// The edition's name. A script game's is its [version](crate::GameFiles::version).
    pub fn edition(&self) -> &str {
        &self.edition
    }

    /// The rules keep their revision, so results of an earlier one can be read but not played.
    /// An option that the game has gained since gets its default.
    pub fn resolve(&self, game: &GameInfo) -> Result<Rules, RulesError> {
        let text = |value: &serde_json::Value| {
            value.as_str().map_or_else(|| value.to_string(), Into::into)
        };
        let values: Vec<_> = self.options.values().map(text).collect();
        let names = self.options.keys().map(String::as_str);
        let settings: Vec<_> = names.zip(values.iter().map(String::as_str)).collect();
        let offered = game.options.iter().map(|option| option.name);
        let added_later = offered.filter(|&name| !self.options.contains_key(name)).collect();
        let rules = Rules::new(game, Some(&self.edition), &settings)?;
        Ok(Rules {
            revision: self.revision,
            added_later,
            match_seconds: self.match_seconds,
            js: self.js,
            ..rules
        })
    }
}

impl From<Rules> for RulesRecord {
    fn from(rules: Rules) -> Self {
        Self::from(&rules)
    }
}

impl From<&Rules> for RulesRecord {
    fn from(rules: &Rules) -> Self {
        let options =
            rules.recorded_options().map(|(name, value)| (name.into(), serde_json::json!(value)));
        let (game, edition) = (rules.game.into(), rules.edition.into());
        Self {
            game,
            edition,
            revision: rules.revision,
            options: options.collect(),
            match_seconds: rules.match_seconds,
            js: rules.js,
        }
    }
}

impl Rules {
    /// With no `edition`, the game's first. Options not in `settings` keep their defaults.
    pub fn new(
        game: &GameInfo,
        edition: Option<&str>,
        settings: &[(&str, &str)],
    ) -> Result<Self, RulesError> {
        let names: Vec<_> = game.editions.iter().map(|edition| edition.name).collect();
        let chosen = game.editions.iter().find(|one| edition.is_none_or(|name| name == one.name));
        let chosen = chosen
            .ok_or_else(|| RulesError(unknown("edition", edition.unwrap_or_default(), &names)))?;

        let names: Vec<_> = game.options.iter().map(|option| option.name).collect();
        let mut options: BTreeMap<_, _> =
            game.options.iter().map(|option| (option.name, option.default_value())).collect();
        for &(name, text) in settings {
            let option = game.options.iter().find(|option| option.name == name);
            let option = option.ok_or_else(|| RulesError(unknown("option", name, &names)))?;
            options.insert(option.name, option.parse(text)?);
        }
        let (edition, revision, added_later) = (chosen.name, chosen.revision, BTreeSet::new());
        let js = Self::usual_js(game);
        Ok(Self {
            game: game.name,
            edition,
            revision,
            options,
            added_later,
            match_seconds: None,
            js,
        })
    }

    /// As [`Self::new`], for one match: an option that counts the seats defaults to `seats`.
    pub fn for_match(
        game: &GameInfo,
        edition: Option<&str>,
        settings: &[(&str, &str)],
        seats: usize,
    ) -> Result<Self, RulesError> {
        let seats = seats.to_string();
        let default = game.seats_option.map(|name| (name, seats.as_str()));
        Self::new(game, edition, &[default.as_slice(), settings].concat())
    }

    /// Gives each bot a total of so many `seconds` in a match, as its runtime counts time.
    pub fn with_match_seconds(self, game: &GameInfo, seconds: f64) -> Result<Self, RulesError> {
        if game.hosting.is_none() {
            return Err(RulesError(format!(
                "{} runs its entries itself, so it has no time to limit",
                game.name
            )));
        }
        Ok(Self { match_seconds: Some(seconds.try_into()?), ..self })
    }

    /// Each bot's total time in a match, if that is limited.
    pub fn match_seconds(&self) -> Option<f64> {
        self.match_seconds.map(Into::into)
    }

    /// Has `js` run the JavaScript bots.
    pub fn with_js(self, game: &GameInfo, js: JsEngine) -> Result<Self, RulesError> {
        if game.hosting.is_none() {
            return Err(RulesError(format!("{} has no JavaScript bots", game.name)));
        }
        Ok(Self { js, ..self })
    }

    /// What runs the JavaScript bots.
    pub fn js(&self) -> JsEngine {
        self.js
    }

    /// The same, if it is not what `game` would choose.
    pub fn changed_js(&self, game: &GameInfo) -> Option<JsEngine> {
        Some(self.js).filter(|&js| js != Self::usual_js(game))
    }

    fn usual_js(game: &GameInfo) -> JsEngine {
        match game.hosting.as_ref().map(|hosting| &hosting.protocol) {
            Some(Protocol::Calls(calls)) => calls.js,
            _ => JsEngine::default(),
        }
    }

    /// Whether `entry` runs on the JIT under these rules.
    pub fn runs_on_jit(&self, game: &GameInfo, entry: &Entry) -> bool {
        let language = game.hosting.as_ref().map(|hosting| hosting.language_of(entry));
        self.js == JsEngine::Jit && language == Some(Language::JavaScript)
    }

    /// The same choices under another `revision` of the edition.
    #[must_use]
    pub fn at_revision(self, revision: u32) -> Self {
        Self { revision, ..self }
    }

    /// Whether a match goes the same way under `other`, even if the game had fewer options then.
    pub fn plays_like(&self, other: &Self) -> bool {
        (self.game, self.edition, self.revision, &self.options)
            == (other.game, other.edition, other.revision, &other.options)
            && (self.match_seconds, self.js) == (other.match_seconds, other.js)
    }

    pub(crate) fn recorded_options(&self) -> impl Iterator<Item = (&'static str, Value)> {
        self.options().filter(|(name, _)| !self.added_later.contains(name))
    }

    /// The game's name.
    pub fn game(&self) -> &'static str {
        self.game
    }

    /// The edition's name.
    pub fn edition(&self) -> &'static str {
        self.edition
    }

    /// The revision of that edition.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Every option with its value, by name.
    pub fn options(&self) -> impl Iterator<Item = (&'static str, Value)> {
        self.options.iter().map(|(&name, &value)| (name, value))
    }

    /// The options that are not at their defaults, as `KEY=VALUE`.
    pub fn changed_options(&self, game: &GameInfo) -> Vec<String> {
        let is_default = |&(name, value): &(&str, Value)| {
            game.options.iter().any(|option| option.name == name && option.default_value() == value)
        };
        let changed = self.options().filter(|option| !is_default(option));
        changed.map(|(name, value)| format!("{name}={value}")).collect()
    }

    /// Fails unless `game` still plays this revision, which may be an earlier one.
    pub fn ensure_playable(&self, game: &dyn Game) -> Result<(), SetupError> {
        let current = game.info().editions.iter().find(|known| known.name == self.edition);
        match game.oldest_revision(self.edition).zip(current) {
            Some((oldest, current)) if (oldest..=current.revision).contains(&self.revision) => {
                Ok(())
            }
            _ => self.ensure_current(game.info()),
        }
    }

    /// Fails unless this is the latest revision.
    pub fn ensure_current(&self, game: &GameInfo) -> Result<(), SetupError> {
        let Self { game: name, edition, revision, .. } = self;
        match game.editions.iter().find(|known| known.name == *edition) {
            Some(known) if known.revision != *revision => Err(SetupError::new(format!(
                "the match is of {name} {edition} revision {revision}, and this Hilltop plays revision {}",
                known.revision
            ))),
            _ => Ok(()),
        }
    }

    /// Whether the option `name` is set to `choice`.
    pub fn is_set_to(&self, name: &str, choice: &'static str) -> bool {
        self.options.get(name) == Some(&Value::Choice(choice))
    }

    /// The value of a numeric option.
    pub fn number(&self, name: &str) -> Result<u32, SetupError> {
        match self.options.get(name) {
            Some(&Value::Number(number)) => Ok(number),
            _ => Err(SetupError::new(format!("{} has no numeric option `{name}`", self.game))),
        }
    }
}
