//! Fetches entries from a URL, Pastebin or a Stack Exchange question, and writes them to a folder.
//!
//! ```
//! # let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
//! # let url = format!("http://{}/Moth.js", server.server_addr());
//! # std::thread::spawn(move || server.recv()?.respond(tiny_http::Response::from_string("go();")));
//! // `url` ends in /Moth.js.
//! let folder = tempfile::tempdir()?;
//! hilltop_import::import(&url, folder.path(), &Default::default(), &mut |_pause| {})?;
//! assert_eq!(std::fs::read_to_string(folder.path().join("Moth.js"))?, "go();");
//! assert_eq!(hilltop_import::credits(folder.path())?["Moth.js"].link, url);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod answer;
mod api_key;
mod caption;
mod choice;
mod compression;
mod content;
mod download;
mod folder;
mod heading;
mod html;
mod http;
mod language;
mod manifest;
mod names;
mod outline;
mod page;
mod pin;
mod question;
mod source;
mod title;
mod words;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hilltop_engine::{ErrorKind, GameInfo};
pub use url::Url;

pub use crate::answer::Skip;
pub use crate::api_key::ApiKey;
pub use crate::folder::{Action, Outcome};
#[doc(hidden)]
pub use crate::http::{agent_for, is_loopback};
use crate::manifest::Manifest;
pub use crate::manifest::{Credit, credits, web_link};
// For the fuzz target.
#[doc(hidden)]
pub use crate::page::{Answer, Page, PageError, parse_page};
pub use crate::pin::Pin;
use crate::pin::Pins;
use crate::source::Source;

/// The default of [`Settings::api`].
pub const STACK_EXCHANGE_API: &str = "https://api.stackexchange.com/2.3";
/// The default of [`Settings::pastebin`].
pub const PASTEBIN: &str = "https://pastebin.com";

/// Where entries are fetched from, and which are taken.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The base of the Stack Exchange API, with its version.
    pub api: Url,
    /// Sent to the Stack Exchange API, and to nothing else.
    pub api_key: Option<ApiKey>,
    /// The base of Pastebin.
    pub pastebin: Url,
    /// For each request, from looking up the host to the last byte.
    pub timeout: Duration,
    /// What can be an entry.
    pub accepted: Accepted,
    /// Whether to replace imported files that have been edited since.
    pub overwrite: bool,
    /// Choices to make in place of guesses. The folder keeps them for later imports.
    pub pins: Vec<Pin>,
}

impl Default for Settings {
    fn default() -> Self {
        let url = |text| Url::parse(text).expect("the default is a URL");
        Self {
            api: url(STACK_EXCHANGE_API),
            api_key: None,
            pastebin: url(PASTEBIN),
            timeout: Duration::from_secs(30),
            accepted: Accepted::default(),
            overwrite: false,
            pins: Vec::new(),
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
    /// Only what `game` plays.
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

/// Why an import failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The source is not something that can be imported.
    #[error("cannot import `{given}`: {cause}")]
    Source {
        /// The source as it was given, less any password or query.
        given: String,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// A request failed.
    #[error("cannot fetch {place}: {cause}")]
    Fetch {
        /// What was asked for.
        place: String,
        /// What went wrong.
        cause: String,
    },
    /// A file in the folder cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// That file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file cannot be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// That file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A [`Pin`] is malformed, or does not fit the source.
    #[error("cannot pin `{given}`: {cause}")]
    Pin {
        /// That pin.
        given: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl Error {
    /// Whose doing it is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Source { .. } | Self::Read { .. } | Self::Pin { .. } => ErrorKind::BadInput,
            Self::Fetch { .. } | Self::Write { .. } => ErrorKind::Host,
        }
    }
}

/// Whether `source` is on a site that allows only so many requests in a day.
pub fn is_rationed(source: &str) -> Result<bool, Error> {
    Ok(Source::parse(source)?.url().is_none())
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
    // A manifest that cannot be read is reported when the folder is written.
    let stored = Manifest::read(folder).map(|manifest| manifest.pins).unwrap_or_default();
    let pins = Pins { stored, given: &settings.pins };
    let answers = match &source {
        Source::Question(question) => question::answers(question, settings, &pins, on_wait)?,
        Source::Paste(id) => vec![download::paste(id, &source, settings, &pins)?],
        Source::File(url) => vec![download::file(url, &source, settings, &pins)?],
    };
    settings.pins.iter().try_for_each(|pin| pin.check(&answers, settings.accepted))?;
    folder::write(folder, &source, answers, settings)
}
