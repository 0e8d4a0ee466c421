//! What the requests and the scheduler share.

use std::collections::VecDeque;
use std::fs::File;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use hilltop_contest::Store;
use hilltop_engine::Game;
use hilltop_runner::{Referee, Registry, Runtimes};
use hilltop_web::Limiter;
use tokio::sync::{Semaphore, watch};

use crate::error::{Error, Result};
use crate::rates::Rates;
use crate::records::{Database, now};
use crate::routes::PageCache;
use crate::scheduler::Command;
use crate::snapshot::Snapshot;
use crate::{Message, Options};

const MAX_WARNINGS: usize = 30;
/// A change is answered once the standings show it, or else after this long.
const PUBLISH_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct App {
    pub(crate) options: Options,
    pub(crate) game: &'static dyn Game,
    /// The most entries that stay, and the most that can play at once.
    pub(crate) size: usize,
    pub(crate) capacity: usize,
    pub(crate) max_rounds: u32,
    /// Tells this hill's feed from any other's.
    pub(crate) id: String,
    /// Lets a page's import map past its content security policy.
    pub(crate) nonce: String,
    pub(crate) store: Store,
    /// The same file, for pages, which then never wait for a save.
    pub(crate) reader: Store,
    pub(crate) database: Database,
    pub(crate) snapshots: watch::Sender<Arc<Snapshot>>,
    pub(crate) commands: Sender<Command>,
    /// Rises with each change to who is on the hill.
    pub(crate) revision: AtomicU64,
    pub(crate) rates: Rates,
    /// For [`Self::reading`].
    pub(crate) readers: Semaphore,
    pub(crate) checks: Limiter,
    pub(crate) passwords: Limiter,
    pub(crate) films: Limiter,
    pub(crate) downloads: Limiter,
    pub(crate) replays: PageCache,
    /// Those that are under way, each as its account and its bytes.
    pub(crate) uploads: Mutex<Vec<(i64, u64)>>,
    pub(crate) counters: Counters,
    /// The latest first, each with its time.
    pub(crate) warnings: Mutex<VecDeque<(i64, String)>>,
    /// Why no match is being played, if that is a failure.
    pub(crate) trouble: Mutex<Option<&'static str>>,
    /// Keeps a second hill off the file. It is closed last, as that drops SQLite's locks too.
    pub(crate) _lock: File,
}

/// Since this start.
#[derive(Default)]
pub(crate) struct Counters {
    pub(crate) matches: AtomicU64,
    pub(crate) failed_rounds: AtomicU64,
    pub(crate) accepted: AtomicU64,
    pub(crate) refused: AtomicU64,
    /// By the first digit of the status, from 1.
    pub(crate) responses: [AtomicU64; 5],
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl App {
    pub(crate) fn title(&self) -> &str {
        self.options.title.as_deref().unwrap_or(self.game.info().title)
    }

    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.snapshots.borrow())
    }

    /// In seconds since 1970.
    pub(crate) fn until(&self) -> Option<i64> {
        Some(jiff::Timestamp::try_from(self.options.until?).ok()?.as_second())
    }

    pub(crate) fn is_past_its_end(&self) -> bool {
        self.options.until.is_some_and(|until| SystemTime::now() >= until)
    }

    /// Each task has its own, as a referee keeps every entry that it has met.
    pub(crate) fn referee(&self) -> Result<Referee> {
        self.referee_for(self.game)
    }

    /// It knows no other game, so that no entry is ever tried in one.
    pub(crate) fn referee_for(&self, game: &'static dyn Game) -> Result<Referee> {
        let mut settings = self.options.settings.clone();
        (settings.sandbox, settings.isolates_webassembly) = (true, true);
        // The referee is the host's own. Entrants' programs are refused before they get here.
        settings.processes |=
            game.referee_script().is_some_and(|script| script.entry.language().is_process());
        Ok(Referee::with_registry(
            Runtimes::new(settings),
            Registry::new([game]).map_err(Error::bad)?,
        ))
    }

    /// Tells the scheduler that the entries in the database have changed.
    pub(crate) fn note_change(&self) {
        self.revision.fetch_add(1, SeqCst);
        // Without a scheduler the hill is stopping, and the next start reads the database.
        let _ = self.commands.send(Command::Wake);
    }

    /// So that whoever has made a change never reads standings from before it.
    pub(crate) async fn changes_published(&self) {
        let (revision, mut snapshots) = (self.revision.load(SeqCst), self.snapshots.subscribe());
        let published = snapshots.wait_for(|snapshot| snapshot.revision >= revision);
        let _ = tokio::time::timeout(PUBLISH_TIMEOUT, published).await;
    }

    /// For work that is brief, but may wait for the database.
    pub(crate) async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let app = Arc::clone(self);
        hilltop_web::blocking(move || Ok(work(&app))).await?
    }

    /// For pages that anyone may ask for. They wait in order here, as the database's lock would keep a few waiting for long.
    pub(crate) async fn reading<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let _turn = self.readers.acquire().await;
        self.blocking(work).await
    }

    /// For work that is slow, and takes its turn with others of its kind.
    pub(crate) async fn limited<T: Send + 'static>(
        self: &Arc<Self>,
        limiter: &Limiter,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let app = Arc::clone(self);
        limiter.run(move |_| Ok(work(&app))).await?
    }

    pub(crate) fn note(&self, text: impl Into<String>) {
        (self.options.on_message)(Message::Note(text.into()));
    }

    /// One that was given lately is not repeated.
    pub(crate) fn warn(&self, text: impl Into<String>) {
        let (text, mut warnings) = (text.into(), lock(&self.warnings));
        if !warnings.iter().any(|(at, known)| *known == text && now() - at < 600) {
            warnings.truncate(MAX_WARNINGS - 1);
            warnings.push_front((now(), text.clone()));
            drop(warnings);
            (self.options.on_message)(Message::Warning(text));
        }
    }
}
