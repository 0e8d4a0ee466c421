//! Bots that think, on the JIT and in their own contest's controller. `docs/performance.md` says how to run it.

#[expect(dead_code)]
mod common;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::common::{hilltop, judge, keep_to_one_core, median, time};

#[derive(Parser)]
struct Arguments {
    /// The contest's own controller, set to play one match
    #[arg(long)]
    controller: PathBuf,
    /// A folder with each of its entries in a file
    #[arg(long)]
    entries: PathBuf,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Arguments { controller, entries, .. } = Arguments::parse();
    let game = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/final-exam");
    keep_to_one_core()?;
    let round = |seed| {
        let theirs = time(Command::new("node").arg(&controller))?.seconds;
        let mut command = hilltop(&format!("run --rounds 1 --jobs 1 --seed {seed}"));
        let ours = time(command.arg(game).arg(&entries))?.seconds;
        println!("  seconds for a match: the controller {theirs:.1}, Hilltop {ours:.1}");
        Ok(ours / theirs)
    };
    let ratios = (0..3).map(round).collect::<Result<Vec<_>>>()?;
    ensure!(
        judge("times as long as the controller", median(ratios), ..=2.0),
        "the target was missed"
    );
    Ok(())
}
