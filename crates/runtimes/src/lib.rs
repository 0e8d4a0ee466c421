//! Runs strangers' bots so that they can harm nothing but their own score.
//!
//! ```standalone_crate
//! use std::time::Duration;
//!
//! use hilltop_engine::{Entry, Hosting, Protocol, Request, Seed};
//! use hilltop_runtimes::{Runtimes, Settings};
//!
//! hilltop_runtimes::serve_if_child();
//! static HOSTING: Hosting = Hosting { protocol: Protocol::Messages, declarations: &[], python_helper: "" };
//! let entry = Entry::new("Doubler", "js", "onmessage = ({ data }) => postMessage(2 * data);");
//! let mut bot = Runtimes::new(Settings::default()).start(&HOSTING, &entry, &Seed::new("7"), 0)?;
//! let reply = bot.ask(&Request::new(Some(b"21"), 100, Duration::from_secs(1)))?;
//! assert_eq!(reply.answer, Some(b"42".to_vec()));
//! # Ok::<(), hilltop_engine::HostError>(())
//! ```
//!
//! JavaScript runs in pooled, sandboxed children of the running program, whose `main` must begin
//! with [`serve_if_child`], or else in as many copies of Node. Another child supervises each process bot. WebAssembly is compiled in
//! a child, and runs in this process unless the [`Settings`] isolate it.

mod advice;
mod bot_log;
mod calls;
mod child;
mod cpu_clock;
mod host;
mod javascript;
mod manifest;
mod node;
mod pool;
mod process;
mod remote;
mod resource_limits;
mod retry;
mod runtime;
mod sandbox;
mod settings;
mod source;
mod time_limit;
mod wasm;
mod wire;

pub use child::serve_if_child;
pub use host::{Inspection, Runtimes};
pub use manifest::manifest_name;
pub use resource_limits::max_jobs;
pub use retry::{ForgivenKills, retrying};
pub use settings::{BotOptions, Settings};
pub use source::locate;

/// Whether this machine can sandbox process bots.
pub fn has_sandbox() -> bool {
    sandbox::is_available()
}

/// Whether `entry` runs as a process.
#[deprecated = "use `entry.language().is_process()`"]
pub fn is_process(entry: &hilltop_engine::Entry) -> bool {
    entry.language().is_process()
}
