//! Where `tune` and `evolve` write their bot, and the checkpoint beside it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hilltop_search::{Checkpoint, Fingerprint};
use walkdir::WalkDir;

use crate::Entry;
use crate::cli::Status;
use crate::cli::output::file::OutputFile;
use crate::cli::output::terminal;

pub(crate) struct SearchOutput {
    path: PathBuf,
    pub(crate) checkpoint: PathBuf,
}

impl SearchOutput {
    /// Call it before the work. Only what this same search last wrote may be replaced, and none of the `inputs`.
    pub(crate) fn reserve<'a>(
        path: &Path,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let shown = path.display();
        let name = path.file_name().with_context(|| format!("--out {shown} names no file"))?;
        let folder = Path::new(".").join(path).with_file_name("");
        let folder = folder.canonicalize().with_context(|| format!("cannot write {shown}"))?;
        let place = path.canonicalize().unwrap_or(folder.join(name));
        for input in inputs {
            ensure!(
                !input.canonicalize().is_ok_and(|input| place.starts_with(input)),
                "--out {shown} would change {}, which the search reads; choose another place",
                input.display()
            );
        }
        let checkpoint = path.with_file_name(format!("{}.search", name.display()));
        if path.symlink_metadata().is_ok() {
            let files = read(path).with_context(|| format!("cannot read {shown}"))?;
            let found =
                Fingerprint::of_files(files.iter().map(|(path, bytes)| (&**path, &**bytes)));
            ensure!(
                Checkpoint::open(&checkpoint)?.result() == Some(&found),
                "{shown} exists, and is not what this search last wrote; choose another name, or move it away"
            );
        }
        Ok(Self { path: path.into(), checkpoint })
    }

    pub(crate) fn write(&self, entry: &Entry) -> Result<()> {
        if entry.files().is_empty() {
            return OutputFile::replacing(&self.path).write(entry.bytes());
        }
        entry.files().iter().try_for_each(|(name, bytes)| {
            let path = self.path.join(name);
            fs::create_dir_all(path.with_file_name(""))
                .with_context(|| format!("cannot write {}", path.display()))?;
            OutputFile::replacing(&path).write(bytes)
        })
    }

    /// Says what was written, and how to go on.
    pub(crate) fn finish(&self, is_complete: bool) -> Status {
        let (path, checkpoint) = (self.path.display(), self.checkpoint.display());
        if is_complete {
            terminal::note(&format!(
                "wrote {path}; with a larger budget, the same command goes on from {checkpoint}"
            ));
            return Status::Done;
        }
        terminal::note(&format!(
            "interrupted; {path} has the best so far, and the same command goes on from {checkpoint}"
        ));
        Status::Interrupted
    }
}

/// As [`Entry::parts`] would give it.
fn read(path: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut files = BTreeMap::new();
    for item in WalkDir::new(path) {
        let item = item?;
        if item.file_type().is_file() {
            files.insert(
                item.path().strip_prefix(path)?.to_string_lossy().into(),
                fs::read(item.path())?,
            );
        }
    }
    Ok(files)
}
