//! Rounds that could not be played. They are never scored, and are tried again.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use hilltop_contest::GroupId;
use hilltop_engine::ErrorKind;
use hilltop_runner::MatchError;

use super::Roster;
use super::dispatch::{Dispatcher, Results};
use crate::app::App;
use crate::error::Result;
use crate::records::State;

const RETRY_AFTER: Duration = Duration::from_secs(10);
/// An entry that passed its check may yet fail to load, as when its build depends on chance or the rules have changed.
const MAX_FAILURES_TO_LOAD: u32 = 2;

#[derive(Default)]
pub(super) struct Failures {
    groups: HashSet<GroupId>,
    retry_at: Option<Instant>,
    /// By a version's sequence number, how many executors have failed to load it, and the last of them.
    unloadable: HashMap<i64, (u32, u64)>,
}

impl Failures {
    pub(super) fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    pub(super) fn holds_up(&self, group: GroupId) -> bool {
        self.groups.contains(&group)
    }

    pub(super) fn is_retry_due(&self) -> bool {
        self.retry_at.is_some_and(|at| at <= Instant::now())
    }

    pub(super) fn retry(&mut self) {
        (self.groups, self.retry_at) = Default::default();
    }

    /// Gives whether this round of a `group` has failed. One that is only void has not.
    pub(super) fn note(
        &mut self,
        app: &App,
        dispatcher: &mut Dispatcher,
        roster: &Roster,
        group: GroupId,
        results: &Results,
    ) -> Result<bool> {
        let is_failure = |error: &&MatchError| {
            error.kind() == ErrorKind::Host
                || matches!(error, MatchError::Setup(_) | MatchError::Stopped)
        };
        let failed = results
            .iter()
            .find_map(|(spec, result)| Some((spec, result.as_ref().err().filter(is_failure)?)));
        let Some((spec, cause)) = failed else { return Ok(false) };
        app.warn(format!("a match could not be played, and will be tried again: {cause}"));
        app.counters.failed_rounds.fetch_add(1, Relaxed);
        self.groups.insert(group);
        self.retry_at.get_or_insert(Instant::now() + RETRY_AFTER);

        for entry in &spec.seats {
            let listed = roster.entries.iter().find(|(_, member)| member.entry == *entry);
            let Some(((listed, _), executor)) = listed.zip(dispatcher.fails_to_load(entry)) else {
                continue;
            };
            let (count, last) = self.unloadable.entry(listed.sequence).or_default();
            *count += u32::from(std::mem::replace(last, executor) != executor);
            let is_same = |now: &crate::records::HillEntry| {
                (now.state, now.sequence) == (State::Active, listed.sequence)
            };
            if *count >= MAX_FAILURES_TO_LOAD
                && app.database.set_state(&listed.name, State::Withdrawn, is_same)?
            {
                app.warn(format!("{} no longer passes its check, and is withdrawn", listed.name));
                app.note_change();
            }
        }
        Ok(true)
    }
}
