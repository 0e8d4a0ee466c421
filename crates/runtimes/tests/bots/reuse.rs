//! What stays warm between matches must play as if it were new.

use std::time::Duration;

use hilltop_engine::{Entry, Hosting, Protocol, Reply, Request, Seed};
use hilltop_runtimes::Runtimes;

use crate::support::{settings, summary};

/// A Python bot defines `answer(line)`.
static HOSTING: Hosting = Hosting {
    protocol: Protocol::Messages,
    declarations: &[],
    python_helper: "__all__ = []\ndef adopt(bot, report): return lambda line: repr(bot.answer(line.strip()))",
};

fn play(runtimes: &Runtimes, entry: &Entry, seed: usize, questions: &[&str]) -> Vec<Reply> {
    let mut bot = runtimes.start(&HOSTING, entry, &Seed::new(seed.to_string()), 0).unwrap();
    let allowance = Duration::from_millis(300);
    let ask = |question: &&str| bot.ask(&Request::new(Some(question.as_bytes()), 9999, allowance));
    questions.iter().map(ask).map(Result::unwrap).collect()
}

/// After each of the `deeds`, a match of `probes` goes as it does with nothing before it.
#[track_caller]
fn assert_nothing_is_left(entry: &Entry, deeds: &[&str], probes: &[&str]) {
    let warm = Runtimes::new(settings());
    let fresh = [0, 1].map(|seed| play(&Runtimes::new(settings()), entry, seed, probes));
    assert!(fresh[0].iter().all(|reply| reply.answer.is_some()), "{fresh:?}");
    assert_ne!(fresh[0], fresh[1]);
    for (number, deed) in deeds.iter().enumerate() {
        play(&warm, entry, 9, &[deed]);
        assert_eq!(play(&warm, entry, number % 2, probes), fresh[number % 2], "after {deed}");
    }
}

#[test]
fn a_vm_is_restored_to_the_byte() {
    let deeds = [
        "0",
        "table.length = 0; Array.prototype.mark = self.mark = 1",
        "for (let i = 0; i < 1e5; i++) table.push({ i, text: 'x' + i })",
        "for (let i = 0; i < 1e5; i++) { const cycle = {}; cycle.next = cycle; }",
        "setInterval(() => table.push(1), 1), setTimeout(() => {}, 500)",
        "delete Math.random; delete self.console",
        "crypto = 1",
        "structuredClone(table)",
        "Date.now()",
        "Promise.reject(1); queueMicrotask(() => { throw 2; })",
        "console.log('x'.repeat(1e6)); close()",
        "for (;;);",
    ];
    // The clock is charged for each block of memory, so it tells of the whole state of the heap.
    let probes = [
        "[table.length, self.mark, [].mark, Math.random(), drawn, console.log('a')]",
        "performance.now(); for (let i = 0; i < 1e5; i++) table.push({ ['k' + i % 99]: i })",
        "let reads = 0; for (const now = performance.now(); now == performance.now(); ) reads++; [reads, Date.now()]",
    ];
    for top_level in ["0", "Math.random()", "Date.now()", "console.log('loaded')"] {
        let source = format!(
            "var table = Array.from({{ length: 1000 }}, (_, i) => [i]), drawn = {top_level};
             onmessage = ({{ data }}) => postMessage(eval(data));"
        );
        assert_nothing_is_left(&Entry::new("bot", "js", source), &deeds, &probes);
    }
}

const PYTHON: &str =
    "import builtins, fcntl, json, os, random, signal, subprocess, sys, threading, time
table, drawn = [], random.random()
print('loaded')
def answer(line): return eval(line)
";

#[test]
fn a_python_match_finds_nothing_of_the_one_before() {
    let deeds = [
        "table.append(1), setattr(builtins, 'mark', 1), setattr(json, 'mark', 1), os.environ.update(MARK='1')",
        "open('mark', 'w').close()",
        "open(os.environ['TMPDIR'] + '/mark', 'w').close()",
        "subprocess.Popen(['sh', '-c', 'sleep 0.05; echo late >&2; sleep 9'])",
        "threading.Thread(target=time.sleep, args=[9]).start()",
        "[os.set_blocking(descriptor, False) for descriptor in (2, 4)]",
        "os.chdir('/'), os.umask(0o777), signal.signal(signal.SIGTERM, signal.SIG_IGN)",
        "print('x' * 10 ** 6, end='')",
        "os._exit(3)",
    ];
    let probes = [
        "table, drawn, random.random(), os.environ['HILLTOP_SEED'], sys.argv[1:]",
        "hasattr(builtins, 'mark'), hasattr(json, 'mark'), 'MARK' in os.environ",
        "os.listdir(), os.listdir(os.environ['TMPDIR']), os.get_blocking(2), os.get_blocking(4)",
        "time.sleep(0.1), os.umask(0), signal.getsignal(15), signal.pthread_sigmask(0, [])",
    ];
    assert_nothing_is_left(&Entry::new("bot", "py", PYTHON), &deeds, &probes);
}

#[test]
fn python_starts_once_unless_its_server_is_lost() {
    let (runtimes, entry) = (Runtimes::new(settings()), Entry::new("bot", "py", PYTHON));
    let ids = || {
        let replies = play(&runtimes, &entry, 1, &["os.getpid()", "os.getppid()"]);
        [0, 1].map(|at| summary(&replies[at]).parse::<i32>().unwrap())
    };
    let ([first, server], [second, same]) = (ids(), ids());
    assert_ne!(first, second);
    assert_eq!(server, same);

    let crash = play(&runtimes, &entry, 1, &["__import__('ctypes').string_at(0)"]).remove(0);
    assert_eq!(crash.failure.unwrap().message, "its process ended with signal 11");
    assert_ne!(ids()[1], server);
}

#[test]
fn what_a_python_helper_says_to_a_notice_is_no_answer() {
    let (runtimes, entry) = (Runtimes::new(settings()), Entry::new("bot", "py", PYTHON));
    let mut bot = runtimes.start(&HOSTING, &entry, &Seed::new("1"), 0).unwrap();
    let notices = ["table.append(7)".into(), "{}".into()];
    let request = Request::new(Some(b"table"), 99, Duration::from_secs(2));
    assert_eq!(summary(&bot.ask(&request.after(&notices)).unwrap()), "[7]");
}
