//! Writes entries to their folder, and loses nothing that someone else put there.

use std::collections::HashSet;
use std::fs::{self, DirEntry, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::mem;
use std::path::Path;

use crate::manifest::{self, Manifest, Record};
use crate::names::{clash_key, safe_stem};
use crate::pin::{Pinned, Pins, hint};
use crate::source::Source;
use crate::{Answer, Credit, Draft, Error, Settings, Skip, address};

/// What became of one answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// What was done with it.
    pub action: Action,
    /// Its name in the folder, unless it has no file.
    pub file: Option<String>,
    /// Whose work it is.
    pub credit: Credit,
    /// Why it was skipped or kept, and what was guessed.
    pub notes: Vec<String>,
}

/// What an import did with one entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// There was no such file, so it was written.
    Added,
    /// The source had changed, and the file had not been edited.
    Updated,
    /// The file already matched its source.
    Unchanged,
    /// The file was edited here, and was left as it is.
    Kept,
    /// The file was edited here, and was replaced as the settings ask.
    Overwritten,
    /// The answer holds no entry.
    Skipped,
    /// The answer that the file came from is no longer there.
    Withdrawn,
}

impl Action {
    /// What reports call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Updated => "updated",
            Self::Unchanged => "unchanged",
            Self::Kept => "kept",
            Self::Overwritten => "overwritten",
            Self::Skipped => "skipped",
            Self::Withdrawn => "withdrawn",
        }
    }
}

/// What is in the folder under some name.
#[derive(PartialEq)]
enum Found {
    Nothing,
    File {
        blake3: String,
    },
    /// A link, a folder or a device, which is never opened.
    Other,
}

struct Folder<'a> {
    path: &'a Path,
    source: &'a Source,
    settings: &'a Settings,
    manifest: Manifest,
    /// The clash key of each name in the folder or the manifest.
    taken: HashSet<String>,
}

pub(crate) fn write(
    path: &Path,
    source: &Source,
    answers: Vec<Answer>,
    settings: &Settings,
) -> Result<Vec<Outcome>, Error> {
    let unwritable = |cause| Error::Write { path: path.into(), cause };
    fs::create_dir_all(path).map_err(unwritable)?;
    let _lock = lock(path).map_err(unwritable)?;
    let manifest = Manifest::read(path)?;
    let taken = taken_names(path, &manifest)?;
    let mut folder = Folder { path, source, settings, manifest, taken };

    let withdrawn = folder.withdrawn(&answers);
    let outcomes: Result<Vec<_>, _> =
        answers.into_iter().map(|answer| folder.take(answer)).collect();
    // What was written before a failure is recorded too.
    let saved = folder.put(manifest::FILE, &folder.manifest.to_bytes(), true);
    let outcomes = outcomes?;
    saved.map(|()| [outcomes, withdrawn].concat())
}

/// Keeps a second import out, on systems where a folder can be locked.
fn lock(path: &Path) -> io::Result<Option<File>> {
    let Ok(folder) = File::open(path) else { return Ok(None) };
    match folder.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another import is writing to it")),
        _ => Ok(Some(folder)),
    }
}

fn taken_names(path: &Path, manifest: &Manifest) -> Result<HashSet<String>, Error> {
    let listed = |item: io::Result<DirEntry>| Ok(clash_key(&item?.file_name().to_string_lossy()));
    let recorded = manifest.files.keys().map(|file| Ok(clash_key(file)));
    fs::read_dir(path)
        .and_then(|items| items.map(listed).chain(recorded).collect())
        .map_err(|cause| Error::Read { path: path.into(), cause })
}

/// Why an answer was skipped, and the pin that would take it if a guess was the cause.
fn skip_note(skip: &Skip, id: Option<u64>) -> String {
    match skip {
        Skip::Language(_) => hint(&skip.to_string(), id, "language=LANGUAGE"),
        Skip::NoSuchBlock { .. } | Skip::TooLarge { part: "code", .. } => {
            hint(&skip.to_string(), id, "block=N")
        }
        _ => skip.to_string(),
    }
}

impl Folder<'_> {
    fn withdrawn(&self, answers: &[Answer]) -> Vec<Outcome> {
        let links: HashSet<_> = answers.iter().map(|answer| &answer.credit.link).collect();
        let source = self.source.link();
        (self.manifest.files.iter())
            .filter(|(_, record)| record.source == source)
            .filter(|(file, record)| !links.contains(&record.credit.link) && self.has(file))
            .map(|(file, record)| Outcome {
                action: Action::Withdrawn,
                file: Some(file.clone()),
                credit: record.credit.clone(),
                notes: vec!["the answer is gone; its file plays until you delete it".into()],
            })
            .collect()
    }

    fn take(&mut self, Answer { id, credit, draft }: Answer) -> Result<Outcome, Error> {
        let identity = self.source.identity(&credit.link);
        let earlier = self.earlier(&identity, draft.as_ref().ok());
        let is_name_pinned = self.keep_pins(identity, id);
        match draft {
            Ok(mut draft) => {
                // Only a heading or a pin renames an entry.
                if let (None, Some((_, earlier)), false) = (id, &earlier, is_name_pinned) {
                    let stem =
                        earlier.wanted.rsplit_once('.').and_then(|(stem, _)| safe_stem(stem));
                    draft.name = stem.unwrap_or(draft.name);
                }
                draft.notes.extend(self.twin_note(&credit.link, earlier.as_ref()));
                self.place(id, credit, draft, earlier)
            }
            Err(skip) => {
                let file = earlier.map(|(file, _)| file).filter(|file| self.has(file));
                let mut notes = vec![skip_note(&skip, id)];
                notes.extend(file.is_some().then(|| "its earlier file remains".into()));
                Ok(Outcome { action: Action::Skipped, file, credit, notes })
            }
        }
    }

    /// The file that an earlier import made of the entry with this `identity`. Release 0.1.0 made
    /// one for each revision, so there may be several.
    fn earlier(&self, identity: &str, draft: Option<&Draft>) -> Option<(String, Record)> {
        let hash = draft.map(|draft| blake3::hash(&draft.code).to_string());
        let (file, record) = (self.manifest.files.iter())
            .filter(|(_, record)| record.identity() == identity)
            .min_by_key(|(file, it)| {
                (!self.has(file), Some(&it.blake3) != hash.as_ref(), file.len())
            })?;
        Some((file.clone(), record.clone()))
    }

    /// Records this import's pins for one entry. Says whether its name is pinned, or was until now.
    fn keep_pins(&mut self, identity: String, id: Option<u64>) -> bool {
        let pins = Pins { stored: mem::take(&mut self.manifest.pins), given: &self.settings.pins };
        let pinned = pins.of(&identity, id);
        self.manifest.pins = pins.stored;
        let before = self.manifest.pins.remove(&identity).unwrap_or_default();
        let has_name = before.name().or(pinned.name()).is_some();
        if pinned != Pinned::default() {
            self.manifest.pins.insert(identity, pinned);
        }
        has_name
    }

    /// Names another file that may be the same bot, as when a credential with an unusual name has
    /// changed.
    fn twin_note(&self, link: &str, earlier: Option<&(String, Record)>) -> Option<String> {
        self.source.url()?;
        let is_twin = |file: &String, record: &Record| match earlier {
            Some((own, earlier)) => file != own && record.identity() == earlier.identity(),
            None => address::is_alike(link, &record.credit.link),
        };
        let mut files = self.manifest.files.iter();
        let (file, _) = files.find(|(file, record)| is_twin(file, record) && self.has(file))?;
        Some(format!("{file} came from nearly the same link, so delete it if it is the same bot"))
    }

    fn place(
        &mut self,
        id: Option<u64>,
        credit: Credit,
        draft: Draft,
        earlier: Option<(String, Record)>,
    ) -> Result<Outcome, Error> {
        let record = Record {
            credit: credit.clone(),
            source: self.source.link(),
            wanted: format!("{}.{}", draft.name, draft.extension),
            blake3: blake3::hash(&draft.code).to_string(),
            query_hash: self.source.url().and_then(address::query_hash),
        };
        let mut notes = draft.notes.clone();
        let (action, file) = match earlier {
            None => self.add(id, &draft, &record)?,
            Some((file, earlier)) => match self.judge(&file, &earlier, &record)? {
                Action::Kept => {
                    let notes = vec!["it was edited here, and differs from its source".into()];
                    return Ok(Outcome { action: Action::Kept, file: Some(file), credit, notes });
                }
                action if earlier.wanted != record.wanted => {
                    notes.push(format!("it was {file}"));
                    let action = if action == Action::Unchanged { Action::Updated } else { action };
                    // The old file goes first: where case is ignored, it may be the new one too.
                    self.remove(&file)?;
                    (action, self.add(id, &draft, &record)?.1)
                }
                Action::Unchanged => (Action::Unchanged, file),
                action => self.put(&file, &draft.code, true).map(|()| (action, file))?,
            },
        };
        if file != record.wanted {
            notes.push(format!("the name {} was taken", draft.name));
        }
        self.taken.insert(clash_key(&file));
        self.manifest.files.insert(file.clone(), record);
        Ok(Outcome { action, file: Some(file), credit, notes })
    }

    /// What to do about `file`, which was written as `earlier` and should now be as `wanted`.
    fn judge(&self, file: &str, earlier: &Record, wanted: &Record) -> Result<Action, Error> {
        Ok(match self.look(file)? {
            Found::Nothing => Action::Added,
            Found::File { blake3 } if blake3 == wanted.blake3 => Action::Unchanged,
            Found::File { blake3 } if blake3 == earlier.blake3 => Action::Updated,
            _ if self.settings.overwrite => Action::Overwritten,
            _ => Action::Kept,
        })
    }

    fn remove(&mut self, file: &str) -> Result<(), Error> {
        let path = self.path.join(file);
        if self.has(file) {
            fs::remove_file(&path).map_err(|cause| Error::Write { path, cause })?;
        }
        self.manifest.files.remove(file);
        self.taken = taken_names(self.path, &self.manifest)?;
        Ok(())
    }

    /// Writes the entry under a free name, or adopts an unrecorded file that already holds its
    /// code, as an interrupted import leaves.
    fn add(
        &self,
        id: Option<u64>,
        draft: &Draft,
        record: &Record,
    ) -> Result<(Action, String), Error> {
        let same = Found::File { blake3: record.blake3.clone() };
        let (mut file, mut number) = (record.wanted.clone(), id.unwrap_or(2));
        while self.taken.contains(&clash_key(&file)) {
            let is_recorded = |known: &String| clash_key(known) == clash_key(&file);
            if self.look(&file)? == same && !self.manifest.files.keys().any(is_recorded) {
                return Ok((Action::Unchanged, file));
            }
            file = format!("{}-{number}.{}", draft.name, draft.extension);
            number = number.wrapping_add(1);
        }
        self.put(&file, &draft.code, false)?;
        Ok((Action::Added, file))
    }

    fn has(&self, file: &str) -> bool {
        self.path.join(file).symlink_metadata().is_ok()
    }

    fn look(&self, file: &str) -> Result<Found, Error> {
        let path = self.path.join(file);
        let found = match path.symlink_metadata() {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Found::Nothing),
            Ok(metadata) if metadata.is_file() => File::open(&path).and_then(|file| {
                let blake3 = blake3::Hasher::new().update_reader(file)?.finalize().to_string();
                Ok(Found::File { blake3 })
            }),
            other => other.map(|_| Found::Other),
        };
        found.map_err(|cause| Error::Read { path, cause })
    }

    /// Renames a finished file into place: no reader sees half of it, and no link is followed.
    fn put(&self, file: &str, contents: &[u8], may_replace: bool) -> Result<(), Error> {
        let path = self.path.join(file);
        let put = || -> io::Result<()> {
            // Made by hand, as a temporary file would be readable by its owner alone.
            let mut new = tempfile::Builder::new().make_in(self.path, |at| File::create_new(at))?;
            new.write_all(contents)?;
            new.as_file().sync_all()?;
            if may_replace { new.persist(&path) } else { new.persist_noclobber(&path) }?;
            Ok(())
        };
        put().map_err(|cause| Error::Write { path, cause })
    }
}
