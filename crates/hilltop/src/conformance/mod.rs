//! The checks that every game must pass. A game calls them from its own tests.
//!
//! ```
//! use hilltop::conformance::Suite;
//!
//! // A game whose bots Hilltop runs also names its program: `.program(env!("CARGO_BIN_EXE_mine"))`.
//! Suite::new(hilltop_codebots::GAME).set("turns", 100).set("copies", 10).uses_chance().assert_passes();
//! ```
//!
//! The game needs two examples or more, and its first and its last must differ in strength.

mod checks;
mod subject;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use hilltop_engine::Game;

use self::checks::CHECKS;
use self::subject::Subject;

/// The checks, set up for one game. They are run on each of its editions.
#[must_use]
pub struct Suite {
    game: &'static dyn Game,
    program: Option<PathBuf>,
    options: Vec<(String, String)>,
    playthroughs: Option<PathBuf>,
    uses_chance: bool,
}

/// A check that a game has failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The edition that failed it.
    pub edition: &'static str,
    /// Such as `determinism`.
    pub check: &'static str,
    /// What went wrong.
    pub cause: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} edition): {}", self.check, self.edition, self.cause)
    }
}

impl Suite {
    /// The checks for `game`, with its usual options.
    pub fn new(game: &'static dyn Game) -> Self {
        Self { game, program: None, options: Vec::new(), playthroughs: None, uses_chance: false }
    }

    /// Names the program that runs the bots, as a test has no `main` that could call
    /// [`serve_if_child`](crate::serve_if_child). The game's own binary will do.
    pub fn program(self, program: impl Into<PathBuf>) -> Self {
        Self { program: Some(program.into()), ..self }
    }

    /// Changes one of the game's options, usually to make its matches short.
    pub fn set(mut self, option: &str, value: impl ToString) -> Self {
        self.options.push((option.into(), value.to_string()));
        self
    }

    /// Also holds one match of each edition to a file in `folder`, so that no change to the rules
    /// goes unnoticed. A missing file is written, unless the variable `CI` is set. Commit it.
    pub fn playthroughs(self, folder: impl Into<PathBuf>) -> Self {
        Self { playthroughs: Some(folder.into()), ..self }
    }

    /// Also requires that different seeds give different matches.
    pub fn uses_chance(self) -> Self {
        Self { uses_chance: true, ..self }
    }

    /// Runs every check, and gives those that fail.
    pub fn failures(&self) -> Vec<Failure> {
        let mut failures = Vec::new();
        for edition in self.game.info().editions.iter().map(|edition| edition.name) {
            let mut fail = |check, cause| failures.push(Failure { edition, check, cause });
            match Subject::new(self, edition) {
                Err(error) => fail("description", error.to_string()),
                Ok(subject) => {
                    for (name, check) in CHECKS {
                        match catch_unwind(AssertUnwindSafe(|| check(&subject))) {
                            Ok(Ok(())) => {}
                            Ok(Err(error)) => fail(name, error.to_string()),
                            Err(_) => fail(name, "the game panicked".into()),
                        }
                    }
                }
            }
        }
        failures
    }

    /// Runs every check, and panics with a list of those that fail.
    #[track_caller]
    pub fn assert_passes(&self) {
        let failures: Vec<_> = self.failures().iter().map(Failure::to_string).collect();
        assert!(failures.is_empty(), "{} fails:\n{}", self.game.info().name, failures.join("\n"));
    }
}
