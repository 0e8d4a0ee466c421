//! Folders as archives. One is unpacked in memory, so that nothing in it can touch the disk.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use hilltop_engine::Entry;
use hilltop_engine::text::shorten;

use crate::error::{Error, Result};
use crate::limits::{MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES};

const ENDINGS: [&str; 4] = [".tar.gz", ".tgz", ".tar", ".zip"];
/// What a file's header and padding may take in a tar archive.
const TAR_OVERHEAD: u64 = 4096;
/// What tools leave in a folder, which is no part of a bot.
const LITTER: [&str; 2] = ["__MACOSX", "__pycache__"];
const MAX_PATH_BYTES: usize = 1024;
const MAX_NAME_BYTES: usize = 255;

/// By path, with `/` between the parts.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

/// The name of an archive without its ending, and that ending.
pub(crate) fn split_name(file_name: &str) -> Option<(&str, &'static str)> {
    let ending =
        ENDINGS.into_iter().find(|ending| file_name.to_ascii_lowercase().ends_with(ending))?;
    Some((&file_name[..file_name.len() - ending.len()], ending))
}

/// The most bytes that a hill takes of a file with this name, in a game whose entries may have `largest_entry`.
pub fn upload_limit(file_name: &str, largest_entry: u64) -> u64 {
    if split_name(file_name).is_some() { MAX_ARCHIVE_BYTES } else { largest_entry }
}

/// A folder entry as a `.tar.gz` file.
pub fn pack(entry: &Entry) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, bytes) in entry.files() {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, path, &bytes[..])?;
    }
    archive.into_inner()?.finish()
}

/// Gives the files, and the name of the one folder that held them all, if there was one.
pub(crate) fn unpack(
    file_name: &str,
    ending: &str,
    bytes: &[u8],
) -> Result<(Files, Option<String>)> {
    let mut unpacked = Unpacked { file_name, files: Files::new(), items: 0, bytes: 0 };
    match ending {
        ".zip" => unpacked.add_zip(bytes),
        ".tar" => unpacked.add_tar(bytes),
        _ => unpacked.add_tar(MultiGzDecoder::new(bytes)),
    }?;
    let mut files = unpacked.files;
    let environments = files.keys().filter_map(|path| path.strip_suffix("/pyvenv.cfg"));
    for environment in Vec::from_iter(environments.map(|folder| format!("{folder}/"))) {
        files.retain(|path, _| !path.starts_with(&environment));
    }
    let folders = files.keys().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
    if let Some(path) = { folders }.find(|&folder| files.contains_key(folder)) {
        return Err(Error::bad(format!(
            "{file_name}: `{}` is both a file and a folder",
            shorten(path, 80)
        )));
    }
    let top =
        files.keys().next().and_then(|path| path.split_once('/')).map(|(top, _)| format!("{top}/"));
    let Some(top) = top.filter(|top| files.keys().all(|path| path.starts_with(top))) else {
        return Ok((files, None));
    };
    let files = files.into_iter().map(|(path, bytes)| (path[top.len()..].into(), bytes));
    Ok((files.collect(), Some(top.trim_end_matches('/').into())))
}

struct Unpacked<'a> {
    file_name: &'a str,
    files: Files,
    items: usize,
    bytes: u64,
}

enum Item {
    File,
    Folder,
    Other,
}

impl Unpacked<'_> {
    fn add_zip(&mut self, bytes: &[u8]) -> Result<()> {
        let mut archive =
            zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| self.unreadable(cause))?;
        for index in 0..archive.len() {
            let mut file = archive.by_index(index).map_err(|cause| self.unreadable(cause))?;
            // Some tools of Windows write backslashes.
            let path = file.name().map_err(|cause| self.unreadable(cause))?.replace('\\', "/");
            let item = match () {
                () if file.is_symlink() => Item::Other,
                () if path.ends_with('/') => Item::Folder,
                () => Item::File,
            };
            self.add(&path, item, file.size(), &mut file)?;
        }
        Ok(())
    }

    fn add_tar(&mut self, reader: impl Read) -> Result<()> {
        // The library reads a long name whole, so the stream has its own limit.
        let mut stream = reader.take(MAX_ARCHIVE_BYTES + TAR_OVERHEAD * MAX_ARCHIVE_FILES as u64);
        let mut read = || {
            for file in
                tar::Archive::new(&mut stream).entries().map_err(|cause| self.unreadable(cause))?
            {
                let mut file = file.map_err(|cause| self.unreadable(cause))?;
                let path = String::from_utf8(file.path_bytes().into())
                    .map_err(|_| self.unreadable("a name is not UTF-8"))?;
                let item = match file.header().entry_type() {
                    kind if kind.is_file() => Item::File,
                    kind if kind.is_dir() || kind.is_pax_global_extensions() => Item::Folder,
                    _ => Item::Other,
                };
                self.add(&path, item, file.size(), &mut file)?;
            }
            Ok(())
        };
        let read = read();
        if stream.limit() == 0 { Err(self.too_large()) } else { read }
    }

    fn add(&mut self, path: &str, item: Item, size: u64, content: &mut dyn Read) -> Result<()> {
        self.items += 1;
        let room = MAX_ARCHIVE_BYTES - self.bytes;
        if self.items > MAX_ARCHIVE_FILES || size > room {
            return Err(self.too_large());
        }
        let parts = Vec::from_iter(path.split('/').filter(|part| !matches!(*part, "" | ".")));
        let refuse =
            |cause| Err(Error::bad(format!("{}: `{}` {cause}", self.file_name, shorten(path, 80))));
        if path.starts_with('/') || parts.contains(&"..") {
            return refuse("leads out of the bot's folder");
        } else if path.contains('\0')
            || path.len() > MAX_PATH_BYTES
            || parts.iter().any(|part| part.len() > MAX_NAME_BYTES)
        {
            return refuse("is not a name that a file can have");
        }
        let is_left_out = parts.is_empty()
            || parts.iter().any(|part| part.starts_with('.') || LITTER.contains(part));
        match item {
            Item::File if !is_left_out => {}
            Item::Other if !is_left_out => {
                return refuse("is a link or a device; put a copy of the file in the archive");
            }
            _ => return Ok(()),
        }
        // The size that an archive states may be a lie.
        let mut bytes = Vec::new();
        content.take(room + 1).read_to_end(&mut bytes).map_err(|cause| self.unreadable(cause))?;
        self.bytes += bytes.len() as u64;
        match self.files.insert(parts.join("/"), bytes) {
            _ if self.bytes > MAX_ARCHIVE_BYTES => Err(self.too_large()),
            Some(_) => refuse("is in the archive twice"),
            None => Ok(()),
        }
    }

    fn unreadable(&self, cause: impl ToString) -> Error {
        Error::bad(format!(
            "{} cannot be unpacked: {}",
            self.file_name,
            shorten(&cause.to_string(), 120)
        ))
    }

    fn too_large(&self) -> Error {
        let megabytes = MAX_ARCHIVE_BYTES >> 20;
        Error::too_large(format!(
            "{}: an archive holds at most {MAX_ARCHIVE_FILES} files and {megabytes} MiB",
            self.file_name
        ))
    }
}
