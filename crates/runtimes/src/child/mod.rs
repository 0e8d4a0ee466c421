//! The children that the running program starts of itself.

mod engine;
mod handle;
mod huddle;

use std::ffi::OsString;
use std::process::exit;

pub(crate) use self::handle::{Child, Program};

/// The first argument of a child. The second is its role.
const MARKER: &str = "--hilltop-child";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Runs JavaScript and compiles WebAssembly, with no access to anything but its pipes.
    Engine,
    /// Watches over a process bot, and cleans up after it even if the host is killed.
    Keeper,
    /// Enters the sandbox, and then becomes the bot.
    Gate,
}

impl Role {
    const ALL: [Self; 3] = [Self::Engine, Self::Keeper, Self::Gate];

    fn argument(self) -> &'static str {
        match self {
            Self::Engine => "engine",
            Self::Keeper => "keeper",
            Self::Gate => "gate",
        }
    }
}

/// If this process was started to run bots, does so and exits. Call it first in `main`.
pub fn serve_if_child() {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let [marker, role, parent, rest @ ..] = arguments.as_slice() else { return };
    let Some(role) =
        Role::ALL.into_iter().find(|known| marker == MARKER && role == known.argument())
    else {
        return;
    };
    let parent = parent.to_str().and_then(|parent| parent.parse().ok()).unwrap_or_default();
    let served = match role {
        Role::Engine => engine::serve(parent),
        Role::Keeper => crate::process::keep(),
        Role::Gate => crate::sandbox::pass_the_gate(parent, rest),
    };
    exit(served.map_or_else(
        |error| {
            eprintln!("{error}");
            1
        },
        |()| 0,
    ));
}
