//! Code Bots beside the 2014 controller. `docs/performance.md` says how to run it.

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::common::{Timed, hilltop, judge, median, time};

/// In 10 rounds of 5,000 turns with 50 copies, for each entry.
const BOT_TURNS: f64 = 10.0 * 5000.0 * 50.0;

const JAR_SLICE: Duration = Duration::from_secs(3);

#[derive(Parser)]
struct Arguments {
    /// The path of CodeBots2.jar
    #[arg(long)]
    jar: PathBuf,
    /// A folder with the entries of the 2014 contest
    #[arg(long)]
    entries: PathBuf,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

/// A folder whose `bots` holds `copies` of each entry that is not called `without`.
fn field(entries: &Path, copies: u32, without: &str) -> Result<(TempDir, f64)> {
    let folder = TempDir::new()?;
    let bots = folder.path().join("bots");
    fs::create_dir(&bots)?;
    for file in fs::read_dir(entries)? {
        let path = file?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        for copy in (0..copies).filter(|_| name != without) {
            fs::copy(&path, bots.join(format!("{name}{copy}.txt")))?;
        }
    }
    Ok((folder, fs::read_dir(bots)?.count() as f64))
}

fn ours(field: &TempDir, flags: &str) -> Result<Timed> {
    let timed = time(
        hilltop(&format!("run codebots bots --edition classic --seed 1 {flags}"))
            .current_dir(field),
    )?;
    ensure!(timed.stdout.contains("Place"), "Hilltop printed no standings");
    Ok(timed)
}

/// How many times faster Hilltop is. A shared machine's speed drifts from minute to minute, so the
/// two take turns: every few seconds the jar is paused while Hilltop plays its whole contest.
fn against_jar(arguments: &Arguments, without: &str, java_flags: &[&str]) -> Result<f64> {
    let (field, entries) = field(&arguments.entries, 1, without)?;
    let mut java = Command::new("java");
    java.args(java_flags)
        .arg("-jar")
        .arg(arguments.jar.canonicalize()?)
        .arg("T")
        .current_dir(&field);
    let mut jar = java.stdout(Stdio::null()).spawn().context("cannot start java")?;
    let (mut jar_seconds, mut our_rates) = (0.0, Vec::new());
    let status = loop {
        let resumed = Instant::now();
        while jar.try_wait()?.is_none() && resumed.elapsed() < JAR_SLICE {
            sleep(Duration::from_millis(10));
        }
        jar_seconds += resumed.elapsed().as_secs_f64();
        if let Some(status) = jar.try_wait()? {
            break status;
        }
        kill_process(Pid::from_child(&jar), Signal::STOP)?;
        let timed = ours(&field, "--jobs 1");
        kill_process(Pid::from_child(&jar), Signal::CONT)?;
        our_rates.push(timed?.seconds.recip());
    };
    ensure!(status.success() && !our_rates.is_empty(), "the jar ended early, with {status}");

    // The jar's time is its work over its mean speed, so ours is found from our mean speed too.
    let seconds = our_rates.len() as f64 / our_rates.iter().sum::<f64>();
    let [theirs, ours] =
        [jar_seconds, seconds].map(|seconds| seconds * 1e9 / (entries * BOT_TURNS));
    println!(
        "  {entries} entries, java {java_flags:?}: jar {jar_seconds:.1} s ({theirs:.0} ns a bot-turn), Hilltop {seconds:.2} s ({ours:.1} ns)"
    );
    Ok(jar_seconds / seconds)
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut met = judge("times faster than the jar", against_jar(&arguments, "", &[])?, 100.0..);
    println!("the same without Borg: {:.2}", against_jar(&arguments, "Borg", &[])?);
    let no_traces = against_jar(&arguments, "", &["-XX:-StackTraceInThrowable"])?;
    println!("the same with the jar's stack traces off: {no_traces:.2}");

    let (small, large) =
        (field(&arguments.entries, 1, "")?.0, field(&arguments.entries, 10, "")?.0);
    let runs = (0..7).map(|_| {
        Ok([
            ours(&small, "--jobs 1")?,
            ours(&small, "--jobs 2")?,
            ours(&large, "--jobs 1 --rounds 1")?,
        ])
    });
    let runs = runs.collect::<Result<Vec<_>>>()?;
    met &= judge(
        "two jobs against one",
        median(runs.iter().map(|[one, two, _]| one.seconds / two.seconds)),
        1.7..,
    );
    met &= judge(
        "peak MB with two jobs",
        median(runs.iter().map(|[_, two, _]| two.megabytes)),
        ..50.0,
    );
    let scaling = median(runs.iter().map(|[one, _, tenfold]| tenfold.seconds / one.seconds));
    met &= judge("time per bot-turn with ten times the entries", scaling, ..2.0);
    let short = ours(&small, "--jobs 1 --rounds 500 --set turns=500 --set copies=10")?.seconds;
    let long = median(runs.iter().map(|[one, ..]| one.seconds));
    println!("time per bot-turn in short matches, against full ones: {:.2}", short / long);
    ensure!(met, "a target was missed");
    Ok(())
}
