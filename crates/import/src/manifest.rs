//! The hidden file that records what was written to a folder, and whose work it is.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

pub(crate) use hilltop_credits::FILE;
use hilltop_credits::VERSION;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::pin::Pinned;
use crate::{Error, address, names};

/// Whose work an entry is.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Credit {
    /// A stranger's words, to be escaped wherever they are shown.
    pub author: Option<String>,
    /// The author's own page.
    pub author_link: Option<String>,
    /// The answer, paste or file.
    pub link: String,
    /// Such as "CC BY-SA 4.0".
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
    /// Stands for the link's query, which is not kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) query_hash: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Manifest {
    version: u32,
    pub(crate) files: BTreeMap<String, Record>,
    /// By identity and not by file, as an answer that is skipped has no file.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) pins: BTreeMap<String, Pinned>,
}

/// The credit for each file that was imported to `folder`, by file name with its extension.
/// Every link has passed [`web_link`].
pub fn credits(folder: &Path) -> Result<BTreeMap<String, Credit>, Error> {
    let checked = |(file, Record { credit, .. })| {
        let author_link = credit.author_link.as_deref().and_then(web_link);
        Some((file, Credit { link: web_link(&credit.link)?, author_link, ..credit }))
    };
    Ok(Manifest::read(folder)?.files.into_iter().filter_map(checked).collect())
}

/// `text` as an http or https link with no query, and nothing in it that could end a Markdown link.
pub fn web_link(text: &str) -> Option<String> {
    hilltop_credits::web_link(text)
}

impl Record {
    pub(crate) fn identity(&self) -> String {
        address::identity(&self.credit.link, self.query_hash.as_deref())
    }
}

impl Manifest {
    /// Empty if nothing was ever imported to `folder`.
    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        let unreadable = |cause| Error::Read { path: folder.join(FILE), cause };
        let empty = Self { version: VERSION, files: BTreeMap::new(), pins: BTreeMap::new() };
        let mut manifest =
            hilltop_credits::read_whole(folder).map_err(unreadable)?.unwrap_or(empty);
        if !manifest.files.keys().all(|file| names::is_safe_file(file)) {
            let cause = io::Error::other("it lists a file name that no import would write");
            return Err(unreadable(cause));
        }
        manifest.drop_queries();
        Ok(manifest)
    }

    /// Release 0.1.0 kept each link whole, and told entries apart by it.
    fn drop_queries(&mut self) {
        for record in self.files.values_mut() {
            let url = Url::parse(&record.credit.link).ok();
            record.query_hash = record.query_hash.take().or_else(|| address::query_hash(&url?));
            record.credit.link = address::redact(&record.credit.link);
            record.source = address::redact(&record.source);
        }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes =
            serde_json::to_vec_pretty(self).expect("a manifest is only text and numbers");
        bytes.push(b'\n');
        bytes
    }
}
