//! Takes entries from a folder, and again whenever they are edited.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use hilltop_contest::{Entrant, Submissions};
use hilltop_engine::Entry;
use hilltop_engine::text::printable;
use walkdir::WalkDir;

use crate::Follow;
use crate::app::App;
use crate::error::{Error, Result};
use crate::records::{HillEntry, Origin, State};

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// After a failure that may pass.
const RETRY_AFTER: Duration = Duration::from_secs(60);
const MAX_FILES_WATCHED: usize = 100_000;

pub(crate) struct Follower {
    app: Arc<App>,
    follow: Follow,
    fetched: Instant,
    /// The folder as it was when its entries were last read, and at the last look.
    taken: u64,
    seen: u64,
    retry_at: Option<Instant>,
    /// By name, the content that was last accepted or refused.
    judged: HashMap<String, [u8; 32]>,
}

impl Follower {
    /// Takes what is there now, so that the first standings already owe its matches.
    pub(crate) fn begin(app: Arc<App>, follow: Follow) -> Result<Self> {
        let mut follower = Self {
            app,
            follow,
            fetched: Instant::now(),
            taken: 0,
            seen: 0,
            retry_at: None,
            judged: HashMap::new(),
        };
        if let Some((fetch, _)) = &follower.follow.fetch {
            match fetch() {
                // A hill that has entries must be able to start while their site is down.
                Err(cause) if follower.follow.folder.exists() => follower.app.warn(cause),
                fetched => fetched.map_err(Error::bad)?,
            }
        }
        follower.taken = follower.fingerprint();
        follower.take().map(|()| follower)
    }

    /// It goes on until the result is dropped.
    pub(crate) fn spawn(mut self) -> Result<Sender<()>> {
        let (handle, dropped) = mpsc::channel();
        std::thread::Builder::new().stack_size(hilltop_runner::Referee::STACK_BYTES).spawn(
            move || {
                while dropped.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout)
                    && !self.app.snapshot().is_closed
                {
                    if let Err(error) = self.look() {
                        self.app.warn(format!(
                            "cannot follow {}: {error}",
                            self.follow.folder.display()
                        ));
                        self.retry_at = Some(Instant::now() + RETRY_AFTER);
                    }
                }
            },
        )?;
        Ok(handle)
    }

    fn look(&mut self) -> Result<()> {
        if let Some((fetch, _)) =
            self.follow.fetch.as_ref().filter(|(_, every)| self.fetched.elapsed() >= *every)
        {
            fetch().unwrap_or_else(|cause| self.app.warn(cause));
            self.fetched = Instant::now();
        }
        // A folder that someone else is still changing may hold half a file.
        let now = self.fingerprint();
        let is_quiet = std::mem::replace(&mut self.seen, now) == now || self.follow.fetch.is_some();
        if is_quiet && (now != self.taken || self.retry_at.is_some_and(|at| at <= Instant::now())) {
            (self.taken, self.retry_at) = (now, None);
            self.take()?;
        }
        Ok(())
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        // The folder may hold other things that change all the time, such as the hill's own file.
        let may_be_an_entry = |item: &walkdir::DirEntry| {
            let extension = item.path().extension().unwrap_or_default().to_ascii_lowercase();
            match item.depth() {
                0 => true,
                _ if item.file_name().as_encoded_bytes().starts_with(b".") => false,
                1 => {
                    item.path().join(Entry::MANIFEST).exists()
                        || self.app.game.info().extensions.iter().any(|known| extension == *known)
                }
                _ => true,
            }
        };
        let items = WalkDir::new(&self.follow.folder)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(may_be_an_entry);
        for item in items.flatten().take(MAX_FILES_WATCHED) {
            let facts = item
                .path()
                .metadata()
                .ok()
                .filter(|file| file.is_file())
                .map(|file| (file.len(), file.modified().ok()));
            (item.path(), facts).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn take(&mut self) -> Result<()> {
        let (app, folder) = (Arc::clone(&self.app), &self.follow.folder);
        if app.is_past_its_end() || app.database.is_closed()? {
            return Ok(());
        }
        let mut found = Submissions::default();
        match found.add_for_game(app.game, folder) {
            // A folder may be empty at first.
            Err(hilltop_contest::Error::Entries(_))
                if folder.is_dir() && found.submissions.is_empty() => {}
            added => added?,
        }
        let mut names = HashSet::new();
        found.submissions.retain(|one| {
            let is_first = names.insert(one.name.trim().to_lowercase());
            let unreadable = one.diagnostics.first().map(|error| error.summary(&one.file));
            let twice = (!is_first)
                .then(|| format!("{} is left out, as another entry has its name", one.origin));
            twice.or(unreadable).map(|warning| app.warn(warning)).is_none()
        });
        let known = app
            .database
            .entries_of(None)?
            .into_iter()
            .map(|entry| (entry.name.to_lowercase(), entry));
        let known = HashMap::<_, _>::from_iter(known);
        let mut has_changed = false;
        for (key, _) in known
            .iter()
            .filter(|(key, entry)| !names.contains(*key) && entry.state == State::Active)
        {
            self.judged.remove(key);
            has_changed |= app
                .database
                .set_state(key, State::Withdrawn, |entry| entry.state == State::Active)?;
        }
        let taken = found.entrants()?.into_iter().try_for_each(|entrant| {
            let key = entrant.entry.name().trim().to_lowercase();
            has_changed |= self.offer(known.get(&key), key, entrant)?;
            Ok(())
        });
        has_changed.then(|| app.note_change());
        taken
    }

    /// Gives whether the hill has taken it.
    fn offer(&mut self, known: Option<&HillEntry>, key: String, entrant: Entrant) -> Result<bool> {
        let (app, hash) = (&self.app, *entrant.entry.content_hash());
        // One that has retired comes back only when it is edited.
        let known = known.filter(|known| known.state != State::Withdrawn);
        if self.judged.get(&key) == Some(&hash)
            || known
                .map(|known| app.reader.numbered_entry(known.source))
                .transpose()?
                .is_some_and(|stored| *stored.content_hash() == hash)
        {
            self.judged.insert(key, hash);
            return Ok(false);
        }
        // As it is stored, so that nothing is checked with an interpreter that it would not play with.
        let parts =
            entrant.entry.parts().map(|(path, bytes)| (path.into(), bytes.into())).collect();
        let entry =
            Entry::from_parts(entrant.entry.name().trim(), entrant.entry.file_name(), parts);
        let origin = Origin::Followed {
            author: entrant.author.as_deref().map(printable),
            link: entrant.link,
        };
        let accepted = app.accept(&origin, &entry.unwrap_or(entrant.entry));
        match &accepted {
            Ok(_) => {}
            Err(error) if error.status.is_server_error() || error.status == 429 => {
                return Err(error.clone());
            }
            Err(error) => {
                let diagnostics = error.refused.iter().flat_map(|refused| &refused.diagnostics);
                let first = { diagnostics }
                    .find(|found| found.is_error())
                    .map(|found| found.summary(&entrant.origin));
                let stays = if known.is_some_and(|known| known.state == State::Active) {
                    ", and its last good version plays on"
                } else {
                    ""
                };
                app.warn(format!(
                    "{} is refused{stays}: {}",
                    entrant.origin,
                    first.unwrap_or(error.message.clone())
                ));
            }
        }
        self.judged.insert(key, hash);
        Ok(accepted.is_ok())
    }
}
