//! Makes an entry into a program that can be started: copied, built, and with its rights worked out.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, iter};

use hilltop_engine::calls::{Calls, ProcessStyle};
use hilltop_engine::{Declared, Diagnostic, HostError};
use serde_bytes::ByteBuf;
use toml::Spanned;

use super::lone_program::Recipe;
use super::scratch::Scratch;
use super::toolchain::{self, PYTHON};
use super::{BUILD_TIMEOUT, BuildRequest, Launch, START_TIMEOUT, supervisor_limit};
use crate::child::{Child, Role};
use crate::locate;
use crate::manifest::Manifest;
use crate::resource_limits::ensure_room;
use crate::runtime::{Preparation, PrepareError, declaration_keys};
use crate::sandbox::{self, Policy};
use crate::wire::{ChildRequest, Response, Session};

const MEMORY_BYTES: u64 = 512 << 20;
const DISK_BYTES: u64 = 64 << 20;
/// A build may use so many times the memory and the disk.
const BUILD_FACTOR: u64 = 4;
const LINES_OF_BUILD_LOG: usize = 20;

pub(super) struct Installed {
    pub(super) launch: Arc<Launch>,
    /// The folder is removed by this child, or if that has been killed, by this process.
    _supervisor: Mutex<Child>,
    _root: Scratch,
}

pub(super) struct Installer<'a>(pub(super) &'a Preparation<'a>);

impl Installer<'_> {
    /// A file, or a folder's `main`, which is run by the first of `ours`, with these `arguments` after its name.
    fn python_with(
        &self,
        ours: &[(&str, &str)],
        arguments: &[&str],
    ) -> Result<Installed, PrepareError> {
        let Preparation { entry, text, .. } = *self.0;
        let own = self.environments().first().map(|environment| environment.join("bin/python"));
        let python = match own.or_else(|| PYTHON.clone()) {
            Some(python) => python,
            None if which::which("python3").is_ok() => {
                return Err(HostError::new("the `python3` on the PATH does not run").into());
            }
            None => return Err(Diagnostic::error("a .py file needs `python3` on the PATH").into()),
        };
        let main = if entry.files().is_empty() {
            entry.file_name().replace('/', "_")
        } else {
            entry.main_file().0.into()
        };
        // In a folder of their own, so that no name of the bot's hides a module of ours.
        let mut files = self.files("entry/");
        let shared = [
            ("hilltop_entry.py", include_str!("../../py/hilltop_entry.py")),
            ("hilltop_fork.py", include_str!("../../py/hilltop_fork.py")),
            (&format!("entry/{main}"), text),
        ];
        files.extend(
            ours.iter().chain(&shared).map(|&(name, text)| (name.to_owned(), ByteBuf::from(text))),
        );
        let words = ["-s", "-B", "-X", "utf8", ours[0].0, &main]
            .into_iter()
            .chain(arguments.iter().copied());
        let launch =
            self.launch(iter::once(python.into()).chain(words.map(OsString::from)).collect(), 1)?;
        self.install(launch, files, None)
    }

    /// Python whose functions are called.
    pub(super) fn fork_server(&self, calls: &Calls) -> Result<Installed, PrepareError> {
        let mut ours = vec![
            ("fork_server.py", include_str!("../../py/fork_server.py")),
            ("hilltop_data.py", include_str!("../../py/hilltop_data.py")),
            ("hilltop_functions.py", include_str!("../../py/hilltop_functions.py")),
        ];
        ours.extend(calls.driver.as_deref().map(|driver| ("hilltop.py", driver)));
        let paths =
            Vec::from_iter((0..calls.preludes.len()).map(|number| format!("preludes/{number}")));
        ours.extend(paths.iter().zip(&calls.preludes).map(|(path, (_, text))| (&**path, &**text)));
        let names = calls.preludes.iter().map(|(name, _)| &**name);
        self.python_with(&ours, &Vec::from_iter(iter::once(&*calls.function).chain(names)))
    }

    /// A file that is a whole program.
    pub(super) fn lone_program(&self, recipe: Recipe) -> Result<Installed, PrepareError> {
        let missing = |tool: &str| {
            Diagnostic::error(format!(
                "a .{} entry needs `{tool}` on the PATH",
                self.0.entry.extension()
            ))
            .with_help("install it, or put the file in a folder whose bot.toml says what to `run`")
        };
        self.find(recipe.tool).map_err(|_| missing(recipe.tool))?;
        let launch = |words: &[String], factor| {
            let program = self.find(&words[0]).map_err(|_| missing(&words[0]))?;
            self.launch(
                iter::once(program).chain(words[1..].iter().map(Into::into)).collect(),
                factor,
            )
        };
        let build =
            (!recipe.build.is_empty()).then(|| launch(&recipe.build, BUILD_FACTOR)).transpose()?;
        let files = recipe.files.into_iter().map(|(path, text)| (path, ByteBuf::from(text)));
        self.install(launch(&recipe.run, 1)?, files.collect(), build)
    }

    /// Python that is sent lines, through the game's helper.
    pub(super) fn python(&self, declared: &mut Declared) -> Result<Installed, PrepareError> {
        let Preparation { entry, hosting, pool, .. } = *self.0;
        let ours =
            [("main.py", include_str!("../../py/main.py")), ("hilltop.py", hosting.python_helper)];
        let mut installed = self.python_with(&ours, &[])?;

        let mut checking = Launch::clone(&installed.launch);
        checking
            .command
            .extend(iter::once("--check".into()).chain(declaration_keys(hosting)).map(Into::into));
        let request = ChildRequest::Launch(checking, Session::for_check(START_TIMEOUT));
        let response = self.request(
            &mut Child::start(&pool.program, Role::Supervisor)?,
            &request,
            START_TIMEOUT,
        )?;
        if let Some(fault) = response.reply.faults.first().or(response.reply.failure.as_ref()) {
            return Err(with_log(locate(fault, entry), &response.reply.log).into());
        }
        *declared = response.declared;
        if self.is_python_trusted() {
            let launch = Arc::make_mut(&mut installed.launch);
            launch.command.push("--fork".into());
            launch.is_fork_server = true;
        }
        Ok(installed)
    }

    /// A folder whose manifest says what to `run`.
    pub(super) fn program(
        &self,
        manifest: &Manifest,
        run: &Spanned<Vec<String>>,
    ) -> Result<Installed, PrepareError> {
        let launch = |command: &Spanned<Vec<String>>, factor| {
            let program = self
                .find(&command.get_ref()[0])
                .map_err(|error| error.at(&manifest.text, command.span()))?;
            self.launch(
                iter::once(program).chain(command.get_ref()[1..].iter().map(Into::into)).collect(),
                factor,
            )
        };
        let build =
            manifest.build.as_ref().map(|command| launch(command, BUILD_FACTOR)).transpose()?;
        let installed = self.install(launch(run, 1)?, self.files(""), build)?;
        if !installed.launch.folder.join(&installed.launch.command[0]).is_file() {
            return Err(no_program(&run.get_ref()[0], "").at(&manifest.text, run.span()).into());
        }
        Ok(installed)
    }

    fn files(&self, prefix: &str) -> BTreeMap<String, ByteBuf> {
        let files = self.0.entry.files().iter();
        files
            .map(|(path, bytes)| (format!("{prefix}{path}"), ByteBuf::from(bytes.as_slice())))
            .collect()
    }

    fn request(
        &self,
        supervisor: &mut Child,
        request: &ChildRequest,
        allowance: Duration,
    ) -> Result<Response, HostError> {
        supervisor
            .request(request, supervisor_limit(allowance))?
            .unless_the_host_failed(self.0.forgiven_kills)
    }

    /// A path inside the folder stays relative, as it means the copy.
    fn find(&self, program: &str) -> Result<OsString, Diagnostic> {
        let outside = self.0.entry.home().filter(|_| program.starts_with("../"));
        if program.contains('/') {
            return Ok(outside.map_or_else(|| program.into(), |home| home.join(program).into()));
        }
        let found = which::which_in(program, env::join_paths(toolchain::search_path()).ok(), "/")
            .map_err(|_| {
                let mut error = no_program(program, " on the PATH");
                error.help.get_or_insert_with(|| {
                    format!("for a file in the bot's folder, write `./{program}`")
                });
                error
            });
        found.map(Into::into)
    }

    /// With an environment of its own, even a fork server is the entry's code, and might remember a match.
    pub(super) fn is_python_trusted(&self) -> bool {
        self.environments().is_empty()
    }

    fn environments(&self) -> Vec<PathBuf> {
        self.0.entry.home().into_iter().flat_map(toolchain::environments_in).collect()
    }

    /// `factor` multiplies the limits.
    fn launch(&self, command: Vec<OsString>, factor: u64) -> Result<Launch, PrepareError> {
        if self.0.settings.sandbox && !sandbox::is_available() {
            let message = "process bots need the sandbox of Linux 5.13 or later, with Landlock on; if you trust them, use --no-sandbox";
            return Err(HostError::new(message).into());
        }
        ensure_room(factor * MEMORY_BYTES, factor * DISK_BYTES)?;
        let search_path = toolchain::search_path();
        let policy = self.0.settings.sandbox.then(|| {
            let pythons =
                self.environments().into_iter().map(|environment| environment.join("bin/python"));
            let programs = pythons
                .chain(Some(PathBuf::from(&command[0])).filter(|program| program.is_absolute()));
            let mut readable = toolchain::system(&search_path);
            readable.extend(
                programs
                    .flat_map(|program| toolchain::installation_of(&program))
                    .chain(self.0.settings.readable.clone()),
            );
            Policy {
                readable,
                writable: vec!["/dev/null".into()],
                memory_bytes: factor * MEMORY_BYTES,
                disk_bytes: factor * DISK_BYTES,
                has_private_shm: self.0.pool.has_private_shm(),
                landlock_abi: self.0.settings.landlock_abi,
            }
        });
        let is_passed_on = |name: &OsString| !self.0.settings.sandbox || name == "PYENV_VERSION";
        let mut environment: Vec<_> =
            env::vars_os().filter(|(name, _)| is_passed_on(name)).collect();
        environment.push(("PATH".into(), env::join_paths(search_path).unwrap_or_default()));
        environment
            .extend(toolchain::rustup_home().map(|home| ("RUSTUP_HOME".into(), home.into())));
        let fixed = [
            ("LANG", "C.UTF-8"),
            ("TZ", "UTC0"),
            ("PYTHONHASHSEED", "0"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("OMP_NUM_THREADS", "1"),
        ];
        environment.extend(fixed.map(|(name, value)| (name.into(), value.into())));
        Ok(Launch {
            command,
            folder: PathBuf::new(),
            environment,
            policy,
            style: ProcessStyle::Json,
            is_fork_server: false,
        })
    }

    fn install(
        &self,
        mut launch: Launch,
        files: BTreeMap<String, ByteBuf>,
        build: Option<Launch>,
    ) -> Result<Installed, PrepareError> {
        let links = self
            .environments()
            .into_iter()
            .filter_map(|path| Some((path.file_name()?.into(), path)));
        let mut supervisor = Child::start(&self.0.pool.program, Role::Supervisor)?;
        let root = std::path::absolute(env::temp_dir())
            .and_then(|parent| Scratch::new("hilltop-", &parent));
        let root = root
            .map_err(|cause| HostError::new(format!("cannot make a folder for a bot: {cause}")))?;
        let request = ChildRequest::Build(BuildRequest {
            files,
            links: links.collect(),
            build,
            root: root.path().into(),
        });
        let reply = self.request(&mut supervisor, &request, BUILD_TIMEOUT)?.reply;
        if let Some(mut fault) = reply.failure {
            fault.message.insert_str(0, "the build failed: ");
            return Err(with_log(locate(&fault, self.0.entry), &reply.log).into());
        }
        launch.style = self.0.calls().map_or(ProcessStyle::Json, |calls| calls.process);
        launch.folder = Path::new(&OsString::from_vec(reply.answer.unwrap_or_default())).into();
        Ok(Installed { launch: Arc::new(launch), _supervisor: Mutex::new(supervisor), _root: root })
    }
}

fn no_program(program: &str, place: &str) -> Diagnostic {
    let error = Diagnostic::error(format!("there is no program `{program}`{place}"));
    match Vec::from_iter(program.split_whitespace())[..] {
        [] | [_] => error,
        ref words => error.with_help(format!(
            "split the command into words, as {words:?}, or write it as one string with no brackets"
        )),
    }
}

pub(super) fn with_log(error: Diagnostic, log: &[String]) -> Diagnostic {
    if log.is_empty() || error.position().is_some() {
        return error;
    }
    let lines = error.help.iter().chain(&log[log.len().saturating_sub(LINES_OF_BUILD_LOG)..]);
    let help = Vec::from_iter(lines.map(String::as_str)).join("\n");
    error.with_help(help)
}
