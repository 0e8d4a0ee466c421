//! An entry in a contest.

use hilltop_engine::Entry;
use hilltop_runner::manifest_name;

/// An entry that can play, and where it came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entrant {
    /// Its name and its source.
    pub entry: Entry,
    /// The argument that names this entry alone.
    pub origin: String,
    /// Who wrote it, if that is known.
    pub author: Option<String>,
    /// Where the entry was published.
    pub link: Option<String>,
    /// Whether this is an earlier version, which plays as the latest has errors.
    pub is_last_good: bool,
}

impl Entrant {
    /// A folder gets its author from its `bot.toml`.
    pub fn new(entry: Entry, origin: String) -> Self {
        let manifest = entry.files().get(Entry::MANIFEST);
        let author = manifest.and_then(|manifest| manifest_name(manifest, "author"));
        Self { entry, origin, author, link: None, is_last_good: false }
    }
}
