//! Runs strangers' bots so that they can harm nothing but their own score.
//!
//! JavaScript runs in pooled, sandboxed children of the running program, whose `main` must begin
//! with [`serve_if_child`].

mod child;
mod host;
mod javascript;
mod journal;
mod pool;
mod remote;
mod sandbox;
mod wire;

pub use child::serve_if_child;
pub use host::{Inspection, Runtimes, locate};
