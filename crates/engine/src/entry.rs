//! A bot as it was entered.

use std::sync::Arc;

/// A named source file. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    name: Arc<str>,
    source: Arc<Source>,
}

#[derive(Debug, PartialEq, Eq)]
struct Source {
    file_name: String,
    extension: String,
    bytes: Vec<u8>,
    hash: [u8; 32],
}

impl Entry {
    /// `extension`, with no dot, says which language the `bytes` are in.
    pub fn new(name: &str, extension: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let (extension, bytes) = (extension.to_ascii_lowercase(), bytes.into());
        let hash = crate::spec::hash_parts("hilltop entry", [extension.as_bytes(), &bytes]);
        Self {
            name: name.into(),
            source: Arc::new(Source {
                file_name: format!("{name}.{extension}"),
                extension,
                bytes,
                hash,
            }),
        }
    }

    /// The same source under another name.
    #[must_use]
    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), source: Arc::clone(&self.source) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// What to call the source in a stack trace.
    pub fn file_name(&self) -> &str {
        &self.source.file_name
    }

    /// In lower case, with no dot.
    pub fn extension(&self) -> &str {
        &self.source.extension
    }

    pub fn bytes(&self) -> &[u8] {
        &self.source.bytes
    }

    /// The bytes of source that the entry has in all.
    pub fn size(&self) -> usize {
        self.source.bytes.len()
    }

    /// Identifies the source, whatever the entry is called.
    pub fn content_hash(&self) -> &[u8; 32] {
        &self.source.hash
    }
}
