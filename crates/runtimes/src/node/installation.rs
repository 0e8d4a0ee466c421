//! Finds Node, and starts it in the sandbox.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use hilltop_engine::HostError;

use super::{HEAP_BYTES, PROCESS_BYTES};
use crate::process::toolchain;
use crate::sandbox::{self, Policy};
use crate::{Settings, wire};

macro_rules! sources {
    ($folder:literal, $prefix:literal: $($name:literal),*) => {
        [$((concat!($prefix, $name), include_str!(concat!("../../", $folder, "/", $name)))),*]
    };
}

/// The modules of Node's own context, by the names that they are imported under.
const OUTSIDE: &[(&str, &str)] = &sources!("node", "./":
    "batches.js", "clock.js", "data.js", "folder.js", "functions.js", "host-link.js", "main.js",
    "realm.js", "reply.js", "tasks.js", "worker.js");
/// Those that run in a bot's context. The second list is what QuickJS runs too.
const INSIDE: [&[(&str, &str)]; 2] = [
    &sources!("node", "": "random.js", "scope.js"),
    &sources!("js", "": "environment.js", "functions.js", "require.js", "web-apis.js", "worker.js",
        "worker-errors.js"),
];

const FLAGS: &[&str] = &[
    "--experimental-vm-modules",
    "--no-warnings",
    // These two keep a bot that gets hold of one of Node's objects from going further.
    "--disallow-code-generation-from-strings",
    "--frozen-intrinsics",
    // Compiling and collecting then happen in the bot's own turn.
    "--single-threaded",
    "--v8-pool-size=1",
    // Node will not start if it cannot read this file, which each build keeps somewhere else.
    "--openssl-config=/dev/null",
    "--stack-size=4000",
    "--input-type=module",
];

const NEEDED: &str = "the JIT needs Node 20.18, 22.8 or later";
const OTHER_WAY: &str = "install that, or choose `--js quickjs`";
/// Without that constant, a context reaches its globals many times more slowly. `node/tasks.js` needs the function.
const PROBE: &str = "JSON.stringify([process.execPath, process.version, !!((require('vm').constants || {}).DONT_CONTEXTIFY && process._tickCallback)])";

/// The arguments of a child that becomes Node.
pub(crate) struct Node(pub(crate) Vec<OsString>);

impl Node {
    pub(crate) fn find(settings: &Settings) -> Result<Self, HostError> {
        if settings.sandbox && !sandbox::is_available() {
            return Err(HostError::new(
                "the JIT runs bots on Node, and this machine cannot sandbox a program; choose `--js quickjs`, or `--no-sandbox` for code that you trust",
            ));
        }
        let program = locate()?;
        let policy = settings.sandbox.then(|| Policy {
            readable: toolchain::libraries_of(&program),
            writable: Vec::new(),
            memory_bytes: PROCESS_BYTES,
            disk_bytes: 0,
            has_private_shm: false,
            landlock_abi: settings.landlock_abi,
        });
        let json = |value: serde_json::Result<String>| {
            value.map_err(|cause| HostError::new(cause.to_string()))
        };
        let sources = BTreeMap::from_iter([OUTSIDE, INSIDE[0], INSIDE[1]].concat());
        let mut arguments = vec![json(serde_json::to_string(&policy))?.into(), program.into()];
        arguments.extend(FLAGS.iter().map(Into::into));
        arguments.push(format!("--max-old-space-size={}", HEAP_BYTES >> 20).into());
        arguments.extend(["--eval", include_str!("../../node/boot.js")].map(Into::into));
        arguments.push(json(serde_json::to_string(&sources))?.into());
        Ok(Self(arguments))
    }
}

/// The program that `node` means to the host, past any version manager's shim.
fn locate() -> Result<PathBuf, HostError> {
    let refuse = |cause: String| HostError::new(format!("{NEEDED}, and {cause}; {OTHER_WAY}"));
    let mut command = Command::new("node");
    command.args(["--print", PROBE]).env_remove("NODE_OPTIONS").stdin(Stdio::null());
    let output = command.output().map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => refuse("there is no `node` on the PATH".into()),
        _ => refuse(format!("`node` cannot be run ({cause})")),
    })?;
    match serde_json::from_slice::<(PathBuf, String, bool)>(&output.stdout) {
        Ok((program, _, true)) => Ok(program),
        Ok((program, version, _)) => Err(refuse(format!("{} is {version}", program.display()))),
        Err(_) if output.status.code().is_none() => Err(HostError::transient("`node` was killed")),
        Err(_) => Err(refuse(format!("the `node` on the PATH does not work ({})", output.status))),
    }
}

/// `arguments` are those of a [`Node`]. It returns only if it fails, and has then told the host why.
pub(crate) fn become_node(parent: u32, arguments: &[OsString]) -> io::Result<()> {
    let [policy, program, rest @ ..] = arguments else {
        return Err(io::Error::other("there is no command"));
    };
    let policy: Option<Policy> = serde_json::from_slice(policy.as_encoded_bytes())?;
    let confined = match policy {
        Some(policy) => sandbox::confine_node(parent, &policy),
        None => sandbox::limit(parent, PROCESS_BYTES, 0),
    };
    let cause = match confined {
        Ok(()) => format!("cannot run Node: {}", Command::new(program).args(rest).exec()),
        Err(cause) => format!("it cannot be sandboxed: {cause}"),
    };
    wire::respond(&Err::<bool, _>(cause))
}
