//! Ways to find out why a bot did what it did.

use serde::Serialize;

use crate::calls::{Call, to_display};
use crate::{Asset, MatchSpec, Protocol, Reply, SetupError};

/// One request to a hosted bot, and its reply.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exchange {
    /// Counted from 0.
    pub turn: u32,
    /// The seat that was asked.
    pub seat: usize,
    /// The messages that came before the question.
    pub notices: Vec<String>,
    /// `None` if there were only notices.
    pub question: Option<Vec<u8>>,
    /// What came of it.
    pub reply: Reply,
}

/// One question and its answer, as an author would read them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// Which of the seat's pieces it was for, if the seat has several.
    pub unit: Option<u32>,
    /// What the bot was sent.
    pub input: String,
    /// `None` if it gave no answer.
    pub answer: Option<String>,
}

impl Decision {
    /// Each argument is the field of that name.
    pub fn new(unit: Option<u32>, input: String, answer: Option<String>) -> Self {
        Self { unit, input, answer }
    }
}

impl Exchange {
    /// One decision for a message, or one for each record of a batch.
    pub fn decisions(&self, protocol: &Protocol) -> Vec<Decision> {
        let (question, answer) = (self.question.as_deref(), self.reply.answer.as_deref());
        match protocol {
            Protocol::Messages => {
                let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
                let messages: Vec<_> =
                    self.notices.iter().cloned().chain(question.map(text)).collect();
                vec![Decision::new(None, messages.join("\n"), answer.map(text))]
            }
            Protocol::Calls(_) => {
                let call = question.and_then(|question| Call::parse(question).ok());
                Vec::from_iter(
                    call.map(|call| Decision::new(None, call.display(), answer.map(to_display))),
                )
            }
            Protocol::Batches(batches) => question
                .map(|question| (batches.explain)(question, answer.unwrap_or_default()))
                .unwrap_or_default(),
        }
    }
}

/// Whom a trace follows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The first seat's first unit.
    First,
    /// The unit with this number.
    Unit(u32),
    /// The first unit of the entry with this name.
    Entry(String),
}

/// For a game that runs its entries itself, and so can show their insides.
pub trait Debugger {
    /// What shows a trace in the workbench, which calls `mount` in `debugger.js`.
    fn assets(&self) -> &'static [Asset];

    /// Plays the match, following one `unit`; by default the first seat's first.
    /// `None` once `is_wanted` says no.
    fn trace(
        &self,
        spec: &MatchSpec,
        unit: Option<u32>,
        is_wanted: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Box<dyn Trace>>, SetupError>;

    /// As [`Self::trace`]. By default it cannot follow an entry by its name.
    fn trace_subject(
        &self,
        spec: &MatchSpec,
        subject: &Subject,
        is_wanted: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Box<dyn Trace>>, SetupError> {
        match subject {
            Subject::First => self.trace(spec, None, is_wanted),
            Subject::Unit(unit) => self.trace(spec, Some(*unit), is_wanted),
            Subject::Entry(_) => {
                Err(SetupError::new("this game's debugger takes a bot's number, and not a name"))
            }
        }
    }
}

/// All that one unit saw and did in a match.
pub trait Trace {
    /// What `debugger.js` takes.
    fn to_json(&self) -> String;

    /// At most so many `steps` from turn `from` on. With `breaks`, only steps at which one is hit.
    fn to_text(&self, from: u32, steps: usize, breaks: &[String]) -> Result<String, SetupError>;
}
