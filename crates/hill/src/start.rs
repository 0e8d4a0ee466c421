//! Opens a hill's file, and holds the host's options against what it remembers.

use std::fs::{File, TryLockError};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, RwLock};
use std::time::{Duration, SystemTime};

use hilltop_contest::{
    League, LeagueTerms, MAX_ENTRIES, MAX_ROUNDS, Member, Store, describe_rules,
};
use hilltop_engine::{Game, JsEngine, Rules, Seed};
use hilltop_runner::Runtimes;
use hilltop_web::Limiter;
use tokio::sync::watch;

use crate::Options;
use crate::app::App;
use crate::auth::random_text;
use crate::error::{Error, Result};
use crate::limits::{FILM_TIMEOUT, MAX_WAITING};
use crate::rates::Rates;
use crate::records::Database;
use crate::routes::PageCache;
use crate::scheduler::{Command, Roster};
use crate::snapshot::Snapshot;

const MAX_USUAL_ROUNDS: u32 = 10;
const SPARE_FACTOR: u32 = 10;
/// A bot's usual time in a match of a few, and in one of everyone, which is far longer.
const MATCH_SECONDS: [f64; 2] = [10.0, 120.0];
/// A shorter seed could be found by trying seeds against those of the matches.
const SAFE_SEED_LENGTH: usize = 20;
/// Pages that are written at once. They share their connections to the database, so more would only wait.
const READERS: usize = 4;
const MAX_TITLE_LENGTH: usize = 200;

pub(crate) fn open(mut options: Options) -> Result<(Arc<App>, Receiver<Command>)> {
    let game = options.registry.game_of(&options.rules).map_err(Error::bad)?;
    let (size, capacity, seats_everyone) = sizes(game, &options)?;
    let (rounds, max_rounds) = rounds(game, &options)?;
    if game.info().hosting.is_some() && options.rules.match_seconds().is_none() {
        let seconds = MATCH_SECONDS[usize::from(seats_everyone)];
        options.rules =
            options.rules.clone().with_match_seconds(game.info(), seconds).map_err(Error::bad)?;
    }
    if options.rules.js() == JsEngine::Jit && !options.settings.processes {
        return Err(Error::bad(
            "the JIT runs bots on Node; start the hill with --allow-processes, or with --js quickjs",
        ));
    }
    check(&options)?;
    if options.rules.js() == JsEngine::Jit {
        Runtimes::new(options.settings.clone()).ensure_jit().map_err(Error::bad)?;
    }

    let lock = lock(&options.database)?;
    let store = Store::open_with(options.registry.clone(), &options.database)?;
    let database = Database::open(&options.database)?;
    let published = League::published(&store)?;
    if let Some((stored, _)) = &published {
        options.rules = reconcile(game, &options, stored)?;
    }
    let secret = database.secret(options.seed.as_ref(), &options.database)?;
    let mut terms = LeagueTerms {
        rules: options.rules.clone(),
        seed: secret.clone(),
        rounds,
        max_rounds,
        title: options.title.clone(),
        is_open: true,
        is_private: !options.is_public,
    };
    let members = match published {
        Some((stored, members)) if !stored.is_open => {
            terms = LeagueTerms { title: terms.title, is_private: terms.is_private, ..stored };
            members
        }
        Some((_, members)) if seats_everyone => members,
        published => {
            let known = published.map(|(_, members)| members).unwrap_or_default();
            Roster::load(&database, &store, &known)?.members()
        }
    };
    let league = League::open(&store, terms, members)?;
    league.publish()?;

    let (commands, received) = mpsc::channel();
    let snapshot = Snapshot::new(league.report()?, Arc::new(RwLock::new(league)));
    let limiter = || Limiter::new(MAX_WAITING, FILM_TIMEOUT);
    let app = App {
        game,
        size,
        capacity,
        max_rounds,
        id: hex::encode(&secret.derive("feed")[..8]),
        nonce: random_text()?,
        reader: store.reconnect()?,
        store,
        database,
        snapshots: watch::Sender::new(Arc::new(snapshot)),
        commands,
        revision: 1.into(),
        rates: Rates::new(),
        readers: tokio::sync::Semaphore::new(READERS),
        checks: limiter(),
        passwords: limiter(),
        films: limiter(),
        downloads: limiter(),
        replays: PageCache::new(),
        uploads: Default::default(),
        counters: Default::default(),
        warnings: Default::default(),
        trouble: Default::default(),
        options,
        _lock: lock,
    };
    advise(&app)?;
    Ok((Arc::new(app), received))
}

/// How many entries stay, how many can play at once, and whether everyone is in every match.
fn sizes(game: &dyn Game, options: &Options) -> Result<(usize, usize, bool)> {
    let seating = |count| game.seating(&options.rules, count);
    let capacity = (1..=Member::MAX).rfind(|&count| seating(count).is_ok()).unwrap_or(1);
    let group = seating(capacity).map_err(Error::bad)?.group;
    let (least, most) = (group.unwrap_or(1), capacity.min(MAX_ENTRIES));
    match options.size.unwrap_or(most) {
        size if (least..=most).contains(&size) => Ok((size, capacity, group.is_none())),
        size => Err(Error::bad(format!(
            "a hill of {} keeps {least} to {most} entries, not {size}",
            game.info().name
        ))),
    }
}

fn rounds(game: &dyn Game, options: &Options) -> Result<(u32, u32)> {
    let usual = game.info().default_games.min(MAX_USUAL_ROUNDS);
    let rounds = options.rounds.unwrap_or(usual.min(options.max_rounds.unwrap_or(usual)));
    let max_rounds =
        options.max_rounds.unwrap_or(rounds.saturating_mul(SPARE_FACTOR).min(MAX_ROUNDS));
    if !(1..=MAX_ROUNDS).contains(&rounds) || !(rounds..=MAX_ROUNDS).contains(&max_rounds) {
        return Err(Error::bad(format!(
            "--rounds is 1 to {MAX_ROUNDS}, and --max-rounds is no less; here they are {rounds} and {max_rounds}"
        )));
    }
    Ok((rounds, max_rounds))
}

fn check(options: &Options) -> Result<()> {
    let is_new = options.database.metadata().map_or(true, |file| file.len() == 0);
    let refusal = if options.settings.processes && !hilltop_runner::has_sandbox() {
        "--allow-processes needs the sandbox of Linux 5.13 or later, with Landlock on".into()
    } else if is_new && options.until.is_some_and(|until| until <= SystemTime::now()) {
        "the time of --until has passed, so this new hill would take no entry".into()
    } else if options.invite.as_ref().is_some_and(|code| code.trim().is_empty()) {
        "the code of --invite is empty".into()
    } else if options
        .title
        .as_ref()
        .is_some_and(|title| !(1..=MAX_TITLE_LENGTH).contains(&title.trim().chars().count()))
    {
        format!("a title has 1 to {MAX_TITLE_LENGTH} characters")
    } else {
        return Ok(());
    };
    Err(Error::bad(refusal))
}

/// A new file is its owner's alone, as it holds the secret, the passwords' hashes and private sources.
fn lock(path: &Path) -> Result<File> {
    let cannot = |cause: String| Error::bad(format!("{}: {cause}", path.display()));
    let file =
        File::options().read(true).write(true).create(true).truncate(false).mode(0o600).open(path);
    let file = file.map_err(|cause| cannot(format!("cannot open it: {cause}")))?;
    // A child of a hill that was just killed may hold the lock for a moment.
    for _ in 0..100 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            Err(TryLockError::Error(cause)) => {
                return Err(cannot(format!("cannot lock it: {cause}")));
            }
        }
    }
    Err(cannot("another hill is running on this file".into()))
}

/// The rules to go on under. A hill keeps the revision that it began with, so that its matches stay good.
fn reconcile(game: &dyn Game, options: &Options, stored: &LeagueTerms) -> Result<Rules> {
    let (wanted, path) = (&options.rules, options.database.display());
    let is_same = stored.rules.plays_like(&wanted.clone().at_revision(stored.rules.revision()));
    if stored.rules.game() != wanted.game() {
        return Err(Error::bad(format!(
            "{path} is a hill of {}, not of {}",
            stored.rules.game(),
            wanted.game()
        )));
    } else if options.accepts_new_rules && stored.is_open && !stored.rules.plays_like(wanted) {
        return Ok(wanted.clone());
    } else if is_same && stored.rules.ensure_playable(game).is_ok() {
        return Ok(stored.rules.clone());
    }
    let then = options.registry.game_of(&stored.rules).map_err(Error::bad)?;
    let advice = if stored.is_open { ", or add --new-rules to play every match again" } else { "" };
    Err(Error::bad(format!(
        "{path} is a hill of {}, and these rules are {}; give the same rules as before{advice}",
        describe_rules(&stored.rules, then.info()),
        describe_rules(wanted, game.info()),
    )))
}

fn advise(app: &App) -> Result<()> {
    let (info, options) = (app.game.info(), &app.options);
    if !options.settings.processes && info.hosting.is_some() {
        let roster = Roster::load(&app.database, &app.store, app.snapshot().league().members())?;
        if let Some(program) = roster.members().iter().find(|member| info.is_process(&member.entry))
        {
            return Err(Error::bad(format!(
                "{} is on this hill, and runs as a program; start the hill with --allow-processes",
                program.entry.name()
            )));
        }
        app.note("this hill refuses Python, and anything else that is built or runs as a program; --allow-processes takes them");
    }
    if options.seed.as_ref().map(Seed::text).is_some_and(|seed| seed.len() < SAFE_SEED_LENGTH) {
        app.warn("entrants could guess so short a --seed; leave it out for a contest that counts");
    }
    Ok(())
}
