//! Contests and comparisons, which run in the background one after another.

use std::collections::VecDeque;
use std::io;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use axum::http::StatusCode;
use hilltop_contest::{ComparisonPlan, Contest, Error, Plan, Progress, Store};
use hilltop_engine::{GameInfo, Rules};
use hilltop_runner::{LocalExecutor, Referee};
use hilltop_web::{HttpError, HttpResult};

use crate::comparison_view::ComparisonView;
use crate::limits::MAX_JOBS;
use crate::validation::referee;

const MAX_REMEMBERED: usize = 100;

pub(crate) enum Task {
    Contest(Plan),
    Comparison(ComparisonPlan),
}

impl Task {
    fn rules(&self) -> &Rules {
        match self {
            Self::Contest(plan) => &plan.rules,
            Self::Comparison(plan) => &plan.rules,
        }
    }
}

pub(crate) struct Job {
    pub(crate) number: u64,
    pub(crate) game: &'static GameInfo,
    pub(crate) title: String,
    /// The request that started it, so that one that is sent twice starts one job.
    request: String,
    state: Mutex<State>,
    is_cancelled: AtomicBool,
}

#[derive(Clone, Default)]
pub(crate) struct State {
    pub(crate) stage: Stage,
    pub(crate) share: f64,
    /// Set once a contest has begun, as its standings so far can be shown.
    pub(crate) contest: Option<i64>,
    pub(crate) comparison: Option<ComparisonView>,
    pub(crate) failure: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stage {
    #[default]
    Waiting,
    Running,
    Finished,
    Cancelled,
    Failed,
}

impl Stage {
    pub(crate) fn words(self) -> String {
        match self {
            Self::Waiting => "Waiting for an earlier contest or comparison".into(),
            other => format!("{other:?}"),
        }
    }

    pub(crate) fn is_over(self) -> bool {
        !matches!(self, Self::Waiting | Self::Running)
    }
}

impl Job {
    pub(crate) fn state(&self) -> State {
        locked(&self.state).clone()
    }

    pub(crate) fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
        let mut state = locked(&self.state);
        if state.stage == Stage::Waiting {
            state.stage = Stage::Cancelled;
        }
    }

    fn run(&self, task: Task, store: &Store, threads: NonZeroUsize) {
        match &mut locked(&self.state).stage {
            stage @ Stage::Waiting => *stage = Stage::Running,
            _ => return,
        }
        let played = self.play(task, store, threads);
        let mut state = locked(&self.state);
        state.stage = match played {
            Ok(true) => Stage::Finished,
            Ok(false) => Stage::Cancelled,
            Err(_) => Stage::Failed,
        };
        state.failure = played.err().map(|cause| cause.to_string());
    }

    /// Whether it came to its end.
    fn play(&self, task: Task, store: &Store, threads: NonZeroUsize) -> Result<bool, Error> {
        let executor = &mut LocalExecutor::new(
            Arc::new(referee(store, store.registry().game_of(task.rules())?)),
            Some(threads),
        )?;
        let watcher = &mut |progress: Progress| {
            locked(&self.state).share = progress.share;
            if self.is_cancelled.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        match task {
            Task::Contest(plan) => {
                let contest = Contest::enter(store, plan)?;
                store.update_job(self.number, Some(contest.number()), None)?;
                locked(&self.state).contest = Some(contest.number());
                Ok(contest.run(executor, watcher)?.0.complete)
            }
            Task::Comparison(plan) => {
                let comparison = plan.run(executor, watcher)?;
                if comparison.rounds > 0 {
                    let view = ComparisonView::new(&comparison, self.game);
                    store.update_job(
                        self.number,
                        None,
                        serde_json::to_string(&view).ok().as_deref(),
                    )?;
                    locked(&self.state).comparison = Some(view);
                }
                Ok(comparison.complete)
            }
        }
    }
}

pub(crate) struct Jobs(Mutex<Queue>);

struct Queue {
    /// The newest first.
    jobs: VecDeque<Arc<Job>>,
    store: Store,
    /// `None` once it is closed.
    worker: Option<Worker>,
}

struct Worker {
    inbox: Sender<(Arc<Job>, Task)>,
    thread: JoinHandle<()>,
}

impl Jobs {
    pub(crate) fn start(store: Store, threads: Option<NonZeroUsize>) -> io::Result<Self> {
        let spare = thread::available_parallelism()
            .ok()
            .and_then(|cores| NonZeroUsize::new(cores.get() - 1));
        let threads = threads.or(spare).unwrap_or(NonZeroUsize::MIN);
        let (inbox, tasks) = mpsc::channel::<(Arc<Job>, Task)>();
        let own = store.clone();
        let work = move || tasks.into_iter().for_each(|(job, task)| job.run(task, &own, threads));
        let thread = thread::Builder::new().stack_size(Referee::STACK_BYTES).spawn(work)?;
        Ok(Self(Mutex::new(Queue {
            jobs: VecDeque::new(),
            store,
            worker: Some(Worker { inbox, thread }),
        })))
    }

    /// Gives the job's number.
    pub(crate) fn add(
        &self,
        game: &'static GameInfo,
        title: String,
        task: Task,
        request: String,
    ) -> HttpResult<u64> {
        locked(&self.0).add(game, title, task, request)
    }

    /// Does nothing if the game has had a job.
    pub(crate) fn add_first(
        &self,
        game: &'static GameInfo,
        title: String,
        task: Task,
    ) -> HttpResult<()> {
        let mut queue = locked(&self.0);
        let is_first = queue.jobs.iter().all(|job| job.game.name != game.name);
        is_first.then(|| queue.add(game, title, task, String::new())).transpose().map(drop)
    }

    /// The newest first.
    pub(crate) fn all(&self) -> Vec<Arc<Job>> {
        locked(&self.0).jobs.iter().cloned().collect()
    }

    /// Cancels every job, and waits until what they have played is stored.
    pub(crate) fn close(&self) {
        let worker = locked(&self.0).worker.take();
        self.all().iter().for_each(|job| job.cancel());
        if let Some(Worker { inbox, thread }) = worker {
            drop(inbox);
            // A thread that panicked has nothing left to store.
            drop(thread.join());
        }
    }
}

impl Queue {
    fn add(
        &mut self,
        game: &'static GameInfo,
        title: String,
        task: Task,
        request: String,
    ) -> HttpResult<u64> {
        let is_open = |job: &Arc<Job>| !locked(&job.state).stage.is_over();
        if let Some(job) = self
            .jobs
            .iter()
            .find(|job| is_open(job) && (job.game.name, &job.request) == (game.name, &request))
        {
            return Ok(job.number);
        }
        if self.jobs.iter().filter(|job| is_open(job)).count() >= MAX_JOBS {
            let message = format!(
                "{MAX_JOBS} contests and comparisons are under way already; wait, or cancel one"
            );
            return Err(HttpError::new(StatusCode::TOO_MANY_REQUESTS, message));
        }
        let number = self.store.add_job(game.name, &title)?;
        let job = Arc::new(Job {
            number,
            game,
            title,
            request,
            state: Mutex::default(),
            is_cancelled: false.into(),
        });
        let sent = self
            .worker
            .as_ref()
            .and_then(|worker| worker.inbox.send((Arc::clone(&job), task)).ok());
        sent.ok_or_else(|| HttpError::internal("the workbench takes no more jobs"))?;
        self.jobs.retain(|job| is_open(job) || number - job.number < MAX_REMEMBERED as u64);
        self.jobs.push_front(job);
        Ok(number)
    }
}

/// Everything that is locked here stays valid if its holder panics.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
