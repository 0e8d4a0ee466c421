//! Times whole commands, so that Hilltop and its peers are measured alike.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

pub(crate) struct Timed {
    pub(crate) seconds: f64,
    /// The largest resident size of any one process.
    pub(crate) megabytes: f64,
    pub(crate) stdout: String,
}

pub(crate) fn hilltop(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hilltop"));
    command.args(arguments.split(' '));
    command
}

pub(crate) fn time(command: &mut Command) -> Result<Timed> {
    let started = Instant::now();
    let child = command.stdout(Stdio::piped()).spawn();
    let mut child = child.with_context(|| format!("cannot start {command:?}"))?;
    let mut stdout = String::new();
    child.stdout.take().context("no output")?.read_to_string(&mut stdout)?;
    let ended = child.wait4()?;
    ensure!(ended.status.success(), "{command:?} ended with {}", ended.status);
    Ok(Timed {
        seconds: started.elapsed().as_secs_f64(),
        megabytes: ended.rusage.maxrss as f64 / 1e6,
        stdout,
    })
}

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// Prints a figure beside its target, and says whether it is met.
pub(crate) fn judge(
    what: &str,
    figure: f64,
    target: impl std::ops::RangeBounds<f64> + std::fmt::Debug,
) -> bool {
    let met = target.contains(&figure);
    println!("{what}: {figure:.2} (target {target:?}: {})", if met { "met" } else { "MISSED" });
    met
}

/// Children inherit this, so the bots' processes and Node's helper threads share one core.
#[allow(dead_code, reason = "not every benchmark is of one core")]
pub(crate) fn keep_to_one_core() -> Result<()> {
    #[cfg(target_os = "linux")]
    {
        let mut core = rustix::thread::CpuSet::new();
        core.set(rustix::thread::sched_getcpu());
        rustix::thread::sched_setaffinity(None, &core)?;
    }
    Ok(())
}
