//! The way in: checks entries, and starts their bots.

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

use hilltop_engine::calls::RefereeScript;
use hilltop_engine::text::unknown;
use hilltop_engine::{
    Bot, Declared, Diagnostic, Entry, HostError, Hosting, JsEngine, Language, Seed,
};
use quick_cache::UnitWeighter;
use quick_cache::sync::Cache;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::calls::{BudgetedReferee, Translated, locate_missing_function};
use crate::javascript::JavaScript;
use crate::manifest::Manifest;
use crate::pool::Pool;
use crate::process::{Process, PythonFunctions};
use crate::runtime::{Preparation, PrepareError, Runtime, SeatSeeds, declaration_keys};
use crate::time_limit::TimeLimited;
use crate::wasm::{IsolatedWebAssembly, WebAssembly};
use crate::{BotOptions, ForgivenKills, Settings, retrying, source};

/// What is known of an entry before it plays.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inspection {
    /// Its errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// What it has declared, such as its species.
    pub declared: Declared,
}

struct Prepared {
    /// `None` if the entry has errors.
    runtime: Option<Box<dyn Runtime>>,
    inspection: Inspection,
}

impl Prepared {
    fn runtime(&self, entry: &Entry) -> Result<&dyn Runtime, HostError> {
        self.runtime.as_deref().ok_or_else(|| {
            let error = self.inspection.diagnostics.last().map_or("", |error| &error.message);
            HostError::new(format!("entry `{}` cannot play on this machine: {error}", entry.name()))
        })
    }
}

/// The game, by the address of its hosting; the entry's hash; its file name; and for a folder, where
/// it is, as the environment in it is no part of its hash.
type Key = (usize, [u8; 32], String, Option<PathBuf>);

/// All the runtimes. One serves a whole contest from any number of threads, and compiles or builds
/// each entry once.
pub struct Runtimes {
    pool: Arc<Pool>,
    /// Nothing is evicted unasked, as a process bot's folder lasts only as long as its item.
    prepared: AssertUnwindSafe<Cache<Key, Arc<Prepared>>>,
}

impl Runtimes {
    /// By default this [raises the process's limit on open files](Settings::raises_file_limit).
    pub fn new(settings: Settings) -> Self {
        if settings.raises_file_limit {
            // If this fails, a large contest reports the lack of them.
            let most = getrlimit(Resource::Nofile).maximum;
            let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
        }
        let pool = Arc::new(Pool::new(settings));
        let prepared = Cache::with_weighter(32, u32::MAX.into(), UnitWeighter);
        Self { pool, prepared: AssertUnwindSafe(prepared) }
    }

    /// Compiles or builds an entry, and says what is wrong with it.
    pub fn inspect(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
    ) -> Result<Inspection, HostError> {
        Ok(self.prepared(hosting, entry)?.inspection.clone())
    }

    /// Frees what was built for an entry, and its idle children. None of its bots may be playing.
    pub fn forget(&self, entry: &Entry) {
        self.pool.forget(entry.content_hash());
        self.prepared.retain(|(_, hash, ..), _| hash != entry.content_hash());
    }

    /// Fails unless this machine can run bots on the JIT.
    pub fn ensure_jit(&self) -> Result<(), HostError> {
        retrying(|| self.pool.node().map(drop))
    }

    /// What an entry has declared. It fails if the entry has errors.
    pub fn declarations(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
    ) -> Result<Declared, HostError> {
        let prepared = self.prepared(hosting, entry)?;
        prepared.runtime(entry).map(|_| prepared.inspection.declared.clone())
    }

    /// The bot for one `seat` of a match. Nothing runs until it is first asked.
    pub fn start(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
        seed: &Seed,
        seat: usize,
    ) -> Result<Box<dyn Bot>, HostError> {
        self.start_with(hosting, entry, seed, seat, BotOptions::default())
    }

    /// As [`Self::start`], with other `options` than the defaults.
    pub fn start_with(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
        seed: &Seed,
        seat: usize,
        options: BotOptions,
    ) -> Result<Box<dyn Bot>, HostError> {
        let (limit, language) = (options.time_limit, hosting.language_of(entry));
        let counts_real_time = language.is_process()
            || (language, options.js) == (Language::JavaScript, JsEngine::Jit);
        let bot = self
            .prepared(hosting, entry)?
            .runtime(entry)?
            .start(SeatSeeds::new(seed, seat), options);
        Ok(match limit {
            Some(limit) => Box::new(TimeLimited { bot, limit, counts_real_time, fault: None }),
            None => bot,
        })
    }

    /// A script game's referee for one match. `is_watched` gives it time to make a replay's frames.
    #[doc(hidden)]
    pub fn start_referee(
        &self,
        script: &RefereeScript,
        seed: &Seed,
        is_watched: bool,
        forgiven_kills: ForgivenKills,
    ) -> Result<Box<dyn Bot>, HostError> {
        let RefereeScript { entry, hosting, budget } = script;
        let options = BotOptions { forgiven_kills, ..BotOptions::default() };
        let bot = self
            .prepared(hosting, entry)?
            .runtime(entry)?
            .start(SeatSeeds::for_referee(seed), options);
        Ok(Box::new(BudgetedReferee::new(bot, entry.clone(), *budget, is_watched)))
    }

    /// A failure of the host is not cached, so the next call tries again.
    fn prepared(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
    ) -> Result<Arc<Prepared>, HostError> {
        let game = std::ptr::from_ref(hosting).addr();
        let key = (
            game,
            *entry.content_hash(),
            entry.file_name().to_owned(),
            entry.home().map(Into::into),
        );
        let forgiven_kills = ForgivenKills::for_check();
        let attempt = || {
            let mut inspection = Inspection::default();
            let runtime = match self.prepare(hosting, entry, &forgiven_kills, &mut inspection) {
                Ok(runtime) => Some(runtime),
                Err(PrepareError::Entry(error)) => {
                    inspection.diagnostics.push(error.with_lookalike_hint());
                    None
                }
                Err(PrepareError::Host(error)) => return Err(error),
            };
            Ok(Arc::new(Prepared { runtime, inspection }))
        };
        self.prepared.get_or_insert_with(&key, || retrying(attempt))
    }

    fn prepare(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
        forgiven_kills: &ForgivenKills,
        Inspection { diagnostics, declared }: &mut Inspection,
    ) -> Result<Box<dyn Runtime>, PrepareError> {
        let language = hosting.language_of(entry);
        if language.is_process() && !self.pool.settings.processes {
            let refusal = format!("`{}` is a program, and no program is run here", entry.name());
            return Err(HostError::new(refusal).into());
        }
        let manifest = match entry.files().is_empty() {
            true => None,
            false => {
                let text = source::decode_text(entry.bytes(), diagnostics)?;
                Some(Manifest::parse(text, entry, hosting, &declaration_keys(hosting))?)
            }
        };
        let text = &source::read_main(entry, diagnostics)?;
        let (settings, pool, manifest) = (&self.pool.settings, &self.pool, manifest.as_ref());
        let job = &Preparation { settings, pool, hosting, entry, text, manifest, forgiven_kills };
        let runtime = match language {
            Language::WebAssembly | Language::WebAssemblyText if settings.isolates_webassembly => {
                boxed::<Translated<IsolatedWebAssembly>>(job, declared)
            }
            Language::WebAssembly | Language::WebAssemblyText => {
                boxed::<Translated<WebAssembly>>(job, declared)
            }
            Language::Python if job.calls().is_some() => boxed::<PythonFunctions>(job, declared),
            Language::Python | Language::Program => boxed::<Translated<Process>>(job, declared),
            _ => boxed::<JavaScript>(job, declared),
        };
        let runtime = runtime.map_err(|error| match (error, job.calls()) {
            (PrepareError::Entry(error), Some(calls)) => {
                locate_missing_function(error, calls, entry, text).into()
            }
            (error, _) => error,
        })?;
        for (key, value) in manifest.iter().flat_map(|manifest| manifest.declared.clone()) {
            declared.entry(key).or_insert(value);
        }
        check_declarations(hosting, entry, declared)?;
        Ok(runtime)
    }
}

fn boxed<R: Runtime + 'static>(
    job: &Preparation,
    declared: &mut Declared,
) -> Result<Box<dyn Runtime>, PrepareError> {
    Ok(Box::new(R::prepare(job, declared)?))
}

fn check_declarations(
    hosting: &Hosting,
    entry: &Entry,
    declared: &Declared,
) -> Result<(), Diagnostic> {
    for &(key, choices) in hosting.declarations {
        let error = match declared.get(key) {
            Some(value) if choices.contains(&value.as_str()) => continue,
            Some(value) => unknown(key, value, choices),
            None => {
                format!("it does not declare its `{key}`; the choices are {}", choices.join(", "))
            }
        };
        let help = match entry.language() {
            Language::WebAssembly | Language::WebAssemblyText => {
                format!("export a function `hilltop_{key}` that gives the address of the text")
            }
            Language::Python | Language::Program => format!("write `{key} = \"{}\"`", choices[0]),
            _ => format!("write `export const {key} = \"{}\";`", choices[0]),
        };
        return Err(Diagnostic::error(error).with_help(help));
    }
    Ok(())
}
