//! One module for each command: its arguments, and what it prints.

pub(crate) mod audit;
pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod completions;
pub(crate) mod evolve;
pub(crate) mod export;
pub(crate) mod games;
pub(crate) mod hill;
pub(crate) mod hill_admin;
pub(crate) mod import;
pub(crate) mod init;
pub(crate) mod join;
pub(crate) mod new;
pub(crate) mod play;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod scenario;
pub(crate) mod score;
pub(crate) mod serve;
pub(crate) mod submit;
pub(crate) mod trace;
pub(crate) mod tune;
pub(crate) mod verify;
pub(crate) mod view;
pub(crate) mod withdraw;
pub(crate) mod worker;
