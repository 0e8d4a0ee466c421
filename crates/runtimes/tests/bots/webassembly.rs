//! The limits of a WebAssembly bot.

use std::time::Duration;

use hilltop_engine::{Entry, Reply};

use crate::support::{Tested, settings, summary};

/// A bot that runs `body`, and then answers 7.
fn module(imports: &str, body: &str) -> Both {
    seeded_module(imports, body, "1")
}

/// The same bot in this process and in a child.
struct Both([Tested; 2]);

impl Both {
    /// The two must agree, unless a real clock has had a say.
    #[track_caller]
    fn ask(&mut self, question: &str) -> Reply {
        let [here, isolated] = self.0.each_mut().map(|bot| bot.ask(question));
        assert_eq!(summary(&here), summary(&isolated));
        if !here.saw_real_clock && here.failure.as_ref().is_none_or(|fault| fault.reproducible) {
            assert_eq!(here, isolated);
        }
        isolated
    }
}

fn seeded_module(imports: &str, body: &str, seed: &str) -> Both {
    let text = format!(
        r#"(module {imports}
          (memory (export "memory") 4)
          (func (export "hilltop_buffer") (param i32) (result i32) (i32.const 1024))
          (func $handle (export "hilltop_handle") (param i32 i32 i32 i32) (result i32)
            {body}
            (i32.store8 (local.get 2) (i32.const 55))
            (i32.const 1)))"#
    );
    Both([false, true].map(|is_isolated| {
        let mut settings = settings();
        settings.isolates_webassembly = is_isolated;
        let mut bot = Tested::with(settings, &Entry::new("bot", "wat", text.clone()), seed);
        bot.allowance = Duration::from_millis(500);
        bot
    }))
}

#[test]
fn fuel_and_the_memory_cap_hold() {
    let random = r#"(import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))"#;
    for (imports, body, expected) in [
        ("", "", "7"),
        ("", "(return (i32.const 0))", "none, no reply"),
        ("", "(loop (br 0))", "none, timeout"),
        (
            "",
            "(drop (memory.grow (i32.const 1000))) (loop (memory.fill (i32.const 0) (i32.const 1) (i32.const 60000000)) (br 0))",
            "none, timeout",
        ),
        (
            random,
            "(loop (drop (call $random (i32.const 0) (i32.const 0))) (br 0))",
            "none, timeout",
        ),
        (random, "(drop (call $random (i32.const -1) (i32.const 9)))", "none, crash"),
        (
            "",
            "(loop (br_if 0 (i32.ne (memory.grow (i32.const 100)) (i32.const -1)))) unreachable",
            "none, out of memory",
        ),
        (
            "",
            "(drop (call $handle (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0)))",
            "none, crash",
        ),
    ] {
        let mut bot = module(imports, body);
        for reply in [bot.ask(""), bot.ask("")] {
            assert_eq!(summary(&reply), expected, "{body}");
            assert!(reply.failure.is_none_or(|fault| fault.reproducible), "{body}");
        }
    }
}

#[test]
fn processor_time_ends_what_fuel_undercounts() {
    let body = format!("(loop {} (br 0))", "(drop (memory.grow (i32.const 9999))) ".repeat(50));
    let reply = module("", &body).ask("");
    assert_eq!(
        (summary(&reply).as_str(), reply.failure.unwrap().reproducible),
        ("none, timeout", false)
    );
}

const CLOCK: &str = r#"(import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))"#;

#[test]
fn a_module_with_a_main_has_it_run_first() {
    let exit = r#"(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))"#;
    for end in ["", "(call $exit (i32.const 0))"] {
        let start = format!(
            r#"{exit} (func (export "_start") (i32.store (i32.const 0) (i32.const 1)) {end})"#
        );
        let body = "(if (i32.eqz (i32.load (i32.const 0))) (then unreachable))";
        assert_eq!(summary(&module(&start, body).ask("")), "7", "{end}");
    }
}

#[test]
fn assemblyscript_can_log_and_abort() {
    let imports = r#"(import "env" "console.log" (func $log (param i32))) (import "env" "abort" (func $abort (param i32 i32 i32 i32))) (data (i32.const 12) "\04\00\00\00n\00o\00")"#;
    let reply =
        module(imports, "(call $log (i32.const 16)) (call $abort (i32.const 16) (i32.const 16) (i32.const 3) (i32.const 4))")
            .ask("");
    assert_eq!(reply.log, ["no"]);
    assert!(reply.failure.unwrap().message.starts_with("it aborted at no:3:4: no"));
}

#[test]
fn the_date_follows_the_seed() {
    let body =
        "(drop (call $clock (i32.const 0) (i64.const 0) (local.get 2))) (return (i32.const 8))";
    let second = |seed| {
        u64::from_le_bytes(
            seeded_module(CLOCK, body, seed).ask("").answer.unwrap().try_into().unwrap(),
        ) / 1_000_000_000
    };
    assert!(
        second("a") == second("a") && second("a") != second("b") && second("a") > 1_577_836_800
    );
}

#[test]
fn sleep_moves_the_clock_and_uses_the_allowance() {
    let imports = format!(
        r#"{CLOCK} (import "wasi_snapshot_preview1" "poll_oneoff" (func $poll (param i32 i32 i32 i32) (result i32)))"#
    );
    let sleep = |milliseconds: u64| {
        let body = format!(
            "(i64.store (i32.const 24) (i64.const {milliseconds}000000)) (drop (call $poll (i32.const 0) (i32.const 64) (i32.const 1) (i32.const 128)))
             (drop (call $clock (i32.const 1) (i64.const 0) (local.get 2))) (return (i32.const 8))"
        );
        module(&imports, &body)
            .ask("")
            .answer
            .map(|time| u64::from_le_bytes(time.try_into().unwrap()) / 1_000_000)
    };
    assert_eq!([sleep(300), sleep(600)], [Some(300), None]);
}

#[test]
fn half_the_allowance_is_safe_on_what_fuel_undercounts() {
    let body = format!(
        "(loop {} (drop (call $clock (i32.const 1) (i64.const 0) (i32.const 0))) (br_if 0 (i64.lt_u (i64.load (i32.const 0)) (i64.const 250000000))))",
        "(drop (memory.grow (i32.const 9999))) ".repeat(5000)
    );
    assert_eq!(summary(&module(CLOCK, &body).ask("")), "7");
}
