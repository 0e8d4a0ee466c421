//! Runs the tests in `tests/browser`, which drive Chromium from Node.

use std::process::Command;

use crate::support::{auction, has_tool};

#[test]
fn the_pages_work_in_a_browser() {
    let files = std::fs::read_dir("tests/browser")
        .unwrap()
        .map(|file| file.unwrap().path().display().to_string());
    run(env!("CARGO_BIN_EXE_hilltop"), files.filter(|path| path.ends_with(".test.js")));
}

#[test]
fn the_viewer_shows_a_game_that_is_not_built_in() {
    if let Some(program) = auction() {
        run(
            &program,
            ["--test-name-pattern=^auction", "tests/browser/viewer.test.js"].map(String::from),
        );
    }
}

fn run(program: &str, arguments: impl IntoIterator<Item = String>) {
    let chromium = std::env::var("CHROMIUM").unwrap_or("chromium".into());
    if !has_tool(&[&chromium, "--version"])
        || !has_tool(&["node", "--eval", "require.resolve('playwright-core')"])
    {
        return;
    }
    let output = Command::new("node")
        .args(["--test", "--test-reporter=spec"])
        .args(arguments)
        .env("HILLTOP", program)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
