//! One module for each command: its arguments, and what it prints.

pub(crate) mod audit;
pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod completions;
pub(crate) mod init;

pub(super) mod export;
pub(crate) mod games;
pub(crate) mod import;
pub(crate) mod new;
pub(crate) mod play;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod scenario;
pub(crate) mod serve;
pub(crate) mod trace;
pub(crate) mod verify;
pub(crate) mod view;
pub(crate) mod worker;
