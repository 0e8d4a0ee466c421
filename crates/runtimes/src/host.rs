//! The way in: checks entries, and starts their bots.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use hilltop_engine::text::unknown;
use hilltop_engine::{Bot, Declared, Diagnostic, Entry, HostError, Hosting, Language, Seed};
use quick_cache::UnitWeighter;
use quick_cache::sync::Cache;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::child::Program;
use crate::javascript::JavaScript;
use crate::pool::Pool;
use crate::process::Process;
use crate::runtime::{Preparation, PrepareError, Runtime, SeatSeeds};
use crate::wasm::WebAssembly;
use crate::{Settings, source};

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

/// The game, by the address of its hosting; the entry's hash; and its file name.
type Key = (usize, [u8; 32], String);

/// All the runtimes. One serves a whole contest from any number of threads, and compiles or builds
/// each entry once.
pub struct Runtimes {
    settings: Settings,
    pool: Arc<Pool>,
    /// Nothing is evicted, as a process bot's folder lasts only as long as its item.
    prepared: AssertUnwindSafe<Cache<Key, Arc<Prepared>>>,
}

impl Runtimes {
    /// This raises the process's limit on open files as far as it may, as each bot holds two pipes.
    pub fn new(settings: Settings) -> Self {
        // If this fails, a large contest reports the lack of them.
        let most = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
        let pool = Arc::new(Pool::new(Program(settings.program.clone())));
        let prepared = Cache::with_weighter(32, u32::MAX.into(), UnitWeighter);
        Self { settings, pool, prepared: AssertUnwindSafe(prepared) }
    }

    /// Compiles or builds an entry, and says what is wrong with it.
    pub fn inspect(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
    ) -> Result<Inspection, HostError> {
        Ok(self.prepared(hosting, entry)?.inspection.clone())
    }

    /// The bot for one `seat` of a match. Nothing runs until it is first asked.
    pub fn start(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
        seed: &Seed,
        seat: usize,
    ) -> Result<Box<dyn Bot>, HostError> {
        match &self.prepared(hosting, entry)?.runtime {
            Some(runtime) => Ok(runtime.start(SeatSeeds::new(seed.clone(), seat))),
            None => Err(HostError::new(format!("entry `{}` has errors", entry.name()))),
        }
    }

    /// A failure of the host is not cached, so the next call tries again.
    fn prepared(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
    ) -> Result<Arc<Prepared>, HostError> {
        let game = std::ptr::from_ref(hosting).addr();
        let key = (game, *entry.content_hash(), entry.file_name().to_owned());
        self.prepared.get_or_insert_with(&key, || {
            let mut inspection = Inspection::default();
            let runtime = match self.prepare(hosting, entry, &mut inspection) {
                Ok(runtime) => Some(runtime),
                Err(PrepareError::Entry(error)) => {
                    inspection.diagnostics.push(error.with_lookalike_hint());
                    None
                }
                Err(PrepareError::Host(error)) => return Err(error),
            };
            Ok(Arc::new(Prepared { runtime, inspection }))
        })
    }

    fn prepare(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
        Inspection { diagnostics, declared }: &mut Inspection,
    ) -> Result<Box<dyn Runtime>, PrepareError> {
        if entry.language().is_process() && !self.settings.processes {
            let refusal = format!("`{}` is a program, and no program is run here", entry.name());
            return Err(HostError::new(refusal).into());
        }
        let text = &source::read(entry, diagnostics)?;
        let job = &Preparation { settings: &self.settings, pool: &self.pool, hosting, entry, text };
        let runtime: Box<dyn Runtime> = match entry.language() {
            Language::WebAssembly | Language::WebAssemblyText => {
                Box::new(WebAssembly::prepare(job, declared)?)
            }
            Language::Python | Language::Program => Box::new(Process::prepare(job, declared)?),
            _ => Box::new(JavaScript::prepare(job, declared)?),
        };
        check_declarations(hosting, entry, declared)?;
        Ok(runtime)
    }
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
