//! The line protocol, and the time that a process is charged for.
#![cfg(target_os = "linux")]

use std::time::Duration;

use crate::support::{Tested, folder, python_program, summary};

fn hurried(setup: &str, turn: &str) -> Tested {
    let mut bot = Tested::new(&python_program(setup, turn));
    bot.allowance = Duration::from_millis(200);
    bot
}

#[test]
fn a_flood_on_standard_error_is_drained_into_a_capped_log() {
    let reply =
        Tested::new(&python_program("", "sys.stderr.write(('x' * 99 + '\\n') * 50000)")).ask("1");
    assert_eq!(summary(&reply), "1");
    assert!(
        reply.log.concat().len() < 300_000
            && reply.log.last().unwrap().contains("the rest is dropped")
    );
}

#[test]
fn standard_error_is_never_read_as_an_answer() {
    let reply = hurried("", "print(1, file=sys.stderr, flush=True); continue").ask("1");
    assert_eq!((summary(&reply), reply.log), ("none, timeout".into(), vec!["1".into()]));
}

#[test]
fn an_endless_line_is_cut_off() {
    let reply = Tested::new(&folder(&[(
        "bot.toml",
        "run = 'echo ready; read -r line; exec cat /dev/zero'",
    )]))
    .ask("1");
    assert_eq!(summary(&reply), "none, no reply");
    assert_eq!(reply.failure.unwrap().message, "its line was cut off after 65536 bytes");
}

#[test]
fn start_up_has_its_own_budget() {
    let burn = "while time.process_time() < 0.6: pass";
    assert_eq!(summary(&hurried(burn, "pass").ask("1")), "1");
    assert_eq!(summary(&hurried("", burn).ask("1")), "none, timeout");
}

#[test]
fn a_bot_is_charged_for_what_its_children_burn() {
    let burn = "os.system('python3 -c \"import time\nwhile time.process_time() < 0.6: pass\"')"
        .replace('\n', "\\n");
    assert_eq!(summary(&hurried("", &burn).ask("1")), "none, timeout");
}

#[test]
fn a_bot_and_its_children_are_stopped_between_turns() {
    let setup = "import mmap\nticks = mmap.mmap(-1, 8)\nif os.fork() == 0:\n  while True: time.sleep(0.01); ticks[0] = min(ticks[0] + 1, 255)";
    let mut bot = Tested::new(&python_program(setup, "line = f'[{ticks[0]}]'; ticks[0] = 0"));
    bot.ask("[1]");
    std::thread::sleep(Duration::from_secs(1));
    let [ticks]: [u8; 1] = serde_json::from_slice(&bot.ask("[2]").answer.unwrap()).unwrap();
    assert!(ticks < 30, "it ran for {ticks} of 100 ticks");
}

#[test]
fn a_bot_that_never_answers_is_told_the_likely_reason() {
    for (turn, reason) in [
        ("print('[1]'); continue", "is its answer flushed"),
        ("print('[1]', end='', flush=True); continue", "must end in a newline"),
    ] {
        let message = hurried("", turn).ask("1").failure.unwrap().message;
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn a_crash_shows_its_error_and_not_its_last_line() {
    let turn =
        "print('ValueError: bad cell\\n    at main\\nRuntime v1', file=sys.stderr); sys.exit(1)";
    let message = Tested::new(&python_program("", turn)).ask("1").failure.unwrap().message;
    assert_eq!(message, "its process ended with exit status 1: ValueError: bad cell");
}

#[test]
fn a_bot_that_ends_gets_a_fault_and_a_fresh_start() {
    let mut bot = Tested::new(&python_program(
        "print('born', file=sys.stderr)",
        "if 'end' in line: sys.exit(7)",
    ));
    let (ended, next) = (bot.ask("end"), bot.ask("1"));
    assert_eq!(ended.failure.unwrap().message, "its process ended with exit status 7");
    assert_eq!((summary(&next), next.log), ("1".into(), vec!["born".into()]));
}
