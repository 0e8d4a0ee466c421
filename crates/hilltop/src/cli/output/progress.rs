//! The progress bar. It is drawn on standard error, and only if that is a terminal.

use hilltop_engine::Seed;
use hilltop_engine::text::{printable, shorten};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::terminal;

const STEPS: u64 = 10_000;

/// Clears itself when dropped.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    /// The seed is shown so that an interrupted run can be repeated.
    pub(crate) fn new(seed: &Seed) -> Self {
        let style =
            ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}%, {eta} left {msg}");
        let bar = ProgressBar::new(STEPS)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_prefix(format!("seed {}", printable(&shorten(seed.text(), 30))))
            .with_finish(ProgressFinish::AndClear);
        Self(bar)
    }

    /// Takes the bar off the screen while `print` runs.
    pub(crate) fn make_way<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    pub(crate) fn update(&self, crate::Progress { share, activity, .. }: &crate::Progress) {
        for warning in &activity.warnings {
            self.make_way(|| terminal::warning(warning));
        }
        if self.0.message() != activity.summary {
            self.0.set_message(printable(&activity.summary));
        }
        self.show(*share);
    }

    pub(crate) fn show(&self, share: f64) {
        self.0.set_position((share * STEPS as f64) as u64);
    }
}
