//! Bots that are functions: how a call is written, and how it reaches each kind of bot.
//!
//! This is between the script game and the runtimes, and is no part of the public API.

mod data;
mod json;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::data::{Collection, Dialect, Malformed, Reader, Token, Writer};
pub use self::json::{from_json, to_display, to_json};
use crate::{Entry, Hosting, JsEngine};

/// The most bytes that a bot's answer may have.
pub const MAX_ANSWER_BYTES: usize = 1 << 20;
/// The most bytes that a referee may send at once.
pub const MAX_COMMAND_BYTES: usize = 32 << 20;
/// How deeply data may be nested. JSON's reader allows little more.
pub const MAX_DEPTH: usize = 100;

/// The files that are a whole program, in a game whose programs read text.
pub const PROGRAM_EXTENSIONS: &[&str] = &[
    "py", "js", "mjs", "rb", "pl", "lua", "sh", "php", "r", "c", "cpp", "java", "rs", "go", "cs",
    "hs", "f90",
];

/// How a game calls its bots. A question is a [`Call`], and an answer is data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Calls {
    /// The function that every bot has.
    pub function: String,
    /// The names and the texts of the files that run before each bot of their language.
    pub preludes: Vec<(String, String)>,
    pub process: ProcessStyle,
    /// Unless the host chooses otherwise.
    pub js: JsEngine,
    /// For a referee: the module that calls its function, and passes on what that asks for.
    pub driver: Option<String>,
}

/// How a program is asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ProcessStyle {
    #[default]
    Json,
    Lines,
    Arguments,
}

/// A referee that is a stranger's code. It runs as a bot does, and each of its answers is a command.
#[derive(Debug)]
pub struct RefereeScript {
    /// A folder, whose `main` is the referee.
    pub entry: Entry,
    pub hosting: &'static Hosting,
    /// Its own time in a match.
    pub budget: Duration,
}

/// The drivers use the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    Ask,
    /// Whether the bot has the function.
    Has,
    /// The arguments of its class's constructor.
    Create,
    /// A call whose answer is not wanted.
    Tell,
    /// From Python to Python: a list that has only grown since the last call is sent as its new items.
    AskWithChanges,
}

/// As data, this is a list of its three fields.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub kind: CallKind,
    pub function: &'a str,
    /// A list, still encoded.
    pub arguments: &'a [u8],
}

impl<'a> Call<'a> {
    /// It does not look into the arguments.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Malformed> {
        use CallKind::*;
        let mut reader = Reader::new(bytes);
        reader.list()?;
        let kind = [Ask, Has, Create, Tell, AskWithChanges].get(reader.index()?);
        let (&kind, function) = (kind.ok_or(Malformed)?, reader.text()?);
        Ok(Self { kind, function, arguments: reader.rest() })
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut writer =
            Writer(Vec::with_capacity(16 + self.function.len() + self.arguments.len()));
        writer.collection(Collection::List, 3).integer(self.kind as i64).text(self.function);
        writer.encoded(self.arguments);
        writer.0
    }

    /// As it would be written in code.
    pub fn display(&self) -> String {
        let list = to_display(self.arguments);
        let arguments =
            list.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(&list);
        match self.kind {
            CallKind::Has => format!("has({:?})", self.function),
            CallKind::Create => format!("create({arguments})"),
            _ => format!("{}({arguments})", self.function),
        }
    }
}
