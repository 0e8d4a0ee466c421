//! Bots that are programs, and speak in lines.
//!
//! The host (`install`) has each entry copied to a folder and built once. For each match a child
//! (`supervisor`) starts the program (`group`) and talks to it (`line_protocol`), or starts it
//! anew for each question (`per_call`). A Python entry whose functions are called has a `fork_server`.

mod answer_lines;
mod fork_server;
mod group;
mod install;
mod line_protocol;
mod lone_program;
mod per_call;
mod pipes;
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
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Launch {
    /// The program, and then its arguments.
    command: Vec<OsString>,
    folder: PathBuf,
    environment: Vec<(OsString, OsString)>,
    /// `None` for no sandbox.
    policy: Option<Policy>,
    style: ProcessStyle,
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
