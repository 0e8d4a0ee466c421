//! The limits of a WebAssembly bot.

use std::time::Duration;

use hilltop_engine::Entry;

use crate::support::{Tested, summary};

/// A bot that runs `body`, and then answers 7.
fn module(imports: &str, body: &str) -> Tested {
    let text = format!(
        r#"(module {imports}
          (memory (export "memory") 4)
          (func (export "hilltop_buffer") (param i32) (result i32) (i32.const 1024))
          (func $handle (export "hilltop_handle") (param i32 i32 i32 i32) (result i32)
            {body}
            (i32.store8 (local.get 2) (i32.const 55))
            (i32.const 1)))"#
    );
    let mut bot = Tested::new(&Entry::new("bot", "wat", text));
    bot.allowance = Duration::from_millis(500);
    bot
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
