//! Runs the binary as a user would.

mod architecture;
mod codebots;
mod entries;
mod formats;
mod published;
mod scenarios;
mod support;
mod usage;
