//! Who is playing, and whose standings are on show meanwhile.

use std::sync::{Arc, PoisonError, RwLock, RwLockWriteGuard};

use hilltop_contest::{League, LeagueTerms, Member};
use hilltop_engine::Seed;

use super::Roster;
use crate::app::App;
use crate::error::Result;
use crate::snapshot::{SharedLeague, read};

/// The two leagues are one, unless a batch or the final contest is under way.
pub(super) struct Field {
    pub(super) shown: SharedLeague,
    pub(super) playing: SharedLeague,
}

impl Field {
    pub(super) fn write(&self) -> RwLockWriteGuard<'_, League> {
        self.playing.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_showing_earlier(&self) -> bool {
        !Arc::ptr_eq(&self.shown, &self.playing)
    }

    /// Whether a submission outdates every result.
    pub(super) fn plays_in_batches(&self) -> bool {
        read(&self.playing).seating().group.is_none()
    }

    /// Has the roster play. A batch that is under way is left to finish, unless it `is_spoilt`.
    pub(super) fn follow(
        &mut self,
        roster: &Roster,
        capacity: usize,
        is_spoilt: bool,
    ) -> Result<()> {
        if !self.plays_in_batches() {
            self.write().set_members(roster.members())?;
            return if self.is_showing_earlier() {
                Ok(())
            } else {
                Ok(read(&self.shown).publish()?)
            };
        }
        let (playing, mut batch) = (read(&self.playing), self.batch(roster, capacity));
        batch.sort_by(|a, b| a.entry.name().cmp(b.entry.name()));
        if batch == playing.members() || (self.is_showing_earlier() && !is_spoilt) {
            return Ok(());
        }
        let next = playing.with_members(batch)?;
        drop(playing);
        self.playing = Arc::new(RwLock::new(next));
        Ok(())
    }

    /// Those that are on show come first, and then the newcomers that have waited longest.
    fn batch(&self, roster: &Roster, capacity: usize) -> Vec<Member> {
        let (shown, mut members) = (read(&self.shown), roster.members());
        members.sort_by_key(|member| shown.member(member.entry.name()).is_none());
        members.truncate(capacity);
        members
    }

    /// Whether a newcomer cannot play until another entry has left.
    pub(super) fn is_full(&self, roster: &Roster, capacity: usize) -> bool {
        let shown = read(&self.shown);
        let staying =
            roster.entries.iter().filter(|(listed, _)| shown.member(&listed.name).is_some());
        roster.entries.len() > capacity && staying.count() >= capacity
    }

    /// Its seed is a hash of the secret, and so can be published without giving that away.
    pub(super) fn begin_final(&mut self, app: &App, roster: &Roster) -> Result<()> {
        let terms = read(&self.playing).terms().clone();
        let seed = Seed::new(hex::encode(&terms.seed.derive("final")[..16]));
        let terms = LeagueTerms { seed, max_rounds: terms.rounds, is_open: false, ..terms };
        self.playing = Arc::new(RwLock::new(League::open(
            &app.store,
            terms,
            self.batch(roster, app.capacity),
        )?));
        Ok(())
    }

    /// Shows the league that is playing, if it has just had its rounds. Gives whether it has.
    pub(super) fn show_if_complete(&mut self) -> Result<bool> {
        let is_complete = self.is_showing_earlier() && read(&self.playing).pending() == 0;
        if is_complete {
            read(&self.playing).publish()?;
            self.shown = Arc::clone(&self.playing);
        }
        Ok(is_complete)
    }

    /// The matches that are owed, with those of a batch that has yet to begin.
    pub(super) fn pending(&self, roster: &Roster, capacity: usize) -> u64 {
        let playing = read(&self.playing);
        let has_room = self.is_showing_earlier() || !self.is_full(roster, capacity);
        let is_outdated = playing.terms().is_open && has_room && !roster.is(playing.members());
        playing.pending() + if is_outdated { playing.terms().rounds.into() } else { 0 }
    }
}
