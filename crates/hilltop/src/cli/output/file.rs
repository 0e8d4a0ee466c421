//! Writes a file whole or not at all, and never over one that Hilltop did not write.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::{Builder, NamedTempFile};

use crate::cli::interrupt::catch_file_size_limit;

pub(crate) struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    /// Call it before the work, so that a bad path costs nothing. Files of this kind begin with `mark`.
    pub(crate) fn reserve(path: &Path, mark: &str) -> Result<Self> {
        let destination = Self::replacing(path);
        if let Ok(found) = fs::metadata(path) {
            ensure!(
                found.is_file() && (found.len() == 0 || begins_with(path, mark)),
                "{} exists, and is not a file of this kind that Hilltop wrote; choose another name, or remove it",
                path.display()
            );
        }
        destination.draft().with_context(|| destination.failure())?;
        Ok(destination)
    }

    /// For a caller that has made sure itself that nothing is lost.
    pub(crate) fn replacing(path: &Path) -> Self {
        Self { path: path.into() }
    }

    pub(crate) fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let write = || {
            let mut draft = self.draft()?;
            draft.write_all(bytes.as_ref())?;
            draft.persist(&self.path).map(drop).map_err(io::Error::from)
        };
        write().with_context(|| self.failure())
    }

    /// It is made as any new file is, and not for its owner's eyes alone, as it is to be shared.
    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        Builder::new().make_in(folder, |path| File::create_new(path))
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

pub(crate) fn begins_with(path: &Path, mark: &str) -> bool {
    let mut start = vec![0; mark.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == mark.as_bytes()
}

/// Writes a new file for its owner to edit.
pub(crate) fn create(path: &Path, source: impl AsRef<[u8]>) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    catch_file_size_limit()?;
    fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).with_context(cannot_write)?;
    match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} already exists, and was left as it is; choose another name", path.display())
        }
        file => {
            let written = file.with_context(cannot_write)?.write_all(source.as_ref());
            // Half a file would be in the way of the next try.
            written.inspect_err(|_| _ = fs::remove_file(path)).with_context(cannot_write)
        }
    }
}
