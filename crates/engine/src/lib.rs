//! What every Hilltop game shares: entries, rules, seeds, matches and diagnostics.
//!
//! This crate does no I/O and knows no game.

mod bot;
mod debugging;
mod diagnostic;
mod entry;
mod fault;
mod film;
mod game;
mod outcome;
mod players;
mod random;
mod rules;
pub mod scenario;
mod spec;
pub mod text;

pub use bot::{Batches, Bot, Declared, HostError, Hosting, Protocol, Reply, Request};
pub use debugging::{Debugger, Decision, Exchange, Trace};
pub use diagnostic::{Diagnostic, Severity};
pub use entry::Entry;
pub use fault::{Fault, FaultKind, FaultRecord};
pub use film::{Asset, Film, Frame};
pub use game::{C_HEADER, Example, Game, GameInfo, Match, Progress, Seating, SetupError, Starter};
pub use outcome::{Outcome, Score};
pub use players::{Answer, Players, Remark, RemarkKind};
pub use random::{Rng, Seed};
pub use rules::{Edition, OptionInfo, OptionValues, Rules, RulesError, RulesRecord, Value};
pub use spec::{MatchId, MatchSpec, digest};
