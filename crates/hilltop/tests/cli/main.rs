//! Runs the binary as a user would.

mod architecture;
mod codebots;
mod entries;
mod every_game;
mod formats;
mod hostile_workers;
mod published;
mod scenarios;
mod support;
mod usage;
mod worker_scope;
mod workerwars;
