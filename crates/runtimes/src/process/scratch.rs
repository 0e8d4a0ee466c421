//! A temporary folder that goes, whatever a bot has made in it.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

pub(super) struct Scratch(PathBuf);

impl Scratch {
    pub(super) fn new(prefix: &str, parent: &Path) -> io::Result<Self> {
        tempfile::Builder::new()
            .prefix(prefix)
            .permissions(private())
            .tempdir_in(parent)
            .map(|folder| Self(folder.keep()))
    }

    /// Shares in the removal of a folder that another process has made.
    pub(super) fn adopt(path: PathBuf) -> Self {
        Self(path)
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }
}

fn private() -> Permissions {
    Permissions::from_mode(0o700)
}

impl Drop for Scratch {
    /// A folder that cannot be listed cannot be emptied, so each is opened up first.
    fn drop(&mut self) {
        // One level at a time, as a walk lists a folder before it can be opened up.
        let mut pending = vec![PathBuf::from(self.path())];
        while let Some(folder) = pending.pop() {
            if fs::set_permissions(&folder, private()).is_ok() {
                let below = WalkDir::new(folder).min_depth(1).max_depth(1).into_iter().flatten();
                pending.extend(
                    below.filter(|item| item.file_type().is_dir()).map(DirEntry::into_path),
                );
            }
        }
        let _ = fs::remove_dir_all(self.path());
    }
}
