//! Shows on standard error how a use case is going, and stops it on Ctrl-C.

use std::ops::ControlFlow;

use hilltop_engine::{Seed, Severity};

use super::progress::Progress;
use super::{curve, listed, terminal};
use crate::cli::interrupt::Interrupt;
use crate::{CurvePoint, Observer, Submissions};

/// The progress bar goes when this is dropped.
#[derive(Default)]
pub(crate) struct TerminalObserver {
    interrupt: Interrupt,
    bar: Option<Progress>,
    /// In a search, its best score so far.
    sparkline: String,
}

pub(crate) fn note_passed_over(submissions: &Submissions) {
    if !submissions.passed_over.is_empty() {
        let paths = submissions.passed_over.iter().map(|path| path.display().to_string());
        terminal::note(&format!("not entries, so left out: {}", listed(paths, 5)));
    }
}

impl TerminalObserver {
    /// Takes the bar off the screen, and gives the flag that Ctrl-C raises.
    pub(crate) fn finish(self) -> Interrupt {
        self.interrupt
    }
}

impl Observer for TerminalObserver {
    fn checked(&mut self, submissions: &Submissions) {
        note_passed_over(submissions);
        for submission in &submissions.submissions {
            let shown =
                submission.diagnostics.iter().filter(|found| found.severity != Severity::Lint);
            shown.for_each(|diagnostic| terminal::diagnostic(diagnostic, &submission.file));
        }
    }

    fn note(&mut self, text: &str) {
        terminal::note(text);
    }

    fn warning(&mut self, text: &str) {
        match &self.bar {
            Some(bar) => bar.make_way(|| terminal::warning(text)),
            None => terminal::warning(text),
        }
    }

    /// Until now there is nothing to save, so Ctrl-C has ended the program at once.
    fn started(&mut self, seed: &Seed) {
        if let Err(error) = self.interrupt.catch() {
            terminal::warning(&format!("{error:#}"));
        }
        self.bar = Some(Progress::new(seed));
    }

    fn curve(&mut self, curve: &[CurvePoint]) {
        self.sparkline = curve::sparkline(curve) + " ";
    }

    fn progress(&mut self, mut progress: crate::Progress) -> ControlFlow<()> {
        progress.activity.summary.insert_str(0, &self.sparkline);
        self.bar.iter().for_each(|bar| bar.update(&progress));
        self.interrupt.flow()
    }
}
