//! A game's description, made while the program runs.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::calls::Calls;
use crate::{
    Asset, Edition, Example, GameInfo, Hosting, OptionInfo, OptionValues, Protocol, Starter, Value,
};

/// Builds a [`GameInfo`] from text that is only known at run time, such as a file's.
///
/// ```
/// use hilltop_engine::GameDescription;
///
/// let describe = |name: &str| GameDescription::new(name).hosted("").extensions(["js"]).intern();
/// assert_eq!(describe("pennies").name, "pennies");
/// assert!(std::ptr::eq(describe("pennies"), describe("pennies")));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct GameDescription {
    name: String,
    title: String,
    summary: String,
    brief: Vec<String>,
    editions: Vec<(String, u32, String)>,
    options: Vec<(String, String, OwnedValues)>,
    seats_option: Option<String>,
    python_helper: Option<String>,
    calls: Option<Calls>,
    declarations: Vec<(String, Vec<String>)>,
    default_rounds: u32,
    extensions: Vec<String>,
    max_entry_bytes: u64,
    figures: Vec<[String; 2]>,
    examples: Vec<[String; 3]>,
    starters: Vec<[String; 3]>,
    renderer: Vec<[String; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum OwnedValues {
    Number(u32, RangeInclusive<u32>),
    Choice(String, Vec<String>),
    Any(Value),
}

fn owned(texts: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    texts.into_iter().map(Into::into).collect()
}

impl GameDescription {
    /// A game that the command line calls `name`. It has 10 rounds and takes entries of 4 MiB.
    pub fn new(name: &str) -> Self {
        let (name, title) = (name.into(), name.into());
        Self { name, title, default_rounds: 10, max_entry_bytes: 4 << 20, ..Self::default() }
    }

    /// Sets the name that pages show, and one line about the game.
    pub fn title(self, title: &str, summary: &str) -> Self {
        Self { title: title.into(), summary: summary.into(), ..self }
    }

    /// Sets the rules in a few sentences.
    pub fn brief(self, sentences: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { brief: owned(sentences), ..self }
    }

    /// Adds an edition. The first is the default. A game with none has `standard`, at revision 1.
    pub fn edition(mut self, name: &str, revision: u32, summary: &str) -> Self {
        self.editions.push((name.into(), revision, summary.into()));
        self
    }

    /// Adds an option whose value is a whole number.
    pub fn number_option(
        mut self,
        name: &str,
        summary: &str,
        default: u32,
        range: RangeInclusive<u32>,
    ) -> Self {
        self.options.push((name.into(), summary.into(), OwnedValues::Number(default, range)));
        self
    }

    /// Adds an option whose value is one of some words.
    pub fn choice_option(
        mut self,
        name: &str,
        summary: &str,
        default: &str,
        choices: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let values = OwnedValues::Choice(default.into(), owned(choices));
        self.options.push((name.into(), summary.into(), values));
        self
    }

    /// Adds an option that takes any value of the same kind as its `default`.
    pub fn option(mut self, name: &str, summary: &str, default: Value) -> Self {
        self.options.push((name.into(), summary.into(), OwnedValues::Any(default)));
        self
    }

    /// Has Hilltop run the bots, and call their functions.
    #[doc(hidden)]
    pub fn calls(self, calls: Calls) -> Self {
        Self { calls: Some(calls), ..self.hosted("") }
    }

    /// Names the option that holds the number of seats in a match.
    pub fn seats_option(self, name: &str) -> Self {
        Self { seats_option: Some(name.into()), ..self }
    }

    /// Has Hilltop run the bots, which are asked in [JSON messages](Protocol::Messages).
    /// `python_helper` is empty unless the game takes `.py` files.
    pub fn hosted(self, python_helper: &str) -> Self {
        Self { python_helper: Some(python_helper.into()), ..self }
    }

    /// Adds something that each [hosted](Self::hosted) entry must declare, such as its species.
    pub fn declaration(
        mut self,
        key: &str,
        choices: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.declarations.push((key.into(), owned(choices)));
        self
    }

    /// Sets the usual number of rounds in a contest.
    pub fn default_rounds(self, default_rounds: u32) -> Self {
        Self { default_rounds, ..self }
    }

    /// Sets the endings of entry files, in lower case and with no dot.
    pub fn extensions(self, extensions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { extensions: owned(extensions), ..self }
    }

    /// Sets the most bytes that an entry may have.
    pub fn max_entry_bytes(self, max_entry_bytes: u64) -> Self {
        Self { max_entry_bytes, ..self }
    }

    /// Adds a figure that each [`Outcome`](crate::Outcome) holds, with the label that reports show.
    pub fn figure(mut self, name: &str, label: &str) -> Self {
        self.figures.push([name, label].map(Into::into));
        self
    }

    /// Adds a bot that `example:NAME` names.
    pub fn example(mut self, name: &str, extension: &str, source: &str) -> Self {
        self.examples.push([name, extension, source].map(Into::into));
        self
    }

    /// Adds a bot for `hilltop new` to write. The first is the default.
    pub fn starter(mut self, language: &str, extension: &str, source: &str) -> Self {
        self.starters.push([language, extension, source].map(Into::into));
        self
    }

    /// Adds a module or a style sheet of the renderer. The viewer starts with `renderer.js`.
    pub fn renderer_file(mut self, name: &str, text: &str) -> Self {
        self.renderer.push([name, text].map(Into::into));
        self
    }

    /// The description as [`Game::info`](crate::Game::info) gives it. Its memory is never freed,
    /// but equal descriptions share it, so a game may be loaded any number of times.
    pub fn intern(self) -> &'static GameInfo {
        type Interned = HashMap<&'static GameDescription, &'static GameInfo>;
        static INTERNED: LazyLock<Mutex<Interned>> = LazyLock::new(Mutex::default);
        let mut interned = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(info) = interned.get(&self) {
            return info;
        }
        let description: &'static Self = Box::leak(Box::new(self));
        interned.entry(description).or_insert(Box::leak(Box::new(description.borrowed())))
    }

    fn borrowed(&'static self) -> GameInfo {
        fn list<T, U>(items: &'static [T], borrow: fn(&'static T) -> U) -> &'static [U] {
            Vec::from_iter(items.iter().map(borrow)).leak()
        }
        fn words(words: &'static [String]) -> &'static [&'static str] {
            list(words, String::as_str)
        }
        let editions = match self.editions[..] {
            [] => &[Edition { name: "standard", revision: 1, summary: "the only rules" }],
            _ => list(&self.editions, |(name, revision, summary)| Edition {
                name,
                revision: *revision,
                summary,
            }),
        };
        let options = list(&self.options, |(name, summary, values)| {
            let values = match values {
                OwnedValues::Number(default, range) => OptionValues::Number {
                    default: *default,
                    min: *range.start(),
                    max: *range.end(),
                },
                OwnedValues::Choice(default, choices) => {
                    OptionValues::Choice { default, choices: words(choices) }
                }
                &OwnedValues::Any(default) => OptionValues::Any { default },
            };
            OptionInfo { name, summary, values }
        });
        let hosting = self.python_helper.as_deref().map(|python_helper| Hosting {
            protocol: self.calls.as_ref().map_or(Protocol::Messages, Protocol::Calls),
            declarations: list(&self.declarations, |(key, choices)| (&**key, words(choices))),
            python_helper,
        });
        GameInfo {
            name: &self.name,
            title: &self.title,
            summary: &self.summary,
            brief: words(&self.brief),
            editions,
            options,
            seats_option: self.seats_option.as_deref(),
            hosting,
            default_games: self.default_rounds,
            extensions: words(&self.extensions),
            largest_entry: self.max_entry_bytes,
            figures: list(&self.figures, |[name, label]| (&**name, &**label)),
            examples: list(&self.examples, |[name, extension, source]| Example {
                name,
                extension,
                source,
            }),
            demonstration_games: None,
            starters: list(&self.starters, |[language, extension, source]| Starter {
                language,
                extension,
                source,
                headers: &[],
            }),
            renderer: list(&self.renderer, |[name, text]| Asset { name, text }),
        }
    }
}
