//! Makes an entry into a program that can be started: copied, built, and with its rights worked out.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, iter};

use hilltop_engine::{Declared, Diagnostic, Entry, HostError};
use serde_bytes::ByteBuf;
use toml::Spanned;

use super::manifest::Manifest;
use super::toolchain::{self, PYTHON};
use super::{BUILD_TIMEOUT, BuildRequest, Launch, START_TIMEOUT, supervisor_limit};
use crate::bot_log::LOG_BYTES;
use crate::child::{Child, Program, Role};
use crate::runtime::PrepareError;
use crate::sandbox::{self, Policy};
use crate::wire::{ChildRequest, Session};
use crate::{Settings, locate};

const MEMORY_BYTES: u64 = 512 << 20;
const DISK_BYTES: u64 = 64 << 20;
/// A build may use so many times the memory and the disk.
const BUILD_FACTOR: u64 = 4;
const LINES_OF_BUILD_LOG: usize = 20;

pub(super) struct Installed {
    pub(super) launch: Launch,
    /// The folder lasts as long as this child.
    _supervisor: Mutex<Child>,
}

pub(super) struct Installer<'a> {
    pub(super) program: &'a Program,
    pub(super) settings: &'a Settings,
    pub(super) entry: &'a Entry,
    /// What the entry must declare.
    pub(super) keys: &'a [String],
}

impl Installer<'_> {
    /// A single file, run through the game's `helper`.
    pub(crate) fn python(
        &self,
        source: &str,
        helper: &str,
        declared: &mut Declared,
    ) -> Result<Installed, PrepareError> {
        let python = PYTHON
            .as_ref()
            .ok_or_else(|| Diagnostic::error("a .py entry needs `python3` on the PATH"))?;
        // In a folder of its own, so that its name hides no module.
        let script = format!("entry/{}", self.entry.file_name().replace('/', "_"));
        let files = [
            ("main.py", include_str!("../../py/main.py")),
            ("hilltop.py", helper),
            (&script, source),
        ];
        let files = files.map(|(name, text)| (name.to_owned(), ByteBuf::from(text)));
        let words = ["-s", "-B", "-X", "utf8", "main.py", &script].map(OsString::from);
        let installed = self.install(
            self.launch(iter::once(python.into()).chain(words).collect(), 1)?,
            files.into(),
            None,
        )?;

        let mut checking = installed.launch.clone();
        checking.command.extend(
            iter::once("--check").chain(self.keys.iter().map(String::as_str)).map(Into::into),
        );
        let request =
            ChildRequest::Launch(checking, Session { log_room: LOG_BYTES, ..Session::default() });
        let response = Child::start(self.program, Role::Supervisor)?
            .request(&request, supervisor_limit(START_TIMEOUT))
            .unless_the_host_failed()?;
        if let Some(fault) = response.reply.faults.first().or(response.reply.failure.as_ref()) {
            return Err(with_log(locate(fault, self.entry), &response.reply.log).into());
        }
        *declared = response.declared;
        Ok(installed)
    }

    pub(crate) fn folder(
        &self,
        text: &str,
        declared: &mut Declared,
    ) -> Result<Installed, PrepareError> {
        let manifest = Manifest::parse(text, self.keys)?;
        *declared = manifest.declared;
        let launch = |command: &Spanned<Vec<String>>, factor| {
            let program =
                self.find(&command.get_ref()[0]).map_err(|error| error.at(text, command.span()))?;
            self.launch(
                iter::once(program).chain(command.get_ref()[1..].iter().map(Into::into)).collect(),
                factor,
            )
        };
        let build = manifest.build.map(|command| launch(&command, BUILD_FACTOR)).transpose()?;
        let files = self
            .entry
            .files()
            .iter()
            .map(|(path, bytes)| (path.clone(), ByteBuf::from(bytes.as_slice())));
        let installed = self.install(launch(&manifest.run, 1)?, files.collect(), build)?;
        if !installed.launch.folder.join(&installed.launch.command[0]).is_file() {
            return Err(Diagnostic::error(format!(
                "there is no program `{}`",
                manifest.run.get_ref()[0]
            ))
            .at(text, manifest.run.span())
            .into());
        }
        Ok(installed)
    }

    /// A path inside the folder stays relative, as it means the copy.
    fn find(&self, program: &str) -> Result<OsString, Diagnostic> {
        let outside = self.entry.home().filter(|_| program.starts_with("../"));
        if program.contains('/') {
            return Ok(outside.map_or_else(|| program.into(), |home| home.join(program).into()));
        }
        let found = which::which_in(program, env::join_paths(toolchain::search_path()).ok(), "/")
            .map_err(|_| {
                Diagnostic::error(format!("there is no program `{program}` on the PATH"))
                    .with_help(format!("for a file in the bot's folder, write `./{program}`"))
            });
        found.map(Into::into)
    }

    fn environments(&self) -> Vec<PathBuf> {
        self.entry.home().into_iter().flat_map(toolchain::environments_in).collect()
    }

    /// `factor` multiplies the limits.
    fn launch(&self, command: Vec<OsString>, factor: u64) -> Result<Launch, PrepareError> {
        if self.settings.sandbox && !sandbox::is_available() {
            let message = "process bots need the sandbox of Linux 5.13 or later, with Landlock on; if you trust them, use --no-sandbox";
            return Err(HostError::new(message).into());
        }
        let search_path = toolchain::search_path();
        let policy = self.settings.sandbox.then(|| {
            let pythons =
                self.environments().into_iter().map(|environment| environment.join("bin/python"));
            let programs = pythons
                .chain(Some(PathBuf::from(&command[0])).filter(|program| program.is_absolute()));
            let mut readable = toolchain::system(&search_path);
            readable.extend(
                programs
                    .flat_map(|program| toolchain::installation_of(&program))
                    .chain(self.settings.readable.clone()),
            );
            Policy {
                readable,
                writable: vec!["/dev/null".into()],
                memory_bytes: factor * MEMORY_BYTES,
                disk_bytes: factor * DISK_BYTES,
            }
        });
        let is_passed_on = |name: &OsString| !self.settings.sandbox || name == "PYENV_VERSION";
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
        Ok(Launch { command, folder: PathBuf::new(), environment, policy })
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
        let parent = std::path::absolute(env::temp_dir())
            .map_err(|cause| HostError::new(cause.to_string()))?;
        let request =
            ChildRequest::Build(BuildRequest { files, links: links.collect(), build, parent });
        let mut supervisor = Child::start(self.program, Role::Supervisor)?;
        let reply = supervisor
            .request(&request, supervisor_limit(BUILD_TIMEOUT))
            .unless_the_host_failed()?
            .reply;
        if let Some(fault) = reply.failure {
            return Err(with_log(
                Diagnostic::error(format!("the build failed: {}", fault.message)),
                &reply.log,
            )
            .into());
        }
        launch.folder = Path::new(&OsString::from_vec(reply.answer.unwrap_or_default())).into();
        Ok(Installed { launch, _supervisor: Mutex::new(supervisor) })
    }
}

fn with_log(error: Diagnostic, log: &[String]) -> Diagnostic {
    if log.is_empty() || error.help.is_some() {
        return error;
    }
    error.with_help(log[log.len().saturating_sub(LINES_OF_BUILD_LOG)..].join("\n"))
}
