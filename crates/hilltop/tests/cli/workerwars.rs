//! Contests, accounts and checks of Web Worker Wars.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{FIRST_WORKERS, Folder, names, standing};

const CLUMSY: &str = r#"function aim(state) {
  return state.enemy.x;
}
onmessage = (event) => {
  const { call, arguments: state } = JSON.parse(event.data);
  if (call !== "callback") return;
  console.log("turn %d,", state.turn, { ap: state.player.ap }, "\x1b[2J");
  postMessage(state.player.ap > 3 ? { action: "move", options: { x: 1, y: 2 } } : aim(state));
};
"#;

#[test]
fn the_examples_are_clearly_of_different_strength() {
    let report = Folder::empty().json("run workerwars --seed 1 --rounds 40");
    assert_eq!(names(&report), ["Tracker", "Duellist", "Avenger", "Sentry", "Drunkard"]);
    let rows = report["standings"].as_array().unwrap();
    assert!(
        rows.windows(2).all(|pair| pair[0]["low"].as_f64() > pair[1]["high"].as_f64()),
        "{rows:?}"
    );
    assert!(rows.iter().all(|row| row["faults"] == 0 && row["matches"] == 320));
}

#[test]
fn jobs_change_nothing() {
    let run = |jobs| {
        Folder::empty()
            .run(&format!(
                "run workerwars --seed 1 --rounds 3 --set players=3 --format json --jobs {jobs}"
            ))
            .ok()
    };
    assert_eq!(run(1), run(7));
}

#[test]
fn play_tells_the_match_with_logs_and_stack_traces() {
    let ran = Folder::with(&[("clumsy.js", CLUMSY)])
        .run("play workerwars clumsy.js example:Sentry --seed 1 --set turns=2");
    assert_snapshot!(ran.stderr, @r#"
    turn 0    clumsy logs: turn 0, {"ap":4} ␛[2J
    turn 0    clumsy logs: turn 0, {"ap":3} ␛[2J
    turn 0    clumsy FAULT: exception: TypeError: cannot read property 'x' of undefined
                  at aim (clumsy.js:2:10)
                  at onmessage (clumsy.js:8:87)
    "#);
    assert_snapshot!(ran.ok(), @r"
    turn 0    clumsy moves to (1, 2), facing down
    turn 0    clumsy loses the rest of its turn
    turn 1    Sentry stays on (8, 8), facing right
    turn 1    Sentry stays on (8, 8), facing down
    turn 1    Sentry stays on (8, 8), facing left
    turn 1    Sentry stays on (8, 8), facing up
    turn 1    the limit of 2 turns is reached

    Web Worker Wars, standard edition, turns=2: 1 match, seed 1

    Place  Entry   Score  Faults
        1  Sentry    0.5       0
        1  clumsy    0.5       1

    Turns in a match: 2

    Faults of clumsy: exception (1). The first: TypeError: cannot read property 'x' of undefined, at aim (clumsy.js:2:10)
    ");
}

#[test]
fn play_seats_as_many_as_it_is_given() {
    let folder = Folder::empty();
    assert_eq!(
        folder.json(&format!("play workerwars {FIRST_WORKERS} {FIRST_WORKERS}"))["options"]["players"],
        8
    );
    let lines = ["example:Sentry", "example:all example:all", "example:all --set players=3"];
    assert_snapshot!(lines.map(|line| folder.run(&format!("play workerwars {line}")).refused()).concat(), @"
    error: a match needs 2 entries, not 1; give a file twice, or add example:all
    error: option `players` must be a whole number from 2 to 8, not `10`
    error: `players` is 3, but 5 entries are seated
    ");
}

#[test]
fn standings_say_what_the_faults_were_and_where_to_look() {
    let folder = Folder::with(&[("my bots/clumsy.js", CLUMSY)]);
    let line = "run workerwars 'my bots' example:Avenger --seed 1 --rounds 2";
    let ran = folder.run(line);
    assert_snapshot!(format!("{}{}", ran.stdout, ran.stderr), @r"
    Web Worker Wars, standard edition: 2 rounds (4 matches), seed 1

    Place  Could be  Entry     Mean    95% interval  Rating  Faults
        1    1 to 2  Avenger  1.000  0.040 to 1.000    +191       0
        2    1 to 2  clumsy   0.000  0.000 to 0.960    -191      12

    Avenger leads, but clumsy could be as good; about 1 more round would settle it.

    Head to head: each row's wins-draws-losses against each column

    Entry    Avenger  clumsy
    Avenger            4-0-0
    clumsy     0-0-4

    Mean score by seat, from the first: 0.500 (unknown), 0.500 (unknown)

    Turns in a match: 16.0 on average

    Faults of clumsy: exception (12). The first: TypeError: cannot read property 'x' of undefined, at aim (clumsy.js:2:10)
    note: to see the first fault of clumsy, in turn 1: hilltop play workerwars example:Avenger 'my bots/clumsy.js' --seed=1/1/7fd9284f
    ");
    assert_eq!(standing(&folder.json(line), "clumsy")["fault_kinds"], json!({"exception": 12}));
    let suggested = ran.stderr.split_once("hilltop ").unwrap().1;
    assert!(folder.run(suggested).stderr.contains("at aim (clumsy.js:2:"));
}

#[test]
fn a_syntax_error_has_a_caret_and_keeps_the_entry_out() {
    let folder = Folder::with(&[(
        "typo.js",
        "\u{feff}// é\r\nconst é = 1;\r\nonmessage = (é) => { é. };\r\n",
    )]);
    let checked = folder.run("check workerwars typo.js");
    assert_eq!(checked.status, 1);
    assert_snapshot!(checked.stderr, @"
    error: SyntaxError: expecting field name
     --> typo.js:3:25
      |
    3 | onmessage = (é) => { é. };
      |                         ^
    ");
    assert!(
        folder
            .run("run workerwars typo.js example:all")
            .refused()
            .contains("1 entry has errors: typo")
    );
}

#[test]
fn check_walks_a_bot_through_every_message() {
    let folder = Folder::with(&[("clumsy.js", CLUMSY), ("mute.js", "")]);
    let checked = folder.run("check workerwars clumsy.js mute.js");
    assert_eq!(checked.status, 1);
    assert_snapshot!(checked.stderr, @"
    error: exception: TypeError: cannot read property 'x' of undefined
     --> clumsy.js:2:10
      |
    2 |   return state.enemy.x;
      |          ^
      |
      = help: at aim (clumsy.js:2:10)
              at onmessage (clumsy.js:8:87)

    error: the file is empty
    --> mute.js
    ");

    folder.run("new workerwars fine").ok();
    let starter = std::fs::read_to_string(folder.path("fine.js")).unwrap();
    for event in ["onAfterMove", "onHit", "onDamage", "onKill", "onDead"] {
        folder.write(
            "odd.js",
            format!("{starter}addEventListener('message', (e) => {{ if (e.data.includes('{event}')) throw 'no {event}' }});"),
        );
        assert!(
            folder
                .run("check workerwars odd.js")
                .stderr
                .contains(&format!("exception: no {event}"))
        );
    }
}
