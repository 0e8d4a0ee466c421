//! Deep Sea beside a Node controller. `docs/performance.md` says how to run it.

mod common;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;
use tempfile::TempDir;

use crate::common::{hilltop, judge, keep_to_one_core, median, time};

const SPECIES: [(&str, u8); 3] = [("whale", 16), ("shark", 8), ("squid", 0)];

#[derive(Parser)]
struct Arguments {
    /// The Node controller, which takes an edition, a number of games and the bots
    #[arg(long)]
    baseline: PathBuf,
    /// A folder with settler-whale.js, settler-shark.js and settler-squid.js
    #[arg(long)]
    bots: PathBuf,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn build_settlers(folder: &TempDir) -> Result<Vec<PathBuf>> {
    time(hilltop("new deepsea settler --lang c").current_dir(folder))?;
    fs::write(folder.path().join("settler.c"), include_str!("settler.c"))?;
    let build = |(species, floor)| {
        let module = folder.path().join(format!("settler-{species}.wasm"));
        let mut clang = Command::new("clang");
        clang
            .args(["--target=wasm32-wasi", "-O2", "-mexec-model=reactor", "settler.c", "-o"])
            .arg(&module);
        time(
            clang
                .args([format!("-DSPECIES=\"{species}\""), format!("-DFLOOR={floor}")])
                .current_dir(folder),
        )
        .map(|_| module)
    };
    SPECIES.into_iter().map(build).collect()
}

/// Nanoseconds for each decision, and the megabytes of the largest process.
fn ours(bots: &[PathBuf], copies: usize, js: &str) -> Result<(f64, f64)> {
    let entries = bots.iter().cycle().take(bots.len() * copies);
    let timed = time(
        hilltop("run deepsea --rounds 1 --jobs 1 --seed 1 --format json --js")
            .arg(js)
            .args(entries),
    )?;
    let report: Value = serde_json::from_str(&timed.stdout)?;
    Ok((
        timed.seconds * 1e9 / report["figures"]["decisions"].as_f64().context("no `decisions`")?,
        timed.megabytes,
    ))
}

fn main() -> Result<()> {
    let Arguments { baseline, bots, .. } = Arguments::parse();
    keep_to_one_core()?;
    let folder = TempDir::new()?;
    let (scripts, modules) = (
        SPECIES.map(|(species, _)| bots.join(format!("settler-{species}.js"))),
        build_settlers(&folder)?,
    );
    let both = || Ok([ours(&scripts, 1, "quickjs")?, ours(&modules, 1, "quickjs")?]);
    let jit = || (0..3).map(|_| ours(&scripts, 1, "jit")).collect::<Result<Vec<_>>>();

    // Hilltop runs before and after Node, as a machine's speed drifts.
    let (before, mut on_jit) = (both()?, jit()?);
    let node: Value = serde_json::from_str(
        &time(Command::new("node").arg(baseline).args(["odds", "1"]).args(&scripts))?.stdout,
    )?;
    let node = node["seconds"]
        .as_f64()
        .zip(node["decisions"].as_f64())
        .map(|(seconds, decisions)| seconds * 1e9 / decisions)
        .context("no figures from Node")?;
    on_jit.extend(jit()?);
    let after: Result<_> = both();
    println!("  Node: {node:.0} ns a decision");

    let cost = median(on_jit.iter().map(|run| run.0));
    println!(
        "  The JIT: {cost:.0} ns a decision, and {:.0} MB in the largest process",
        on_jit[0].1
    );
    let mut met = judge("The JIT, times faster than Node", node / cost, 15.0..);
    let languages = [("JavaScript", &scripts[..], 1.5, 4.0), ("WebAssembly", &modules, 15.0, 1.0)];
    for ((language, bots, target, processes), runs) in
        languages.into_iter().zip(before.into_iter().zip(after?))
    {
        let (cost, megabytes) = (median([runs.0.0, runs.1.0]), runs.0.1.max(runs.1.1));
        println!("  {language}: {cost:.0} ns a decision");
        met &= judge(&format!("{language}, times faster than Node"), node / cost, target..);
        met &= judge(
            &format!("{language}, MB if every process were the largest"),
            megabytes * processes,
            ..200.0,
        );
        met &= judge(
            &format!("{language}, cost with 30 entries against 3"),
            ours(bots, 10, "quickjs")?.0 / cost,
            ..2.0,
        );
    }
    ensure!(met, "a target was missed");
    Ok(())
}
