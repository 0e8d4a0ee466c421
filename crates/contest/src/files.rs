//! Reading files that strangers made.

use std::collections::BTreeMap;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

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

const MAX_FOLDER_ITEMS: usize = 5000;
const MAX_FOLDER_BYTES: u64 = 64 << 20;

const MAX_LEFT_OUT: usize = 20;

/// Why a file is not part of its folder's entry.
pub(crate) enum LeftOut {
    Hidden,
    Link,
}

/// The files of a bot's folder. Hidden ones, caches and Python environments are left out, and so
/// are links, which could lead to anything on the host.
/// Those are added to `left_out`, each with the reason.
pub(crate) fn read_folder(
    root: &Path,
    left_out: &mut Vec<(PathBuf, LeftOut)>,
) -> io::Result<BTreeMap<String, Vec<u8>>> {
    let is_wanted = |item: &DirEntry| {
        let is_environment =
            ["pyvenv.cfg", "conda-meta"].iter().any(|mark| item.path().join(mark).exists());
        let reason = match item.file_name().as_encoded_bytes() {
            name if is_environment || name == b"__pycache__" => return false,
            [b'.', ..] => LeftOut::Hidden,
            _ if item.path_is_symlink() => LeftOut::Link,
            _ => return true,
        };
        if left_out.len() < MAX_LEFT_OUT {
            left_out.push((item.path().strip_prefix(root).unwrap_or(item.path()).into(), reason));
        }
        false
    };
    let (mut files, mut bytes) = (BTreeMap::new(), 0);
    for (count, item) in WalkDir::new(root)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
        .enumerate()
    {
        let item = item?;
        let path = item.path().strip_prefix(root).map_err(io::Error::other)?;
        let not_text = || io::Error::other(format!("the name {} is not UTF-8", path.display()));
        let name = path.to_str().ok_or_else(not_text)?;
        if item.file_type().is_file() {
            let about = |cause| io::Error::other(format!("{name}: {cause}"));
            let file = read_file(item.path(), MAX_FOLDER_BYTES).map_err(about)?;
            bytes += file.len() as u64;
            files.insert(name.into(), file);
        }
        if count >= MAX_FOLDER_ITEMS || bytes > MAX_FOLDER_BYTES {
            let megabytes = MAX_FOLDER_BYTES >> 20;
            return Err(io::Error::other(format!(
                "a folder holds at most {MAX_FOLDER_ITEMS} files and {megabytes} MiB"
            )));
        }
    }
    Ok(files)
}
