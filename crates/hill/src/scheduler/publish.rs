//! Works out the standings, acts on them, and hands them to the pages.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hilltop_contest::Report;

use super::Scheduler;
use super::chronicle::worst_first;
use crate::error::Result;
use crate::records::{EventKind, HillEntry, State};
use crate::snapshot::{Snapshot, Stage, read};

/// Between one snapshot and the next there is a rest of at least this, and of so many times what the first took.
const MIN_REST: Duration = Duration::from_millis(250);
const REST_FACTOR: u32 = 10;
const EVENTS_SHOWN: usize = 50;

impl Scheduler {
    /// If this changes who plays, it publishes nothing, and leaves the roster to be read again.
    pub(super) fn publish(&mut self) -> Result<()> {
        let (app, began) = (Arc::clone(&self.app), Instant::now());
        let was_open = read(&self.field.shown).terms().is_open;
        let has_switched = self.field.show_if_complete()?;
        let shown = Arc::clone(&self.field.shown);
        let mut report = read(&shown).report()?;
        self.chronicle.has_news |= has_switched;
        self.chronicle.update(&app.database, &mut self.roster, &read(&shown), &report)?;
        if was_open && !read(&shown).terms().is_open {
            let outcome = report.lead_sentence().map(|lead| format!(" {lead}")).unwrap_or_default();
            app.database.add_history(
                &[],
                &[],
                &[(EventKind::Final, None, format!("The final contest is over.{outcome}"))],
            )?;
            app.note("the final contest is over; `hilltop hill-admin FILE export` writes it out");
        }
        let has_next_batch =
            has_switched && !self.is_closed && !self.roster.is(read(&shown).members());
        let Some(revision) = self.revision.filter(|_| !has_next_batch) else {
            self.revision = None;
            return self.retire(&report).map(drop);
        };
        if self.retire(&report)? {
            self.revision = None;
            return Ok(());
        }

        let stages = self.stages();
        report.previous = Some(self.chronicle.previous(&self.roster, &report));
        let pending = self.field.pending(&self.roster, app.capacity);
        let rows =
            HashMap::<_, _>::from_iter(report.standings.iter().map(|row| (&row.name, row.version)));
        let entries = || self.roster.entries.iter().map(|(listed, _)| listed);
        if let Some(hill) = &mut report.hill {
            let is_listed = |name: &String, version| rows.get(name) == Some(&Some(version));
            let provisional = entries()
                .filter(|listed| !listed.is_placed && is_listed(&listed.name, listed.version));
            hill.provisional = provisional.map(|listed| listed.name.clone()).collect();
            hill.waiting = entries()
                .filter(|listed| !is_listed(&listed.name, listed.version))
                .map(|listed| listed.name.clone())
                .collect();
            hill.provisional.sort();
            hill.waiting.sort();
            (hill.pending, report.complete) = (pending, pending == 0);
        }
        let mut snapshot = Snapshot::new(report, shown);
        (snapshot.revision, snapshot.is_closed, snapshot.stages) =
            (revision, self.is_closed, stages);
        snapshot.events = app.database.events(None, None, EVENTS_SHOWN)?;
        app.snapshots.send_replace(Arc::new(snapshot));
        self.rested_at = Instant::now() + MIN_REST.max(began.elapsed() * REST_FACTOR);
        (self.publish_at, self.may_have_spare) = (None, true);
        Ok(())
    }

    fn stages(&self) -> HashMap<String, (u32, Stage)> {
        let playing = read(&self.field.playing);
        let progress = self.roster.progress(&playing);
        let stages = self.roster.entries.iter().map(|(listed, _)| {
            let member = playing
                .member(&listed.name)
                .filter(|&at| playing.members()[at].version == listed.version);
            let stage = match member.map(|member| progress[member]) {
                Some(None) => Stage::Unopposed,
                None if self.is_closed => Stage::Unopposed,
                _ if listed.is_placed => Stage::Placed,
                _ => Stage::Playing,
            };
            (listed.name.clone(), (listed.version, stage))
        });
        stages.collect()
    }

    /// Gives whether any entry has retired. Unless challengers pile up, none does while matches are owed.
    fn retire(&mut self, report: &Report) -> Result<bool> {
        let (app, roster) = (&self.app, &self.roster);
        let placed = roster.entries.iter().filter(|(listed, _)| listed.is_placed).count();
        let excess = match placed.saturating_sub(app.size) {
            _ if self.is_closed || self.field.is_showing_earlier() => 0,
            0 => usize::from(self.field.is_full(roster, app.capacity)),
            excess if report.complete || excess > app.size.min(100) => excess,
            _ => 0,
        };
        if excess == 0 {
            return Ok(false);
        }
        let mut worst = worst_first(roster, report);
        worst.truncate(excess);
        app.database.add_history(&worst, &[], &[])?;
        for (listed, _) in &worst {
            let is_unchanged = |now: &HillEntry| {
                (now.state, now.version, now.is_pinned) == (State::Active, listed.version, false)
            };
            app.database.set_state(&listed.name, State::Retired, is_unchanged)?;
        }
        Ok(!worst.is_empty())
    }
}
