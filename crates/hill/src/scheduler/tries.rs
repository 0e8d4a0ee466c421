//! Entries that are being tried. Their matches take their account's turns, and are never stored.

use std::collections::HashMap;
use std::time::Instant;

use hilltop_contest::TryResult;
use hilltop_engine::{Entry, MatchSpec, Outcome};
use tokio::sync::oneshot;

use super::dispatch::{Dispatcher, Purpose, Results};
use crate::limits::TRY_TIMEOUT;
use crate::snapshot::Snapshot;

pub(crate) struct TryRequest {
    pub(crate) account: i64,
    pub(crate) entry: Entry,
    pub(crate) reply: oneshot::Sender<TryResult>,
}

struct Try {
    request: TryRequest,
    rounds: std::vec::IntoIter<Vec<MatchSpec>>,
    played: Vec<(MatchSpec, Outcome)>,
    since: Instant,
}

impl Try {
    /// Its time is counted from when it was asked for, but it gets one round however long it has waited.
    fn wants_more(&self) -> bool {
        let has_time = self.since.elapsed() < TRY_TIMEOUT || self.played.is_empty();
        self.rounds.len() > 0 && has_time && !self.request.reply.is_closed()
    }
}

#[derive(Default)]
pub(super) struct Tries {
    open: HashMap<u64, Try>,
    begun: u64,
}

impl Tries {
    /// Gives its number.
    pub(super) fn add(&mut self, request: TryRequest, snapshot: &Snapshot) -> u64 {
        let rounds = snapshot.league().plan_try(&request.entry, request.account).into_iter();
        self.begun += 1;
        self.open
            .insert(self.begun, Try { request, rounds, played: Vec::new(), since: Instant::now() });
        self.begun
    }

    pub(super) fn next_round(&mut self, number: u64) -> Option<Vec<MatchSpec>> {
        self.open.get_mut(&number).filter(|open| open.wants_more())?.rounds.next()
    }

    pub(super) fn add_results(&mut self, number: u64, results: Results) {
        let played =
            results.into_iter().filter_map(|(spec, result)| Some((spec, result.ok()?.outcome)));
        if let Some(open) = self.open.get_mut(&number) {
            open.played.extend(played);
        }
    }

    /// Answers those that are over. With `is_stuck`, none can go on.
    pub(super) fn answer(
        &mut self,
        dispatcher: &mut Dispatcher,
        snapshot: &Snapshot,
        is_stuck: bool,
    ) {
        let is_over = |&number: &u64, open: &mut Try| {
            (is_stuck || !open.wants_more()) && !dispatcher.is_playing(Purpose::Try(number))
        };
        for (_, Try { request, played, .. }) in Vec::from_iter(self.open.extract_if(is_over)) {
            dispatcher.note_gone(&request.entry);
            // Its visitor may have gone.
            let _ = request.reply.send(snapshot.league().judge_try(
                request.entry.name(),
                &snapshot.report,
                &played,
            ));
        }
    }
}
