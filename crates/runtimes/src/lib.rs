//! Runs strangers' bots so that they can harm nothing but their own score.
//!
//! JavaScript runs in pooled, sandboxed children of the running program, whose `main` must begin
//! with [`serve_if_child`]. Another child keeps each process bot. WebAssembly is compiled in a
//! child, and runs in this process.

mod child;
mod host;
mod javascript;
mod journal;
mod pool;
mod process;
mod remote;
mod sandbox;
mod wasm;
mod wire;

pub use child::serve_if_child;
pub use host::{Inspection, Runtimes, Settings, is_process, locate};
pub use process::manifest_name;
