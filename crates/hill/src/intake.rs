//! From an upload to a version on the hill. Nothing is stored until the checker has passed it.

use std::sync::atomic::Ordering::Relaxed;

use hilltop_contest::{Submission, Submissions};
use hilltop_engine::text::{is_printable, shorten};
use hilltop_engine::{Entry, GameInfo};
use hilltop_runner::manifest_name;

use crate::app::App;
use crate::archive::{split_name, unpack};
use crate::error::{Error, Result};
use crate::limits::{MAX_ACTIVE_BYTES, MAX_ENTRY_NAME_LENGTH};
use crate::records::{HillEntry, Origin};

/// The entry that a file or an archive holds.
pub(crate) fn read_upload(game: &GameInfo, file_name: &str, bytes: &[u8]) -> Result<Entry> {
    let Some((stem, ending)) = split_name(file_name) else {
        return read_file(game, file_name, bytes);
    };
    let (files, folder) = unpack(file_name, ending, bytes)?;
    match (files.get(Entry::MANIFEST), files.first_key_value()) {
        (Some(manifest), _) if game.hosting.is_some() => {
            let name = manifest_name(manifest, "name").or(folder).unwrap_or(stem.into());
            Ok(Entry::folder(&name, files, None))
        }
        (_, Some((path, bytes))) if files.len() == 1 => {
            read_file(game, path.rsplit('/').next().unwrap_or(path), bytes)
        }
        _ if game.hosting.is_some() => Err(Error::bad(format!(
            "{file_name} holds neither one entry's file nor a folder with bot.toml"
        ))),
        _ => Err(Error::bad(format!(
            "{file_name} holds {} files, and an entry of {} is one file",
            files.len(),
            game.name
        ))),
    }
}

fn read_file(game: &GameInfo, file_name: &str, bytes: &[u8]) -> Result<Entry> {
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    if !game.extensions.contains(&&*extension.to_ascii_lowercase()) {
        let folder = if game.hosting.is_some() { ", or a folder with bot.toml" } else { "" };
        let (file_name, endings) = (shorten(file_name, 80), game.extensions.join(" or ."));
        return Err(Error::bad(format!(
            "{file_name} is not an entry: a {} entry is a file ending in .{endings}{folder}",
            game.name
        )));
    } else if bytes.len() as u64 > game.largest_entry {
        return Err(Error::too_large(format!(
            "{file_name} is over the limit of {} KiB",
            game.largest_entry >> 10
        )));
    }
    Ok(Entry::new(check_name(stem)?, extension, bytes))
}

/// Gives the name without the spaces round it. It has to be one part of an address, and to fit in XML.
pub(crate) fn check_name(name: &str) -> Result<&str> {
    let name = name.trim();
    let is_fit =
        |letter| is_printable(letter) && !matches!(letter, '/' | '\\' | '\u{fffe}' | '\u{ffff}');
    // The limit of a file's name is in bytes.
    if !(1..=MAX_ENTRY_NAME_LENGTH).contains(&name.chars().count())
        || name.len() > 240
        || !name.chars().all(is_fit)
        || matches!(name, "." | "..")
    {
        return Err(Error::bad(format!(
            "an entry's name has 1 to {MAX_ENTRY_NAME_LENGTH} characters, and no slash"
        )));
    }
    Ok(name)
}

impl App {
    /// Does what `hilltop check` does.
    pub(crate) fn check(&self, entry: Entry) -> Result<Submission> {
        check_name(entry.name())?;
        if self.game.info().is_process(&entry) && !self.options.settings.processes {
            return Err(Error::forbidden(format!(
                "{} is Python, or is built or runs as a program; this hill takes those only if its host starts it with --allow-processes",
                entry.name()
            )));
        }
        let file = if entry.files().is_empty() {
            entry.file_name().into()
        } else {
            format!("{}/{}", entry.name(), Entry::MANIFEST)
        };
        let (referee, mut checked) = (self.referee()?, Submissions::default());
        checked.add_entry(entry, file)?;
        checked.check(&referee, self.game, &self.options.rules)?;
        checked.rehearse(&referee, self.game, &self.options.rules)?;
        Ok(checked.submissions.remove(0))
    }

    /// As [`Self::check`], but errors are a refusal.
    pub(crate) fn pass(&self, entry: Entry) -> Result<Submission> {
        let checked = self.check(entry)?;
        if checked.playable().is_some() { Ok(checked) } else { Err(Error::has_errors(checked)) }
    }

    /// The version is on the disk when this returns. The caller tells the scheduler.
    pub(crate) fn accept(&self, origin: &Origin, entry: &Entry) -> Result<(HillEntry, Submission)> {
        let accept = || {
            if self.is_past_its_end() {
                return Err(Error::forbidden("this hill has closed"));
            } else if self.database.used_bytes()? + entry.size() as u64
                > self.options.max_storage_bytes
            {
                return Err(Error::too_large("this hill's storage is full; tell its host"));
            }
            let room = self.game.max_match_bytes().unwrap_or(u64::MAX).min(MAX_ACTIVE_BYTES);
            // A name keeps the spelling that it first had.
            let known = self.database.admit(origin, entry, room)?;
            let entry = entry.renamed(known.as_ref().map_or(entry.name(), |known| &known.name));
            let checked = self.pass(entry.clone())?;
            Ok((
                self.database.add_version(origin, &entry, self.store.add_entry(&entry)?, room)?,
                checked,
            ))
        };
        let accepted = accept();
        (if accepted.is_ok() { &self.counters.accepted } else { &self.counters.refused })
            .fetch_add(1, Relaxed);
        accepted
    }
}
