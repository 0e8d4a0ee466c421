//! Contests with JavaScript bots that try to hang or exhaust the host.
#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Folder, children_of, has_ended, run, score, standing, wait_for};

/// Defines `answer()`, and `on(handler)` for callbacks.
const PRELUDE: &str = r#"
const answer = (x = 0, y = 0) => postMessage(JSON.stringify({ action: "move", options: { x, y } }));
const on = (handler) => addEventListener("message", (event) => {
  const message = JSON.parse(event.data);
  if (message.call === "callback") return handler(message.arguments);
});
"#;

/// The VM's cap of 128 MiB, and the process round it.
const MAX_RESIDENT_BYTES: u64 = 200 << 20;
/// All that Node may map, and its own code.
const MAX_JIT_BYTES: u64 = 850 << 20;

/// Linux starts a process's peak memory at its parent's, and other tests can make that large here. So a
/// small parent runs the command, and then prints the peak of its children in KiB.
const MEASURE: &str = "import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";

fn contest(source: &str, js: &str) -> Value {
    let folder = Folder::with(&[("hostile.js", &format!("{PRELUDE}{source}"))]);
    let line = "run workerwars hostile.js example:Avenger --rounds 1 --seed 1 --format json --js";
    let mut command = Command::new("python3");
    command.args(["-c", MEASURE, env!("CARGO_BIN_EXE_hilltop")]).args(line.split(' ')).arg(js);
    command.current_dir(folder.path(""));
    let printed = run(command).ok();
    let (report, peak) = printed.trim_end().rsplit_once('\n').unwrap();
    let most = if js == "jit" { MAX_JIT_BYTES } else { MAX_RESIDENT_BYTES };
    assert!(peak.parse::<u64>().unwrap() << 10 < most, "{peak} KiB");
    serde_json::from_str(report).unwrap()
}

/// The hostile bot loses every match, and its faults are of one of `kinds`.
#[track_caller]
fn assert_harmless(source: &str, kinds: &[&str], js: &str) {
    let report = contest(source, js);
    // On the JIT, a slow machine may take longer to fill the memory than the bot has.
    let may_be_slow = js == "jit" && kinds.contains(&"out_of_memory");
    let kinds = [kinds, if may_be_slow { &["timeout"] } else { &[] }].concat();
    assert_eq!((score(&report, "Avenger"), score(&report, "hostile")), (1.0, 0.0));
    assert_eq!(standing(&report, "Avenger")["faults"], 0);
    let hostile = standing(&report, "hostile");
    let found: Vec<_> = hostile["fault_kinds"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(kind, _)| kind.as_str())
        .collect();
    assert!(
        found.is_empty() == kinds.is_empty() && found.iter().all(|kind| kinds.contains(kind)),
        "{hostile}"
    );
}

macro_rules! harmless {
    ($($name:ident: $source:expr => $kinds:expr;)*) => {$(
        mod $name {
            #[test]
            fn on_quickjs() {
                super::assert_harmless($source, &$kinds, "quickjs");
            }

            #[test]
            fn on_the_jit() {
                if crate::jit::has_node() {
                    super::assert_harmless($source, &$kinds, "jit");
                }
            }
        }
    )*};
}

harmless! {
    endless_at_load: "for (;;);" => ["timeout"];
    endless_in_a_callback: "on(() => { for (;;) try { for (;;); } catch {} });" => ["timeout"];
    endless_in_an_event: "on(() => answer()); onmessage = (e) => { while (e.data.includes('onDamage')); };" => ["timeout"];
    endless_in_an_executor: "on(() => { for (;;) new Promise(() => { for (;;); }); });" => ["timeout"];
    endless_in_a_getter: "on(() => { throw { get stack() { for (;;); }, toString() { for (;;); } }; });" => ["timeout"];
    endless_timers: "on(() => { setInterval(() => setTimeout(() => {}, 1e9), 0); });" => ["exception", "no_reply"];
    catastrophic_expression: "on(() => /(a+)+$/.test('a'.repeat(64) + '!'));" => ["timeout"];
    runaway_allocation: "const kept = []; on(() => { for (;;) kept.push(new Array(1e5).fill(1)); });" => ["out_of_memory"];
    runaway_small_allocation: "let kept; on(() => { for (;;) kept = { kept }; });" => ["out_of_memory", "timeout"];
    runaway_buffers: "const kept = []; on(() => { for (;;) kept.push(new Uint8Array(1e7).fill(1)); });" => ["out_of_memory"];
    runaway_recursion: "on(function again() { again(); });" => ["exception"];
    deep_native_recursion: "on(() => JSON.parse('['.repeat(1e6)));" => ["exception"];
    flood_of_messages: "on(() => { for (;;) answer(); });" => ["timeout"];
    flood_of_logs: "const line = 'x'.repeat(1e6); on(() => { for (;;) console.log(line); });" => ["timeout"];
    huge_answer: "on(() => postMessage('x'.repeat(1e6)));" => ["invalid_reply"];
    never_answers: "" => ["no_reply"];
    answers_twice: "on(() => { answer(); postMessage('junk'); });" => [];
    answers_late: "on(() => setTimeout(answer, 3000));" => ["no_reply"];
    answers_junk: "const junk = [null, undefined, 7, '{', [], self, 1n]; let next = 0; on(() => postMessage(junk[next++ % 7]));" => ["invalid_reply"];
    answers_nan: "on(() => answer(NaN, Infinity));" => ["invalid_reply"];
    answers_a_fraction: "on(({ player }) => answer(player.x + 0.5, player.y));" => ["invalid_reply"];
}

/// No interrupt is polled inside this sort, so only the kill from outside ends it.
#[test]
fn huge_sparse_sort() {
    let report = contest(
        "on(() => { const sparse = []; sparse.length = 2 ** 32 - 1; sparse.sort(); });",
        "quickjs",
    );
    assert_eq!(
        (score(&report, "Avenger"), &standing(&report, "hostile")["fault_kinds"]["timeout"]),
        (1.0, &6.into())
    );
    assert_eq!(report["matches"][0]["reproducible"], false);
}

#[test]
fn no_child_outlives_the_command() {
    let folder = Folder::with(&[("stuck.js", "for (;;) new Array(2 ** 32 - 1).sort();")]);
    for signal in [Signal::INT, Signal::KILL] {
        let mut host = folder
            .command("run workerwars stuck.js example:all")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let children = wait_for(|| {
            Some(children_of(host.id()))
                .filter(|children| children.iter().any(|&(_, ticks)| ticks > 20))
        });
        kill_process(Pid::from_child(&host), signal).unwrap();
        host.wait().unwrap();
        wait_for(|| children.iter().all(|&(child, _)| has_ended(child)).then_some(()));
    }
}
