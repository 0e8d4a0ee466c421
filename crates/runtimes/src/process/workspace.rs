//! The folders in which a program may write.

use std::io;
use std::path::{Path, PathBuf};

use super::scratch::Scratch;
use super::working_copy;

pub(super) struct Workspace {
    pub(super) home: Scratch,
    /// Where it works.
    pub(super) folder: PathBuf,
    /// What was in the folders to begin with.
    pub(super) copied_bytes: u64,
    _copy: Option<Scratch>,
}

impl Workspace {
    /// A build works in the `installed` folder, and a bot in a copy of that.
    pub(super) fn new(installed: &Path, building: bool) -> io::Result<Self> {
        let root = installed.parent().unwrap_or(installed);
        let home = Scratch::new("scratch-", root)?;
        if building {
            return Ok(Self { home, folder: installed.into(), copied_bytes: 0, _copy: None });
        }
        let copy = Scratch::new("bot-", root)?;
        let copied_bytes = working_copy::fill(installed, copy.path())?;
        Ok(Self { home, folder: copy.path().into(), copied_bytes, _copy: Some(copy) })
    }

    pub(super) fn writable(&self) -> [PathBuf; 2] {
        [self.home.path().into(), self.folder.clone()]
    }
}
