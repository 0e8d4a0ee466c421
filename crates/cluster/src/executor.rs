//! The coordinator's state: which matches are out, how often each was tried, and how they are batched.

use std::collections::{HashMap, VecDeque};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use hilltop_engine::{HostError, MatchId, MatchSpec};
use hilltop_runner::{
    Activity, Executor, Finished, MatchError, Played, RecordedAnswers, Registry, built_in_games,
    check_outcome,
};
use tokio::runtime::Runtime;

use crate::limits::Limit;
use crate::link::{Event, Link};
use crate::messages::{BatchResult, MatchStatus, Status};
use crate::server_errors::ServerErrors;
use crate::streams::{Streams, unique_name};
use crate::worker_list::WorkerList;
use crate::{ConnectionSettings, Error, runtime, without_secrets};

const MAX_TRIES: u32 = 5;
/// A batch should take this long, beside which its messages cost little.
const SECONDS_A_BATCH: f64 = 0.1;
/// In a large cluster batches grow, so that the server sees no more than this.
const BATCHES_A_SECOND: f64 = 500.0;
const MAX_BATCH_SIZE: usize = 500;
/// For each slot, one in play and the rest queued.
const BATCHES_A_SLOT: usize = 3;
const MAX_PENDING: usize = 500_000;
const OWN_PACKAGES: &str =
    "process bots use each worker's own interpreters and packages; no virtual environment is sent";
const REFRESH: Duration = Duration::from_millis(200);

/// Plays matches on the workers of a NATS server. Dropping it clears the server of them.
pub struct ClusterExecutor {
    registry: Registry,
    link: Link,
    events: Receiver<Event>,
    server_errors: ServerErrors,
    workers: WorkerList,
    /// The workers's last word, as it is asked for after every match.
    latest: (Instant, Activity, usize),
    out: HashMap<MatchId, PendingMatch>,
    unsent: Vec<MatchSpec>,
    batches_sent: u64,
    finished: VecDeque<Finished>,
    /// A running mean, once a match has been played.
    seconds_a_match: Option<f64>,
    runtime: Runtime,
}

struct PendingMatch {
    spec: MatchSpec,
    /// The number of the batch that it last went in, from 1.
    batch: Option<u64>,
    failures: u32,
}

impl ClusterExecutor {
    /// As [`Self::connect_with`], for the built-in games.
    pub fn connect(access: &ConnectionSettings) -> Result<Self, Error> {
        Self::connect_with(built_in_games(), access)
    }

    /// Connects, and makes the contest's streams. Workers need the same games as `registry` has.
    pub fn connect_with(registry: Registry, access: &ConnectionSettings) -> Result<Self, Error> {
        let (runtime, server, (sender, events)) =
            (runtime()?, without_secrets(&access.servers), mpsc::channel());
        let server_errors = ServerErrors::default();
        let link = runtime.block_on(async {
            let context = access.connect(&server_errors).await.map_err(|failure| failure.error)?;
            let contest = unique_name(&context.client());
            let streams = Streams::new(context, contest).with_size(access.stream_bytes);
            Link::open(streams, sender).await.map_err(|cause| {
                let advice = Limit::of(&cause).map(|limit| limit.advice().into());
                let advice = advice.or_else(|| server_errors.take().into_iter().next());
                let advice =
                    advice.as_deref().unwrap_or("check the account's limits and permissions");
                Error::host(format!(
                    "{server} does not let the contest make its three streams: {cause}; {advice}"
                ))
            })
        })?;
        let (out, unsent, batches_sent, finished, seconds_a_match) = Default::default();
        let (workers, latest) = (WorkerList::new(server), (Instant::now(), Activity::default(), 0));
        Ok(Self {
            registry,
            link,
            events,
            server_errors,
            workers,
            latest,
            out,
            unsent,
            batches_sent,
            finished,
            seconds_a_match,
            runtime,
        })
    }

    fn slots(&self) -> usize {
        self.latest.2.clamp(2, MAX_PENDING)
    }

    fn batch_size(&self) -> usize {
        let seconds = SECONDS_A_BATCH.max(self.slots() as f64 / BATCHES_A_SECOND);
        self.seconds_a_match.map_or(1, |each| ((seconds / each) as usize).clamp(1, MAX_BATCH_SIZE))
    }

    fn send(&mut self, batch: Vec<MatchSpec>) {
        // `submit` has made sure of the game.
        let Some(Ok(game)) = batch.first().map(|spec| self.registry.game_of(&spec.rules)) else {
            return;
        };
        self.batches_sent += 1;
        for spec in &batch {
            self.out.entry(spec.id()).and_modify(|out| out.batch = Some(self.batches_sent));
        }
        self.link.send(self.batches_sent, game, batch);
    }

    fn flush(&mut self) {
        let batch = std::mem::take(&mut self.unsent);
        self.send(batch);
    }

    fn handle(&mut self, event: Event) -> Result<(), HostError> {
        match event {
            Event::BatchResult(result) => self.record_result(result),
            Event::Blocked(cause) => {
                return Err(HostError::new(format!(
                    "the NATS server refuses the contest's work: {cause}"
                )));
            }
            Event::Status(Status { worker, blocked: Some(cause), .. }) => {
                return Err(HostError::new(format!(
                    "the NATS server refuses the results of worker {worker}: {cause}"
                )));
            }
            Event::Status(status) => self.workers.hear(status),
            Event::Trouble(cause) => self.workers.note_trouble(cause),
            Event::Drained(batches) => {
                let lost =
                    self.out.values().filter(|out| out.batch.is_some_and(|batch| batch <= batches));
                for id in Vec::from_iter(lost.map(|out| out.spec.id())) {
                    self.fail(id, "it was lost on the server");
                }
            }
        }
        Ok(())
    }

    fn record_result(&mut self, BatchResult { batch, worker, seconds, fates }: BatchResult) {
        let mut played = 0;
        for (id, fate) in fates {
            // The first result stands.
            let Some(out) = self.out.get(&id) else { continue };
            match fate {
                // It has gone out again since, so this is old news.
                MatchStatus::Returned | MatchStatus::Failed(_) if out.batch != Some(batch) => {}
                MatchStatus::Returned => self.send(vec![out.spec.clone()]),
                MatchStatus::Failed(cause) => self.fail(id, &format!("{cause} ({worker})")),
                MatchStatus::Void { void, tape } => {
                    let has_referee = self
                        .registry
                        .game_of(&out.spec.rules)
                        .is_ok_and(|game| game.files().is_some());
                    match read_answers(&tape)
                        .filter(|_| has_referee && void.last_answers.len() == out.spec.seats.len())
                    {
                        Some(tape) => {
                            played += 1;
                            self.finish(id, Err(MatchError::RefereeFailed(void, tape)));
                        }
                        None => self.fail(id, &format!("its result was impossible ({worker})")),
                    }
                }
                MatchStatus::Played { outcome, tape, milliseconds } => {
                    let game = self.registry.game_of(&out.spec.rules);
                    let fits =
                        game.is_ok_and(|game| check_outcome(game, &out.spec, &outcome).is_ok());
                    match read_answers(&tape).filter(|_| fits) {
                        Some(tape) => {
                            played += 1;
                            let mut result = Played::new(outcome, tape);
                            result.times = milliseconds
                                .into_iter()
                                .map(|time| Duration::from_millis(time.into()))
                                .collect();
                            self.finish(id, Ok(result));
                        }
                        None => self.fail(id, &format!("its result was impossible ({worker})")),
                    }
                }
            }
        }
        if played > 0 {
            let each = seconds / played as f64;
            self.seconds_a_match =
                Some(self.seconds_a_match.map_or(each, |mean| 0.8 * mean + 0.2 * each));
            self.workers.credit(&worker, played);
        }
    }

    /// It is tried again alone, so that a match that kills its worker takes no other with it.
    fn fail(&mut self, id: MatchId, cause: &str) {
        let Some(out) = self.out.get_mut(&id) else { return };
        out.failures += 1;
        if out.failures < MAX_TRIES {
            let spec = out.spec.clone();
            return self.send(vec![spec]);
        }
        self.finish(
            id,
            Err(MatchError::Abandoned(format!(
                "it failed {MAX_TRIES} times, the last time because {cause}"
            ))),
        );
    }

    fn finish(&mut self, id: MatchId, result: Result<Played, MatchError>) {
        self.out.remove(&id);
        self.finished.push_back((id, result));
    }
}

fn read_answers(text: &str) -> Option<RecordedAnswers> {
    RecordedAnswers::from_bytes(&BASE64_STANDARD.decode(text).ok()?)
}

impl Executor for ClusterExecutor {
    fn capacity(&self) -> usize {
        (self.slots() * BATCHES_A_SLOT * self.batch_size()).min(MAX_PENDING)
    }

    fn submit(&mut self, spec: MatchSpec) -> Result<(), HostError> {
        if self.unsent.first().is_some_and(|first| first.rules != spec.rules) {
            self.flush();
        }
        let game = self
            .registry
            .game_of(&spec.rules)
            .map_err(|cause| HostError::new(cause.to_string()))?;
        if spec.seats.iter().any(|entry| game.info().is_process(entry)) {
            self.workers.warn_once(OWN_PACKAGES.into());
        }
        self.out.insert(spec.id(), PendingMatch { spec: spec.clone(), batch: None, failures: 0 });
        self.unsent.push(spec);
        if self.unsent.len() >= self.batch_size() {
            self.flush();
        }
        Ok(())
    }

    fn next(&mut self, timeout: Duration) -> Result<Option<Finished>, HostError> {
        let deadline = Instant::now() + timeout;
        while self.finished.is_empty() {
            self.flush();
            match self.events.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(event) => self.handle(event)?,
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(HostError::new("the link to the server has ended"));
                }
            }
        }
        Ok(self.finished.pop_front())
    }

    fn activity(&mut self) -> Activity {
        if self.latest.0.elapsed() > REFRESH {
            self.server_errors.take().into_iter().for_each(|error| self.workers.warn_once(error));
            let most = self.link.max_in_play;
            if self.workers.slots() > most {
                self.workers.warn_once(format!(
                    "the server's `max_ack_pending` lets the workers play only {most} at a time; raise it to use them all"
                ));
            }
            self.latest = (Instant::now(), self.workers.activity(), self.workers.slots());
        }
        let activity = self.latest.1.clone();
        self.latest.1.warnings.clear();
        activity
    }
}

impl Drop for ClusterExecutor {
    fn drop(&mut self) {
        self.runtime.block_on(self.link.close());
    }
}
