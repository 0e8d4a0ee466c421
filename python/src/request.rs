//! The arguments that every call has, as `_request.py` gathers them.

use std::path::PathBuf;

use hilltop::engine::text::unknown;
use hilltop::{Arena, Entry, EntrySource, Error, Settings, Setup};
use pyo3::prelude::*;

#[derive(FromPyObject)]
pub(crate) struct Request {
    program: PathBuf,
    pub(crate) game: String,
    entries: Vec<GivenEntry>,
    edition: Option<String>,
    options: Vec<(String, String)>,
    seed: Option<String>,
    match_seconds: Option<f64>,
    js: Option<String>,
    jobs: usize,
    sandbox: bool,
    allow_read: Vec<PathBuf>,
}

#[derive(FromPyObject)]
pub(crate) enum GivenEntry {
    Path(PathBuf),
    /// Its name, its extension unless that ends the name or is the game's first, and its bytes.
    Source(String, Option<String>, Vec<u8>),
}

impl Request {
    pub(crate) fn arena(&self) -> Result<Arena, Error> {
        let mut settings = Settings::default();
        settings.program = Some(self.program.clone());
        settings.sandbox = self.sandbox;
        // The process is Python's, and so are its limits and its signal handlers.
        (settings.raises_file_limit, settings.isolates_webassembly) = (false, true);
        for path in &self.allow_read {
            let found = path.canonicalize();
            settings
                .readable
                .push(found.map_err(|cause| Error::Read { path: path.clone(), cause })?);
        }
        Ok(Arena::new().with_settings(settings).with_jobs(self.jobs))
    }

    pub(crate) fn setup(&self, arena: &Arena) -> Result<Setup, Error> {
        let entries = self.entries.iter().map(|entry| self.source(arena, entry));
        let mut setup = Setup::new(&self.game).entries(entries.collect::<Result<Vec<_>, _>>()?);
        setup = self.edition.iter().fold(setup, |setup, edition| setup.edition(edition));
        setup = self.options.iter().fold(setup, |setup, (name, value)| setup.set(name, value));
        setup = self.match_seconds.into_iter().fold(setup, Setup::match_seconds);
        if let Some(js) = &self.js {
            setup = setup.js(js.parse().map_err(Error::Refused)?);
        }
        Ok(self.seed.iter().fold(setup, Setup::seed))
    }

    /// Source text is held to what a file would be.
    pub(crate) fn source(&self, arena: &Arena, entry: &GivenEntry) -> Result<EntrySource, Error> {
        let (name, extension, bytes) = match entry {
            GivenEntry::Path(path) => return Ok(path.into()),
            GivenEntry::Source(name, extension, bytes) => (name, extension, bytes),
        };
        let game = arena.game(&self.game)?.info();
        let as_file = name.rsplit_once('.').filter(|(_, end)| game.extensions.contains(end));
        let (name, extension) = match extension {
            Some(extension) => (&**name, &**extension),
            None => as_file.unwrap_or((name, game.extensions[0])),
        };
        let flaw = if name.is_empty() || name.len() > 200 || name.contains(['/', '\0']) {
            format!("{name:?} cannot name an entry, as it could not name a file")
        } else if !game.extensions.contains(&extension) {
            format!("{name}: {}", unknown("extension", extension, game.extensions))
        } else if bytes.len() as u64 > game.largest_entry {
            format!("{name} is over {} KiB, which is the limit", game.largest_entry >> 10)
        } else {
            return Ok(Entry::new(name, extension, &**bytes).into());
        };
        Err(Error::Entries(flaw))
    }
}
