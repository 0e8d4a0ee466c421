//! How a game talks to a bot that runs outside it, whatever the bot's language.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::calls::{Calls, PROGRAM_EXTENSIONS, ProcessStyle};
use crate::{Decision, Entry, Fault, FaultKind, Language, VoidMatch};

/// A bot in one match.
pub trait Bot {
    /// Whatever the bot does, this returns, with the bot's faults in the [`Reply`].
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError>;
}

/// One exchange with a bot.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Request<'a> {
    /// Messages that need no answer. They are delivered first, on the same budget.
    pub notices: &'a [String],
    /// What the bot must answer. With `None`, only the notices are delivered.
    pub question: Option<&'a [u8]>,
    /// The most bytes that the answer may have.
    pub answer_size: usize,
    /// The time that the rules allow. Each runtime turns it into a budget of its own.
    pub allowance: Duration,
    /// The bot's last answer made no sense. It may have been a stray line, with the answer still to come.
    pub follows_invalid_answer: bool,
    /// Asks that the reply have the log and the faults of only this record of a batch, which JavaScript can do.
    pub focus: Option<usize>,
}

impl<'a> Request<'a> {
    /// A request with no notices.
    pub fn new(question: Option<&'a [u8]>, answer_size: usize, allowance: Duration) -> Self {
        Self {
            notices: &[],
            question,
            answer_size,
            allowance,
            follows_invalid_answer: false,
            focus: None,
        }
    }

    /// The same request, with these notices before its question.
    #[must_use]
    pub fn after(self, notices: &'a [String]) -> Self {
        Self { notices, ..self }
    }
}

/// All that came of one [`Request`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reply {
    /// It may come with a `failure`, if the bot answered before it failed.
    #[serde(default, with = "serde_bytes")]
    pub answer: Option<Vec<u8>>,
    /// What ended the exchange badly.
    pub failure: Option<Fault>,
    /// Faults that the bot carried on from.
    pub faults: Vec<Fault>,
    /// The lines that the bot logged.
    pub log: Vec<String>,
    /// Whether the bot was shown a real clock, so that it may answer otherwise another time.
    #[serde(default)]
    pub saw_real_clock: bool,
}

impl Reply {
    /// So many faults of one exchange keep their own message.
    const MAX_DETAILED: usize = 3;

    /// A reply with this answer and no fault.
    pub fn answered(answer: impl Into<Vec<u8>>) -> Self {
        Self { answer: Some(answer.into()), ..Self::default() }
    }

    /// A reply with no answer.
    pub fn failed(failure: Fault) -> Self {
        Self { failure: Some(failure), ..Self::default() }
    }

    /// Adds to [`Self::faults`]. Once there are a few, it only counts, and calls no `message`.
    pub fn add_fault(&mut self, kind: FaultKind, message: impl FnOnce() -> String) {
        let is_full = self.faults.len() >= Self::MAX_DETAILED;
        match self.faults.iter_mut().rfind(|fault| is_full && fault.kind == kind) {
            Some(fault) => fault.times = fault.times.saturating_add(1),
            None => self.faults.push(Fault::new(kind, message())),
        }
    }
}

/// A failure of this machine or of a referee, and not of a bot. The match has no result.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct HostError {
    message: String,
    is_transient: bool,
    void: Option<Box<VoidMatch>>,
}

impl HostError {
    /// `message` says what failed.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_transient: false, void: None }
    }

    /// A failure that is worth another try, as when something outside has killed a bot's process.
    pub fn transient(message: impl Into<String>) -> Self {
        Self { is_transient: true, ..Self::new(message) }
    }

    /// The failure of a script game's referee, which costs one match and stops no contest.
    pub fn void(void: VoidMatch) -> Self {
        Self { message: void.cause.clone(), is_transient: false, void: Some(Box::new(void)) }
    }

    /// Undoes [`Self::void`].
    pub fn as_void(&self) -> Option<&VoidMatch> {
        self.void.as_deref()
    }

    /// Whether it is worth another try.
    pub fn is_transient(&self) -> bool {
        self.is_transient
    }
}

/// How the runtimes behave towards a bot. A game that moves to a later version raises its revision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RuntimeVersion {
    /// A bot's clock runs on calls and jumps alone, and a program's first line is its answer.
    V1,
    /// The clock also runs on built-in calls, a program's stray lines are logged, and JavaScript
    /// and WebAssembly have more of their usual surroundings.
    #[default]
    V2,
}

/// What the runtimes need to know in order to run a game's bots.
#[derive(Debug)]
pub struct Hosting {
    /// How the bots are asked.
    pub protocol: Protocol,
    /// What each entry must declare, with the values that it may choose from.
    pub declarations: &'static [(&'static str, &'static [&'static str])],
    /// The Python module `hilltop`, which gives a `.py` entry the game's interface.
    pub python_helper: &'static str,
}

impl Hosting {
    /// What `entry` runs as. In a game whose programs read text, a lone script is such a program.
    pub fn language_of(&self, entry: &Entry) -> Language {
        match self.protocol {
            Protocol::Calls(calls)
                if calls.process != ProcessStyle::Json
                    && PROGRAM_EXTENSIONS.contains(&entry.extension()) =>
            {
                Language::Program
            }
            _ => entry.language(),
        }
    }
}

/// The form of a game's questions and answers.
#[derive(Debug)]
#[non_exhaustive]
pub enum Protocol {
    /// Messages and answers are JSON text. A JavaScript entry is a classic worker script.
    Messages,
    /// Questions are binary, and an answer is one byte for each record. A JavaScript entry is a module.
    Batches(Batches),
    /// A script game's: a question is a call of one of the entry's functions.
    #[doc(hidden)]
    Calls(&'static Calls),
}

/// How a game's batches reach the languages that do not read them directly.
#[derive(Debug)]
pub struct Batches {
    /// A JavaScript module that calls the entry for each record.
    pub javascript_driver: &'static str,
    /// A question as a line of JSON, for a process.
    pub to_line: fn(&[u8]) -> Vec<u8>,
    /// The answer that such a line stands for, or what is wrong with it.
    pub from_line: fn(&[u8]) -> Result<Vec<u8>, String>,
    /// A question and its answer, record by record.
    pub explain: fn(&[u8], &[u8]) -> Vec<Decision>,
}

impl Batches {
    /// In an answer that was cut short, this stands for each record that was not reached.
    pub const UNANSWERED: u8 = 0xff;
    /// From `from_line`, this stands for an item that is not even a byte. The fault then quotes the item.
    pub const NOT_A_BYTE: u8 = 0xfe;
}

/// An entry's value for each of [`Hosting::declarations`].
pub type Declared = BTreeMap<String, String>;
