//! Plays matches on this machine's cores.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hilltop_engine::{HostError, MatchSpec};

use crate::{Activity, Executor, Finished, ProgressMeter, Referee};

/// Enough for the threads to stay busy with short matches while their results are saved.
const QUEUED_PER_JOB: usize = 64;

/// Plays matches on threads of this process.
pub struct LocalExecutor {
    /// `None` once the threads have been told to end.
    queue: Option<Sender<MatchSpec>>,
    results: Receiver<(Finished, u64)>,
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

struct Shared {
    referee: Arc<Referee>,
    queue: Mutex<Receiver<MatchSpec>>,
    meter: ProgressMeter,
}

impl LocalExecutor {
    /// With no `jobs`, one match for each core. It fails if no thread can be started.
    pub fn new(referee: Arc<Referee>, jobs: Option<NonZeroUsize>) -> Result<Self, HostError> {
        let jobs = jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
        let ((queue, waiting), (sender, results)) = (mpsc::channel(), mpsc::channel());
        let shared = Arc::new(Shared {
            referee,
            queue: Mutex::new(waiting),
            meter: ProgressMeter::default(),
        });
        let mut threads = Vec::new();
        for _ in 0..jobs.min(Referee::max_jobs()) {
            let (shared, sender) = (Arc::clone(&shared), sender.clone());
            let builder = thread::Builder::new().stack_size(Referee::STACK_BYTES);
            match builder.spawn(move || shared.work(&sender)) {
                Ok(thread) => threads.push(thread),
                Err(cause) if threads.is_empty() => {
                    return Err(HostError::new(format!("cannot start a thread: {cause}")));
                }
                Err(_) => break,
            }
        }
        Ok(Self { queue: Some(queue), results, shared, threads })
    }
}

impl Shared {
    fn work(&self, results: &Sender<(Finished, u64)>) {
        let next = || self.queue.lock().ok()?.recv().ok().filter(|_| !self.meter.is_stopped());
        while let Some(spec) = next() {
            let (result, counted) = self.meter.play(&self.referee, &spec);
            if results.send(((spec.id(), result), counted)).is_err() {
                break;
            }
        }
    }
}

impl Executor for LocalExecutor {
    fn capacity(&self) -> usize {
        self.threads.len() * QUEUED_PER_JOB
    }

    fn submit(&mut self, spec: MatchSpec) -> Result<(), HostError> {
        self.queue.as_ref().and_then(|queue| queue.send(spec).ok()).ok_or_else(no_threads)
    }

    fn next(&mut self, timeout: Duration) -> Result<Option<Finished>, HostError> {
        match self.results.recv_timeout(timeout) {
            Ok((finished, steps)) => {
                self.shared.meter.clear(steps);
                Ok(Some(finished))
            }
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(no_threads()),
        }
    }

    fn activity(&mut self) -> Activity {
        Activity { underway: self.shared.meter.underway(), ..Activity::default() }
    }
}

fn no_threads() -> HostError {
    HostError::new("the threads that play matches have ended")
}

impl Drop for LocalExecutor {
    fn drop(&mut self) {
        self.shared.meter.stop();
        self.queue = None;
        // A thread that panicked has nothing left to clean up.
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
