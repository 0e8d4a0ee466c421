//! The hidden file in which `hilltop import` records whose work each entry is.
//!
//! ```
//! #[derive(serde::Deserialize)]
//! struct Credit {
//!     link: String,
//! }
//!
//! let folder = tempfile::tempdir()?;
//! let json = r#"{"version": 1, "files": {"Moth.js": {"link": "https://example.org/(1)?token=x"}}}"#;
//! std::fs::write(folder.path().join(hilltop_credits::FILE), json)?;
//!
//! let credits = hilltop_credits::read::<Credit>(folder.path())?;
//! assert_eq!(hilltop_credits::web_link(&credits["Moth.js"].link).unwrap(), "https://example.org/%281%29");
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! It is a crate of its own, so that a contest can credit its entries without being able to fetch them.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

/// The file's name, in the folder of entries.
pub const FILE: &str = ".hilltop-import.json";
/// The version of the file that this release reads and writes.
pub const VERSION: u32 = 1;
const MAX_BYTES: u64 = 32 << 20;
const MAX_LINK_LENGTH: usize = 2000;

/// The record of each file that was imported to `folder`, by file name. `T` has the fields that
/// the caller wants. A stranger may have written them.
pub fn read<T: DeserializeOwned>(folder: &Path) -> io::Result<BTreeMap<String, T>> {
    #[derive(Deserialize)]
    struct Listing<T> {
        files: BTreeMap<String, T>,
    }

    Ok(read_whole::<Listing<T>>(folder)?.map(|listing| listing.files).unwrap_or_default())
}

/// The whole file as a `T`, or `None` if nothing was ever imported to `folder`.
pub fn read_whole<T: DeserializeOwned>(folder: &Path) -> io::Result<Option<T>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    let path = folder.join(FILE);
    let bytes = match fs::symlink_metadata(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not a plain file")),
        Ok(found) if found.len() > MAX_BYTES => {
            Err(io::Error::other("it is over the limit of 32 MiB"))
        }
        found => found.and_then(|_| fs::read(path)),
    }?;
    let damaged = |cause| io::Error::other(format!("it is damaged: {cause}"));
    let Versioned { version } = serde_json::from_slice(&bytes).map_err(damaged)?;
    if version != VERSION {
        let cause = format!("it has version {version}, and this Hilltop reads {VERSION}");
        return Err(io::Error::other(cause));
    }
    serde_json::from_slice(&bytes).map(Some).map_err(damaged)
}

/// `text` as an http or https link with no query, and nothing in it that could end a Markdown link.
pub fn web_link(text: &str) -> Option<String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let escape = |link: String, mark: char| link.replace(mark, &format!("%{:02X}", mark as u8));
    (text.len() <= MAX_LINK_LENGTH).then(|| "()|\\`\"".chars().fold(public_url(&url), escape))
}

/// `url` as it may be printed and published: with no user, password, query or fragment.
pub fn public_url(url: &Url) -> String {
    let mut url = url.clone();
    // These fail only for a URL that has no place for a user.
    let _ = (url.set_username(""), url.set_password(None));
    url.set_query(None);
    url.set_fragment(None);
    url.into()
}
