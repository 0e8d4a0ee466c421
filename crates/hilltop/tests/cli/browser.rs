//! Runs the tests in `tests/browser`, which drive Chromium from Node.

use std::process::Command;

use crate::support::has_tool;

#[test]
fn the_pages_work_in_a_browser() {
    let chromium = std::env::var("CHROMIUM").unwrap_or("chromium".into());
    if !has_tool(&[&chromium, "--version"])
        || !has_tool(&["node", "--eval", "require.resolve('playwright-core')"])
    {
        return;
    }
    let files = std::fs::read_dir("tests/browser").unwrap().map(|file| file.unwrap().path());
    let output = Command::new("node")
        .args(["--test", "--test-reporter=spec"])
        .args(files.filter(|path| path.to_string_lossy().ends_with(".test.js")))
        .env("HILLTOP", env!("CARGO_BIN_EXE_hilltop"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
