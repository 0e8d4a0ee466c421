//! The hidden file that records what was written to a folder, and whose work it is.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::compression::read_at_most;
use crate::{Error, http, names};

pub(crate) const FILE: &str = ".hilltop-import.json";
const VERSION: u32 = 1;
const LARGEST_LEDGER: u64 = 32 << 20;
const LONGEST_LINK: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Credit {
    /// A stranger's words, to be escaped wherever they are shown.
    pub author: Option<String>,
    pub author_link: Option<String>,
    /// The answer, paste or file.
    pub link: String,
    pub licence: Option<String>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Record {
    #[serde(flatten)]
    pub(crate) credit: Credit,
    /// The link of what was imported: for an answer, its question.
    pub(crate) source: String,
    /// The file name that the entry asked for, which another may have had.
    pub(crate) wanted: String,
    /// Of the contents as they were written.
    pub(crate) blake3: String,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Ledger {
    version: u32,
    pub(crate) files: BTreeMap<String, Record>,
}

/// The credit for each file that was imported to `folder`, by file name with its extension.
/// Every link has passed [`web_link`].
pub fn credits(folder: &Path) -> Result<BTreeMap<String, Credit>, Error> {
    let checked = |(file, Record { credit, .. })| {
        let author_link = credit.author_link.as_deref().and_then(web_link);
        Some((file, Credit { link: web_link(&credit.link)?, author_link, ..credit }))
    };
    Ok(Ledger::read(folder)?.files.into_iter().filter_map(checked).collect())
}

/// `text` as an http or https link with nothing in it that could end a Markdown link.
pub fn web_link(text: &str) -> Option<String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let escape = |link: String, mark: char| link.replace(mark, &format!("%{:02X}", mark as u8));
    (text.len() <= LONGEST_LINK).then(|| "()|\\`\"".chars().fold(http::public(&url), escape))
}

impl Ledger {
    /// Empty if nothing was ever imported to `folder`.
    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(FILE);
        match Self::read_file(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                Ok(Self { version: VERSION, files: BTreeMap::new() })
            }
            ledger => ledger.map_err(|cause| Error::Read { path, cause }),
        }
    }

    fn read_file(path: &Path) -> io::Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        if !fs::symlink_metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        let bytes = read_at_most(File::open(path)?, LARGEST_LEDGER)?;
        let damaged = |cause| io::Error::other(format!("it is damaged: {cause}"));
        let Versioned { version } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if version != VERSION {
            let cause = format!("it has version {version}, and this Hilltop reads {VERSION}");
            return Err(io::Error::other(cause));
        }
        let ledger: Self = serde_json::from_slice(&bytes).map_err(damaged)?;
        if !ledger.files.keys().all(|file| names::is_safe_file(file)) {
            return Err(io::Error::other("it lists a file name that no import would write"));
        }
        Ok(ledger)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec_pretty(self).expect("a ledger is only text and numbers");
        bytes.push(b'\n');
        bytes
    }
}
