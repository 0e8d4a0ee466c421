//! A bot as it was entered.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::Language;

/// A named source file, or a folder of them. Cloning is cheap.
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
    /// For a folder: every file, by its path with `/` between the parts.
    files: BTreeMap<String, Vec<u8>>,
    /// For a folder: the file that its manifest names as `main`.
    main: Option<String>,
    home: Option<PathBuf>,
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
                files: BTreeMap::new(),
                main: None,
                home: None,
                hash,
            }),
        }
    }

    /// The file that makes a folder an entry.
    pub const MANIFEST: &str = "bot.toml";

    /// A folder, whose [`Self::bytes`] are its manifest. `home` is where it is on this machine.
    pub fn folder(name: &str, files: BTreeMap<String, Vec<u8>>, home: Option<PathBuf>) -> Self {
        let hash = crate::spec::hash_parts(
            "hilltop folder",
            files.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]),
        );
        let bytes = files.get(Self::MANIFEST).cloned().unwrap_or_default();
        let source = Source {
            main: main_of(&bytes).filter(|main| files.contains_key(main)),
            file_name: Self::MANIFEST.into(),
            extension: "toml".into(),
            bytes,
            files,
            home,
            hash,
        };
        Self { name: name.into(), source: Arc::new(source) }
    }

    /// The content, to be stored or sent: each file by its path, which is empty for a single file.
    pub fn parts(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let files = self.files().iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()));
        self.files().is_empty().then(|| ("", self.bytes())).into_iter().chain(files)
    }

    /// Undoes [`Self::parts`]. `None` if they are not an entry's, or a path could lead out of its folder.
    pub fn from_parts(
        name: &str,
        file_name: &str,
        mut parts: BTreeMap<String, Vec<u8>>,
    ) -> Option<Self> {
        let is_plain = |name: &str| !matches!(name, "" | "." | "..") && !name.contains(['/', '\0']);
        if file_name == Self::MANIFEST {
            let stays_inside = parts.keys().flat_map(|path| path.split('/')).all(is_plain);
            return (stays_inside && parts.contains_key(Self::MANIFEST))
                .then(|| Self::folder(name, parts, None));
        }
        let (stem, extension) = file_name.rsplit_once('.').filter(|_| is_plain(file_name))?;
        Some(Self::new(stem, extension, parts.remove("")?).renamed(name))
    }

    /// [`Self::parts`] in Base64, for JSON.
    pub fn encoded_parts(&self) -> BTreeMap<String, String> {
        self.parts().map(|(path, bytes)| (path.into(), BASE64_STANDARD.encode(bytes))).collect()
    }

    /// Undoes [`Self::encoded_parts`], as [`Self::from_parts`] does.
    pub fn from_encoded_parts(
        name: &str,
        file_name: &str,
        parts: BTreeMap<String, String>,
    ) -> Option<Self> {
        let parts =
            parts.into_iter().map(|(path, text)| Some((path, BASE64_STANDARD.decode(text).ok()?)));
        Self::from_parts(name, file_name, parts.collect::<Option<_>>()?)
    }

    /// Empty unless this is a folder.
    pub fn files(&self) -> &BTreeMap<String, Vec<u8>> {
        &self.source.files
    }

    /// Where to look for the interpreter that a folder names. It is no part of the entry's content.
    pub fn home(&self) -> Option<&Path> {
        self.source.home.as_deref()
    }

    /// The same source under another name.
    #[must_use]
    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), source: Arc::clone(&self.source) }
    }

    /// What the entry plays as.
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

    /// The language, as the extension gives it. For a folder with a `main`, it is that file's.
    pub fn language(&self) -> Language {
        let of_main = self.source.main.as_ref().and_then(|main| main.rsplit_once('.'));
        match of_main.map(|(_, extension)| Language::of_extension(&extension.to_ascii_lowercase()))
        {
            None | Some(Language::Other) => Language::of_extension(self.extension()),
            Some(language) => language,
        }
    }

    /// The name and the content of the file that a bot starts from: a folder's `main`, or else
    /// [`Self::file_name`].
    pub fn main_file(&self) -> (&str, &[u8]) {
        let main = self.source.main.as_ref().and_then(|main| self.files().get_key_value(main));
        main.map_or((self.file_name(), self.bytes()), |(name, bytes)| (name, bytes))
    }

    /// The file's content, or a folder's manifest.
    pub fn bytes(&self) -> &[u8] {
        &self.source.bytes
    }

    /// The bytes of source that the entry has in all.
    pub fn size(&self) -> usize {
        self.source.files.values().map(Vec::len).sum::<usize>().max(self.source.bytes.len())
    }

    /// Identifies the source, whatever the entry is called.
    pub fn content_hash(&self) -> &[u8; 32] {
        &self.source.hash
    }
}

/// The runtimes read the whole manifest, and say what is wrong with it.
fn main_of(manifest: &[u8]) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Manifest {
        main: String,
    }
    let text =
        crate::text::decode(Some(manifest).filter(|bytes| bytes.len() <= 64 << 10)?).ok()?.text;
    Some(toml::from_str::<Manifest>(&text).ok()?.main.trim_start_matches("./").into())
}
