//! A bot's total time in a match.

use std::time::Duration;

use hilltop_engine::{Entry, Fault};

use crate::support::{Tested, python_program};

/// How many questions it answers in 0.5 s, and the fault that it has from then on.
fn answered(entry: &Entry) -> (usize, Fault) {
    let mut bot = Tested::with_options(entry, |options| {
        options.time_limit = Some(Duration::from_millis(500))
    });
    let count = (0..100).take_while(|_| bot.ask("[1]").failure.is_none()).count();
    let fault = bot.ask("[1]").failure.unwrap();
    assert_eq!(fault.message, "it has used up its 0.5 s for the match");
    (count, fault)
}

#[test]
fn javascript_and_webassembly_run_out_at_the_same_point_on_any_machine() {
    let script = "onmessage = () => { for (let i = 0; i < 7e5; i++); postMessage(1); }";
    let module = r#"(module (memory (export "memory") 4)
      (func (export "hilltop_buffer") (param i32) (result i32) (i32.const 1024))
      (func (export "hilltop_handle") (param i32 i32 i32 i32) (result i32) (local $n i32)
        (loop (br_if 0 (i32.ne (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 10000000)))) (i32.const 1)))"#;
    for entry in [Entry::new("bot", "js", script), Entry::new("bot", "wat", module)] {
        let (count, fault) = answered(&entry);
        assert_eq!((count, fault.reproducible), (3, true));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_pays_for_its_sleep() {
    let (count, _) = answered(&python_program("", "time.sleep(0.15)"));
    assert!((1..=6).contains(&count), "{count}");
}
