//! The size and speed of large replays. `docs/performance.md` says how to run it.

mod common;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::common::{hilltop, judge, median, time};

#[derive(Parser)]
struct Arguments {
    /// A folder with the 18 Code Bots entries
    #[arg(long)]
    entries: PathBuf,
    /// A folder with settler-whale.js, settler-shark.js and settler-squid.js
    #[arg(long)]
    bots: PathBuf,
    /// Another build of hilltop, against which matches that are not filmed are timed
    #[arg(long)]
    baseline: Option<PathBuf>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Arguments { entries, bots, baseline, .. } = Arguments::parse();
    let folder = tempfile::tempdir()?;
    let [replay, page] = ["a.replay", "a.html"].map(|name| folder.path().join(name));
    let settlers = ["whale", "shark", "squid"].map(|name| bots.join(format!("settler-{name}.js")));
    let games = [("codebots --edition classic", &[entries][..]), ("deepsea", &settlers)];
    let mut met = true;
    for (game, entries) in games {
        let line = format!("play {game} --seed 1 --format json");
        let filmed = time(hilltop(&line).args(entries).arg("--replay").arg(&replay))?;
        println!("{game}: filmed in {:.1} s with {:.0} MB", filmed.seconds, filmed.megabytes);
        time(hilltop("view --html").args([&page, &replay]))?;
        met &= judge("  MB as HTML", page.metadata()?.len() as f64 / 1e6, ..=10.0);
        let watch = |_| {
            let watched = time(Command::new("node").arg("benches/browser/replay.js").arg(&page))?;
            Ok(serde_json::from_str::<[f64; 2]>(&watched.stdout)?)
        };
        let times = (0..3).map(watch).collect::<Result<Vec<_>>>()?;
        met &= judge("  ms to open", median(times.iter().map(|time| time[0])), ..2000.0);
        met &=
            judge("  ms for the slowest seek", median(times.iter().map(|time| time[1])), ..200.0);

        if let Some(baseline) = &baseline {
            let ratio = |_| {
                let theirs = time(Command::new(baseline).args(line.split(' ')).args(entries))?;
                Ok(time(hilltop(&line).args(entries))?.seconds / theirs.seconds)
            };
            let ratios = (0..7).map(ratio).collect::<Result<Vec<_>>>()?;
            met &= judge("  time unfilmed, against the baseline", median(ratios), ..1.05);
        }
    }
    ensure!(met, "a target was missed");
    Ok(())
}
