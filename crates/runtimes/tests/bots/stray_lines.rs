//! A program that prints more than its answers.
#![cfg(target_os = "linux")]

use std::time::Duration;

use hilltop_engine::Request;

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

/// One thread reads the questions, and another answers them.
fn threaded(turn: &str) -> Tested {
    let source = format!(
        "import queue, sys, threading, time\nlines = queue.Queue()\nthreading.Thread(target=lambda: [lines.put(line) for line in sys.stdin]).start()\nprint('ready', flush=True)\nwhile True:\n  line = lines.get()\n  {turn}\n  time.sleep(0.05)\n  print(line.strip(), flush=True)"
    );
    Tested::new(&folder(&[("bot.toml", "run = ['python3', 'bot.py']"), ("bot.py", &source)]))
}

#[test]
fn a_program_that_reads_while_it_thinks_does_not_fall_behind() {
    let mut bot = threaded("if '1' in line: print('thinking', flush=True)");
    assert_eq!(["[1]", "[2]"].map(|question| summary(&bot.ask(question))), ["[1]", "[2]"]);

    let mut bot = threaded("if '1' in line: print('[9]', flush=True)");
    assert_eq!(summary(&bot.ask("[1]")), "[9]");
    let mut request = Request::new(Some(b"[2]"), 99, bot.allowance);
    request.follows_invalid_answer = true;
    assert_eq!(
        [summary(&bot.bot.ask(&request).unwrap()), summary(&bot.ask("[3]"))],
        ["[2]", "[3]"]
    );
}

#[test]
fn text_is_the_answer_if_nothing_better_comes() {
    let mut bot = threaded("pass");
    bot.allowance = Duration::from_millis(500);
    assert_eq!(["a", "b"].map(|question| summary(&bot.ask(question))), ["a", "b"]);
}

#[test]
fn a_program_that_polls_is_not_charged_for_our_wait() {
    let source = "import os, sys, time\nos.set_blocking(0, False)\nprint('ready', flush=True)\nwhile True:\n  print(sys.stdin.buffer.readline().decode(), end='', flush=True)\n  time.sleep(0.005)";
    let entry = folder(&[("bot.toml", "run = ['python3', 'bot.py']"), ("bot.py", source)]);
    let mut bot = Tested::with_options(&entry, |options| {
        options.time_limit = Some(Duration::from_millis(1500))
    });
    assert_eq!([(); 6].map(|()| summary(&bot.ask("[1]"))), ["[1]"; 6]);
}
