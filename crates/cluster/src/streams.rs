//! All that one contest keeps on the server.

use std::collections::BTreeSet;
use std::num::NonZeroU64;
use std::time::Duration;

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::{Context, Message, object_store, stream};
use async_nats::{Client, HeaderMap, RequestErrorKind};
use futures_util::TryStreamExt;
use futures_util::future::join_all;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use crate::NatsError;
use crate::connection_settings::REQUEST_TIMEOUT;
use crate::limits::Limit;
use crate::messages::to_json;

/// A message that is neither renewed nor settled for so long is delivered again.
pub(crate) const LEASE: Duration = Duration::from_secs(10);
const PREFIX: &str = "HILLTOP_";
const CONSUMER: &str = "hilltop";
/// A message with this header stands for the object of that name, which was too large to send.
const OBJECT_HEADER: &str = "Hilltop-Object";
const MAX_OBJECT_BYTES: usize = 256 << 20;
const OBJECT_TIMEOUT: Duration = Duration::from_secs(120);
/// More than all the slots of a large cluster.
pub(crate) const MAX_UNACKED: i64 = 1_000_000;
/// If the account requires a size and the user gave none, it is halved from the one to the other until it fits.
const STREAM_BYTES: [i64; 2] = [64 << 20, 64 << 10];

#[derive(Clone, Copy)]
pub(crate) enum Queue {
    Work,
    Results,
}

const QUEUES: [Queue; 2] = [Queue::Work, Queue::Results];

#[derive(Clone)]
pub(crate) struct Streams {
    context: Context,
    pub(crate) contest: String,
    /// The size of each stream, if the user chose one.
    stream_bytes: Option<i64>,
}

/// Letters and digits that no other call gives.
pub(crate) fn unique_name(client: &Client) -> String {
    client.new_inbox().rsplit('.').next().unwrap_or_default().into()
}

impl Streams {
    pub(crate) fn new(context: Context, contest: String) -> Self {
        Self { context, contest, stream_bytes: None }
    }

    pub(crate) fn with_size(self, bytes: Option<NonZeroU64>) -> Self {
        Self { stream_bytes: bytes.map(|bytes| bytes.get().try_into().unwrap_or(i64::MAX)), ..self }
    }

    pub(crate) fn client(&self) -> Client {
        self.context.client()
    }

    /// The coordinator listens on `status`, and on `ping` to show that it lives.
    pub(crate) fn subject(&self, topic: &str) -> String {
        format!("hilltop.{}.{topic}", self.contest)
    }

    fn bucket(&self) -> String {
        format!("{PREFIX}{}", self.contest)
    }

    /// Its stream's name and subject.
    fn names(&self, queue: Queue) -> (String, String) {
        let topic = ["work", "results"][queue as usize];
        (format!("{}_{topic}", self.bucket()), self.subject(topic))
    }

    /// Makes whatever is missing, within the server's limits.
    pub(crate) async fn create(&self) -> Result<(), NatsError> {
        let mut size = self.stream_bytes;
        loop {
            let Err(cause) = self.create_with_size(size).await else { return Ok(()) };
            size = Some(match (Limit::of(&cause), size) {
                (Some(Limit::SizeRequired), None) => STREAM_BYTES[0],
                // Clustered servers report a reservation that is too large as full storage.
                (Some(Limit::StreamSize | Limit::Reservation | Limit::StorageFull), Some(size))
                    if self.stream_bytes.is_none() && size > STREAM_BYTES[1] =>
                {
                    // Those that were made hold room that the others need.
                    self.remove().await;
                    size / 2
                }
                _ => return Err(cause),
            });
        }
    }

    async fn create_with_size(&self, size: Option<i64>) -> Result<(), NatsError> {
        let max_bytes = size.unwrap_or_default();
        for (name, subject) in QUEUES.map(|queue| self.names(queue)) {
            let stream = stream::Config {
                name,
                subjects: vec![subject],
                retention: stream::RetentionPolicy::WorkQueue,
                max_bytes,
                // A full stream must refuse a message, where by default it would drop an older one.
                discard: stream::DiscardPolicy::New,
                ..Default::default()
            };
            create_consumer(&self.context.get_or_create_stream(stream).await?).await?;
        }
        if self.context.get_object_store(self.bucket()).await.is_err() {
            self.context
                .create_object_store(object_store::Config {
                    bucket: self.bucket(),
                    max_bytes,
                    ..Default::default()
                })
                .await?;
        }
        Ok(())
    }

    /// What cannot be removed now is left to a later [`Self::remove_abandoned`].
    pub(crate) async fn remove(&self) {
        let streams = QUEUES.map(|queue| self.context.delete_stream(self.names(queue).0));
        let _ = tokio::join!(join_all(streams), self.context.delete_object_store(self.bucket()));
    }

    pub(crate) async fn is_abandoned(&self) -> bool {
        let answer =
            timeout(REQUEST_TIMEOUT, self.client().request(self.subject("ping"), "".into())).await;
        answer.is_ok_and(|answer| {
            answer.is_err_and(|cause| cause.kind() == RequestErrorKind::NoResponders)
        })
    }

    /// A coordinator that was only reconnecting makes it again.
    pub(crate) async fn remove_if_abandoned(&self) {
        if self.is_abandoned().await {
            self.remove().await;
        }
    }

    /// Removes what killed coordinators have left.
    pub(crate) async fn remove_abandoned(&self) -> Result<(), NatsError> {
        let names: Vec<_> = self.context.stream_names().try_collect().await?;
        let contests = names.iter().filter_map(|name| {
            let queue = || name.strip_suffix("_work").or(name.strip_suffix("_results"));
            name.strip_prefix("OBJ_").or_else(queue)?.strip_prefix(PREFIX)
        });
        let is_ours =
            |contest: &&str| contest.len() == self.contest.len() && *contest != self.contest;
        let contests = BTreeSet::from_iter(contests.filter(is_ours)).into_iter();
        let all: Vec<_> =
            contests.map(|contest| Self::new(self.context.clone(), contest.into())).collect();
        join_all(all.iter().map(Self::remove_if_abandoned)).await;
        Ok(())
    }

    /// How many messages are waiting or in somebody's hands. It fails if anything is missing.
    pub(crate) async fn backlog(&self) -> Result<u64, NatsError> {
        self.context.get_object_store(self.bucket()).await?;
        let mut backlog = 0;
        // Work first, as a batch leaves that queue only once its result is in the other.
        for queue in QUEUES {
            let consumer = self.consumer(queue).await?;
            backlog +=
                consumer.cached_info().num_pending + consumer.cached_info().num_ack_pending as u64;
        }
        Ok(backlog)
    }

    pub(crate) async fn consumer(&self, queue: Queue) -> Result<PullConsumer, NatsError> {
        Ok(self.context.get_consumer_from_stream(CONSUMER, self.names(queue).0).await?)
    }

    /// It returns once the server has stored the message.
    pub(crate) async fn send(
        &self,
        queue: Queue,
        message: &impl Serialize,
    ) -> Result<(), NatsError> {
        let (subject, bytes, client) = (self.names(queue).1, to_json(message), self.client());
        if bytes.len() < client.max_payload() {
            self.context.publish(subject, bytes.into()).await?.await?;
        } else {
            let (name, mut headers) = (unique_name(&client), HeaderMap::new());
            self.put(&name, &bytes).await?;
            headers.insert(OBJECT_HEADER, name);
            self.context.publish_with_headers(subject, headers, "".into()).await?.await?;
        }
        Ok(())
    }

    pub(crate) async fn read<T: DeserializeOwned>(
        &self,
        message: &Message,
    ) -> Result<T, NatsError> {
        Ok(match object_of(message) {
            Some(name) => serde_json::from_slice(&self.get(name).await?)?,
            None => serde_json::from_slice(&message.payload)?,
        })
    }

    /// Takes a message off its queue.
    pub(crate) async fn acknowledge(&self, message: &Message) -> Result<(), NatsError> {
        message.ack().await?;
        if let Some(name) = object_of(message) {
            self.context.get_object_store(self.bucket()).await?.delete(name).await?;
        }
        Ok(())
    }

    pub(crate) async fn put(&self, name: &str, mut bytes: &[u8]) -> Result<(), NatsError> {
        let store = self.context.get_object_store(self.bucket()).await?;
        // Chunks must fit the server's limit, which may be below the usual size.
        let chunk_size = Some((self.client().max_payload() / 2).min(128 << 10));
        let metadata =
            object_store::ObjectMetadata { name: name.into(), chunk_size, ..Default::default() };
        timeout(OBJECT_TIMEOUT, store.put(metadata, &mut bytes)).await??;
        Ok(())
    }

    pub(crate) async fn holds(&self, name: &str) -> bool {
        match self.context.get_object_store(self.bucket()).await {
            Ok(store) => store.info(name).await.is_ok(),
            Err(_) => false,
        }
    }

    /// The client's own reader leaves a consumer behind for each object, and so uses up the
    /// account's `max_consumers`. This asks for the chunks directly.
    pub(crate) async fn get(&self, name: &str) -> Result<Vec<u8>, NatsError> {
        let bucket = self.bucket();
        let read = async {
            let info = self.context.get_object_store(&bucket).await?.info(name).await?;
            if info.deleted || info.size > MAX_OBJECT_BYTES {
                return Err("an object is gone, or too large".into());
            }
            let stream = self.context.get_stream_no_info(format!("OBJ_{bucket}")).await?;
            let subject = format!("$O.{bucket}.C.{}", info.nuid);
            let (mut bytes, mut next) = (Vec::new(), None);
            while bytes.len() < info.size {
                let chunk = stream.direct_get_next_for_subject(&subject, next).await?;
                bytes.extend_from_slice(&chunk.payload);
                next = Some(chunk.sequence + 1);
            }
            Ok(bytes)
        };
        timeout(OBJECT_TIMEOUT, read).await?
    }
}

async fn create_consumer(stream: &stream::Stream) -> Result<(), NatsError> {
    let mut max_ack_pending = MAX_UNACKED;
    loop {
        let config = pull::Config {
            durable_name: Some(CONSUMER.into()),
            ack_wait: LEASE,
            max_ack_pending,
            max_waiting: MAX_UNACKED,
            ..Default::default()
        };
        let Err(cause) = stream.get_or_create_consumer(CONSUMER, config).await else {
            return Ok(());
        };
        // The server and the account may each have a limit, and only a refusal tells the server's.
        let cause = cause.into();
        match Limit::of(&cause) {
            Some(Limit::AckPending(Some(most))) if most < max_ack_pending => max_ack_pending = most,
            _ => return Err(cause),
        }
    }
}

/// As many of the `wanted` messages as the server's `max_request_batch` allows in one request.
pub(crate) fn allowed_batch(consumer: &PullConsumer, wanted: usize) -> usize {
    match consumer.cached_info().config.max_batch {
        most @ 1.. => wanted.min(most as usize),
        _ => wanted,
    }
}

/// Whether a message has come so often that it is better dropped. The coordinator sends its matches
/// again once the queues have drained.
pub(crate) fn is_poison(message: &Message) -> bool {
    message.info().is_ok_and(|info| info.delivered > 3)
}

fn object_of(message: &Message) -> Option<&str> {
    Some(message.headers.as_ref()?.get(OBJECT_HEADER)?.as_str())
}
