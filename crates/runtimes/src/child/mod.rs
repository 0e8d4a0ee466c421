//! The children that the running program starts of itself.

mod handle;

use std::ffi::OsString;
use std::process::exit;

pub(crate) use self::handle::{Child, Program};

/// The first argument of a child. The second is its role.
const MARKER: &str = "--hilltop-child";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Runs JavaScript, with no access to anything but its pipes.
    Engine,
}

impl Role {
    const ALL: [Self; 1] = [Self::Engine];

    fn argument(self) -> &'static str {
        match self {
            Self::Engine => "engine",
        }
    }
}

/// If this process was started to run bots, does so and exits. Call it first in `main`.
pub fn serve_if_child() {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let [marker, role, parent, ..] = arguments.as_slice() else { return };
    let Some(role) =
        Role::ALL.into_iter().find(|known| marker == MARKER && role == known.argument())
    else {
        return;
    };
    let parent = parent.to_str().and_then(|parent| parent.parse().ok()).unwrap_or_default();
    let served = match role {
        Role::Engine => crate::javascript::serve(parent),
    };
    exit(i32::from(served.is_err()));
}
