//! A bot's folder for one match. It can write there, and nothing that it writes outlasts the match.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

/// Past these, items are linked to and so are read-only, as copying would slow every match.
const MAX_COPIED_BYTES: u64 = 2 << 20;
const MAX_COPIED_ITEMS: usize = 200;

/// Gives the number of bytes that it has copied.
pub(super) fn fill(installed: &Path, copy: &Path) -> io::Result<u64> {
    // Small files first, so that those at the top are copied before any subfolder uses up the room.
    let walk = WalkDir::new(installed).min_depth(1).sort_by_key(|item| {
        (
            item.file_type().is_dir(),
            item.metadata().map_or(0, |found| if found.is_dir() { 0 } else { found.len() }),
            item.file_name().to_owned(),
        )
    });
    let (mut walk, mut bytes, mut items) = (walk.into_iter(), 0, 0);
    while let Some(item) = walk.next().transpose()? {
        let target = copy.join(item.path().strip_prefix(installed).map_err(io::Error::other)?);
        let (metadata, has_room) = (item.metadata()?, items < MAX_COPIED_ITEMS);
        items += 1;
        if has_room && metadata.is_dir() {
            fs::create_dir(target)?;
        } else if has_room && metadata.is_file() && metadata.len() <= MAX_COPIED_BYTES - bytes {
            bytes += fs::copy(item.path(), target)?;
        } else {
            symlink(item.path(), target)?;
            if metadata.is_dir() {
                walk.skip_current_dir();
            }
        }
    }
    Ok(bytes)
}
