//! Plays many matches at once, and hands back their results in schedule order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

use hilltop_engine::{MatchSpec, Outcome};

use crate::{Account, MatchError, Referee};

/// Evaluating the deepest legal programs recurses some thousands of times.
const STACK_BYTES: usize = 16 << 20;
const HEARTBEAT: Duration = Duration::from_millis(100);
/// Progress is counted in whole steps, so that threads seldom touch the shared counter.
const STEPS_PER_MATCH: f64 = 200.0;

/// What an executor reports while it works.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<Tag> {
    /// How many matches have been played, counting parts of those in play.
    Progress(f64),
    /// The next match in schedule order has ended.
    Finished(Tag, MatchSpec, Result<Outcome, MatchError>),
}

/// Plays matches on this machine's cores.
#[derive(Clone, Copy, Debug)]
pub struct LocalExecutor {
    jobs: NonZeroUsize,
}

impl LocalExecutor {
    /// With no `jobs`, one match for each core.
    pub fn new(jobs: Option<NonZeroUsize>) -> Self {
        Self {
            jobs: jobs
                .or_else(|| thread::available_parallelism().ok())
                .unwrap_or(NonZeroUsize::MIN),
        }
    }

    /// Plays until `matches` run out or `listener` breaks. It fails if no thread can be started.
    pub fn run<Tag: Send>(
        &self,
        referee: &Referee,
        matches: impl Iterator<Item = (Tag, MatchSpec)> + Send,
        mut listener: impl FnMut(Event<Tag>) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let queue = Mutex::new(matches.enumerate());
        let (steps, stopped) = (AtomicU64::new(0), AtomicBool::new(false));
        let work = |results: mpsc::Sender<_>| {
            let next = || queue.lock().ok().filter(|_| !stopped.load(Relaxed))?.next();
            while let Some((index, (tag, spec))) = next() {
                let mut counted = 0;
                let mut count = |share: f64| {
                    let reached = (share * STEPS_PER_MATCH) as u64;
                    if reached > counted {
                        steps
                            .fetch_add(reached - std::mem::replace(&mut counted, reached), Relaxed);
                    }
                    if stopped.load(Relaxed) {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                };
                let result = referee.play(&spec, Account::Skip, |turn| count(turn.share));
                if count(1.0).is_break()
                    || results.send((index, Event::Finished(tag, spec, result))).is_err()
                {
                    break;
                }
            }
        };

        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for job in 0..self.jobs.get() {
                let sender = sender.clone();
                let started = thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, || work(sender));
                match started {
                    Err(error) if job == 0 => return Err(error),
                    Err(_) => break,
                    Ok(_) => {}
                }
            }
            drop(sender);

            let (mut early, mut due) = (BTreeMap::new(), 0);
            let mut deliver = || loop {
                match results.recv_timeout(HEARTBEAT) {
                    Ok((index, event)) => drop(early.insert(index, event)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return ControlFlow::Continue(()),
                }
                while let Some(event) = early.remove(&due) {
                    due += 1;
                    listener(event)?;
                }
                listener(Event::Progress(steps.load(Relaxed) as f64 / STEPS_PER_MATCH))?;
            };
            stopped.store(deliver().is_break(), Relaxed);
            Ok(())
        })
    }
}
