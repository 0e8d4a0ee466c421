//! The coordinator's dealings with the server. They run in the background, and outlast its restarts.

use std::collections::HashMap;
use std::sync::mpsc::Sender;
use std::time::Duration;

use async_nats::connection::State;
use futures_util::StreamExt;
use futures_util::future::join_all;
use hilltop_engine::{Entry, Game, MatchSpec};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use crate::NatsError;
use crate::connection_settings::REQUEST_TIMEOUT;
use crate::limits::{RefusalTimer, explain};
use crate::messages::{
    ANNOUNCEMENTS, Announcement, Batch, BatchResult, EntryRef, MatchRequest, PROTOCOL, Status,
    pack, to_json,
};
use crate::streams::{Queue, Streams, allowed_batch, is_poison};

const HEARTBEAT: Duration = Duration::from_secs(1);
const MAX_AT_ONCE: usize = 256;

pub(crate) enum Event {
    BatchResult(BatchResult),
    Status(Status),
    /// Both queues were empty once so many batches had been sent. A match of those that has no result is lost.
    Drained(u64),
    /// What keeps the server from being used, or `None` once that has passed.
    Trouble(Option<String>),
    /// A limit keeps the server from taking work, and waiting will not help.
    Blocked(String),
}

/// A batch's number, its game and its matches.
type PendingBatch = (u64, &'static dyn Game, Vec<MatchSpec>);

pub(crate) struct Link {
    /// How many batches the server lets the workers hold at once.
    pub(crate) max_in_play: usize,
    streams: Streams,
    batches: mpsc::UnboundedSender<PendingBatch>,
    announcement: watch::Sender<Announcement>,
    tasks: JoinSet<()>,
}

impl Link {
    pub(crate) async fn open(streams: Streams, events: Sender<Event>) -> Result<Self, NatsError> {
        // Listening comes first, so that nobody takes the new streams for abandoned.
        let client = streams.client();
        let (mut pings, mut statuses) = (
            client.subscribe(streams.subject("ping")).await?,
            client.subscribe(streams.subject("status")).await?,
        );
        // What cannot be swept now is no concern of this contest.
        let _ = streams.remove_abandoned().await;
        let work = async {
            streams.create().await?;
            streams.consumer(Queue::Work).await
        };
        let max_in_play = match work.await {
            Ok(work) => work.cached_info().config.max_ack_pending.try_into().unwrap_or(usize::MAX),
            Err(cause) => {
                streams.remove().await;
                return Err(cause);
            }
        };
        let contest = streams.contest.clone();
        let (announcement, latest) = watch::channel(Announcement {
            protocol: PROTOCOL,
            contest,
            rules: Vec::new(),
            is_over: false,
            script_games: Vec::new(),
        });
        let ((batches, unsent), mut tasks) = (mpsc::unbounded_channel(), JoinSet::new());
        tasks.spawn(announce(streams.clone(), latest));
        tasks.spawn(collect(streams.clone(), events.clone()));
        tasks.spawn(dispatch(streams.clone(), unsent, events.clone()));
        tasks.spawn(async move {
            while let Some(reply) = pings.next().await.map(|ping| ping.reply) {
                join_all(reply.map(|reply| client.publish(reply, "".into()))).await;
            }
        });
        tasks.spawn(async move {
            while let Some(message) = statuses.next().await {
                let _ = serde_json::from_slice(&message.payload)
                    .map(|status| events.send(Event::Status(status)));
            }
        });
        Ok(Self { max_in_play, streams, batches, announcement, tasks })
    }

    /// The matches have the same rules.
    pub(crate) fn send(&self, number: u64, game: &'static dyn Game, batch: Vec<MatchSpec>) {
        let rules = serde_json::json!(batch[0].rules);
        self.announcement.send_if_modified(|announcement| {
            let is_new = !announcement.rules.contains(&rules);
            announcement.rules.extend(is_new.then_some(rules));
            announcement
                .script_games
                .extend(game.files().filter(|_| is_new).map(|_| batch[0].rules.edition().into()));
            is_new
        });
        // The task that receives lasts as long as the link.
        let _ = self.batches.send((number, game, batch));
    }

    /// Tells the workers, and clears the server.
    pub(crate) async fn close(&mut self) {
        self.tasks.shutdown().await;
        let last = Announcement { is_over: true, ..self.announcement.borrow().clone() };
        let clear = async {
            let _ = self.streams.client().publish(ANNOUNCEMENTS, to_json(&last).into()).await;
            self.streams.remove().await;
            self.streams.remove_abandoned().await
        };
        // Whatever is left goes with the next contest's remove_abandoned.
        let _ = timeout(REQUEST_TIMEOUT, clear).await;
    }
}

async fn announce(streams: Streams, mut latest: watch::Receiver<Announcement>) {
    let client = streams.client();
    while latest.borrow().rules.is_empty() && latest.changed().await.is_ok() {}
    loop {
        let bytes = to_json(&*latest.borrow_and_update());
        if client.connection_state() == State::Connected {
            let _ = client.publish(ANNOUNCEMENTS, bytes.into()).await;
        }
        let _ = timeout(HEARTBEAT, latest.changed()).await;
    }
}

/// Reads results. A failure here is one that [`dispatch`] finds and reports too.
async fn collect(streams: Streams, events: Sender<Event>) {
    let read = async || -> Result<(), NatsError> {
        let consumer = streams.consumer(Queue::Results).await?;
        let most = allowed_batch(&consumer, MAX_AT_ONCE);
        loop {
            let mut messages =
                consumer.batch().max_messages(most).expires(HEARTBEAT).messages().await?;
            while let Some(message) = timeout(2 * HEARTBEAT, messages.next()).await?.transpose()? {
                match streams.read(&message).await {
                    Ok(result) => events.send(Event::BatchResult(result))?,
                    Err(_) if is_poison(&message) => {}
                    Err(_) => continue,
                }
                streams.acknowledge(&message).await?;
            }
        }
    };
    while read().await.is_err() {
        sleep(HEARTBEAT / 4).await;
    }
}

/// Sends batches, and between times makes sure that the server still has what it should.
async fn dispatch(
    streams: Streams,
    mut unsent: mpsc::UnboundedReceiver<PendingBatch>,
    events: Sender<Event>,
) {
    let mut outbox =
        Outbox { streams, entries: HashMap::new(), games: HashMap::new(), unconfirmed: Vec::new() };
    let (mut taken, mut is_troubled, mut heartbeat) = (0, false, interval(HEARTBEAT));
    heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut refusals = RefusalTimer::default();
    loop {
        let waiting = outbox.unconfirmed.len();
        let is_drained = tokio::select! {
            count = unsent.recv_many(&mut outbox.unconfirmed, MAX_AT_ONCE), if !is_troubled => {
                taken += count as u64;
                outbox.send().await.map(|()| false)
            }
            _ = heartbeat.tick() => outbox.inspect(is_troubled).await,
        };
        let blocked = match &is_drained {
            Err(cause) if outbox.is_stuck(waiting).await => refusals.note(cause),
            _ => {
                refusals = RefusalTimer::default();
                None
            }
        };
        let trouble = is_drained.as_ref().err().map(explain);
        let was_troubled = std::mem::replace(&mut is_troubled, trouble.is_some());
        let news = (was_troubled || is_troubled).then_some(Event::Trouble(trouble));
        let drained = is_drained.unwrap_or(false).then_some(Event::Drained(taken));
        let mut all = news.into_iter().chain(drained).chain(blocked.map(Event::Blocked));
        if all.any(|event| events.send(event).is_err()) {
            return;
        }
    }
}

struct Outbox {
    streams: Streams,
    /// Those that have been stored, by their objects' names.
    entries: HashMap<String, Entry>,
    games: HashMap<String, Vec<u8>>,
    /// Batches that the server has not confirmed.
    unconfirmed: Vec<PendingBatch>,
}

impl Outbox {
    async fn send(&mut self) -> Result<(), NatsError> {
        let (batches, entries): (Vec<_>, Vec<_>) = self.unconfirmed.iter().map(batch).unzip();
        for (label, entry) in
            batches.iter().flat_map(|batch| &batch.entries).zip(entries.into_iter().flatten())
        {
            if !self.entries.contains_key(&label.object) {
                self.streams.put(&label.object, &pack(entry)).await?;
                self.entries.insert(label.object.clone(), entry.clone());
            }
        }
        for (batch, (_, game, _)) in batches.iter().zip(&self.unconfirmed) {
            if let Some(name) = batch.game.as_ref().filter(|&name| !self.games.contains_key(name)) {
                let files = to_json(&game.files());
                self.streams.put(name, &files).await?;
                self.games.insert(name.clone(), files);
            }
        }
        let sent =
            join_all(batches.iter().map(|batch| self.streams.send(Queue::Work, batch))).await;
        let mut failed = sent.iter().map(Result::is_err);
        self.unconfirmed.retain(|_| failed.next() == Some(true));
        sent.into_iter().collect()
    }

    /// Whether none of the `waiting` batches has gone, and the queues hold nothing that will make room.
    async fn is_stuck(&self, waiting: usize) -> bool {
        self.unconfirmed.len() == waiting
            && self.streams.client().connection_state() == State::Connected
            && self.streams.backlog().await.unwrap_or(0) == 0
    }

    /// Whether the queues are empty. After trouble it first mends the streams, as the server may have lost it.
    async fn inspect(&mut self, is_troubled: bool) -> Result<bool, NatsError> {
        if self.streams.client().connection_state() != State::Connected {
            return Err("the connection is lost".into());
        }
        if is_troubled {
            self.streams.create().await?;
            for (name, entry) in &self.entries {
                if !self.streams.holds(name).await {
                    self.streams.put(name, &pack(entry)).await?;
                }
            }
            for (name, files) in &self.games {
                if !self.streams.holds(name).await {
                    self.streams.put(name, files).await?;
                }
            }
            self.send().await?;
        }
        Ok(self.streams.backlog().await? == 0)
    }
}

/// With the entries that it labels.
fn batch((number, game, specs): &PendingBatch) -> (Batch, Vec<&Entry>) {
    let (mut indices, mut entries) = (HashMap::new(), Vec::new());
    let mut orders = Vec::new();
    for spec in specs {
        let seats = spec.seats.iter().map(|entry| {
            *indices.entry((entry.name(), entry.content_hash())).or_insert_with(|| {
                entries.push(entry);
                entries.len() - 1
            })
        });
        orders.push(MatchRequest {
            id: spec.id(),
            seed: spec.seed.text().into(),
            seats: seats.collect(),
        });
    }
    let labels = entries.iter().map(|entry| EntryRef::new(entry)).collect();
    let rules = &specs[0].rules;
    let game = game.files().map(|_| format!("game-{}-{}", rules.game(), rules.edition()));
    (Batch { number: *number, rules: rules.into(), game, entries: labels, orders }, entries)
}
