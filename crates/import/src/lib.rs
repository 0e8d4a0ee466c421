//! Fetches entries from a URL, Pastebin or a Stack Exchange question, and writes them to a folder.

mod answer;
mod compression;
mod download;
mod folder;
mod heading;
mod html;
mod http;
mod language;
mod ledger;
mod names;
mod page;
mod question;
mod source;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hilltop_engine::GameInfo;
pub use url::Url;

pub use crate::answer::Skip;
pub use crate::folder::{Action, Outcome};
pub use crate::ledger::{Credit, credits, web_link};
// For the fuzz target.
#[doc(hidden)]
pub use crate::page::{Answer, Page, PageError, parse_page};
use crate::source::Source;

pub const STACK_EXCHANGE_API: &str = "https://api.stackexchange.com/2.3";
pub const PASTEBIN: &str = "https://pastebin.com";

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The base of the Stack Exchange API, with its version.
    pub api: Url,
    pub pastebin: Url,
    /// For each request, from looking up the host to the last byte.
    pub timeout: Duration,
    pub accepted: Accepted,
    /// Whether to replace imported files that have been edited since.
    pub overwrite: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let url = |text| Url::parse(text).expect("the default is a URL");
        Self {
            api: url(STACK_EXCHANGE_API),
            pastebin: url(PASTEBIN),
            timeout: Duration::from_secs(30),
            accepted: Accepted::default(),
            overwrite: false,
        }
    }
}

/// What can be an entry. The default takes any language.
#[derive(Clone, Copy, Debug)]
pub struct Accepted {
    /// Empty for any. The first is for code whose language is not stated.
    extensions: &'static [&'static str],
    /// The game has its own language, so a stated one only chose the colours of a code block.
    has_own_language: bool,
    largest: u64,
}

impl Accepted {
    pub fn by(game: &GameInfo) -> Self {
        Self {
            extensions: game.extensions,
            has_own_language: game.hosting.is_none(),
            largest: game.largest_entry,
        }
    }
}

impl Default for Accepted {
    fn default() -> Self {
        Self { extensions: &[], has_own_language: false, largest: 4 << 20 }
    }
}

/// An entry that is ready to be written.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draft {
    /// Safe as the stem of a file name.
    pub name: String,
    pub extension: &'static str,
    pub code: Vec<u8>,
    /// The guesses that were made, for the host to check.
    pub notes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot import `{given}`: {cause}")]
    Source { given: String, cause: &'static str },
    #[error("cannot fetch {place}: {cause}")]
    Fetch { place: String, cause: String },
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

/// Writes the entries at `source` to `folder`, which is untouched unless all were fetched.
/// `on_wait` is told of each pause before it begins.
pub fn import(
    source: &str,
    folder: &Path,
    settings: &Settings,
    on_wait: &mut dyn FnMut(Duration),
) -> Result<Vec<Outcome>, Error> {
    let source = Source::parse(source)?;
    let answers = match &source {
        Source::Question(question) => question::answers(question, settings, on_wait)?,
        Source::Paste(id) => vec![download::paste(id, source.link(), settings)?],
        Source::File(url) => vec![download::file(url, source.link(), settings)?],
    };
    folder::write(folder, &source.link(), answers, settings.overwrite)
}
