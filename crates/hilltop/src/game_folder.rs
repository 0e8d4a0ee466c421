//! A script game's folder on disk. A stranger may have made it, so no link may lead out of it.

use std::io;
use std::path::{Path, PathBuf};

use hilltop_contest::read_file;
use hilltop_engine::{Diagnostic, Game};
use hilltop_script::{Folder, SETTINGS_FILE};
use walkdir::WalkDir;

use crate::{Error, Submission, Submissions};

/// The `game.toml` that `argument` names, if it names one or its folder.
pub(crate) fn settings_file(argument: &Path) -> Option<PathBuf> {
    let file = if argument.ends_with(SETTINGS_FILE) {
        argument.into()
    } else {
        argument.join(SETTINGS_FILE)
    };
    (!argument.as_os_str().is_empty() && file.exists()).then_some(file)
}

pub(crate) fn load(settings: &Path) -> Result<&'static dyn Game, Error> {
    let invalid =
        |diagnostic| Error::InvalidGame { file: settings.display().to_string(), diagnostic };
    let shown = settings.parent().unwrap_or(Path::new(""));
    let root = Path::new(".")
        .join(shown)
        .canonicalize()
        .map_err(|cause| Error::Read { path: shown.into(), cause })?;
    let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let folder = GameFolder(root);
    let gathered = hilltop_script::gather(&name, &folder).map_err(invalid)?;

    let mut examples = Submissions::default();
    if let Some(path) = gathered.examples.as_deref().map(|path| shown.join(path)) {
        // A game has to load before its first bot can be written.
        match examples.add_argument(gathered.outline, &path) {
            Ok(()) | Err(Error::Entries(_)) => {}
            Err(error) => return Err(error),
        }
    }
    let example = |example: &Submission| {
        let readable = std::path::absolute(&example.origin).and_then(|path| folder.resolve(path));
        let cause = readable
            .err()
            .map(|cause| cause.to_string())
            .or(example.diagnostics.first().map(|error| error.message.clone()));
        match (example.entry(), cause) {
            (Some(entry), None) => Ok(entry),
            (_, cause) => Err(invalid(Diagnostic::error(format!(
                "the example {}: {}",
                example.origin,
                cause.unwrap_or_default()
            )))),
        }
    };
    let examples = examples.submissions.iter().map(example).collect::<Result<_, _>>()?;
    hilltop_script::load_with_examples(&gathered.files, examples).map_err(invalid)
}

struct GameFolder(PathBuf);

impl GameFolder {
    fn resolve(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        let real = self.0.join(path).canonicalize()?;
        let outside = || io::Error::other("it is a link that leads out of the game's folder");
        if real.starts_with(&self.0) { Ok(real) } else { Err(outside()) }
    }
}

impl Folder for GameFolder {
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        read_file(&self.resolve(path)?, limit as u64)
    }

    fn list(&self, path: &str, limit: usize) -> io::Result<Vec<String>> {
        self.resolve(path)?;
        let is_wanted = |item: &walkdir::DirEntry| {
            item.depth() == 0
                || !matches!(item.file_name().as_encoded_bytes(), [b'.', ..] | b"__pycache__")
        };
        let mut files = Vec::new();
        for item in
            WalkDir::new(self.0.join(path)).sort_by_file_name().into_iter().filter_entry(is_wanted)
        {
            let item = item?;
            if files.len() > limit {
                break;
            } else if !(item.file_type().is_dir() || (item.depth() == 0 && item.path().is_dir())) {
                let name = item.path().strip_prefix(&self.0).ok().and_then(Path::to_str);
                files.push(
                    name.ok_or_else(|| io::Error::other("a file's name is not UTF-8"))?.into(),
                );
            }
        }
        Ok(files)
    }
}
