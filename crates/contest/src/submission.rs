//! One entry, as it was handed in.

use std::io;
use std::path::{Path, PathBuf};

use hilltop_engine::{Diagnostic, Entry, GameInfo};
use hilltop_runner::manifest_name;

use crate::files::{read_file, read_folder};

/// An entry as it was handed in, which may yet turn out unable to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Submission {
    /// What it plays as.
    pub name: String,
    /// The argument that names this entry alone: its path, or `example:NAME`.
    pub origin: String,
    /// The file that the diagnostics are about.
    pub file: String,
    /// What [`Submissions::check`](crate::Submissions::check) found.
    pub diagnostics: Vec<Diagnostic>,
    /// `None` if it could not be read.
    pub(crate) entry: Option<Entry>,
    /// The same for a file that is given twice, by whatever path. `None` for what is no file.
    pub(crate) path: Option<PathBuf>,
}

impl Submission {
    /// The entry, unless it has errors.
    pub fn playable(&self) -> Option<Entry> {
        let entry =
            self.entry.as_ref().filter(|_| !self.diagnostics.iter().any(Diagnostic::is_error));
        entry.map(|entry| entry.renamed(&self.name))
    }

    pub(crate) fn in_memory(entry: Entry, origin: String) -> Self {
        let (name, file) = (entry.name().into(), origin.clone());
        Self { name, origin, file, diagnostics: Vec::new(), entry: Some(entry), path: None }
    }

    pub(crate) fn file(path: &Path, game: &GameInfo) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let entry = read_file(path, game.largest_entry)
            .map(|bytes| Entry::new(&name, &extension(path), bytes));
        Self::read(name, path, path, entry)
    }

    /// A folder with a manifest, which may give it another name.
    pub(crate) fn folder(path: &Path) -> Self {
        let home = path.canonicalize().ok();
        let own_name =
            path.file_name().or(home.as_deref().and_then(Path::file_name)).unwrap_or_default();
        let files = read_folder(path);
        let named = files
            .as_ref()
            .ok()
            .and_then(|files| manifest_name(files.get(Entry::MANIFEST)?, "name"));
        let name = named.unwrap_or_else(|| own_name.to_string_lossy().into_owned());
        let entry = files.map(|files| Entry::folder(&name, files, home));
        Self::read(name, path, &path.join(Entry::MANIFEST), entry)
    }

    fn read(name: String, origin: &Path, path: &Path, entry: io::Result<Entry>) -> Self {
        let (entry, diagnostics) = match entry {
            Ok(entry) => (Some(entry), Vec::new()),
            Err(cause) => {
                (None, vec![Diagnostic::error(format!("cannot read this entry: {cause}"))])
            }
        };
        // Links keep their own names, so only the folder is resolved.
        let folder =
            path.parent().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
        let resolved = folder.unwrap_or_default().join(path.file_name().unwrap_or_default());
        Self {
            name,
            origin: origin.display().to_string(),
            file: path.display().to_string(),
            diagnostics,
            entry,
            path: Some(resolved),
        }
    }
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
