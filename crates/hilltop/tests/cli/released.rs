//! What release b256893 wrote and printed. `tests/fixtures/b256893/README.md` describes the files.

use std::fs;
use std::path::Path;

use serde_json::Value;
use walkdir::WalkDir;

use crate::import::serving;
use crate::support::{FIRST_CODEBOTS, Folder, has_tool};
use crate::workbench::Server;

/// These must stay, but their values may get sharper or be reworded.
const UNPINNED: [&str; 10] = [
    "low",
    "high",
    "rank",
    "possible_ranks",
    "verdict",
    "summary",
    "message",
    "help",
    "notes",
    "from_tape",
];

/// The games whose revision has risen since.
const RAISED: [&str; 2] = ["workerwars", "deepsea"];

fn copy_of_fixtures() -> Folder {
    let (folder, root) = (Folder::empty(), Path::new("tests/fixtures/b256893"));
    for file in WalkDir::new(root).into_iter().flatten().filter(|item| item.path().is_file()) {
        let name = file.path().strip_prefix(root).unwrap().to_str().unwrap();
        folder.write(name, fs::read(file.path()).unwrap());
    }
    folder
}

/// Every field of `then` is in `now`, with the same value. `now` may have more fields.
#[track_caller]
fn assert_kept(then: &Value, now: &Value, place: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (key, value) in then {
                let found = now.get(key).unwrap_or_else(|| panic!("{place} has lost `{key}`"));
                if !UNPINNED.contains(&key.as_str()) {
                    assert_kept(value, found, &format!("{place}.{key}"));
                }
            }
        }
        (Value::Array(then), Value::Array(now)) if place.ends_with(".examples") => {
            assert!(now.starts_with(then), "{place}");
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            for (index, (then, now)) in then.iter().zip(now).enumerate() {
                assert_kept(then, now, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

/// A new contest is played under today's revision. Where that has risen, so have its matches' ids.
fn forget_raised_revisions(then: &mut Value) {
    let game = then.get("game").or(then.get("name")).and_then(Value::as_str);
    if game.is_some_and(|game| RAISED.contains(&game)) {
        then.as_object_mut().unwrap().remove("revision");
        for (list, key) in [("matches", "id"), ("editions", "revision")] {
            let items = then.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
            items.for_each(|item| drop(item.as_object_mut().unwrap().remove(key)));
        }
    }
    then.get_mut("games")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .for_each(forget_raised_revisions);
}

/// Gives the commands of a transcript again, in order.
fn repeat(transcript: &str) {
    let folder = copy_of_fixtures();
    let steps = fs::read_to_string(folder.path(&format!("{transcript}.jsonl"))).unwrap();
    assert!(steps.lines().count() > 2);
    for step in steps.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        // A new contest of the examples has the later ones too. A stored one must not.
        let command = &match step["command"].as_str().unwrap() {
            new if new.starts_with("run codebots --") && new.contains("new.db") => {
                format!("{new} {FIRST_CODEBOTS}")
            }
            other => other.into(),
        };
        let server = step["server_replies"].as_str().map(|body| serving(body.into()));
        let ran = folder.run(&format!("{command} {}", server.unwrap_or_default()));
        assert_eq!(ran.status, step["status"], "{command}: {}", ran.stderr);
        if let Some(note) = step["note"].as_str() {
            assert!(ran.stderr.contains(note), "{command}: {}", ran.stderr);
        }
        if let Some(mut then) = step.get("output").cloned() {
            if !command.contains(".db") {
                forget_raised_revisions(&mut then);
            }
            let mut now: Value = serde_json::from_str(&ran.stdout).unwrap();
            if let Some(stride) = step["stride"].as_u64() {
                for list in ["matches", "head_to_head"] {
                    let items = now[list].as_array().unwrap().iter();
                    now[list] = items.step_by(stride as usize).cloned().collect();
                }
            }
            assert_kept(&then, &now, command);
        }
    }
}

#[test]
fn each_command_prints_the_same_json() {
    repeat("commands");
}

#[test]
fn a_three_player_contest_reports_verifies_replays_and_extends() {
    repeat("three-players");
}

#[test]
fn contests_that_play_a_sample_of_the_groups_do_too() {
    repeat("sampled");
}

#[test]
fn a_contest_of_a_bot_that_reads_its_clock_does_too() {
    repeat("clock");
}

#[test]
fn contests_of_process_bots_do_too() {
    if has_tool(&["python3", "-V"]) {
        repeat("processes");
    }
}

#[test]
fn contests_from_the_workbench_do_too() {
    repeat("workbench");
}

#[test]
fn the_workbench_keeps_its_saved_bots_and_its_links() {
    let folder = copy_of_fixtures();
    let server = Server::start(&folder, "--db workbench.db");
    for line in fs::read_to_string(folder.path("workbench-pages.txt")).unwrap().lines() {
        let (address, words) = line.split_once(' ').unwrap();
        let (status, page) = server.ask(&format!("GET {address}"), &[], "");
        assert!(status < 400 && page.contains(words), "{address}: {status} {page:.2000}");
    }
}

#[test]
#[should_panic = "has lost `id`"]
fn a_lost_field_is_noticed() {
    assert_kept(&serde_json::json!([{"id": 1}]), &serde_json::json!([{"score": 1}]), "output");
}
