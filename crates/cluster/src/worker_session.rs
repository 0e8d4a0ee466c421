//! A worker's part in one contest: whether it takes it, and the playing of its batches.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::TryStreamExt;
use hilltop_engine::{
    Diagnostic, Entry, HostError, JsEngine, MatchId, MatchSpec, Rules, RulesRecord, Seed,
};
use hilltop_runner::{MatchError, ProgressMeter, Referee, Registry, Runtimes, Settings};
use quick_cache::unsync::Cache;
use serde::Deserialize;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use crate::NatsError;
use crate::limits::RefusalTimer;
use crate::messages::{Announcement, Batch, BatchResult, EntryRef, MatchStatus, PROTOCOL, Status};
use crate::streams::{LEASE, MAX_UNACKED, Queue, Streams, allowed_batch, is_poison};

const FETCH_TIMEOUT: Duration = Duration::from_secs(2);
const LIMITED_FETCH_WAIT: Duration = Duration::from_millis(50);
/// More different failures than this in a row point to the machine.
const MAX_FAILURES: usize = 3;
const MAX_REFUSALS: u32 = 5;
const REMEMBERED_ENTRIES: usize = 2000;

pub(crate) struct WorkerSession {
    pub(crate) streams: Streams,
    worker: String,
    takes_processes: bool,
    referee: Referee,
    consumer: Mutex<Option<PullConsumer>>,
    /// Those that have been fetched, and have passed their check on this machine. A search sends new ones without end.
    entries: Mutex<Cache<EntryRef, Entry>>,
    /// The same for script games, by their objects' names.
    games: Mutex<HashSet<String>>,
    declines: OnceLock<String>,
    blocked: OnceLock<String>,
    /// The first match of each batch that has failed here since one last succeeded.
    failures: Mutex<HashSet<MatchId>>,
    meter: ProgressMeter,
}

/// Why a batch is not played.
enum BatchError {
    Declined(String),
    NatsError(NatsError),
}

impl<T: Into<NatsError>> From<T> for BatchError {
    fn from(cause: T) -> Self {
        Self::NatsError(cause.into())
    }
}

fn playable(registry: &Registry, record: &RulesRecord) -> Result<Rules, String> {
    let check = || -> Result<_, NatsError> {
        let rules = registry.read_rules(record)?;
        rules.ensure_playable(registry.game_of(&rules)?)?;
        Ok(rules)
    };
    check().map_err(|cause| format!("{cause}; install the same Hilltop on every machine"))
}

fn first_error(checked: Result<Vec<Diagnostic>, HostError>) -> Option<String> {
    match checked {
        Ok(found) => found.into_iter().find(Diagnostic::is_error).map(|error| error.message),
        Err(cause) => Some(cause.to_string()),
    }
}

impl WorkerSession {
    pub(crate) fn new(
        streams: Streams,
        worker: String,
        settings: Settings,
        registry: Registry,
    ) -> Self {
        let (consumer, games, declines, blocked, failures, meter) = Default::default();
        let (takes_processes, referee) =
            (settings.processes, Referee::with_registry(Runtimes::new(settings), registry));
        Self {
            streams,
            worker,
            takes_processes,
            referee,
            consumer,
            entries: Mutex::new(Cache::new(REMEMBERED_ENTRIES)),
            games,
            declines,
            blocked,
            failures,
            meter,
        }
    }

    pub(crate) fn consider(&self, announcement: &Announcement) {
        let objection = match announcement.protocol {
            PROTOCOL => announcement.rules.iter().find_map(|rules| {
                if announcement.script_games.iter().any(|edition| rules["edition"] == *edition) {
                    return None;
                }
                let record = RulesRecord::deserialize(rules).map_err(|cause| cause.to_string());
                record.and_then(|record| playable(self.referee.registry(), &record)).err()
            }),
            other => Some(format!(
                "it speaks protocol {PROTOCOL}, not {other}; install the same Hilltop on every machine"
            )),
        };
        let _ = objection.map(|reason| self.declines.set(reason));
    }

    pub(crate) fn declines(&self) -> Option<&String> {
        self.declines.get()
    }

    pub(crate) fn status(&self, jobs: usize) -> Status {
        let underway = self.meter.underway();
        let (declines, blocked) = (self.declines().cloned(), self.blocked.get().cloned());
        Status { worker: self.worker.clone(), jobs, underway, declines, blocked }
    }

    /// Matches in play are given up.
    pub(crate) fn stop(&self) {
        self.meter.stop();
    }

    /// At most so many batches, of those that are waiting now.
    pub(crate) async fn fetch(&self, most: usize) -> Vec<Message> {
        let mut messages = Vec::new();
        let fetch = async {
            // It is kept only after a success, as a restarted server may have other limits.
            let mut kept = self.consumer.lock().await;
            let consumer = match kept.take() {
                Some(consumer) => consumer,
                None => self.streams.consumer(Queue::Work).await?,
            };
            let mut request = consumer.fetch().max_messages(allowed_batch(&consumer, most));
            // At its `max_ack_pending`, the server holds a request until it expires.
            if consumer.cached_info().config.max_ack_pending < MAX_UNACKED {
                request = request.expires(LIMITED_FETCH_WAIT);
            }
            let mut batch = request.messages().await?;
            while let Some(message) = batch.try_next().await? {
                messages.push(message);
            }
            *kept = Some(consumer);
            Ok::<_, NatsError>(())
        };
        // A server that is away has no work, and the coordinator says so.
        let _ = timeout(FETCH_TIMEOUT, fetch).await;
        messages
    }

    /// Plays a batch, keeps its lease alive meanwhile, and gives the result that was sent.
    pub(crate) async fn serve(self: Arc<Self>, message: Message) -> Option<BatchResult> {
        let renew = async {
            loop {
                sleep(LEASE / 5).await;
                let _ = message.ack_with(AckKind::Progress).await;
            }
        };
        let work = async {
            let batch = self.streams.read(&message).await.ok()?;
            let is_repeated = message.info().is_ok_and(|info| info.delivered > 1);
            let result = self.play(batch, is_repeated).await;
            if !is_repeated {
                self.check_health(&result).await;
            }
            // Hours of work may be in it, so it waits for a server that is away, but not for a coordinator that is gone.
            let (mut refusals, mut timer) = (0, RefusalTimer::default());
            while let Err(cause) = self.streams.send(Queue::Results, &result).await {
                let _ = timer.note(&cause).map(|reason| self.blocked.set(reason));
                refusals += u32::from(self.streams.is_abandoned().await);
                if self.meter.is_stopped() || refusals == MAX_REFUSALS {
                    return None;
                }
                sleep(LEASE / 20).await;
            }
            Some(result)
        };
        let result = tokio::select! { result = work => result, never = renew => never };
        if result.is_some() || is_poison(&message) {
            // Failing that it is delivered again, which does no harm.
            let _ = self.streams.acknowledge(&message).await;
        }
        result
    }

    /// A faulty worker is quick, and left alone would use up the tries of every match.
    async fn check_health(&self, result: &BatchResult) {
        let mut failures = self.failures.lock().await;
        if result
            .fates
            .iter()
            .any(|(_, fate)| matches!(fate, MatchStatus::Played { .. } | MatchStatus::Void { .. }))
        {
            failures.clear();
        } else if let Some((id, MatchStatus::Failed(cause))) = result.fates.first()
            && failures.insert(*id)
            && failures.len() > MAX_FAILURES
        {
            let _ = self.declines.set(format!("its matches keep failing: {cause}"));
        }
    }

    async fn play(self: &Arc<Self>, batch: Batch, is_repeated: bool) -> BatchResult {
        let all = |fate: MatchStatus| (0.0, vec![fate; batch.orders.len()]);
        // The coordinator counts the tries, so a repeated batch goes back to it.
        let specs =
            if is_repeated { Err("its worker was lost".into()) } else { self.specs(&batch).await };
        let (seconds, fates) = match specs {
            Ok(specs) => {
                let this = Arc::clone(self);
                let played = spawn_blocking(move || this.play_all(&specs)).await;
                played.unwrap_or_else(|cause| all(MatchStatus::Failed(cause.to_string())))
            }
            Err(BatchError::NatsError(cause)) => all(MatchStatus::Failed(cause.to_string())),
            Err(BatchError::Declined(reason)) => {
                let _ = self.declines.set(reason);
                all(MatchStatus::Returned)
            }
        };
        BatchResult {
            batch: batch.number,
            worker: self.worker.clone(),
            seconds,
            fates: batch.orders.iter().map(|order| order.id).zip(fates).collect(),
        }
    }

    async fn specs(self: &Arc<Self>, batch: &Batch) -> Result<Vec<MatchSpec>, BatchError> {
        if let Some(object) = &batch.game {
            self.fetch_game(object).await?;
        }
        let (rules, mut entries) = (
            playable(self.referee.registry(), &batch.rules).map_err(BatchError::Declined)?,
            Vec::new(),
        );
        if rules.js() == JsEngine::Jit && !self.takes_processes {
            let reason =
                "the JIT runs bots on Node, and the worker was not started with --allow-processes";
            return Err(BatchError::Declined(reason.into()));
        }
        for label in &batch.entries {
            entries.push(self.entry(label, &rules).await?);
        }
        let specs = batch.orders.iter().map(|order| {
            let seats = order
                .seats
                .iter()
                .map(|&seat| entries.get(seat).cloned())
                .collect::<Option<_>>()?;
            Some(MatchSpec::new(rules.clone(), Seed::new(&order.seed), seats))
                .filter(|spec| spec.id() == order.id)
        });
        Ok(specs.collect::<Option<_>>().ok_or("what arrived did not fit the match's id")?)
    }

    /// Loads a script game, and makes sure that its referee can run here.
    async fn fetch_game(self: &Arc<Self>, object: &str) -> Result<(), BatchError> {
        let mut games = self.games.lock().await;
        if games.contains(object) {
            return Ok(());
        }
        let files = serde_json::from_slice(&self.streams.get(object).await?)?;
        let game = self.referee.registry().load(&files).map_err(|cause| {
            BatchError::Declined(format!("{cause}; install the same Hilltop on every machine"))
        })?;
        if game.referee_script().is_some_and(|script| script.entry.language().is_process())
            && !self.takes_processes
        {
            return Err(BatchError::Declined(
                "its referee is in Python, and the worker was not started with --allow-processes"
                    .into(),
            ));
        }
        let this = Arc::clone(self);
        if let Some(error) =
            first_error(spawn_blocking(move || this.referee.check_game(game)).await?)
        {
            return Err(BatchError::Declined(format!(
                "its referee cannot run on that machine: {error}"
            )));
        }
        games.insert(object.into());
        Ok(())
    }

    /// The coordinator has checked it, so an error here is this machine's, such as a missing compiler.
    async fn entry(self: &Arc<Self>, label: &EntryRef, rules: &Rules) -> Result<Entry, BatchError> {
        let mut entries = self.entries.lock().await;
        if let Some(entry) = entries.get(label) {
            return Ok(entry.clone());
        }
        let entry = label
            .unpack(&self.streams.get(&label.object).await?)
            .ok_or("an entry arrived damaged")?;
        if self.referee.registry().game_of(rules)?.info().is_process(&entry)
            && !self.takes_processes
        {
            let reason = format!(
                "`{}` is a process bot, and the worker was not started with --allow-processes",
                label.name
            );
            return Err(BatchError::Declined(reason));
        }
        let (this, game, rules, checked) = (
            Arc::clone(self),
            self.referee.registry().game_of(rules)?,
            rules.clone(),
            entry.clone(),
        );
        match first_error(spawn_blocking(move || this.referee.check(game, &rules, &checked)).await?)
        {
            Some(error) => Err(BatchError::Declined(format!(
                "`{}` cannot play on that machine: {error}",
                label.name
            ))),
            None => {
                entries.insert(label.clone(), entry.clone());
                Ok(entry)
            }
        }
    }

    /// With the seconds that they took.
    fn play_all(&self, specs: &[MatchSpec]) -> (f64, Vec<MatchStatus>) {
        let (started, mut counted) = (Instant::now(), 0);
        let fates = specs.iter().map(|spec| {
            let (played, steps) = self.meter.play(&self.referee, spec);
            counted += steps;
            match played {
                // The signal that stops us may also have killed a bot, which is not its fault.
                _ if self.meter.is_stopped() => MatchStatus::Returned,
                Ok(played) => MatchStatus::Played {
                    milliseconds: played.times.iter().map(|time| time.as_millis() as u32).collect(),
                    outcome: played.outcome,
                    tape: BASE64_STANDARD.encode(played.tape.to_bytes()),
                },
                Err(MatchError::RefereeFailed(void, tape)) => {
                    MatchStatus::Void { void, tape: BASE64_STANDARD.encode(tape.to_bytes()) }
                }
                Err(cause) => MatchStatus::Failed(cause.to_string()),
            }
        });
        let fates = fates.collect();
        self.meter.clear(counted);
        (started.elapsed().as_secs_f64(), fates)
    }
}
