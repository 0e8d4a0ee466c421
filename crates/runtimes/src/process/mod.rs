//! Bots that are programs, and speak in lines.
//!
//! The host (`install`) has each entry copied to a folder and built once. For each match a child
//! (`supervisor`) starts the program (`group`) and talks to it (`line_protocol`), or starts it
//! anew for each question (`per_call`). Python stays running, and forks for each match (`recycling`).
//! If its functions are called, the host talks to it with no supervisor between (`fork_server`).

mod answer_lines;
mod fork_server;
mod group;
mod install;
mod line_protocol;
mod lone_program;
mod per_call;
mod pipes;
mod recycling;
mod runtime;
mod scratch;
mod supervisor;
pub(crate) mod toolchain;
mod working_copy;
mod workspace;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use hilltop_engine::calls::ProcessStyle;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

pub(crate) use self::fork_server::{ForkServerRequest, PythonFunctions};
pub(crate) use self::runtime::Process;
pub(crate) use self::supervisor::supervise;
use crate::sandbox::Policy;

pub(crate) const START_TIMEOUT: Duration = Duration::from_secs(10);
const BUILD_TIMEOUT: Duration = Duration::from_secs(120);

/// How long a bot may take by the wall clock, however busy the machine is.
fn wall_clock_limit(allowance: Duration) -> Duration {
    10 * allowance + Duration::from_secs(10)
}

/// A supervisor times its bot itself, so the host only guards against a supervisor that has hung.
pub(crate) fn supervisor_limit(allowance: Duration) -> Duration {
    2 * wall_clock_limit(allowance)
}

/// How to start a program.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Launch {
    /// The program, and then its arguments.
    command: Vec<OsString>,
    folder: PathBuf,
    environment: Vec<(OsString, OsString)>,
    /// `None` for no sandbox.
    policy: Option<Policy>,
    style: ProcessStyle,
    /// Whether a program of lines forks a process for each match, which is sent its seed first.
    pub(crate) is_fork_server: bool,
}

/// What a bot's folder is made of.
#[derive(Serialize, Deserialize)]
pub(crate) struct BuildRequest {
    files: BTreeMap<String, ByteBuf>,
    /// Links to Python environments, which are not copied: their names, and where they are.
    links: Vec<(OsString, PathBuf)>,
    /// Its `folder` is filled in by the supervisor.
    build: Option<Launch>,
    /// An empty folder, which the supervisor removes when it ends.
    root: PathBuf,
}
