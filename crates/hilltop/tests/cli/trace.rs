//! The Code Bots debugger, as text.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::Folder;

const MATCH: &str = "codebots example:Pebble example:Spore --set copies=5 --set turns=400 --seed 1";

#[test]
fn a_trace_stops_at_a_break_and_says_who_wrote_the_line() {
    let text = Folder::empty().run(&format!("trace {MATCH} --break overwritten:0 --steps 1")).ok();
    assert_snapshot!(text.lines().take(6).collect::<Vec<_>>().join("\n"), @"
    Turn 29: bot 2 (Pebble) at (1, 1), A=0 B=0 C=4 D=3 E=17
         0        Flag of Pebble
                  ^ condition written in turn 28 by bot 9 (Spore) at its line 2; from the source of Spore
         1        Flag of Spore
                  ^ action written in turn 26 by bot 9 (Spore) at its line 3; from the source of Spore
         2        Flag of Spore
    ");
    assert_snapshot!(Folder::empty().run(&format!("trace {MATCH} --break fires:24")).refused(), @"error: a break is fires:LINE or overwritten:LINE, with a line from 0 to 23, not `fires:24`");
    assert!(
        Folder::empty().run("trace workerwars example:all").refused().contains("has no debugger")
    );
}

/// Each write is borne out by the trace of the bot that made it, and the last code gives the score.
#[test]
fn the_traces_of_all_bots_agree_with_each_other_and_with_the_result() {
    let folder = Folder::empty();
    let traces: Vec<_> =
        (0..10).map(|bot| folder.json(&format!("trace {MATCH} --bot {bot}"))).collect();
    let index = |value: &Value| value.as_u64().unwrap() as usize;
    let (mut scores, mut writes) = ([0, 0], 0);
    for trace in &traces {
        let mut actions = trace["code"][0].as_array().unwrap().clone();
        for write in trace["writes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|write| write["writer"] != trace["bot"])
        {
            let step = &traces[index(&write["writer"])]["steps"][index(&write["turn"]) - 1];
            assert_eq!(
                (&step["line"], &step["opponent"]["bot"]),
                (&write["writerLine"], &trace["bot"])
            );
            assert!(
                step["did"]
                    .as_str()
                    .unwrap()
                    .contains(&format!(" {} of bot {} ", write["line"], trace["bot"]))
            );
            writes += 1;
        }
        for write in
            trace["writes"].as_array().unwrap().iter().filter(|write| write["part"] == "action")
        {
            actions[index(&write["line"])] = write["id"].clone();
        }
        let flags = ["Flag of Pebble", "Flag of Spore"]
            .map(|flag| actions.iter().filter(|id| trace["texts"][0][index(id)] == flag).count());
        scores =
            [scores[0] + u8::from(flags[0] > flags[1]), scores[1] + u8::from(flags[1] > flags[0])];
    }
    assert!(writes > 50);
    assert_eq!(
        folder.json(&format!("play {MATCH}"))["matches"][0]["scores"],
        serde_json::json!(scores)
    );
}

#[test]
fn an_entry_is_followed_by_its_name_and_a_scenario_is_traced() {
    let scenario = |name: &str| {
        format!(
            r#"{{"name": "{name}", "width": 5, "height": 5, "turns": 2, "programs": {{"Idle": "Start: Flag", "Mine": "Start: Move"}},
            "bots": [{{"program": "Idle", "x": 0, "y": 0, "d": 0}}, {{"program": "Mine", "x": 2, "y": 2, "d": 1}}],
            "checks": [{{"turn": 2, "bots": [{{}}, {{"x": 4}}]}}]}}"#
        )
    };
    let folder = Folder::with(&[
        ("one.json", &scenario("a")),
        ("two.jsonl", &(scenario("a") + &scenario("b"))),
    ]);
    let text = folder.run("trace codebots one.json --bot Mine").ok();
    assert!(text.contains("Turn 2: bot 1 (Mine) at (3, 2)") && !text.contains("Turn 3"), "{text}");
    assert_eq!(folder.run("trace codebots two.jsonl --scenario b --bot 1").ok(), text);
    assert!(folder.run("trace codebots two.jsonl").refused().contains("--scenario: a, b"));

    let line = "trace codebots example:Pebble example:Spore --seed 1 --set turns=3 --bot";
    assert!(folder.run(&format!("{line} Spore")).ok().lines().next().unwrap().contains("(Spore)"));
    assert!(folder.run(&format!("{line} Spor")).refused().contains("did you mean `Spore`"));
}
