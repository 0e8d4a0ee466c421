//! Runs the binary as a user would.

mod architecture;
mod codebots;
mod deepsea;
mod entries;
mod every_game;
mod formats;
mod hostile_workers;
mod processes;
mod published;
mod sandbox;
mod scenarios;
mod support;
mod usage;
mod webassembly;
mod worker_scope;
mod workerwars;
