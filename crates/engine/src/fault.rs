//! What a bot can do wrong. A fault is part of the game, unlike a failure of the host.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::shorten;

const MAX_MESSAGE_LENGTH: usize = 2000;

/// The ways in which a bot can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// It threw an exception.
    Exception,
    /// It used up its budget of work or time.
    Timeout,
    /// It stopped working without having answered.
    NoReply,
    /// Its answer makes no sense in the game.
    InvalidReply,
    /// It passed its limit on memory, processes or disk.
    OutOfMemory,
    /// Its process ended, or its WebAssembly trapped.
    Crash,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exception => "exception",
            Self::Timeout => "timeout",
            Self::NoReply => "no reply",
            Self::InvalidReply => "invalid reply",
            Self::OutOfMemory => "out of memory",
            Self::Crash => "crash",
        })
    }
}

/// Something that a bot did wrong. The game decides what it costs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// What sort of fault it is.
    pub kind: FaultKind,
    /// One line, and perhaps a stack trace under it.
    pub message: String,
    /// How many faults of this kind it stands for.
    pub times: u32,
    /// False if a real clock, or something else outside the match's spec, decided it.
    pub reproducible: bool,
}

impl Fault {
    /// One reproducible fault. A message is cut to 2,000 characters.
    pub fn new(kind: FaultKind, message: impl AsRef<str>) -> Self {
        let message = shorten(message.as_ref().trim_end(), MAX_MESSAGE_LENGTH).into();
        Self { kind, message, times: 1, reproducible: true }
    }

    /// Has it stand for so many faults.
    #[must_use]
    pub fn times(self, times: u32) -> Self {
        Self { times, ..self }
    }

    /// Marks it as decided by something outside the match's spec.
    #[must_use]
    pub fn not_reproducible(self) -> Self {
        Self { reproducible: false, ..self }
    }
}

/// One seat's faults in a match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FaultRecord {
    /// How many there were of each kind.
    pub counts: BTreeMap<FaultKind, u64>,
    /// The first fault, and the turn in which it came.
    pub first: Option<(u32, Fault)>,
}

impl FaultRecord {
    pub(crate) fn add(&mut self, turn: u32, fault: Fault) {
        *self.counts.entry(fault.kind).or_default() += u64::from(fault.times);
        self.first.get_or_insert((turn, fault));
    }

    /// How many there were in all.
    pub fn total(&self) -> u64 {
        self.counts.values().fold(0, |total, &count| count.saturating_add(total))
    }
}
