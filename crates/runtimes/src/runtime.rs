//! What JavaScript, WebAssembly and processes have in common.

use std::sync::Arc;

use hilltop_engine::calls::Calls;
use hilltop_engine::{Declared, Diagnostic, Entry, HostError, Hosting, Protocol, Seed};
use serde::{Deserialize, Serialize};

use crate::manifest::Manifest;
use crate::pool::Pool;
use crate::time_limit::MeteredBot;
use crate::{BotOptions, ForgivenKills, Settings};

/// One way of running bots. A value is an entry that is ready to play, in any number of matches.
pub(crate) trait Runtime: Send + Sync {
    /// Compiles or builds the entry, and fills in what it has `declared`.
    fn prepare(job: &Preparation, declared: &mut Declared) -> Result<Self, PrepareError>
    where
        Self: Sized;

    /// The bot for one seat of a match. Nothing runs until it is first asked.
    fn start(&self, seeds: SeatSeeds, options: BotOptions) -> Box<dyn MeteredBot>;
}

/// An entry that is to be prepared, and all that this takes.
pub(crate) struct Preparation<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) pool: &'a Arc<Pool>,
    pub(crate) hosting: &'static Hosting,
    pub(crate) entry: &'a Entry,
    /// The text of the entry's main file. It is empty for a binary file, and for a program.
    pub(crate) text: &'a str,
    pub(crate) manifest: Option<&'a Manifest>,
    pub(crate) forgiven_kills: &'a ForgivenKills,
}

impl Preparation<'_> {
    /// How the game calls its bots, if it does.
    pub(crate) fn calls(&self) -> Option<&'static Calls> {
        if let Protocol::Calls(calls) = self.hosting.protocol { Some(calls) } else { None }
    }
}

/// What an entry must declare.
pub(crate) fn declaration_keys(hosting: &Hosting) -> Vec<String> {
    hosting.declarations.iter().map(|(key, _)| key.to_string()).collect()
}

/// Why an entry cannot be made ready.
pub(crate) enum PrepareError {
    Entry(Diagnostic),
    Host(HostError),
}

impl From<Diagnostic> for PrepareError {
    fn from(error: Diagnostic) -> Self {
        Self::Entry(error)
    }
}

impl From<HostError> for PrepareError {
    fn from(error: HostError) -> Self {
        Self::Host(error)
    }
}

/// The source of a bot's seeds in one match. Each start gets another.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SeatSeeds {
    /// The match's.
    seed: String,
    /// Such as "seat 2".
    owner: String,
    starts: u32,
}

impl SeatSeeds {
    pub(crate) fn new(seed: &Seed, seat: usize) -> Self {
        Self { seed: seed.text().into(), owner: format!("seat {seat}"), starts: 0 }
    }

    pub(crate) fn for_referee(seed: &Seed) -> Self {
        Self { seed: seed.text().into(), owner: "referee".into(), starts: 0 }
    }

    pub(crate) fn next_seed(&mut self) -> [u8; 32] {
        self.starts += 1;
        Seed::new(&self.seed).derive(&format!("{} start {}", self.owner, self.starts - 1))
    }
}
