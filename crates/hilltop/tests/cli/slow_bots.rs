//! What one bot can cost a contest.

use crate::support::{Folder, fault_kinds, has_tool, standing};

/// It hangs in every other turn, and so is never put out for it.
const HANGS: &str = "onmessage = ({ data }) => { const { call, arguments: view } = JSON.parse(data);
    if (call !== 'callback') return; while (view.turn % 4 < 2); postMessage({ action: 'move', options: view.player }); }";

#[test]
fn match_seconds_bounds_a_bot_and_is_part_of_a_match_only_when_set() {
    let folder = Folder::with(&[("Hangs.js", HANGS)]);
    let line = "run workerwars Hangs.js example:Drunkard --rounds 1 --seed 1 --db c.db";
    let report = folder.json(&format!("{line} --match-seconds 0.3"));
    assert_eq!(
        (fault_kinds(&report, "Hangs").as_str(), &report["match_seconds"]),
        ("timeout 6", &0.3.into())
    );
    assert_eq!(report["matches"][0]["reproducible"], true);
    assert_eq!(folder.json("verify c.db")["ok"], true);

    let id = |flag| {
        folder.json(&format!("play workerwars example:Sentry example:Drunkard --seed 1 {flag}"))["matches"][0]["id"].clone()
    };
    assert!(
        id("") != id("--match-seconds 9") && id("--match-seconds 9") == id("--match-seconds 9.0")
    );
    assert!(folder.run("run codebots --match-seconds 1").refused().contains("no time to limit"));
    assert!(folder.run("run workerwars --match-seconds 0").refused().contains("0.001 to 1000000"));
}

#[test]
fn each_entrys_time_is_stored_and_shown_on_request() {
    let slow = "onmessage = () => { for (let i = 0; i < 2e6; i++); postMessage({ action: 'shoot', options: { x: 0, y: 0 } }); }";
    let folder = Folder::with(&[("Slow.js", slow)]);
    let report =
        folder.json("run workerwars Slow.js example:Sentry --set turns=6 --rounds 1 --db c.db");
    assert!(standing(&report, "Slow").get("seconds").is_none());
    let seconds = standing(&folder.json("report c.db --times"), "Slow")["seconds"].clone();
    let [mean, worst] = ["mean", "worst"].map(|key| seconds[key].as_f64().unwrap());
    assert!(0.0 < mean && mean <= worst, "{seconds}");
    assert!(folder.run("report c.db --times").ok().contains("Mean seconds  Worst seconds"));
}

#[test]
fn padding_in_an_answer_is_not_stored() {
    if !has_tool(&["python3", "-V"]) {
        return;
    }
    let source = "import random\ndef onmessage(event):\n  postMessage({'action': 'move', 'options': {'x': 0, 'y': 0}, 'pad': random.randbytes(20000).hex()})";
    let folder = Folder::with(&[("Padded.py", source)]);
    folder.run("run workerwars Padded.py example:Drunkard --set turns=40 --rounds 1 --seed 1 --db c.db").ok();
    let stored: u32 = folder
        .database("c.db")
        .query_row("SELECT max(length(tape)) FROM matches", [], |row| row.get(0))
        .unwrap();
    assert!(stored < 1000, "{stored}");
    let id = folder.json("report c.db")["matches"][0]["id"].clone();
    folder.run(&format!("view c.db --match {id} --html page.html")).ok();
}
