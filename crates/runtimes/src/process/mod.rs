//! Bots that are programs, and speak in lines.
//!
//! The host (`install`) has each entry copied to a folder and built once. For each match a child
//! (`keeper`) starts the program (`group`) and talks to it (`conversation`).

mod conversation;
mod group;
mod install;
mod keeper;
mod manifest;
mod scratch;
mod toolchain;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

pub(crate) use self::install::{Installed, Installer};
pub(crate) use self::keeper::keep;
pub use self::manifest::manifest_name;
use crate::sandbox::Policy;

pub(crate) const TIME_TO_START: Duration = Duration::from_secs(10);
const TIME_TO_BUILD: Duration = Duration::from_secs(120);

/// How long a bot may take by the wall clock, however busy the machine is.
fn backstop(allowance: Duration) -> Duration {
    10 * allowance + Duration::from_secs(10)
}

/// A keeper times its bot itself, so the host only guards against a keeper that has hung.
pub(crate) fn keeper_limit(allowance: Duration) -> Duration {
    2 * backstop(allowance)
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
}

/// What a bot's folder is made of.
#[derive(Serialize, Deserialize)]
pub(crate) struct Workshop {
    files: BTreeMap<String, ByteBuf>,
    /// Links to Python environments, which are not copied: their names, and where they are.
    links: Vec<(OsString, PathBuf)>,
    /// Its `folder` is filled in by the keeper.
    build: Option<Launch>,
    /// Where temporary folders go.
    parent: PathBuf,
}
