//! Runs the binary as a user would.

mod architecture;
mod browser;
mod codebots;
mod databases;
mod deepsea;
mod entries;
mod every_game;
mod formats;
mod hostile_workers;
mod import;
mod processes;
mod published;
mod replays;
mod sandbox;
mod scenarios;
mod settling;
mod stored;
mod support;
mod trace;
mod usage;
mod verify;
mod webassembly;
mod workbench;
mod worker_scope;
mod workerwars;
