//! One module for each command: its arguments, and what it prints.

pub(crate) mod check;
mod field;
pub(crate) mod games;
pub(crate) mod new;
pub(crate) mod play;
pub(crate) mod run;
pub(crate) mod scenario;
