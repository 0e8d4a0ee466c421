//! What cgarena and psyleague need: `play --format ranks`, and bots whose file names tell nothing.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{Folder, has_tool, names};

const IDLE: &str = "onmessage = () => postMessage({action: 'move', options: {x: 0, y: 0}});";

fn ranks(folder: &Folder, line: &str) -> String {
    folder.run(&format!("play {line} --seed 1 --format ranks")).ok()
}

#[test]
fn ranks_are_by_seat_and_count_from_zero() {
    let folder = Folder::with(&[("broken.js", "onmessage = () => { throw 1; };")]);
    assert_snapshot!(ranks(&folder, "workerwars broken.js example:Duellist"), @r#"{"attributes":[{"name":"score","player":0,"value":"0"},{"name":"faults","player":0,"value":"3"},{"name":"score","player":1,"value":"1"},{"name":"faults","player":1,"value":"0"},{"name":"turns","player":null,"value":"32"}],"errors":[1,0],"player_data":[{"exact_score":"0","faults":"3","score":0,"score_x1000":"0"},{"exact_score":"1","faults":"0","score":1,"score_x1000":"1000"}],"ranks":[1,0],"test_data":{"seed":"1","turns":"32"}}"#);
    assert_snapshot!(ranks(&folder, "codebots example:Pebble example:Pebble --set turns=1"), @r#"{"attributes":[{"name":"score","player":0,"value":"50"},{"name":"faults","player":0,"value":"0"},{"name":"score","player":1,"value":"50"},{"name":"faults","player":1,"value":"0"},{"name":"no_majority","player":null,"value":"0"}],"errors":[0,0],"player_data":[{"exact_score":"50","faults":"0","score":50,"score_x1000":"50000"},{"exact_score":"50","faults":"0","score":50,"score_x1000":"50000"}],"ranks":[0,0],"test_data":{"no_majority":"0","seed":"1"}}"#);
}

#[test]
fn a_fraction_is_text_too_and_the_released_score_is_still_a_number() {
    let line = "workerwars example:Sentry example:Sentry --set turns=1";
    let result: Value = serde_json::from_str(&ranks(&Folder::empty(), line)).unwrap();
    assert_eq!(
        result["player_data"][1],
        json!({"score": 0.5, "exact_score": "0.5", "score_x1000": "500", "faults": "0"})
    );
    assert_eq!(result["attributes"][2], json!({"name": "score", "player": 1, "value": "0.5"}));
}

#[test]
fn different_files_of_one_name_are_numbered_in_a_match_and_refused_in_a_contest() {
    let folder = Folder::with(&[("1/source.txt", "Start: Flag"), ("2/source.txt", "Start: Move")]);
    let entries = "codebots 1/source.txt 2/source.txt 1/source.txt --set turns=1";
    let report = folder.json(&format!("play {entries}"));
    let mut names = names(&report);
    names.sort();
    assert_eq!(names, ["source", "source#2", "source#3"]);
    assert!(folder.run(&format!("run {entries}")).refused().contains("two entries are named"));
}

#[test]
fn a_prefix_gives_each_files_language() {
    if !has_tool(&["python3", "-V"]) {
        return;
    }
    let python =
        "def onmessage(event):\n  postMessage({'action': 'move', 'options': {'x': 0, 'y': 0}})";
    let folder = Folder::with(&[("bots/1/source.txt", IDLE), ("bots/2/source.txt", python)]);
    for [js, py] in [["js", "py"], ["JavaScript", "Python3"]] {
        let entries = format!("{js}:bots/1/source.txt {py}:bots/2/source.txt");
        // cgarena's seeds may be negative.
        let line = format!("play workerwars --seed -7 --set turns=2 --format ranks {entries}");
        let result: Value = serde_json::from_str(&folder.run(&line).ok()).unwrap();
        assert_eq!(
            (&result["errors"], &result["test_data"]["seed"]),
            (&json!([0, 0]), &json!("-7"))
        );
    }
    let wrong = folder.run("check workerwars js:bots/2/source.txt");
    assert!(wrong.status == 1 && wrong.stderr.contains(" bots/2/source.txt:1"), "{}", wrong.stderr);
}

#[test]
fn a_file_whose_own_name_has_a_colon_is_read_as_before() {
    let folder = Folder::with(&[("py:a.js", IDLE), ("a.js", "")]);
    assert_eq!(folder.json("check workerwars py:a.js")["entries"][0]["name"], "py:a");
}

#[test]
fn a_missing_or_unknown_language_is_explained() {
    let folder = Folder::with(&[("source.txt", IDLE)]);
    let refusal = |entry| folder.run(&format!("check workerwars {entry}")).refused();
    assert!(refusal("source.txt").contains("; or give its language, as in js:source.txt"));
    assert_snapshot!(refusal("c++:source.txt") + &refusal("js:lost.txt"), @"
    error: c++:source.txt: unknown language `c++`; the choices are js, py, wasm, wat
    error: cannot read lost.txt: No such file or directory (os error 2)
    ");
}
