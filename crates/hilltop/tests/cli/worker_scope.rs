//! What a JavaScript worker finds around it.

use serde_json::{Value, json};

use crate::support::{Folder, standing};

/// Defines `answer()`, and `on(handler)` for callbacks.
pub(crate) const PRELUDE: &str = r#"
const answer = (x = 0, y = 0) => postMessage(JSON.stringify({ action: "move", options: { x, y } }));
const on = (handler) => addEventListener("message", (event) => {
  const message = JSON.parse(event.data);
  if (message.call === "callback") return handler(message.arguments);
});
"#;

/// The bot's log lines and its standing, after `turns` turns against a bot that waits.
fn play(source: &str, turns: u32, seed: &str) -> (Vec<String>, Value) {
    let folder = Folder::with(&[
        ("bot.js", &format!("{PRELUDE}{source}")),
        ("idle.js", &format!("{PRELUDE}on(() => answer());")),
    ]);
    let ran = folder.run(&format!(
        "play workerwars bot.js idle.js --set turns={turns} --seed {seed} --format json"
    ));
    let logs = ran
        .stderr
        .lines()
        .filter_map(|line| Some(line.split_once("logs: ")?.1.to_owned()))
        .collect();
    (logs, standing(&serde_json::from_str(&ran.ok()).unwrap(), "bot").clone())
}

fn logs(source: &str) -> Vec<String> {
    let (logs, standing) = play(&format!("{source}; on(() => answer());"), 1, "1");
    assert_eq!(standing["faults"], 0, "{standing}");
    logs
}

#[test]
fn it_is_a_classic_sloppy_script_with_no_way_out() {
    assert_eq!(
        logs(
            "undeclared = 010; with (Math) console.log(this === self, self === globalThis, undeclared, abs(-1))"
        ),
        ["true true 8 1"]
    );
    let absent =
        ["fetch", "importScripts", "XMLHttpRequest", "require", "process", "std", "os", "print"];
    assert_eq!(logs(&format!("console.log({absent:?}.filter((name) => name in self))")), ["[]"]);
    assert_eq!(logs("import('os').catch((error) => console.log('refused'))"), ["refused"]);
}

#[test]
fn the_console_shows_any_value() {
    let source = "const loop = {}; loop.loop = loop; console.error('%s!', 'a', 1n, null, undefined, [1], loop, Symbol('s'), '\\ud800')";
    assert_eq!(logs(source), ["a! 1 null undefined [1] [object Object] Symbol(s) �"]);
}

#[test]
fn chance_follows_the_seed() {
    let draws =
        |seed| play("console.log(Math.random(), Math.random()); on(() => answer());", 1, seed).0;
    assert_eq!(draws("a"), draws("a"));
    assert_ne!(draws("a"), draws("b"));
}

#[test]
fn the_clock_is_virtual_and_runs_on_work() {
    let source = "console.log(new Date().toISOString(), Date.now(), new (new Date().constructor)().getHours(), new Date(5) instanceof Date)";
    assert_eq!(logs(source), ["2020-01-01T00:00:00.000Z 1577836800000 0 true"]);
    assert_eq!(
        logs(
            "const end = Date.now() + 50; while (Date.now() < end); console.log(performance.now())"
        ),
        ["50"]
    );
}

#[test]
fn timers_run_in_order_and_can_be_cleared() {
    let source = "const at = (name) => console.log(name, performance.now());
        setTimeout(at, 900, 'late'); setTimeout(at, 5, 'soon'); clearTimeout(setTimeout(at, 7, 'never')); Promise.resolve('now').then(at)";
    assert_eq!(logs(source), ["now 0", "soon 5", "late 900"]);
}

#[test]
fn an_answer_counts_if_it_is_due_within_two_seconds() {
    for (source, kinds) in [
        ("on(() => setTimeout(answer, 2000));", Value::Null),
        (
            "on(async () => { await new Promise((wake) => setTimeout(wake, 999)); await null; answer(); });",
            Value::Null,
        ),
        (
            "let asked = false; on(() => { asked = true; }); setInterval(() => { if (asked) answer(); asked = false; }, 10);",
            Value::Null,
        ),
        ("on(() => setTimeout(answer, 2001));", json!({"no_reply": 3})),
        ("on(() => setTimeout(() => setTimeout(answer, 1500), 1500));", json!({"no_reply": 3})),
        (
            "on(async () => { for (let i = 0; i < 30; i++) await new Promise((wake) => setTimeout(wake, 100)); answer(); });",
            json!({"no_reply": 3}),
        ),
        ("on(async () => { await null; throw new Error('rejected'); });", json!({"exception": 3})),
    ] {
        assert_eq!(play(source, 20, "1").1["fault_kinds"], kinds, "{source}");
    }
}

#[test]
fn only_the_first_message_after_a_callback_is_its_answer() {
    let source = "postMessage('at load'); addEventListener('message', (event) => event.data.includes('onAfterMove') && postMessage('event'));
        on(({ player }) => setTimeout(() => {
            console.log(player.y);
            answer(1, player.y + 1);
            postMessage('second');
            setTimeout(() => postMessage('third'));
        }, 5));";
    let (logs, standing) = play(source, 1, "1");
    assert_eq!((logs.concat(), &standing["faults"]), ("1234".into(), &json!(0)));
}

#[test]
fn an_exception_at_load_or_in_an_event_is_a_fault_that_costs_no_turn() {
    let source = "on(({ player }) => answer(1, player.y + 1));
        addEventListener('message', (event) => { if (event.data.includes('onAfterMove')) throw new Error('event'); });
        throw new Error('load');";
    assert_eq!(play(source, 1, "1").1["fault_kinds"], json!({"exception": 5}));
}

#[test]
fn nothing_survives_from_one_match_to_the_next() {
    let source = format!(
        "{PRELUDE}if (self.mark || [].mark) throw new Error('seen'); self.mark = Array.prototype.mark = 1; on(() => answer());"
    );
    let report = Folder::with(&[("bot.js", &source)])
        .json("run workerwars bot.js bot.js --games 5 --jobs 1 --set turns=2");
    assert_eq!(
        (&standing(&report, "bot")["faults"], &standing(&report, "bot#2")["faults"]),
        (&json!(0), &json!(0))
    );
}

#[test]
fn a_bot_keeps_its_memory_after_an_overrun_and_gets_a_fresh_vm_after_a_kill() {
    let source = |trouble| {
        format!(
            "let asked = 0; on(({{ turn }}) => {{ console.log(++asked); if (turn === 0) {trouble}; answer(); }});"
        )
    };
    assert_eq!(play(&source("for (;;);"), 3, "1").0.concat(), "12345");
    assert_eq!(
        play(&source("for (;;) new Promise(() => { for (;;); })"), 3, "1").0.concat(),
        "11234"
    );
}

#[test]
fn a_log_is_capped() {
    let (logs, standing) = play(
        "on(() => { for (let i = 0; i < 1000; i++) console.log('x'.repeat(5000)); answer(); });",
        4,
        "1",
    );
    assert!(logs.concat().len() < 270_000 && logs.last().unwrap().contains("the rest is dropped"));
    assert_eq!(standing["faults"], 0);
}
