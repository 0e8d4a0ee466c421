//! What a coordinator knows of its workers, and what it tells the user about them.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use hilltop_engine::text::{counted, listed};
use hilltop_runner::Activity;

use crate::messages::Status;

/// A worker that has said nothing for so long is taken to be gone.
const WORKER_TIMEOUT: Duration = Duration::from_secs(4);
const MAX_NAMED: usize = 3;

struct Member {
    status: Status,
    joined: Instant,
    heard: Instant,
    played: u64,
}

pub(crate) struct WorkerList {
    /// The server, fit to be shown.
    server: String,
    members: BTreeMap<String, Member>,
    /// When there was last a willing worker, or a reason not to expect one.
    last_served: Instant,
    trouble: Option<Instant>,
    warnings: Vec<String>,
    told: HashSet<String>,
}

impl WorkerList {
    pub(crate) fn new(server: String) -> Self {
        let (members, trouble, warnings, told) = Default::default();
        Self { server, members, last_served: Instant::now(), trouble, warnings, told }
    }

    pub(crate) fn hear(&mut self, status: Status) {
        let heard = Instant::now();
        // Once for each reason, as a thousand workers may have the same.
        if let Some(reason) =
            status.declines.as_ref().filter(|&reason| self.told.insert(reason.clone()))
        {
            self.warnings.push(format!("worker {} declines this contest: {reason}", status.worker));
        }
        let (joined, played) = self
            .members
            .get(&status.worker)
            .map_or((heard, 0), |member| (member.joined, member.played));
        self.members.insert(status.worker.clone(), Member { status, joined, heard, played });
    }

    pub(crate) fn credit(&mut self, worker: &str, matches: u64) {
        if let Some(member) = self.members.get_mut(worker) {
            member.played += matches;
            member.status.underway = (member.status.underway - matches as f64).max(0.0);
        }
    }

    /// A hitch is not worth a word unless it lasts.
    pub(crate) fn note_trouble(&mut self, cause: Option<String>) {
        self.last_served = Instant::now();
        self.trouble = cause.as_ref().and(self.trouble.or(Some(self.last_served)));
        if let Some(cause) =
            cause.filter(|_| self.trouble.is_some_and(|since| since.elapsed() > WORKER_TIMEOUT / 2))
        {
            self.warn_once(format!(
                "{} does not take work ({cause}); the contest goes on as soon as it does",
                self.server
            ));
        }
    }

    /// How many matches the workers can play at once.
    pub(crate) fn slots(&self) -> usize {
        self.willing().map(|member| member.status.jobs).fold(0, usize::saturating_add)
    }

    pub(crate) fn activity(&mut self) -> Activity {
        self.members.retain(|_, member| member.heard.elapsed() < WORKER_TIMEOUT);
        if self.slots() > 0 {
            self.last_served = Instant::now();
        } else if self.last_served.elapsed() > WORKER_TIMEOUT {
            self.warn_once(format!("no worker is playing, so the contest waits; start one with: hilltop worker --cluster {}", self.server));
        }
        let rate =
            |member: &Member| member.played as f64 / member.joined.elapsed().as_secs_f64().max(1.0);
        let rates: Vec<_> =
            self.willing().map(|member| (&member.status.worker, rate(member))).collect();
        let mut activity = Activity::default();
        activity.summary = counted(rates.len(), "worker", "workers");
        if !rates.is_empty() {
            let each = listed(
                rates.iter().map(|&(name, rate)| format!("{name} {}", per_time(rate))),
                MAX_NAMED,
            );
            activity.summary +=
                &format!(", {}: {each}", per_time(rates.iter().map(|(_, rate)| rate).sum()));
        }
        activity.underway = self.willing().map(|member| member.status.underway).sum();
        activity.warnings = std::mem::take(&mut self.warnings);
        activity
    }

    fn willing(&self) -> impl Iterator<Item = &Member> {
        self.members.values().filter(|member| member.status.declines.is_none())
    }

    pub(crate) fn warn_once(&mut self, warning: String) {
        if self.told.insert(warning.clone()) {
            self.warnings.push(warning);
        }
    }
}

/// Matches a second, in the unit that suits.
fn per_time(rate: f64) -> String {
    if rate < 1.0 { format!("{:.1}/min", 60.0 * rate) } else { format!("{rate:.1}/s") }
}
