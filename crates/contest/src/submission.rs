//! One entry, as it was handed in.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use hilltop_engine::{Diagnostic, Entry, Game, GameInfo};
use hilltop_runner::{Referee, manifest_name};

use crate::files::{LeftOut, read_file, read_folder};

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
    /// What was found while it was read.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Submission {
    /// The entry, unless it has errors.
    pub fn playable(&self) -> Option<Entry> {
        let entry =
            self.entry.as_ref().filter(|_| !self.diagnostics.iter().any(Diagnostic::is_error));
        entry.map(|entry| entry.renamed(&self.name))
    }

    /// The entry, even if it has errors. `None` if it could not be read.
    pub fn entry(&self) -> Option<Entry> {
        self.entry.as_ref().map(|entry| entry.renamed(&self.name))
    }

    /// Warnings about the files of its folder that are no part of it.
    pub fn left_out(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Adds a hint to its first error, if it would play in another game.
    pub(crate) fn suggest_other_game(&mut self, referee: &Referee, game: &dyn Game) {
        let error = self.diagnostics.iter_mut().find(|found| found.is_error());
        if let Some((error, entry)) = error.zip(self.entry.as_ref())
            && let Some(other) = referee.other_game_for(game, entry)
        {
            error.help =
                Some(format!("this is a sound bot for `{other}`; was it meant for that game?"));
        }
    }

    pub(crate) fn in_memory(entry: Entry, origin: String) -> Self {
        let (name, file) = (entry.name().into(), origin.clone());
        Self {
            name,
            origin,
            file,
            diagnostics: Vec::new(),
            entry: Some(entry),
            path: None,
            warnings: Vec::new(),
        }
    }

    pub(crate) fn file(path: &Path, game: &GameInfo) -> Self {
        Self::file_as(path, &extension(path), game)
    }

    /// A file that is read as if its name ended in `extension`.
    pub(crate) fn file_as(path: &Path, extension: &str, game: &GameInfo) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let entry =
            read_file(path, game.largest_entry).map(|bytes| Entry::new(&name, extension, bytes));
        Self::read(name, path, path, entry)
    }

    /// A folder with a manifest, which may give it another name.
    pub(crate) fn folder(path: &Path) -> Self {
        let home = path.canonicalize().ok();
        let own_name =
            path.file_name().or(home.as_deref().and_then(Path::file_name)).unwrap_or_default();
        let mut left_out = Vec::new();
        let files = read_folder(path, &mut left_out);
        let warnings =
            files.as_ref().map(|files| left_out_warnings(&left_out, files)).unwrap_or_default();
        let named = files
            .as_ref()
            .ok()
            .and_then(|files| manifest_name(files.get(Entry::MANIFEST)?, "name"));
        let name = named.unwrap_or_else(|| own_name.to_string_lossy().into_owned());
        let entry = files.map(|files| Entry::folder(&name, files, home));
        Self { warnings, ..Self::read(name, path, &path.join(Entry::MANIFEST), entry) }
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
            warnings: Vec::new(),
        }
    }
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Most hidden files are an editor's or git's, so one is worth a word only if a source names it.
fn left_out_warnings(
    left_out: &[(PathBuf, LeftOut)],
    files: &BTreeMap<String, Vec<u8>>,
) -> Vec<Diagnostic> {
    let is_named = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let texts = files.values().filter_map(|bytes| str::from_utf8(bytes).ok());
        texts.into_iter().any(|text| {
            text.match_indices(&*name)
                .any(|(at, _)| text[..at].ends_with(['"', '\'', '`', '/', ' ']))
        })
    };
    let warnings = left_out.iter().filter_map(|(path, reason)| {
        let (what, help) = match reason {
            LeftOut::Link => ("a link", "put a copy of the file in the folder"),
            LeftOut::Hidden if is_named(path) => {
                ("hidden", "give it a name that does not begin with a dot")
            }
            LeftOut::Hidden => return None,
        };
        Some(
            Diagnostic::warning(format!(
                "`{}` is {what}, so the bot does not get it",
                path.display()
            ))
            .with_help(help),
        )
    });
    warnings.collect()
}
