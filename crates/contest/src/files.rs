//! Reading files that strangers made.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// Reads a regular file of at most `limit` bytes. Pipes and devices, which may never end, are
/// refused.
pub fn read_file(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    if metadata.len() <= limit {
        File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    }
    let size = metadata.len().max(bytes.len() as u64);
    if size > limit {
        let limit = if limit < 1 << 20 {
            format!("{} KiB", limit >> 10)
        } else {
            format!("{} MiB", limit >> 20)
        };
        return Err(io::Error::other(format!("the file has {size} bytes; the limit is {limit}")));
    }
    Ok(bytes)
}

const MOST_FOLDER_ITEMS: usize = 5000;
const LARGEST_FOLDER: u64 = 64 << 20;

/// The files of a bot's folder. Hidden ones, caches and Python environments are left out, and so
/// are links, which could lead to anything on the host.
pub(crate) fn read_folder(root: &Path) -> io::Result<BTreeMap<String, Vec<u8>>> {
    let (mut files, mut pending) = (BTreeMap::new(), vec![String::new()]);
    let (mut items, mut bytes) = (0, 0);
    while let Some(folder) = pending.pop() {
        for item in fs::read_dir(root.join(&folder))? {
            let item = item?;
            let not_text = |name: OsString| {
                io::Error::other(format!("the name {folder}{} is not UTF-8", name.display()))
            };
            let (name, kind) =
                (item.file_name().into_string().map_err(not_text)?, item.file_type()?);
            let is_environment =
                ["pyvenv.cfg", "conda-meta"].iter().any(|mark| item.path().join(mark).exists());
            if name.starts_with('.') || name == "__pycache__" || is_environment {
                continue;
            } else if kind.is_dir() {
                pending.push(format!("{folder}{name}/"));
            } else if kind.is_file() {
                let about = |cause| io::Error::other(format!("{folder}{name}: {cause}"));
                let file = read_file(&item.path(), LARGEST_FOLDER).map_err(about)?;
                bytes += file.len() as u64;
                files.insert(format!("{folder}{name}"), file);
            }
            items += 1;
            if items > MOST_FOLDER_ITEMS || bytes > LARGEST_FOLDER {
                let megabytes = LARGEST_FOLDER >> 20;
                return Err(io::Error::other(format!(
                    "a folder holds at most {MOST_FOLDER_ITEMS} files and {megabytes} MiB"
                )));
            }
        }
    }
    Ok(files)
}
