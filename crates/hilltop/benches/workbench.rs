//! How soon the workbench answers. `docs/performance.md` says how to run it.

mod common;

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::common::{hilltop, judge, median, time};

fn main() -> Result<()> {
    let round = |_| {
        let (folder, mut node) = (tempfile::tempdir()?, Command::new("node"));
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/browser/workbench.js"));
        let timed = time(node.env("HILLTOP", hilltop("").get_program()).current_dir(&folder))?;
        println!(
            "  {} in {:.0} s and {:.0} MB",
            timed.stdout.trim(),
            timed.seconds,
            timed.megabytes
        );
        Ok(serde_json::from_str::<BTreeMap<String, f64>>(&timed.stdout)?)
    };
    let rounds = (0..3).map(round).collect::<Result<Vec<_>>>()?;
    let mut met = true;
    for what in rounds[0].keys() {
        let most = if what.ends_with("fight") { 2000.0 } else { 100.0 };
        met &=
            judge(&format!("ms, {what}"), median(rounds.iter().map(|round| round[what])), ..most);
    }
    ensure!(met, "a target was missed");
    Ok(())
}
