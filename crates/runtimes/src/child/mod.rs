//! The children that the running program starts of itself.

mod cpu_affinity;
mod engine;
mod handle;
pub(crate) mod host_link;
mod mailbox;
mod program;
mod shared_file;

use std::ffi::OsString;
use std::process::exit;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(crate) use self::cpu_affinity::CpuAffinity;
pub(crate) use self::handle::Child;
pub(crate) use self::program::Program;

/// The first argument of a child. The second is its role.
const MARKER: &str = "--hilltop-child";

/// What an engine exits with when the machine refuses it memory that its bot may have.
pub(crate) const NO_MEMORY: i32 = 71;

/// Whether this program has called [`serve_if_child`], and so can be started as a child.
static SERVES_CHILDREN: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Runs JavaScript and compiles WebAssembly, with no access to anything but its pipes.
    Engine,
    /// An engine that also runs WebAssembly, and so may make memory executable.
    Module,
    /// Enters the sandbox, and then becomes Node, which runs JavaScript.
    Node,
    /// Watches over a process bot, and cleans up after it even if the host is killed.
    Supervisor,
    /// Enters the sandbox, and then becomes the bot.
    Launcher,
    /// Finds out whether a bot can be given shared memory of its own.
    Probe,
}

impl Role {
    const ALL: [Self; 6] =
        [Self::Engine, Self::Module, Self::Node, Self::Supervisor, Self::Launcher, Self::Probe];

    fn argument(self) -> &'static str {
        match self {
            Self::Engine => "engine",
            Self::Module => "module",
            Self::Node => "node",
            Self::Supervisor => "supervisor",
            Self::Launcher => "launcher",
            Self::Probe => "probe",
        }
    }
}

/// Call this first in `main`. Bots run in sandboxed copies of the running program: in such a copy
/// this serves its bot and exits, and otherwise it returns at once.
///
/// A program that has not called it gets an error when it starts a bot.
pub fn serve_if_child() {
    SERVES_CHILDREN.store(true, Relaxed);
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let [marker, role, parent, rest @ ..] = arguments.as_slice() else { return };
    let Some(role) =
        Role::ALL.into_iter().find(|known| marker == MARKER && role == known.argument())
    else {
        return;
    };
    let parent = parent.to_str().and_then(|parent| parent.parse().ok()).unwrap_or_default();
    let served = match role {
        Role::Engine | Role::Module => engine::serve(parent, role == Role::Module),
        Role::Node => crate::node::become_node(parent, rest),
        Role::Supervisor => crate::process::supervise(),
        Role::Probe => crate::sandbox::mount_private_shm(1 << 20),
        Role::Launcher => crate::sandbox::launch_confined(parent, rest),
    };
    exit(served.map_or_else(
        |error| {
            eprintln!("{error}");
            1
        },
        |()| 0,
    ));
}
