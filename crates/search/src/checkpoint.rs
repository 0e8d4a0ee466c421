//! The file from which a search goes on.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use hilltop_contest::Error;
use hilltop_engine::{Entry, Rules, Seed, digest};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const VERSION: u32 = 1;

/// Stands for some files, or for all that a search began from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    /// Of an entry's files, each by its path as [`Entry::parts`] gives it.
    pub fn of_files<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> Self {
        Self::of(&Vec::from_iter(files.map(|(path, bytes)| (path, digest(bytes)))))
    }

    /// `method` is whatever else must stay as it is.
    pub(crate) fn of_search(
        method: &str,
        rules: &Rules,
        own: &[Entry],
        opponents: &[Entry],
    ) -> Self {
        let [own, opponents] = [own, opponents].map(|entries| {
            Vec::from_iter(entries.iter().map(|entry| (entry.name(), entry.content_hash())))
        });
        Self::of(&(method, rules, own, opponents))
    }

    fn of(value: &impl Serialize) -> Self {
        Self(format!("{:016x}", digest(&serde_json::to_vec(value).unwrap_or_default())))
    }
}

#[derive(Serialize, Deserialize)]
struct Saved {
    hilltop_search: u32,
    seed: String,
    inputs: Fingerprint,
    result: Option<Fingerprint>,
    state: Value,
}

/// By default it has no file, and keeps nothing.
#[derive(Default)]
pub struct Checkpoint {
    path: Option<PathBuf>,
    saved: Option<Saved>,
}

impl Checkpoint {
    /// Reads the file, if there is one.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut checkpoint = Self { path: Some(path.into()), saved: None };
        let bytes = match fs::read(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(checkpoint),
            read => read.map_err(|cause| Error::Read { path: path.into(), cause })?,
        };
        let saved: Saved =
            serde_json::from_slice(&bytes).map_err(|cause| checkpoint.damaged(&cause))?;
        if saved.hilltop_search > VERSION {
            return Err(checkpoint.refusal("a later version of Hilltop wrote it"));
        }
        checkpoint.saved = Some(saved);
        Ok(checkpoint)
    }

    /// The seed of the search that it holds.
    pub fn seed(&self) -> Option<Seed> {
        self.saved.as_ref().map(|saved| Seed::new(&saved.seed))
    }

    /// What that search gave when it last stopped.
    pub fn result(&self) -> Option<&Fingerprint> {
        self.saved.as_ref()?.result.as_ref()
    }

    /// Gives the state to go on from. A new search is saved at once, so that a bad path costs nothing.
    pub(crate) fn begin<T: Default + Serialize + DeserializeOwned>(
        &mut self,
        seed: &Seed,
        inputs: Fingerprint,
    ) -> Result<T, Error> {
        match &self.saved {
            Some(saved) if saved.inputs != inputs => {
                Err(self.refusal("it holds a search with other bots, rules or settings"))
            }
            Some(saved) if saved.seed != seed.text() => {
                Err(self.refusal(&format!("it holds a search with the seed `{}`", saved.seed)))
            }
            Some(saved) => T::deserialize(&saved.state).map_err(|cause| self.damaged(&cause)),
            None => {
                let (seed, state) = (seed.text().into(), Value::Null);
                self.saved =
                    Some(Saved { hilltop_search: VERSION, seed, inputs, result: None, state });
                let state = T::default();
                self.save(&state, None).map(|()| state)
            }
        }
    }

    /// The file is replaced whole, so that no crash can damage it.
    pub(crate) fn save(
        &mut self,
        state: &impl Serialize,
        result: Option<&Entry>,
    ) -> Result<(), Error> {
        let Some((path, saved)) = self.path.as_ref().zip(self.saved.as_mut()) else {
            return Ok(());
        };
        saved.result =
            result.map(|entry| Fingerprint::of_files(entry.parts())).or(saved.result.take());
        let mut write = || {
            saved.state = serde_json::to_value(state)?;
            let mut draft =
                tempfile::NamedTempFile::new_in(Path::new(".").join(path).with_file_name(""))?;
            draft.write_all(&serde_json::to_vec(saved)?)?;
            draft.persist(path).map(drop).map_err(io::Error::from)
        };
        write().map_err(|cause| Error::StoreUnavailable {
            path: path.clone(),
            cause: format!("cannot write it: {cause}"),
        })
    }

    /// For a state that reads well, and yet cannot be.
    pub(crate) fn damaged(&self, cause: &dyn std::fmt::Display) -> Error {
        self.refusal(&format!("it is damaged, or is not the record of a search ({cause})"))
    }

    fn refusal(&self, cause: &str) -> Error {
        let (path, cause) =
            (self.path.clone().unwrap_or_default(), format!("{cause}; remove it to begin anew"));
        Error::Store { path, cause }
    }
}
