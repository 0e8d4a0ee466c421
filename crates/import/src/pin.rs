//! The choices that a host makes in place of a guess.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use hilltop_engine::text::{printable, shorten, unknown};
use serde::{Deserialize, Serialize};

use crate::language::Language;
use crate::{Accepted, Answer, Error, Skip, names};

/// Fixes the code block, the name or the language of one entry, for this import and later ones.
///
/// It is parsed from `ANSWER:block=N`, `ANSWER:name=NAME` or `ANSWER:language=LANGUAGE`. A file or
/// a paste has no `ANSWER:`. With nothing after the `=`, it removes an earlier pin.
///
/// ```
/// let mut settings = hilltop_import::Settings::default();
/// settings.pins.push("1234:block=2".parse()?);
/// # Ok::<(), hilltop_import::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pin {
    answer: Option<u64>,
    change: Change,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Change {
    Block(Option<NonZeroUsize>),
    Name(Option<String>),
    Language(Option<Language>),
}

/// All that is pinned for one entry, as the manifest keeps it.
#[derive(Clone, Default, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Pinned {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) block: Option<NonZeroUsize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<String>,
}

/// The pins of earlier imports by their entries' identities, and those of this one.
#[derive(Default)]
pub(crate) struct Pins<'a> {
    pub(crate) stored: BTreeMap<String, Pinned>,
    pub(crate) given: &'a [Pin],
}

impl FromStr for Pin {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
            .map_err(|cause| Error::Pin { given: printable(&shorten(text, 100)), cause })
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (key, value) = match &self.change {
            Change::Block(block) => ("block", block.map(|block| block.to_string())),
            Change::Name(name) => ("name", name.clone()),
            Change::Language(language) => ("language", language.map(|it| it.extension.into())),
        };
        write!(out, "{}{key}={}", prefix(self.answer), value.unwrap_or_default())
    }
}

impl Pin {
    fn parse(text: &str) -> Result<Self, String> {
        const FORM: &str = "write ANSWER:block=N, ANSWER:name=NAME or ANSWER:language=LANGUAGE";
        let (target, value) = text.split_once('=').ok_or(FORM)?;
        let (answer, key) = match target.split_once(':') {
            Some((answer, key)) => (Some(answer.parse().or(Err("ANSWER is a number"))?), key),
            None => (None, target),
        };
        let value = Some(value.trim()).filter(|value| !value.is_empty());
        let block = |text: &str| text.parse().or(Err("a block is a number, counted from 1"));
        let name = |text| names::safe_stem(text).ok_or("a name needs a letter or a digit");
        let language = |text| {
            Language::named(text).ok_or_else(|| unknown("language", text, &Language::titles()))
        };
        let change = match key {
            "block" => Change::Block(value.map(block).transpose()?),
            "name" => Change::Name(value.map(name).transpose()?),
            "language" => Change::Language(value.map(language).transpose()?),
            _ => return Err(unknown("pin", key, &["block", "name", "language"])),
        };
        Ok(Self { answer, change })
    }

    /// Fails if this pin can have no effect on `answers`.
    pub(crate) fn check(&self, answers: &[Answer], accepted: Accepted) -> Result<(), Error> {
        let cause = match (answers.iter().find(|answer| answer.id == self.answer), &self.change) {
            (None, _) if answers.iter().all(|answer| answer.id.is_none()) => {
                "a file has no answers, so leave out the number and the colon".into()
            }
            (None, _) if self.answer.is_none() => format!("say which answer, as in 1234:{self}"),
            (None, _) => "the question has no such answer".into(),
            (Some(Answer { id: None, .. }), Change::Block(_)) => "a file has no code blocks".into(),
            (Some(Answer { draft: Err(skip), .. }), Change::Block(Some(_)))
                if matches!(skip, Skip::NoSuchBlock { .. } | Skip::NoCode) =>
            {
                skip.to_string()
            }
            (_, &Change::Language(Some(language)))
                if !accepted.takes(language) && !accepted.takes(language.as_text()) =>
            {
                format!("the game does not play {}", language.title)
            }
            _ => return Ok(()),
        };
        Err(Error::Pin { given: self.to_string(), cause })
    }
}

impl Pins<'_> {
    /// What holds for the entry with this `identity`, which is answer number `id`.
    pub(crate) fn of(&self, identity: &str, id: Option<u64>) -> Pinned {
        let mut pinned = self.stored.get(identity).cloned().unwrap_or_default();
        for pin in self.given.iter().filter(|pin| pin.answer == id) {
            match &pin.change {
                Change::Block(block) => pinned.block = *block,
                Change::Name(name) => pinned.name.clone_from(name),
                Change::Language(it) => pinned.language = it.map(|it| it.extension.into()),
            }
        }
        pinned
    }
}

impl Pinned {
    /// Made safe again, as the manifest may have been edited.
    pub(crate) fn name(&self) -> Option<String> {
        self.name.as_deref().and_then(names::safe_stem)
    }

    pub(crate) fn language(&self) -> Option<Language> {
        self.language.as_deref().and_then(Language::named)
    }

    /// Says what is pinned, if anything is.
    pub(crate) fn note(&self) -> Option<String> {
        let pins = [
            self.block.map(|block| format!("block={block}")),
            self.name().map(|name| format!("name={name}")),
            self.language().map(|language| format!("language={}", language.extension)),
        ];
        let pins: Vec<_> = pins.into_iter().flatten().collect();
        (!pins.is_empty()).then(|| format!("pinned: {}", pins.join(", ")))
    }
}

/// `guess`, with the flag that would settle it. `setting` is such as "block=N".
pub(crate) fn hint(guess: &str, id: Option<u64>, setting: &str) -> String {
    format!("{guess} (--pin {}{setting})", prefix(id))
}

fn prefix(id: Option<u64>) -> String {
    id.map(|id| format!("{id}:")).unwrap_or_default()
}
