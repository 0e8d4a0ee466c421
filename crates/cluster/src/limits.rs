//! The limits that a server or an account may set: which one has refused a request, and what to do.

use std::time::{Duration, Instant};

use crate::NatsError;

/// Readers soon empty a queue, so room that is lacking for this long will not come.
const PATIENCE: Duration = Duration::from_secs(10);

/// A limit that has refused a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    /// With the number that is allowed, if the server gave it.
    AckPending(Option<i64>),
    Streams,
    Consumers,
    SizeRequired,
    StreamSize,
    /// There is too little storage to make a stream.
    Reservation,
    /// The account or the server has no room for a message.
    StorageFull,
    /// One stream has no room for a message.
    StreamFull,
}

impl Limit {
    /// It goes by the text, as that is all that the client's object store keeps of an error.
    pub(crate) fn of(error: &NatsError) -> Option<Self> {
        let text = error.to_string();
        let number_after = |words: &str| -> Option<i64> {
            text.split_once(words)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        };
        Some(match number_after("error code ")? {
            10121 => Self::AckPending(number_after("limit of ")),
            10027 => Self::Streams,
            10026 => Self::Consumers,
            10113 => Self::SizeRequired,
            10122 => Self::StreamSize,
            10047 => Self::Reservation,
            10002 | 10023 => Self::StorageFull,
            10077 if text.contains("maximum bytes") || text.contains("large") => Self::StreamFull,
            _ => return None,
        })
    }

    /// It names the limit as the server's configuration does.
    pub(crate) fn advice(self) -> &'static str {
        match self {
            Self::AckPending(_) => "raise `max_ack_pending`",
            Self::Streams => "each contest needs 3 streams, so raise the account's `max_streams`",
            Self::Consumers => {
                "each contest needs 2 consumers, so raise the account's `max_consumers`"
            }
            Self::SizeRequired => "the account has `max_bytes_required`, so give --stream-mib",
            Self::StreamSize => {
                "give a smaller --stream-mib, or raise the account's `disk_max_stream_bytes`"
            }
            Self::Reservation => {
                "raise the account's `max_file` or the server's `max_file_store`, or reserve less with --stream-mib"
            }
            Self::StorageFull => {
                "raise the account's `max_file` or `disk_max_stream_bytes`, or the server's `max_file_store`"
            }
            Self::StreamFull => {
                "a stream has reached its `max_bytes`, so give a larger --stream-mib"
            }
        }
    }
}

/// The error's text, with advice if a limit caused it.
pub(crate) fn explain(error: &NatsError) -> String {
    Limit::of(error)
        .map_or_else(|| error.to_string(), |limit| format!("{error}; {}", limit.advice()))
}

/// Tells a limit that holds up a message for a moment from one that always will.
#[derive(Default)]
pub(crate) struct RefusalTimer(Option<Instant>);

impl RefusalTimer {
    /// Notes a failed try. It gives the explanation once limits have refused every try for long.
    pub(crate) fn note(&mut self, error: &NatsError) -> Option<String> {
        self.0 = Limit::of(error).map(|_| self.0.unwrap_or_else(Instant::now));
        self.0.filter(|since| since.elapsed() > PATIENCE).map(|_| explain(error))
    }
}
