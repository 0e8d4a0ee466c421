//! The `scenario` command.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::Folder;

fn scenario(change: impl FnOnce(&mut Value)) -> Folder {
    let mut scenario = json!({
        "name": "steps", "width": 5, "height": 5, "turns": 2, "e_seed": 1,
        "programs": {"P": {"file": "p.bot"}},
        "bots": [{"program": "P", "x": 2, "y": 2, "offset": 0, "d": 1}],
        "checks": [{"turn": 2, "bots": [{"x": 3, "y": 2, "vars": [0, 0, 2, 1, null], "majority": "P"}]}],
    });
    change(&mut scenario);
    Folder::with(&[
        ("tests/a.jsonl", &format!("\n{scenario}\n")),
        ("tests/p.bot", "Start:Move\nCopy(Line(0),Line(5))"),
    ])
}

#[test]
fn a_scenario_passes_and_json_shows_the_states_reached() {
    let folder = scenario(|_| {});
    assert_eq!(folder.run("scenario tests/a.jsonl").ok(), "1 passed, 0 failed\n");
    assert_snapshot!(folder.run("scenario tests/a.jsonl --format json").ok(), @r#"{"name":"steps","edition":"standard","ok":true,"checks":[{"bots":[{"changed":{"5":{"action":"move","cond":""}},"majority":"P","vars":[0,0,2,1,22],"x":3,"y":2}],"turn":2}]}"#);
}

#[test]
fn the_first_difference_is_shown() {
    let wrong = [
        ("y", json!(0)),
        ("vars", json!([0, 0, 2, 1, 5])),
        ("changed", json!({})),
        ("majority", Value::Null),
    ];
    let reports = wrong.map(|(field, value)| {
        let ran = scenario(|file| file["checks"][0]["bots"][0][field] = value)
            .run("scenario tests/a.jsonl");
        assert_eq!(ran.status, 1);
        ran.stdout
    });
    assert_snapshot!(reports.concat(), @"
    FAILED steps (standard): after turn 2, bot 0 (P): y is 2, expected 0
    0 passed, 1 failed
    FAILED steps (standard): after turn 2, bot 0 (P): E is 22, expected 5
    0 passed, 1 failed
    FAILED steps (standard): after turn 2, bot 0 (P): line 5 is `move`, expected unchanged
    0 passed, 1 failed
    FAILED steps (standard): after turn 2, bot 0 (P): the majority is P, expected nobody
    0 passed, 1 failed
    ");
}

#[test]
fn an_impossible_scenario_is_refused_with_its_place() {
    let bot = json!({"program": "P", "x": 0, "y": 0});
    let wrong = [
        ("width", json!(1)),
        ("height", json!(4_000_000_000u32)),
        ("turns", json!(1)),
        ("turns", json!(-1)),
        ("editions", json!(["clasic"])),
        ("bots", json!([bot, bot])),
        ("bots", json!([{"program": "Q", "x": 0, "y": 0}])),
        ("bots", json!([{"program": "P", "x": 0, "y": 0, "d": 24}])),
        ("programs", json!({"P": {"file": "gone.bot"}})),
        ("programs", json!({"P": "Start:Mvoe"})),
    ];
    let reports = wrong.map(|(field, value)| {
        let message = scenario(|file| file[field] = value).run("scenario tests/a.jsonl").refused();
        assert!(message.contains("--> tests/a.jsonl:2:"), "{message}");
        message.lines().next().unwrap().to_owned()
    });
    assert_snapshot!(reports.join("\n"), @"
    error: scenario `steps`: `width` must be from 2 to 1000, not 1
    error: scenario `steps`: `height` must be from 2 to 1000, not 4000000000
    error: scenario `steps`: the `turn` of check 0 must be from 0 to 1, not 2
    error: invalid value: integer `-1`, expected u32
    error: scenario `steps`: unknown edition `clasic` (did you mean `classic`?); the choices are standard, classic
    error: scenario `steps`: bots 0 and 1 both stand on (0, 0)
    error: scenario `steps`: bot 0: unknown program `Q`; the choices are P
    error: scenario `steps`: bot 0: `d` must be from 0 to 23, not 24
    error: scenario `steps`: cannot read tests/gone.bot: No such file or directory (os error 2)
    error: scenario `steps`: program `P` does not load in `standard`
    ");
}

#[test]
fn a_file_that_is_not_scenarios_is_refused() {
    for (text, cause) in [
        ("", "holds no scenario"),
        ("{\"name\": ", "EOF"),
        ("{\"nmae\": 1}", "unknown field `nmae`"),
    ] {
        let message = Folder::with(&[("a.jsonl", text)]).run("scenario a.jsonl").refused();
        assert!(message.contains(cause), "{message}");
    }
}
