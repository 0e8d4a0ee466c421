//! The way in: checks entries, and starts their bots.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hilltop_engine::text::{decode, refuse_fence, unknown};
use hilltop_engine::{Bot, Declared, Diagnostic, Entry, Fault, HostError, Hosting, Protocol, Seed};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::child::Program;
use crate::javascript::TIME_TO_LOAD;
use crate::pool::Pool;
use crate::process::{self, Installed};
use crate::remote::{Code, InLines, RemoteBot};
use crate::wasm::{Compiled, WasmBot};
use crate::wire::{Order, Script};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The executable that children run; by default, the running one.
    pub program: Option<PathBuf>,
    /// Whether process bots may be built and run at all.
    pub processes: bool,
    /// Whether process bots are sandboxed. The others always are.
    pub sandbox: bool,
    /// What process bots may read, besides the system's programs and their own folder.
    pub readable: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { program: None, processes: true, sandbox: true, readable: Vec::new() }
    }
}

/// What is known of an entry before it plays.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inspection {
    pub diagnostics: Vec<Diagnostic>,
    pub declared: Declared,
}

/// Why an entry cannot be made ready.
pub(crate) enum Unready {
    Entry(Diagnostic),
    Host(HostError),
}

impl From<Diagnostic> for Unready {
    fn from(error: Diagnostic) -> Self {
        Self::Entry(error)
    }
}

impl From<HostError> for Unready {
    fn from(error: HostError) -> Self {
        Self::Host(error)
    }
}

enum Ready {
    Script(Script),
    Wasm(Compiled),
    Process(Installed),
}

type Prepared = Result<(Option<Ready>, Inspection), HostError>;

/// The source of a bot's seeds in one match. Each start gets another.
pub(crate) struct Seat {
    seed: Seed,
    number: usize,
    starts: u32,
}

impl Seat {
    pub(crate) fn next_seed(&mut self) -> [u8; 32] {
        self.starts += 1;
        self.seed.derive(&format!("seat {} start {}", self.number, self.starts - 1))
    }
}

/// The game, by the address of its hosting; the entry's hash; and its file name.
type Key = (usize, [u8; 32], String);

/// All the runtimes. One serves a whole contest from any number of threads, and compiles or builds
/// each entry once.
pub struct Runtimes {
    settings: Settings,
    pool: Arc<Pool>,
    prepared: Mutex<HashMap<Key, Arc<OnceLock<Prepared>>>>,
}

impl Runtimes {
    pub fn new(settings: Settings) -> Self {
        // Each bot in play holds two pipes. If this fails, a large field reports the lack of them.
        let most = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
        let pool = Arc::new(Pool::new(Program(settings.program.clone())));
        Self { settings, pool, prepared: Mutex::default() }
    }

    pub fn inspect(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
    ) -> Result<Inspection, HostError> {
        self.with_prepared(hosting, entry, |_, inspection| inspection.clone())
    }

    /// The bot for one `seat` of a match. Nothing runs until it is first asked.
    pub fn start(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
        seed: &Seed,
        seat: usize,
    ) -> Result<Box<dyn Bot>, HostError> {
        let seat = Seat { seed: seed.clone(), number: seat, starts: 0 };
        let remote = |code, seat| RemoteBot::new(Arc::clone(&self.pool), code, seat);
        let bot = self.with_prepared(hosting, entry, |ready, _| -> Option<Box<dyn Bot>> {
            Some(match (ready?, &hosting.protocol) {
                (Ready::Script(script), _) => {
                    Box::new(remote(Code::Script(script.clone(), *entry.content_hash()), seat))
                }
                (Ready::Wasm(compiled), protocol) => {
                    Box::new(WasmBot::new(compiled.clone(), protocol, seat))
                }
                (Ready::Process(installed), Protocol::Batches(batches)) => Box::new(InLines(
                    remote(Code::Process(installed.launch.clone()), seat),
                    batches,
                )),
                (Ready::Process(installed), _) => {
                    Box::new(remote(Code::Process(installed.launch.clone()), seat))
                }
            })
        });
        bot?.ok_or_else(|| HostError::new(format!("entry `{}` has errors", entry.name())))
    }

    fn with_prepared<T>(
        &self,
        hosting: &'static Hosting,
        entry: &Entry,
        read: impl FnOnce(Option<&Ready>, &Inspection) -> T,
    ) -> Result<T, HostError> {
        let key = (
            std::ptr::from_ref(hosting).addr(),
            *entry.content_hash(),
            entry.file_name().to_owned(),
        );
        let cell = Arc::clone(
            self.prepared.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default(),
        );
        let prepared = cell.get_or_init(|| {
            let mut inspection = Inspection::default();
            let ready = self.prepare(hosting, entry, &mut inspection);
            match ready.and_then(|ready| {
                Ok(check_declarations(hosting, entry, &inspection.declared).map(|()| ready)?)
            }) {
                Ok(ready) => return Ok((Some(ready), inspection)),
                Err(Unready::Entry(error)) => {
                    inspection.diagnostics.push(error.with_lookalike_hint())
                }
                Err(Unready::Host(error)) => return Err(error),
            }
            Ok((None, inspection))
        });
        prepared
            .as_ref()
            .map(|(ready, inspection)| read(ready.as_ref(), inspection))
            .map_err(Clone::clone)
    }

    fn prepare(
        &self,
        hosting: &Hosting,
        entry: &Entry,
        inspection: &mut Inspection,
    ) -> Result<Ready, Unready> {
        if is_process(entry) && !self.settings.processes {
            let refusal = format!("`{}` is a program, and no program is run here", entry.name());
            return Err(HostError::new(refusal).into());
        }
        let keys: Vec<_> = hosting.declarations.iter().map(|(key, _)| key.to_string()).collect();
        if entry.extension() == "wasm" {
            return Ok(Ready::Wasm(Compiled::new(
                &self.pool,
                entry,
                entry.bytes(),
                &keys,
                &mut inspection.declared,
            )?));
        }
        let decoded = decode(entry.bytes())?;
        inspection.diagnostics.extend(decoded.warning);
        refuse_fence(&decoded.text)?;
        if decoded.text.trim().is_empty() && entry.files().is_empty() {
            return Err(Diagnostic::error("the file is empty").into());
        }
        // Everywhere else it is an error or harmless, but in a string it quietly changes the program.
        if let Some(at) =
            ["\"\u{a0}\"", "'\u{a0}'"].iter().find_map(|string| decoded.text.find(string))
        {
            let warning = Diagnostic::warning(
                "this string holds a no-break space, which is not equal to a plain one",
            );
            inspection.diagnostics.push(warning.at(&decoded.text, at..at + 4));
        }
        let (text, declared) = (decoded.text, &mut inspection.declared);
        let installer = process::Installer {
            program: &self.pool.program,
            settings: &self.settings,
            entry,
            keys: &keys,
        };
        Ok(match entry.extension() {
            "wat" => {
                Ready::Wasm(Compiled::new(&self.pool, entry, text.as_bytes(), &keys, declared)?)
            }
            "py" => Ready::Process(installer.python(text, hosting.python_helper, declared)?),
            "toml" => Ready::Process(installer.folder(&text, declared)?),
            _ => Ready::Script(self.prepare_script(hosting, entry, text, keys, declared)?),
        })
    }

    fn prepare_script(
        &self,
        hosting: &Hosting,
        entry: &Entry,
        source: String,
        keys: Vec<String>,
        declared: &mut Declared,
    ) -> Result<Script, Unready> {
        let driver = match &hosting.protocol {
            Protocol::Batches(batches) => Some(batches.javascript_driver.into()),
            _ => None,
        };
        let script = Script { file_name: entry.file_name().into(), source, driver };
        let mut child = self.pool.take(entry.content_hash())?;
        let response = child.order(&Order::Inspect(script.clone(), keys), TIME_TO_LOAD);
        if let Some(fault) = response.reply.failure {
            return Err(locate(&fault, entry).into());
        }
        self.pool.give_back(entry.content_hash(), child);
        *declared = response.declared;
        Ok(script)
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
        let help = match entry.extension() {
            "wasm" | "wat" => {
                format!("export a function `hilltop_{key}` that gives the address of the text")
            }
            "py" | "toml" => format!("write `{key} = \"{}\"`", choices[0]),
            _ => format!("write `export const {key} = \"{}\";`", choices[0]),
        };
        return Err(Diagnostic::error(error).with_help(help));
    }
    Ok(())
}

/// Whether `entry` runs as a process, and so can reach clocks and chance that no seed decides.
pub fn is_process(entry: &Entry) -> bool {
    matches!(entry.extension(), "py" | "toml")
}

/// A fault as an error, pointing at the first place in `entry` that its stack trace names.
pub fn locate(fault: &Fault, entry: &Entry) -> Diagnostic {
    let (headline, stack) = fault.message.split_once('\n').unwrap_or((&fault.message, ""));
    let mut error = Diagnostic::error(headline);
    if stack.lines().count() > 1 {
        error = error.with_help(stack.lines().map(str::trim).collect::<Vec<_>>().join("\n"));
    }
    let place = stack.split_once(&format!("{}:", entry.file_name())).and_then(|(_, after)| {
        let mut numbers = after.split(|c: char| !c.is_ascii_digit()).map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(1)))
    });
    match (place, decode(entry.bytes())) {
        (Some((line, column)), Ok(decoded)) => error.at_line(&decoded.text, line, column),
        _ => error,
    }
}
