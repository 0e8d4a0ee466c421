//! Runs bots in each runtime, with no game around them.

mod children;
mod processes;
mod sandbox;
mod support;
mod webassembly;
mod worker_scope;
