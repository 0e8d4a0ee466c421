//! A script game's calls beside a bare pipe, and beside one Python process. `docs/performance.md` says how to run it.

mod common;

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::common::{hilltop, judge, keep_to_one_core, median, time};

const CALLS: u32 = 200_000;
const REPETITIONS: usize = 5;
const HISTORY_MATCHES: u32 = 60;

const SMALL_CALLS: [(&str, &str, &str, f64); 2] = [
    (
        "js",
        "function play({ bots, options }) { let sum = 0; for (let n = 0; n < options.calls; n++) sum += bots[0].ask(n); return [sum]; }",
        "const choose = (n) => n % 2;",
        4.0,
    ),
    (
        "py",
        "def play(match): return [sum(match.bots[0].ask(n) for n in range(match.options['calls']))]",
        "def choose(n): return n % 2",
        8.0,
    ),
];

/// Both histories grow to 1,000 moves. `MOVE` makes a move of an answer.
const HISTORY_REFEREE: &str = "
def play(match):
    scores, history = [0, 0], [[], []]
    for _ in range(1000):
        for seat, answer in enumerate(match.ask_all([(history[0], history[1]), (history[1], history[0])])):
            scores[seat] += answer == 'D'
            history[seat].append(MOVE)
        match.show({'scores': scores})
    return scores
";

/// What is read, how a move is written, and the bot.
const HISTORY_BOTS: [(&str, &str, &str); 4] = [
    (
        "text, in a loop",
        "answer",
        "'D' if 2 * sum(1 for move in theirs if move == 'D') <= len(theirs) else 'C'",
    ),
    ("text, by `count`", "answer", "'D' if theirs.count('D') <= mine.count('C') else 'C'"),
    (
        "numbers, in a loop",
        "int(answer == 'D')",
        "'D' if 2 * sum(1 for move in theirs if move) <= len(theirs) else 'C'",
    ),
    (
        "pairs, in a loop",
        "(answer, 3)",
        "'D' if 2 * sum(1 for move, _ in theirs if move == 'D') <= len(theirs) else 'C'",
    ),
];

const ONE_PROCESS: &str = "
import sys
from g.referee import play
from Bot import choose
class Match:
    def ask_all(self, arguments): return [choose(*each) for each in arguments]
    def show(self, frame): pass
print(sum(sum(play(Match())) for _ in range(int(sys.argv[1]))) / int(sys.argv[1]) / 2)
";

fn main() -> Result<()> {
    if env::args().any(|argument| argument == "--echo") {
        let mut message = [0; 16];
        while rustix::io::read(rustix::stdio::stdin(), &mut message)? > 0 {
            rustix::io::write(rustix::stdio::stdout(), &message)?;
        }
        return Ok(());
    }
    keep_to_one_core()?;
    let folder = tempfile::tempdir()?;
    env::set_current_dir(&folder)?;
    fs::create_dir("g")?;
    ensure!([small_calls()?, histories()?, memory()?] == [true; 3], "a target was missed");
    Ok(())
}

fn write_game(settings: &str, extension: &str, referee: &str, bot: &str) -> Result<()> {
    fs::write("g/game.toml", format!("referee = 'referee.{extension}'\n{settings}"))?;
    fs::write(Path::new("g/referee").with_extension(extension), referee)?;
    Ok(fs::write(Path::new("Bot").with_extension(extension), bot)?)
}

/// In seconds.
fn pipe_round_trip() -> Result<f64> {
    let mut echo = Command::new(env::current_exe()?)
        .arg("--echo")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (mut input, mut output) = echo.stdin.take().zip(echo.stdout.take()).context("no pipes")?;
    let (started, mut message) = (Instant::now(), [0; 16]);
    for _ in 0..CALLS {
        input.write_all(&message).and_then(|()| output.read_exact(&mut message))?;
    }
    let seconds = started.elapsed().as_secs_f64() / f64::from(CALLS);
    drop(input);
    Ok(echo.wait().map(|_| seconds)?)
}

fn small_calls() -> Result<bool> {
    let mut met = true;
    for (extension, referee, bot, target) in SMALL_CALLS {
        write_game("seats = 1\n[options]\ncalls = 2", extension, referee, bot)?;
        let play = |calls: u32| {
            let played = time(&mut hilltop(&format!(
                "play g Bot.{extension} --set calls={calls} --format csv"
            )))?;
            ensure!(played.stdout.contains(&format!("Bot,{},", calls / 2)), "a call went wrong");
            Ok(played.seconds)
        };
        let ratios = (0..REPETITIONS).map(|_| {
            let (pipe, call) = (pipe_round_trip()?, (play(CALLS)? - play(2)?) / f64::from(CALLS));
            println!("  a call {:.1} µs, a pipe {:.1} µs", 1e6 * call, 1e6 * pipe);
            Ok(call / pipe)
        });
        met &= judge(
            &format!("a small call in .{extension}, in pipe round trips"),
            median(ratios.collect::<Result<Vec<_>>>()?),
            ..=target,
        );
    }
    Ok(met)
}

fn histories() -> Result<bool> {
    let mut met = true;
    for (what, as_move, answer) in HISTORY_BOTS {
        let (referee, bot) = (
            HISTORY_REFEREE.replace("MOVE", as_move),
            format!("def choose(mine, theirs): return {answer}"),
        );
        write_game("", "py", &referee, &bot)?;
        let ratios = (0..3).map(|_| {
            let theirs = time(Command::new("python3").args([
                "-B",
                "-c",
                ONE_PROCESS,
                &HISTORY_MATCHES.to_string(),
            ]))?;
            let ours = time(&mut hilltop(&format!(
                "run g Bot.py Bot.py -j1 --rounds {} --format csv",
                HISTORY_MATCHES / 2
            )))?;
            let score: f64 = theirs.stdout.trim().parse()?;
            ensure!(ours.stdout.contains(&format!("Bot,{score},")), "the scores differ");
            println!(
                "  one process {:.2} s, Hilltop {:.2} s ({:.0} MB)",
                theirs.seconds, ours.seconds, ours.megabytes
            );
            Ok(ours.seconds / theirs.seconds)
        });
        met &= judge(
            &format!("histories of {what}, against one process"),
            median(ratios.collect::<Result<Vec<_>>>()?),
            ..=5.0,
        );
    }
    Ok(met)
}

/// The resident megabytes of a process and all its descendants.
fn megabytes(root: i32) -> Result<f64> {
    let all = Vec::from_iter(
        procfs::process::all_processes()?.filter_map(|process| process.ok()?.stat().ok()),
    );
    let (mut family, mut pages) = (vec![root], 0);
    while let Some(member) = family.pop() {
        pages += all.iter().filter(|stat| stat.pid == member).map(|stat| stat.rss).sum::<u64>();
        family.extend(all.iter().filter(|stat| stat.ppid == member).map(|stat| stat.pid));
    }
    Ok((pages * procfs::page_size()) as f64 / 1e6)
}

fn memory() -> Result<bool> {
    let mut met = true;
    for (extension, referee, bot, _) in SMALL_CALLS {
        write_game("seats = 1\n[options]\ncalls = 20", extension, referee, bot)?;
        let mut contest = hilltop(&format!("run g Bot.{extension} -j1 --rounds 10000"))
            .stdout(Stdio::null())
            .spawn()?;
        let (started, mut readings) = (Instant::now(), Vec::new());
        while contest.try_wait()?.is_none() {
            readings.push(megabytes(contest.id() as i32)?);
            std::thread::sleep(Duration::from_millis(100));
        }
        ensure!(contest.wait()?.success(), "the contest failed");
        let fifths = Vec::from_iter(
            readings.chunks(readings.len().div_ceil(5)).map(|part| median(part.iter().copied())),
        );
        println!(
            "  {:.1} s; megabytes in each fifth: {fifths:.1?}",
            started.elapsed().as_secs_f64()
        );
        met &= judge(
            &format!("memory over 10,000 matches in .{extension}, last against first"),
            fifths[fifths.len() - 1] / fifths[0],
            ..=1.1,
        );
    }
    Ok(met)
}
