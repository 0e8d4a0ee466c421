//! Duels beside Node's worker threads. `docs/performance.md` says how to run it.

mod common;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;

use crate::common::{hilltop, judge, median, time};

const NODE_DUELS: f64 = 60.0;
const OUR_DUELS: f64 = 2000.0;

#[derive(Parser)]
struct Arguments {
    /// The Node controller, which takes a number of matches and two bots
    #[arg(long)]
    baseline: PathBuf,
    /// The bot that plays itself
    #[arg(long)]
    worker: PathBuf,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Arguments { baseline, worker, .. } = Arguments::parse();
    let round = |seed| {
        let node = time(
            Command::new("node")
                .arg(&baseline)
                .arg(NODE_DUELS.to_string())
                .args([&worker, &worker]),
        )?;
        let node_seconds = serde_json::from_str::<Value>(&node.stdout)?["seconds"]
            .as_f64()
            .context("no `seconds`")?;
        let line = format!("run workerwars --jobs 1 --rounds {} --seed {seed}", OUR_DUELS / 2.0);
        let ours = time(hilltop(&line).args([&worker, &worker]))?;
        let (theirs, rate) = (NODE_DUELS / node_seconds, OUR_DUELS / ours.seconds);
        println!(
            "  duels a second: Node {theirs:.1}, Hilltop {rate:.0} ({:.0} MB)",
            ours.megabytes
        );
        Ok(rate / theirs)
    };
    let ratios = (0..5).map(round).collect::<Result<Vec<_>>>()?;
    let met = judge("times as many duels as Node", median(ratios), 30.0..);

    let starter = |seed, language| {
        let file = format!(
            "{}/../../games/workerwars/bots/starter.{language}",
            env!("CARGO_MANIFEST_DIR")
        );
        let line = format!("run workerwars --jobs 1 --rounds 200 --seed {seed}");
        time(hilltop(&line).args([&file, &file])).map(|timed| timed.seconds)
    };
    let ratios = (0..5).map(|seed| Ok(starter(seed, "py")? / starter(seed, "js")?));
    let python = median(ratios.collect::<Result<Vec<_>>>()?);
    println!("the Python starter's duels, times as long as the JavaScript one's: {python:.1}");
    ensure!(met, "the target was missed");
    Ok(())
}
