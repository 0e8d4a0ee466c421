//! Scenarios: set positions with the states expected later. They are unit tests for bots.

use serde::Serialize;

use crate::{Diagnostic, SetupError, Subject, Trace};

/// Gives the bytes of a program that a scenario file names, or says why it cannot.
pub type ReadProgram<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Reads the scenarios in a file.
pub type Reader = fn(&[u8], ReadProgram) -> Result<Vec<Box<dyn Scenario>>, Vec<Problem>>;

/// One position, with the states that are expected later.
pub trait Scenario {
    /// Plays it in each of its editions, on the engine that contests use.
    fn play(&self) -> Vec<Verdict>;

    /// What its file calls it.
    fn name(&self) -> &str {
        ""
    }

    /// Follows one unit as far as the last check, in `edition` or else the first of its own.
    fn trace(
        &self,
        _edition: Option<&str>,
        _subject: &Subject,
    ) -> Result<Box<dyn Trace>, SetupError> {
        Err(SetupError::new("this game's scenarios cannot be traced"))
    }
}

/// How a scenario went in one edition.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The scenario's name.
    pub name: String,
    /// The edition that it was played in.
    pub edition: &'static str,
    /// Whether every state was as expected.
    pub ok: bool,
    /// The states that were reached.
    pub checks: serde_json::Value,
    /// The first difference from what was expected.
    #[serde(skip)]
    pub difference: Option<String>,
}

impl Verdict {
    /// It is `ok` if there is no `difference`.
    pub fn new(
        name: String,
        edition: &'static str,
        checks: serde_json::Value,
        difference: Option<String>,
    ) -> Self {
        Self { name, edition, ok: difference.is_none(), checks, difference }
    }
}

/// An error in a scenario file, or in a program that it holds or names.
#[derive(Debug)]
#[non_exhaustive]
pub struct Problem {
    /// The program that the diagnostic points into; `None` for the scenario file.
    pub program: Option<String>,
    /// What is wrong, and where.
    pub diagnostic: Diagnostic,
}

impl Problem {
    /// An error in the program with this name.
    pub fn in_program(program: String, diagnostic: Diagnostic) -> Self {
        Self { program: Some(program), diagnostic }
    }
}

impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { program: None, diagnostic }
    }
}
