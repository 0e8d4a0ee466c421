//! What storing costs, and reporting on a million matches. `docs/performance.md` says how to run it.

mod common;

use std::fs::File;

use anyhow::{Result, ensure};

use crate::common::{hilltop, judge, median, time};

const DUELS: &str = "run workerwars example:Avenger example:Duellist --seed 1";

fn main() -> Result<()> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let cost = |round: usize| {
        let line = format!("{DUELS} --rounds 1000");
        let plain = time(&mut hilltop(&line))?;
        let stored = time(hilltop(&line).arg("--db").arg(folder.path().join(round.to_string())))?;
        ensure!(plain.stdout == stored.stdout, "storing changed the standings");
        println!("  2,000 duels: {:.2} s, and {:.2} s stored", plain.seconds, stored.seconds);
        Ok(100.0 * (stored.seconds / plain.seconds - 1.0))
    };
    let costs = (0..7).map(cost).collect::<Result<Vec<_>>>()?;
    let mut met = judge("per cent more time when stored", median(costs), ..15.0);

    // Matches this short are quick to play, and as large to store as any with so many seats.
    let large = folder.path().join("large.db");
    let line = "run codebots example:Pebble example:Turret --set turns=1 --set copies=1 --rounds 1000000 --db";
    let filled = time(hilltop(line).arg(&large))?;
    let size = File::open(&large)?.metadata()?.len() as f64 / 1e6;
    println!("  a million matches: played in {:.0} s, {size:.0} MB on disk", filled.seconds);
    for format in ["table", "json"] {
        let report = time(hilltop(&format!("report --format {format}")).arg(&large))?;
        met &= judge(&format!("seconds to report as {format}"), report.seconds, ..5.0);
        met &= judge(&format!("MB to report as {format}"), report.megabytes, ..300.0);
    }
    ensure!(met, "a target was missed");
    Ok(())
}
