//! Follows each tutorial as its reader would.
//!
//! A `console` block holds commands after `$ `, each with its output, in which a line `...` stands
//! for any lines. A comment just before a block says more: `<!-- file: NAME -->` has the block
//! saved, `<!-- excerpt: PATH -->` has it looked up in that file, and `<!-- not run -->` skips it.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::manual::root;
use crate::support::{Folder, auction, has_tool};

/// Gives the number of commands that it ran.
fn follow(page: &str, auction: &str) -> usize {
    let (text, folder) = (fs::read_to_string(root().join(page)).unwrap(), Folder::empty());
    let (pieces, mut commands) = (Vec::from_iter(text.split("\n```")), 0);
    for [before, block] in pieces.as_chunks().0 {
        let (language, body) = block.split_once('\n').unwrap();
        let comment =
            before.trim_end().strip_suffix(" -->").and_then(|text| text.rsplit_once("<!-- "));
        match comment.map(|(_, comment)| comment.split_once(": ").unwrap_or((comment, ""))) {
            Some(("file", name)) => folder.write(name, format!("{body}\n")),
            Some(("excerpt", path)) => {
                let source = fs::read_to_string(root().join(path)).unwrap();
                assert!(
                    fits(&format!("...\n{body}\n..."), &source),
                    "{page}: {path} does not hold\n{body}"
                );
            }
            Some(("not run", _)) => {}
            _ if language == "console" => {
                for step in format!("\n{body}").split("\n$ ").skip(1) {
                    let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
                    let printed = run(&command.replace("cargo run -q --", auction), &folder);
                    assert!(fits(expected, &printed), "{page}: `{command}` printed\n{printed}");
                    commands += 1;
                }
            }
            other => {
                assert!(other.is_none() && language != "sh", "{page}: this is never run:\n{body}")
            }
        }
    }
    commands
}

fn run(command: &str, folder: &Folder) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_hilltop")).parent().unwrap().display();
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1; {command}")])
        .env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()))
        .env_remove("CLICOLOR_FORCE")
        .current_dir(folder.path(""))
        .output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

fn fits(pattern: &str, text: &str) -> bool {
    fn fit(pattern: &[&str], lines: &[&str]) -> bool {
        match pattern {
            [] => lines.is_empty(),
            ["..." | "// ...", rest @ ..] => {
                (0..=lines.len()).any(|skipped| fit(rest, &lines[skipped..]))
            }
            [first, rest @ ..] => lines.first() == Some(first) && fit(rest, &lines[1..]),
        }
    }
    let [pattern, lines] =
        [pattern, text].map(|text| Vec::from_iter(text.trim().lines().map(str::trim)));
    fit(&pattern, &lines)
}

#[test]
fn writing_a_bot() {
    assert!(follow("docs/tutorials/writing-a-bot.md", "") > 3);
}

#[test]
fn hosting_a_contest() {
    if has_tool(&["python3", "-V"]) {
        assert!(follow("docs/tutorials/hosting-a-contest.md", "") > 3);
    }
}

#[test]
fn a_contest_of_your_own() {
    assert!(follow("docs/tutorials/a-contest-of-your-own.md", "") > 3);
}

#[test]
fn auditing_a_game() {
    assert_eq!(follow("docs/audit.md", ""), 2);
}

#[test]
fn writing_a_game() {
    if let Some(program) = auction() {
        assert!(
            follow("docs/tutorials/writing-a-game.md", &shlex::try_quote(&program).unwrap()) > 1
        );
    }
}

#[test]
fn writing_bots_in_other_languages() {
    if has_tool(&["python3", "-V"]) {
        assert!(follow("docs/writing-bots.md", "") > 3);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_recipes() {
    let tools = [
        &["rustc", "-V"],
        &["g++", "--version"],
        &["go", "version"],
        &["javac", "-version"],
        &["node", "-v"],
    ];
    if tools.iter().all(|&tool| has_tool(tool)) {
        assert_eq!(follow("docs/recipes.md", ""), 1);
    }
}

#[test]
fn other_output_does_not_fit() {
    assert!(fits("a\n...\nd", "a\nb\nc\nd\n") && !fits("a\n...\nd", "a\nb\n") && !fits("", "a"));
}
