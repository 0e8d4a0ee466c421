//! What every Hilltop game shares: entries, rules, seeds, matches and diagnostics.
//!
//! ```
//! use hilltop_engine::{Entry, GameDescription, MatchSpec, Rules, Seed};
//!
//! let game = GameDescription::new("pennies").number_option("turns", "coins to show", 10, 1..=99);
//! let rules = Rules::new(game.intern(), None, &[("turns", "20")])?;
//! let seats = vec![Entry::new("Heads", "js", "// a bot"), Entry::new("Tails", "js", "// a rival")];
//!
//! // The rules, the seed and the seats decide a match, so they also give it its id.
//! let id = |seed| MatchSpec::new(rules.clone(), Seed::new(seed), seats.clone()).id();
//! assert_eq!(id("7"), id("7"));
//! assert_ne!(id("7"), id("8"));
//! # Ok::<(), hilltop_engine::RulesError>(())
//! ```
//!
//! A game implements [`Game`] and [`Match`]. This crate does no I/O and knows no game.

mod bot;
mod breeder;
#[doc(hidden)]
pub mod calls;
mod debugging;
mod description;
mod diagnostic;
mod entry;
mod error_kind;
mod fault;
mod frames;
mod game;
mod game_files;
mod js_engine;
mod language;
mod match_log;
mod outcome;
mod players;
mod random;
mod rules;
pub mod scenario;
mod spec;
pub mod text;
mod value;

pub use bot::{
    Batches, Bot, Declared, HostError, Hosting, Protocol, Reply, Request, RuntimeVersion,
};
pub use breeder::Breeder;
pub use debugging::{Debugger, Decision, Exchange, Subject, Trace};
pub use description::GameDescription;
pub use diagnostic::{Diagnostic, Severity};
pub use entry::Entry;
pub use error_kind::ErrorKind;
pub use fault::{Fault, FaultKind, FaultRecord};
pub use frames::{Asset, Frame, Frames};
pub use game::{C_HEADER, Example, Game, GameInfo, Match, Progress, Seating, SetupError, Starter};
pub use game_files::GameFiles;
pub use js_engine::JsEngine;
pub use language::Language;
pub use match_log::{MatchLog, Remark, RemarkKind};
pub use outcome::{Outcome, Score, VoidMatch};
pub use players::{Answer, Caller, Players};
pub use random::{Rng, Seed};
pub use rules::{Edition, OptionInfo, OptionValues, Rules, RulesError, RulesRecord};
pub use spec::{MatchId, MatchSpec, digest};
pub use value::{Real, Value};

/// The released name of [`Frames`].
#[deprecated = "use `Frames`"]
pub type Film = Frames;
