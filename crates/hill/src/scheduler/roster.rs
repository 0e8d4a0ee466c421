//! The entries that are on the hill, with their sources.

use std::collections::HashMap;

use hilltop_contest::{League, Member, Store};

use crate::error::Result;
use crate::records::{Database, HillEntry};

/// The oldest version first.
#[derive(Default)]
pub(crate) struct Roster {
    pub(super) entries: Vec<(HillEntry, Member)>,
    /// From a name to its place in `entries`.
    index: HashMap<String, usize>,
    /// For each version, the latest that was on the hill when it came. Both are sequence numbers.
    horizons: HashMap<i64, i64>,
}

impl Roster {
    /// The sources of the `known` members are not read again.
    pub(crate) fn load(database: &Database, store: &Store, known: &[Member]) -> Result<Self> {
        let known =
            HashMap::<_, _>::from_iter(known.iter().map(|member| (member.number, &member.entry)));
        let with_source = |listed: HillEntry| {
            let entry = known
                .get(&listed.source)
                .map_or_else(|| store.numbered_entry(listed.source), |&entry| Ok(entry.clone()))?;
            let HillEntry { source: number, owner, version, link, .. } = listed.clone();
            let member = Member { number, entry, owner, version, team: listed.team(), link };
            Ok((listed, member))
        };
        let entries =
            database.active_entries()?.into_iter().map(with_source).collect::<Result<Vec<_>>>()?;
        let index = entries.iter().map(|(listed, _)| listed.name.clone()).zip(0..).collect();
        let latest = entries.last().map_or(0, |(listed, _)| listed.sequence);
        let horizons = entries.iter().map(|(listed, _)| (listed.sequence, latest)).collect();
        Ok(Self { entries, index, horizons })
    }

    /// Makes this the successor of an `earlier` roster.
    pub(super) fn follow(&mut self, earlier: &Self) {
        for (sequence, horizon) in &mut self.horizons {
            *horizon = earlier.horizons.get(sequence).copied().unwrap_or(*horizon);
        }
    }

    /// By member: `None` if it is in no group, and otherwise whether it has had its rounds. It does not
    /// wait for versions that came after it, or a rival who kept submitting could keep it waiting.
    pub(super) fn progress(&self, league: &League) -> Vec<Option<bool>> {
        let sequence =
            |member: &Member| self.get(member.entry.name()).map_or(0, |listed| listed.sequence);
        let sequences = Vec::from_iter(league.members().iter().map(sequence));
        let horizons = Vec::from_iter(
            sequences.iter().map(|own| self.horizons.get(own).copied().unwrap_or(i64::MAX)),
        );
        // Whether it has finished any group, and whether it is waiting for any.
        let mut found = vec![None; sequences.len()];
        for group in league.groups() {
            let is_done = group.rounds() >= league.terms().rounds;
            let newest = group.members().iter().map(|&member| sequences[member]).max();
            for &member in group.members() {
                let (has_finished, is_waiting) = found[member].get_or_insert((false, false));
                *has_finished |= is_done;
                *is_waiting |= !is_done && newest <= Some(horizons[member]);
            }
        }
        found
            .into_iter()
            .map(|found| found.map(|(has_finished, is_waiting)| has_finished && !is_waiting))
            .collect()
    }

    pub(crate) fn members(&self) -> Vec<Member> {
        self.entries.iter().map(|(_, member)| member.clone()).collect()
    }

    pub(super) fn get(&self, name: &str) -> Option<&HillEntry> {
        self.index.get(name).map(|&at| &self.entries[at].0)
    }

    /// The entry, if this `version` is its latest.
    pub(super) fn current(&self, name: &str, version: Option<u32>) -> Option<&HillEntry> {
        self.get(name).filter(|listed| Some(listed.version) == version)
    }

    pub(super) fn mark_placed(&mut self, name: &str) {
        self.index.get(name).into_iter().for_each(|&at| self.entries[at].0.is_placed = true);
    }

    /// Whether these are the roster's versions, and no others.
    pub(super) fn is(&self, members: &[Member]) -> bool {
        members.len() == self.entries.len()
            && members
                .iter()
                .all(|member| self.current(member.entry.name(), Some(member.version)).is_some())
    }
}
