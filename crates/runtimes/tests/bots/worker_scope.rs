//! What a JavaScript worker finds around it, on either engine.

use hilltop_engine::{Entry, Request, Seed};
use hilltop_runtimes::Runtimes;

use crate::support::{HOSTING, Tested, has_jit, on_jit, settings, summary};

fn worker(source: &str) -> Tested {
    Tested::on_both_engines(&Entry::new("bot", "js", source), "1")
}

/// What `source` logs at its top level.
fn logs_with_seed(source: &str, seed: &str) -> Vec<String> {
    let entry = Entry::new("bot", "js", format!("{source}; onmessage = () => postMessage(1);"));
    let reply = Tested::on_both_engines(&entry, seed).ask("");
    assert_eq!(summary(&reply), "1", "{reply:?}");
    reply.log
}

fn logs(source: &str) -> Vec<String> {
    logs_with_seed(source, "1")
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
fn timers_run_in_order_and_can_be_cleared() {
    let source = "const at = (name) => console.log(name, performance.now());
        setTimeout(at, 900, 'late'); setTimeout(at, 5, 'soon'); clearTimeout(setTimeout(at, 7, 'never')); Promise.resolve('now').then(at)";
    let timed = Tested::new(&Entry::new("bot", "js", source)).ask("");
    assert_eq!(timed.log, ["now 0", "soon 5", "late 900"]);
    assert_eq!(logs(&source.replace(", performance.now()", "")), ["now", "soon", "late"]);
}

#[test]
fn chance_follows_the_seed() {
    let draws = |seed| logs_with_seed("console.log(Math.random(), Math.random())", seed);
    assert_eq!(draws("a"), draws("a"));
    assert_ne!(draws("a"), draws("b"));
    let many =
        logs("let sum = 0; for (let i = 0; i < 1e5; i++) sum += Math.random(); console.log(sum)");
    assert!((49_000.0..51_000.0).contains(&many[0].parse().unwrap()));
}

#[test]
fn it_has_the_web_apis_that_bots_use() {
    let clone = "const a = { map: new Map([[1, [2]]]), when: new Date(5), bytes: new Uint8Array([7]) }; a.self = a;
        const b = structuredClone(a); b.map.get(1).push(3); b.bytes[0] = 8;
        console.log(b.self === b, a.map, b.map, +b.when, a.bytes[0]); try { structuredClone(() => {}) } catch (e) { console.log(e.name) }";
    assert_eq!(logs(clone), ["true [[1,[2]]] [[1,[2,3]]] 5 7", "DataCloneError"]);
    let text = "const bytes = new TextEncoder().encode('é€'); console.log([...bytes], new TextDecoder().decode(bytes.subarray(2)))";
    assert_eq!(logs(text), ["[195,169,226,130,172] €"]);
    let draws = |seed| {
        logs_with_seed(
            "console.log(...crypto.getRandomValues(new Uint32Array(2)), crypto.randomUUID())",
            seed,
        )
    };
    assert!(draws("a") == draws("a") && draws("a") != draws("b"));
}

#[test]
fn it_has_base64_and_microtasks() {
    let source = "queueMicrotask(() => console.log(btoa('é'), atob('6Q=='))); try { btoa('€') } catch (e) { console.log(e.name) }";
    assert_eq!(logs(source), ["InvalidCharacterError", "6Q== é"]);
}

#[test]
fn it_knows_of_no_locale() {
    let source = "console.log(['b', 'ab', 'é', 'a', 'B', 'f', 'a'].sort((a, b) => a.localeCompare(b)).join(), (1234.5).toLocaleString())";
    assert_eq!(logs(source), ["B,a,a,ab,b,f,é 1234.5"]);
}

#[test]
fn a_bot_may_use_those_names_itself() {
    let source = "const crypto = 1; var TextEncoder = 2; function structuredClone() { return 3 } class TextDecoder {}
        let close = 4; console.log(crypto, TextEncoder, structuredClone(), close)";
    assert_eq!(logs(source), ["1 2 3 4"]);
}

#[test]
fn onerror_may_still_answer_and_close_ends_the_worker() {
    for handler in [
        "onerror = (message) => postMessage(message)",
        "addEventListener('error', (event) => postMessage(event.message))",
    ] {
        let mut bot = worker(&format!("{handler}; onmessage = () => {{ throw new Error('x') }}"));
        assert_eq!(summary(&bot.ask("")), "Uncaught Error: x, exception");
    }
    let mut bot = worker("onmessage = () => { close(); postMessage(1); }");
    assert_eq!([(); 2].map(|()| summary(&bot.ask(""))), ["1", "none, no reply"]);
}

#[test]
fn the_clock_starts_in_2020() {
    let source = "console.log(new Date().toISOString(), Date.now(), new (new Date().constructor)().getHours(), new Date(5) instanceof Date)";
    let log = Tested::new(&Entry::new("bot", "js", source)).ask("").log;
    assert_eq!(log, ["2020-01-01T00:00:00.000Z 1577836800000 0 true"]);
}

#[test]
fn an_answer_counts_if_it_is_due_within_the_allowance() {
    for (handler, expected) in [
        ("() => setTimeout(answer, 2000)", "1"),
        (
            "async () => { await new Promise((wake) => setTimeout(wake, 999)); await null; answer(); }",
            "1",
        ),
        (
            "() => { asked = true; }; let asked = false; setInterval(() => { if (asked) answer(); asked = false; }, 10)",
            "1",
        ),
        ("() => setTimeout(answer, 2001)", "none, no reply"),
        ("() => setTimeout(() => setTimeout(answer, 1500), 1500)", "none, no reply"),
        (
            "async () => { for (let i = 0; i < 30; i++) await new Promise((wake) => setTimeout(wake, 100)); answer(); }",
            "none, no reply",
        ),
        ("async () => { await null; throw new Error('rejected'); }", "none, exception"),
    ] {
        let mut bot =
            worker(&format!("const answer = () => postMessage(1); onmessage = {handler};"));
        // A late answer to one question is not taken for that to the next.
        assert_eq!([(); 3].map(|()| summary(&bot.ask(""))), [expected; 3], "{handler}");
    }
}

#[test]
fn only_the_first_message_after_a_question_is_its_answer() {
    let mut bot = worker(
        "postMessage('at load');
        onmessage = ({ data }) => data === 'notice' ? postMessage('event') : setTimeout(() => {
          postMessage(data);
          postMessage('second');
          setTimeout(() => postMessage('third'));
        }, 5);",
    );
    assert_eq!(
        ["a", "b"].map(|question| summary(&bot.ask_after(&["notice"], question))),
        ["a", "b"]
    );
}

#[test]
fn an_exception_at_load_or_in_a_notice_is_a_fault_that_costs_no_answer() {
    let mut bot = worker(
        "onmessage = ({ data }) => { if (data === 'notice') throw 1; postMessage(data); }; throw 2;",
    );
    assert_eq!(summary(&bot.ask_after(&["notice"], "a")), "a, exception, exception");
}

#[test]
fn nothing_survives_from_one_match_to_the_next() {
    let source = "const seen = [self.mark, [].mark]; self.mark = Array.prototype.mark = 1; onmessage = () => postMessage(seen);";
    let (runtimes, entry) = (Runtimes::new(settings()), Entry::new("bot", "js", source));
    let engines = [Default::default()].into_iter().chain(has_jit().then(on_jit));
    for options in engines.flat_map(|options| vec![options; 3]) {
        let mut bot = runtimes.start_with(&HOSTING, &entry, &Seed::new("1"), 0, options).unwrap();
        let reply = bot.ask(&Request::new(Some(b""), 99, std::time::Duration::from_secs(1)));
        assert_eq!(summary(&reply.unwrap()), "[null,null]");
    }
}

#[test]
fn a_bot_keeps_its_memory_after_an_overrun_and_gets_a_fresh_vm_after_a_kill() {
    for (trouble, count) in [("for (;;);", "2"), ("for (;;) new Promise(() => { for (;;); })", "1")]
    {
        let source = format!(
            "let asked = 0; onmessage = ({{ data }}) => {{ asked++; if (data) {trouble}; postMessage(asked); }};"
        );
        let mut bot = Tested::new(&Entry::new("bot", "js", source));
        assert_eq!([summary(&bot.ask("hang")), summary(&bot.ask(""))], ["none, timeout", count]);
    }
}

#[test]
fn a_log_is_capped() {
    let mut bot = worker(
        "onmessage = () => { for (let i = 0; i < 100; i++) console.log('x'.repeat(5000)); postMessage(1); };",
    );
    let replies = [(); 4].map(|()| bot.ask(""));
    let log: Vec<_> = replies.iter().flat_map(|reply| reply.log.clone()).collect();
    assert!(log.concat().len() < 270_000 && log.last().unwrap().contains("the rest is dropped"));
    assert_eq!(replies.each_ref().map(summary), ["1"; 4]);
}
