//! Picks from a game's folder the files that the game is made of.

use std::io;

use hilltop_engine::text::{decode, nearest, refuse_fence};
use hilltop_engine::{Diagnostic, GameFiles, GameInfo};
use toml::Spanned;

use crate::settings::{self, FilePath, Settings};
use crate::{SETTINGS_FILE, game, imports};

const MAX_BYTES: usize = 32 << 20;
const MAX_FILES: usize = 5000;
/// Of the rules page and of the renderer.
const MAX_PAGE_BYTES: usize = 1 << 20;

/// A game's folder. Paths have `/` between their parts, and none may lead out of the folder.
pub trait Folder {
    /// The content of a file of at most `limit` bytes.
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>>;

    /// The paths of the files in a folder and below it, or just `path` if that is a file. Hidden files
    /// are left out. It stops once it has more than `limit`.
    fn list(&self, path: &str, limit: usize) -> io::Result<Vec<String>>;
}

/// What [`gather`] has found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Gathered {
    /// For [`load`](crate::load).
    pub files: GameFiles,
    /// The folder of the example bots, if the game has one.
    pub examples: Option<String>,
    /// Enough of the game's description to tell which files are entries.
    pub outline: &'static GameInfo,
}

/// An error points into `game.toml`.
pub fn gather(folder_name: &str, folder: &dyn Folder) -> Result<Gathered, Diagnostic> {
    let written = folder.read(SETTINGS_FILE, settings::MAX_BYTES);
    let written = written.map_err(|cause| Diagnostic::error(format!("cannot read it: {cause}")))?;
    let settings = Settings::parse(&written)?;
    let mut gatherer =
        Gatherer { folder, settings: &settings, files: GameFiles::default(), room: MAX_BYTES };
    gatherer.files.folder_name = folder_name.into();
    gatherer.files.other.insert(SETTINGS_FILE.into(), written);

    let referee = game::referee_path(&settings, |path| folder.list(path, 1).is_ok())?;
    for path in &settings.data {
        let listed = folder
            .list(path.get_ref(), MAX_FILES)
            .map_err(|cause| gatherer.unreadable(path, &cause))?;
        for file in listed {
            gatherer.add(&Spanned::new(path.span(), file), false)?;
        }
    }
    for path in settings.preludes.iter().chain([&referee]) {
        gatherer.add(path, true)?;
    }
    gatherer.add_imports(&referee)?;
    for path in settings.rules.iter().chain(&settings.renderer) {
        let bytes = gatherer.read(path, MAX_PAGE_BYTES)?;
        gatherer.files.other.insert(path.get_ref().clone(), bytes);
    }
    if let Some(path) = &settings.examples {
        folder.list(path.get_ref(), 0).map_err(|cause| gatherer.unreadable(path, &cause))?;
    }
    let outline = game::outline(&settings, folder_name, referee.get_ref()).intern();
    Ok(Gathered {
        files: gatherer.files,
        examples: settings.examples.clone().map(Spanned::into_inner),
        outline,
    })
}

struct Gatherer<'a> {
    folder: &'a dyn Folder,
    settings: &'a Settings,
    files: GameFiles,
    room: usize,
}

impl Gatherer<'_> {
    fn read(&self, path: &FilePath, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        self.folder.read(path.get_ref(), limit).map_err(|cause| self.unreadable(path, &cause))
    }

    fn unreadable(&self, path: &FilePath, cause: &io::Error) -> Diagnostic {
        let name = path.get_ref();
        if cause.kind() != io::ErrorKind::NotFound {
            return self.settings.about(path, format!("cannot read `{name}`: {cause}"));
        }
        let mut error = self.settings.about(path, format!("the game's folder has no `{name}`"));
        let files = self.folder.list("", MAX_FILES).unwrap_or_default();
        error.help = nearest(name, files.iter().map(String::as_str))
            .map(|near| format!("did you mean `{near}`?"));
        error
    }

    /// Source is kept as UTF-8 with plain line breaks, so that how it was saved changes no id.
    fn add(&mut self, path: &FilePath, is_source: bool) -> Result<(), Diagnostic> {
        let (name, mut bytes) = (path.get_ref(), self.read(path, MAX_BYTES)?);
        if is_source {
            let text = decode(&bytes)
                .map_err(|error| self.settings.about(path, format!("{name}: {}", error.message)))?
                .text;
            refuse_fence(&text).map_err(|error| error.in_file(name))?;
            bytes = text.into();
        }
        let too_much = || {
            self.settings.about(
                path,
                format!(
                    "with `{name}` the game passes {} MiB or {MAX_FILES} files, which is the limit",
                    MAX_BYTES >> 20
                ),
            )
        };
        self.room = self
            .room
            .checked_sub(bytes.len())
            .filter(|_| self.files.played.len() < MAX_FILES)
            .ok_or_else(too_much)?;
        self.files.played.insert(name.clone(), bytes);
        Ok(())
    }

    fn add_imports(&mut self, referee: &FilePath) -> Result<(), Diagnostic> {
        let mut unread = Vec::from_iter(self.files.played.keys().cloned());
        let mut tried = std::collections::HashSet::new();
        while let Some(path) = unread.pop() {
            let text = String::from_utf8_lossy(&self.files.played[&path]).into_owned();
            for import in imports::candidates(&path, &text, referee.get_ref()) {
                let is_new =
                    !self.files.played.contains_key(&import) && tried.insert(import.clone());
                if is_new && self.folder.list(&import, 1).is_ok_and(|found| found == [&*import]) {
                    let is_source = [".js", ".mjs", ".cjs", ".py", ".json"]
                        .iter()
                        .any(|ending| import.ends_with(ending));
                    self.add(&Spanned::new(referee.span(), import.clone()), is_source)?;
                    unread.push(import);
                }
            }
        }
        Ok(())
    }
}
