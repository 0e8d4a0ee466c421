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
    // It answers each question at once, while its child spins.
    let mut bot = hurried("if os.fork() == 0:\n  while True: pass", "pass");
    bot.ask("1");
    std::thread::sleep(Duration::from_millis(1500));
    assert_eq!(summary(&bot.ask("2")), "none, timeout");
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
