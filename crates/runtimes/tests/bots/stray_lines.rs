//! A program that prints more than its answers.
#![cfg(target_os = "linux")]

use crate::support::{Tested, folder, python_program, summary};

/// The answers to four questions. The program does `stray` before it answers the second.
fn answers(stray: &str) -> [String; 4] {
    let mut bot = Tested::new(&python_program("", &format!("if '2' in line: {stray}")));
    ["[1]", "[2]", "[3]", "[4]"].map(|question| summary(&bot.ask(question)))
}

#[test]
fn a_stray_line_that_is_no_answer_costs_nothing() {
    for stray in [
        "print('thinking', flush=True); time.sleep(0.05)",
        "print(7, flush=True); sum(range(3000000))",
        "print('a\\nb\\n\\n[DEBUG] c')",
    ] {
        assert_eq!(answers(stray), ["[1]", "[2]", "[3]", "[4]"], "{stray}");
    }
}

#[test]
fn one_that_looks_like_an_answer_costs_one_turn() {
    assert_eq!(answers("print('[9]', flush=True); time.sleep(0.05)"), ["[1]", "[9]", "[3]", "[4]"]);
}

#[test]
fn a_byte_order_mark_and_crlf_are_no_fault() {
    let script = r"printf '\357\273\277ready\r\n'; while read -r line; do printf '\357\273\277%s\r\n' $line; done";
    let mut bot =
        Tested::new(&folder(&[("bot.toml", "run = ['sh', 'bot.sh']"), ("bot.sh", script)]));
    assert_eq!(["[1]", "[2]"].map(|question| summary(&bot.ask(question))), ["[1]", "[2]"]);
}

#[test]
fn a_flood_of_errors_is_counted_only_so_far() {
    let reply = Tested::new(&python_program("", "print('!error x\\n' * 100000)")).ask("[1]");
    let count: u32 = reply.faults.iter().map(|fault| fault.times).sum();
    assert_eq!((count, reply.answer), (17, Some("[1]".into())));
}
