//! What coordinators and workers say to each other, as JSON.

use hilltop_engine::{Entry, MatchId, Outcome, RulesRecord, VoidMatch};
use serde::{Deserialize, Serialize};

/// Rises whenever an older worker could misread a message. [`Announcement`] and [`Status`] may only gain fields.
pub(crate) const PROTOCOL: u32 = 1;
pub(crate) const ANNOUNCEMENTS: &str = "hilltop.contests";

/// A coordinator repeats this every second.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Announcement {
    pub(crate) protocol: u32,
    pub(crate) contest: String,
    /// Those of its matches so far, which a worker of another release may be unable to read.
    pub(crate) rules: Vec<serde_json::Value>,
    pub(crate) is_over: bool,
    /// The editions of those rules whose game comes with the batches.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) script_games: Vec<String>,
}

/// A worker's answer to each announcement.
#[derive(Serialize, Deserialize)]
pub(crate) struct Status {
    pub(crate) worker: String,
    pub(crate) jobs: usize,
    /// The played parts of this contest's unfinished batches, in matches.
    pub(crate) underway: f64,
    /// Why it takes none of this contest's work.
    pub(crate) declines: Option<String>,
    /// The limit that keeps the server from ever taking one of its results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) blocked: Option<String>,
}

/// One message of the work queue.
#[derive(Serialize, Deserialize)]
pub(crate) struct Batch {
    /// Counted from 1.
    pub(crate) number: u64,
    pub(crate) rules: RulesRecord,
    /// For a script game, the name of its files in the object store.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) game: Option<String>,
    pub(crate) entries: Vec<EntryRef>,
    pub(crate) orders: Vec<MatchRequest>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct EntryRef {
    pub(crate) name: String,
    pub(crate) file_name: String,
    /// Its content hash, which is its name in the object store.
    pub(crate) object: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MatchRequest {
    pub(crate) id: MatchId,
    pub(crate) seed: String,
    /// Indices into [`Batch::entries`].
    pub(crate) seats: Vec<usize>,
}

/// What became of a batch.
#[derive(Serialize, Deserialize)]
pub(crate) struct BatchResult {
    pub(crate) batch: u64,
    pub(crate) worker: String,
    /// The time that its matches took.
    pub(crate) seconds: f64,
    pub(crate) fates: Vec<(MatchId, MatchStatus)>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MatchStatus {
    /// `tape` has the recorded answers, in Base64.
    Played {
        outcome: Outcome,
        tape: String,
        #[serde(default)]
        milliseconds: Vec<u32>,
    },
    /// A script game's referee failed.
    Void { void: VoidMatch, tape: String },
    /// This counts as a try.
    Failed(String),
    /// It was not tried.
    Returned,
}

impl EntryRef {
    pub(crate) fn new(entry: &Entry) -> Self {
        let object = hex::encode(entry.content_hash());
        Self { name: entry.name().into(), file_name: entry.file_name().into(), object }
    }

    /// Undoes [`pack`].
    pub(crate) fn unpack(&self, object: &[u8]) -> Option<Entry> {
        Entry::from_encoded_parts(&self.name, &self.file_name, serde_json::from_slice(object).ok()?)
    }
}

/// An entry's content, for the object store.
pub(crate) fn pack(entry: &Entry) -> Vec<u8> {
    to_json(&entry.encoded_parts())
}

pub(crate) fn to_json(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("a message holds only text and numbers")
}
