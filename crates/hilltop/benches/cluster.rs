//! Two workers beside a local run, and what the server carries. `docs/performance.md` says how to run it.

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::common::{hilltop, judge, median, time};

const CONTESTS: [(&str, &str, Option<f64>); 3] = [
    ("Code Bots", "run codebots --rounds 200", Some(85.0)),
    (
        "Worker Wars duels",
        "run workerwars example:Avenger example:Duellist --rounds 1500",
        Some(50.0),
    ),
    // These take no time, so they show the most that the coordinator and the server can pass.
    (
        "empty matches",
        "run codebots example:Pebble example:Turret --set turns=1 --set copies=1 --rounds 50000",
        None,
    ),
];

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Starts a program, and gives the lines that it logs until it is ready.
fn start(command: &mut Command) -> Result<(Running, Vec<String>)> {
    let mut running = Running(
        command
            .stderr(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {command:?}"))?,
    );
    let mut lines =
        BufReader::new(running.0.stderr.take().context("no log")?).lines().map_while(Result::ok);
    let early = lines.by_ref().take_while(|line| !line.contains("is ready")).collect();
    std::thread::spawn(|| lines.count());
    Ok((running, early))
}

/// The messages and the bytes that have gone into the server and out of it.
fn traffic(monitor: &str) -> Result<[f64; 2]> {
    let (mut stream, mut response) = (TcpStream::connect(monitor)?, String::new());
    stream.write_all(b"GET /varz HTTP/1.0\r\n\r\n")?;
    stream.read_to_string(&mut response)?;
    let figures: Value =
        serde_json::from_str(response.split_once("\r\n\r\n").context("no figures")?.1)?;
    Ok(["msgs", "bytes"].map(|what| {
        ["in", "out"].iter().filter_map(|way| figures[format!("{way}_{what}")].as_f64()).sum()
    }))
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (_server, log) = start(
        Command::new("nats-server")
            .args("-js -a 127.0.0.1 -p -1 -m -1 -sd".split(' '))
            .arg(folder.path()),
    )?;
    let address = |after| {
        log.iter()
            .find_map(|line| Some(line.split_once(after)?.1))
            .context("the server did not start")
    };
    let (cluster, monitor) =
        (format!("--cluster {}", address("client connections on ")?), address("http monitor on ")?);
    let _workers = [(); 2]
        .map(|()| start(&mut hilltop(&format!("worker -j1 {cluster}"))))
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    let mut met = true;
    for (what, line, target) in CONTESTS {
        let share = |_| {
            let (local, before) = (
                time(&mut hilltop(&format!("{line} --seed 1 --format json -j2")))?,
                traffic(monitor)?,
            );
            let (remote, after) = (
                time(&mut hilltop(&format!("{line} --seed 1 --format json {cluster}")))?,
                traffic(monitor)?,
            );
            ensure!(local.stdout == remote.stdout, "the cluster changed the results");
            let matches = local.stdout.matches("\"reproducible\"").count() as f64;
            let [messages, bytes] = [0, 1].map(|kind| (after[kind] - before[kind]) / matches);
            let (rate, megabytes) = (matches / remote.seconds, remote.megabytes);
            println!(
                "  {rate:.0} matches a second, each {messages:.2} messages and {bytes:.0} bytes; {megabytes:.0} MB"
            );
            Ok(100.0 * local.seconds / remote.seconds)
        };
        let shares = (0..5).map(share).collect::<Result<Vec<_>>>()?;
        if let Some(target) = target {
            met &= judge(
                &format!("{what}, per cent of a local run's speed"),
                median(shares),
                target..,
            );
        }
    }
    ensure!(met, "a target was missed");
    Ok(())
}
