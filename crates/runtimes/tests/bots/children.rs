//! A program that does not serve its children gets an error, and starts no copy of itself.

use hilltop_engine::Entry;
use hilltop_runtimes::{Runtimes, Settings};
use insta::assert_snapshot;

use crate::support::HOSTING;

fn error(settings: Settings) -> String {
    Runtimes::new(settings)
        .inspect(&HOSTING, &Entry::new("bot", "js", "1"))
        .unwrap_err()
        .to_string()
}

#[test]
fn a_main_that_forgets_to_serve_is_told_so() {
    assert_snapshot!(error(Settings::default()), @"cannot start a process for a bot: the program's `main` must begin with `hilltop::serve_if_child()`; a test, which has no `main`, can set `Settings::program` to a program whose `main` does");
}

#[test]
fn so_is_one_that_names_a_program_that_forgets() {
    let mut settings = Settings::default();
    settings.program = Some(std::env::current_exe().unwrap());
    assert!(error(settings).contains("must begin with `hilltop::serve_if_child()`"));
}
