//! Errors that the server sends outside any request, as when it denies a subscription.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_nats::{ConnectOptions, Event, ServerError};

/// Without these, such a refusal would only show as an answer that never comes.
#[derive(Clone, Default)]
pub(crate) struct ServerErrors(Arc<Mutex<Heard>>);

#[derive(Default)]
struct Heard {
    kinds: HashSet<String>,
    untold: Vec<String>,
}

impl ServerErrors {
    /// Collects the errors of the connection that `options` will make.
    pub(crate) fn listen(&self, options: ConnectOptions) -> ConnectOptions {
        let errors = self.clone();
        options.event_callback(move |event| {
            if let Event::ServerError(ServerError::Other(text)) = event {
                errors.hear(&text);
            }
            async {}
        })
    }

    /// Those that are new. Each kind comes once.
    pub(crate) fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.heard().untold)
    }

    fn hear(&self, text: &str) {
        // What follows a quote is a subject, which may differ every time.
        let kind = text.split('"').next().unwrap_or_default().to_lowercase();
        let advice = if kind.contains("subscriptions") {
            "; raise `max_subscriptions`"
        } else if kind.contains("payload") {
            "; raise `max_payload`"
        } else if kind.contains("connections") {
            "; raise `max_connections`"
        } else if kind.contains("permissions") {
            "; allow this user hilltop.>, $JS.>, $O.> and _INBOX.>"
        } else {
            ""
        };
        let mut heard = self.heard();
        if heard.kinds.insert(kind) {
            heard.untold.push(format!("the server says: {text}{advice}"));
        }
    }

    fn heard(&self) -> MutexGuard<'_, Heard> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
