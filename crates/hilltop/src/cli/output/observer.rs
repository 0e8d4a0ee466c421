//! Shows on standard error how a use case is going, and stops it on Ctrl-C.

use std::ops::ControlFlow;

use hilltop_engine::{Seed, Severity};

use super::progress::Progress;
use super::{listed, terminal};
use crate::cli::interrupt::Interrupt;
use crate::{Observer, Submissions};

/// The progress bar goes when this is dropped.
#[derive(Default)]
pub(crate) struct TerminalObserver {
    interrupt: Interrupt,
    bar: Option<Progress>,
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
        terminal::warning(text);
    }

    /// Until now there is nothing to save, so Ctrl-C has ended the program at once.
    fn started(&mut self, seed: &Seed) {
        if let Err(error) = self.interrupt.catch() {
            terminal::warning(&format!("{error:#}"));
        }
        self.bar = Some(Progress::new(seed));
    }

    fn progress(&mut self, progress: crate::Progress) -> ControlFlow<()> {
        self.bar.iter().for_each(|bar| bar.update(&progress));
        self.interrupt.flow()
    }
}
