//! A use case on a thread of its own. Python polls it, and so stays free to handle Ctrl-C.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hilltop::engine::text::printable;
use hilltop::engine::{MatchSpec, Remark, Seed, Severity};
use hilltop::{Error, Observer, Progress, Submissions, Turn};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::{HostError, InternalError, exception};

/// The deepest legal programs recurse some thousands of times while they are checked and played.
const STACK_BYTES: usize = 16 << 20;

type Conversion = Box<dyn FnOnce(Python) -> PyResult<Py<PyAny>> + Send>;

#[derive(Default)]
struct State {
    seed: Option<String>,
    share: f64,
    /// Each with whether it is a warning.
    messages: Vec<(bool, String)>,
    is_stopped: bool,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<State>>);

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pyclass(frozen, module = "hilltop_arena._native")]
pub(crate) struct Job {
    shared: Shared,
    result: Mutex<Receiver<Result<Conversion, Error>>>,
}

impl Job {
    pub(crate) fn start<T: for<'py> IntoPyObject<'py> + Send + 'static>(
        work: impl FnOnce(&mut JobObserver) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<Self> {
        let (shared, (sender, result)) = (Shared::default(), mpsc::channel());
        let mut observer = JobObserver { shared: shared.clone(), remarks: Vec::new() };
        let run = move || {
            let done = work(&mut observer)
                .map(|value| Box::new(|py: Python| value.into_py_any(py)) as Conversion);
            // After Ctrl-C, nobody may be waiting.
            let _ = sender.send(done);
        };
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run);
        thread.map_err(|cause| HostError::new_err(format!("cannot start a thread: {cause}")))?;
        Ok(Self { shared, result: Mutex::new(result) })
    }
}

#[pymethods]
impl Job {
    fn wait(&self, py: Python, seconds: f64) -> PyResult<Option<Py<PyAny>>> {
        let receive = || {
            let result = self.result.lock().unwrap_or_else(PoisonError::into_inner);
            result.recv_timeout(Duration::from_secs_f64(seconds))
        };
        match py.detach(receive) {
            Ok(done) => done.map_err(exception)?(py).map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                Err(InternalError::new_err("Hilltop has failed, which is a bug"))
            }
        }
    }

    fn progress(&self) -> Option<(String, f64)> {
        let state = self.shared.state();
        state.seed.as_deref().map(|seed| (printable(seed), state.share))
    }

    fn take_messages(&self) -> Vec<(bool, String)> {
        std::mem::take(&mut self.shared.state().messages)
    }

    fn stop(&self) {
        self.shared.state().is_stopped = true;
    }
}

pub(crate) struct JobObserver {
    shared: Shared,
    /// Those of a single match.
    pub(crate) remarks: Vec<Remark>,
}

impl JobObserver {
    fn advance(&self, share: f64) -> ControlFlow<()> {
        let mut state = self.shared.state();
        state.share = share;
        if state.is_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Observer for JobObserver {
    /// Errors are left to the exception, or to the warning that their entries are skipped.
    fn checked(&mut self, submissions: &Submissions) {
        for path in &submissions.passed_over {
            self.note(&format!("not an entry, so left out: {}", path.display()));
        }
        for entry in &submissions.submissions {
            let warnings =
                entry.diagnostics.iter().filter(|found| found.severity == Severity::Warning);
            warnings.for_each(|found| self.warning(&found.summary(&entry.file)));
        }
    }

    fn note(&mut self, text: &str) {
        self.shared.state().messages.push((false, printable(text)));
    }

    fn warning(&mut self, text: &str) {
        self.shared.state().messages.push((true, printable(text)));
    }

    fn started(&mut self, seed: &Seed) {
        self.shared.state().seed = Some(seed.text().into());
    }

    fn progress(&mut self, progress: Progress) -> ControlFlow<()> {
        progress.activity.warnings.iter().for_each(|warning| self.warning(warning));
        self.advance(progress.share)
    }

    fn match_started(&mut self, spec: &MatchSpec) {
        self.started(&spec.seed);
    }

    fn turn(&mut self, turn: Turn) -> ControlFlow<()> {
        self.remarks.extend(turn.remarks);
        self.advance(turn.share)
    }
}
