//! Runs bots in each runtime, with no game around them.

mod children;
mod clocks;
mod folders;
mod host_failures;
mod jit;
mod processes;
mod reuse;
mod sandbox;
mod stray_lines;
mod support;
mod time_limit;
mod webassembly;
mod worker_scope;
