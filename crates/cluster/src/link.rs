//! The coordinator's dealings with the server. They run in the background, and outlast its restarts.

use std::collections::HashMap;
use std::sync::mpsc::Sender;
use std::time::Duration;

use async_nats::connection::State;
use futures_util::StreamExt;
use futures_util::future::join_all;
use hilltop_engine::{Entry, MatchSpec};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use crate::Setback;
use crate::access::PATIENCE;
use crate::depot::{Depot, Queue, is_hopeless};
use crate::messages::{
    ANNOUNCEMENTS, Announcement, Batch, Label, Order, PROTOCOL, Receipt, Status, pack, to_json,
};

const PULSE: Duration = Duration::from_secs(1);
const MOST_AT_ONCE: usize = 256;

pub(crate) enum Event {
    Receipt(Receipt),
    Status(Status),
    /// Both queues were empty once so many batches had been sent. A match of those that has no receipt is lost.
    Drained(u64),
    /// What keeps the server from being used, or `None` once that has passed.
    Trouble(Option<String>),
}

/// A batch's number and its matches.
type Parcel = (u64, Vec<MatchSpec>);

pub(crate) struct Link {
    depot: Depot,
    batches: mpsc::UnboundedSender<Parcel>,
    announcement: watch::Sender<Announcement>,
    tasks: JoinSet<()>,
}

impl Link {
    pub(crate) async fn open(depot: Depot, events: Sender<Event>) -> Result<Self, Setback> {
        // Listening comes first, so that nobody takes the new streams for abandoned.
        let client = depot.client();
        let (mut pings, mut statuses) = (
            client.subscribe(depot.subject("ping")).await?,
            client.subscribe(depot.subject("status")).await?,
        );
        // What cannot be swept now is no concern of this contest.
        let _ = depot.sweep().await;
        if let Err(cause) = depot.create().await {
            depot.remove().await;
            return Err(cause);
        }
        let contest = depot.contest.clone();
        let (announcement, latest) = watch::channel(Announcement {
            protocol: PROTOCOL,
            contest,
            rules: Vec::new(),
            is_over: false,
        });
        let ((batches, unsent), mut tasks) = (mpsc::unbounded_channel(), JoinSet::new());
        tasks.spawn(announce(depot.clone(), latest));
        tasks.spawn(collect(depot.clone(), events.clone()));
        tasks.spawn(dispatch(depot.clone(), unsent, events.clone()));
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
        Ok(Self { depot, batches, announcement, tasks })
    }

    /// The matches have the same rules.
    pub(crate) fn send(&self, number: u64, batch: Vec<MatchSpec>) {
        let rules = serde_json::json!(batch[0].rules);
        self.announcement.send_if_modified(|announcement| {
            let is_new = !announcement.rules.contains(&rules);
            announcement.rules.extend(is_new.then_some(rules));
            is_new
        });
        // The task that receives lasts as long as the link.
        let _ = self.batches.send((number, batch));
    }

    /// Tells the workers, and clears the server.
    pub(crate) async fn close(&mut self) {
        self.tasks.shutdown().await;
        let farewell = Announcement { is_over: true, ..self.announcement.borrow().clone() };
        let clear = async {
            let _ = self.depot.client().publish(ANNOUNCEMENTS, to_json(&farewell).into()).await;
            self.depot.remove().await;
            self.depot.sweep().await
        };
        // Whatever is left goes with the next contest's sweep.
        let _ = timeout(PATIENCE, clear).await;
    }
}

async fn announce(depot: Depot, mut latest: watch::Receiver<Announcement>) {
    let client = depot.client();
    while latest.borrow().rules.is_empty() && latest.changed().await.is_ok() {}
    loop {
        let bytes = to_json(&*latest.borrow_and_update());
        if client.connection_state() == State::Connected {
            let _ = client.publish(ANNOUNCEMENTS, bytes.into()).await;
        }
        let _ = timeout(PULSE, latest.changed()).await;
    }
}

/// Reads receipts. A failure here is one that [`dispatch`] finds and reports too.
async fn collect(depot: Depot, events: Sender<Event>) {
    let read = async || -> Result<(), Setback> {
        let consumer = depot.consumer(Queue::Results).await?;
        loop {
            let mut messages =
                consumer.batch().max_messages(MOST_AT_ONCE).expires(PULSE).messages().await?;
            while let Some(message) = timeout(2 * PULSE, messages.next()).await?.transpose()? {
                match depot.read(&message).await {
                    Ok(receipt) => events.send(Event::Receipt(receipt))?,
                    Err(_) if is_hopeless(&message) => {}
                    Err(_) => continue,
                }
                depot.settle(&message).await?;
            }
        }
    };
    while read().await.is_err() {
        sleep(PULSE / 4).await;
    }
}

/// Sends batches, and between times makes sure that the server still has what it should.
async fn dispatch(
    depot: Depot,
    mut unsent: mpsc::UnboundedReceiver<Parcel>,
    events: Sender<Event>,
) {
    let mut outbox = Outbox { depot, entries: HashMap::new(), in_hand: Vec::new() };
    let (mut taken, mut is_troubled, mut pulse) = (0, false, interval(PULSE));
    pulse.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let is_drained = tokio::select! {
            count = unsent.recv_many(&mut outbox.in_hand, MOST_AT_ONCE), if !is_troubled => {
                taken += count as u64;
                outbox.send().await.map(|()| false)
            }
            _ = pulse.tick() => outbox.inspect(is_troubled).await,
        };
        let trouble = is_drained.as_ref().err().map(ToString::to_string);
        let was_troubled = std::mem::replace(&mut is_troubled, trouble.is_some());
        let news = (was_troubled || is_troubled).then_some(Event::Trouble(trouble));
        let drained = is_drained.unwrap_or(false).then_some(Event::Drained(taken));
        if news.into_iter().chain(drained).any(|event| events.send(event).is_err()) {
            return;
        }
    }
}

struct Outbox {
    depot: Depot,
    /// Those that have been stored, by their objects' names.
    entries: HashMap<String, Entry>,
    /// Batches that the server has not confirmed.
    in_hand: Vec<Parcel>,
}

impl Outbox {
    async fn send(&mut self) -> Result<(), Setback> {
        let (batches, entries): (Vec<_>, Vec<_>) = self.in_hand.iter().map(batch).unzip();
        for (label, entry) in
            batches.iter().flat_map(|batch| &batch.entries).zip(entries.into_iter().flatten())
        {
            if !self.entries.contains_key(&label.object) {
                self.depot.put(&label.object, &pack(entry)).await?;
                self.entries.insert(label.object.clone(), entry.clone());
            }
        }
        let sent = join_all(batches.iter().map(|batch| self.depot.send(Queue::Work, batch))).await;
        let mut failed = sent.iter().map(Result::is_err);
        self.in_hand.retain(|_| failed.next() == Some(true));
        sent.into_iter().collect()
    }

    /// Whether the queues are empty. After trouble it first mends the depot, as the server may have lost it.
    async fn inspect(&mut self, is_troubled: bool) -> Result<bool, Setback> {
        if self.depot.client().connection_state() != State::Connected {
            return Err("the connection is lost".into());
        }
        if is_troubled {
            self.depot.create().await?;
            for (name, entry) in &self.entries {
                if !self.depot.holds(name).await {
                    self.depot.put(name, &pack(entry)).await?;
                }
            }
            self.send().await?;
        }
        Ok(self.depot.backlog().await? == 0)
    }
}

/// With the entries that it labels.
fn batch((number, specs): &Parcel) -> (Batch, Vec<&Entry>) {
    let (mut indices, mut entries) = (HashMap::new(), Vec::new());
    let mut orders = Vec::new();
    for spec in specs {
        let seats = spec.seats.iter().map(|entry| {
            *indices.entry((entry.name(), entry.content_hash())).or_insert_with(|| {
                entries.push(entry);
                entries.len() - 1
            })
        });
        orders.push(Order { id: spec.id(), seed: spec.seed.text().into(), seats: seats.collect() });
    }
    let labels = entries.iter().map(|entry| Label::new(entry)).collect();
    (Batch { number: *number, rules: (&specs[0].rules).into(), entries: labels, orders }, entries)
}
