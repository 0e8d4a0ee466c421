//! The entries that are on the hill, with their sources.

use std::collections::HashMap;

use hilltop_contest::{Member, Store};

use crate::error::Result;
use crate::records::{Database, HillEntry};

/// The oldest version first.
#[derive(Default)]
pub(crate) struct Roster {
    pub(super) entries: Vec<(HillEntry, Member)>,
    /// From a name to its place in `entries`.
    index: HashMap<String, usize>,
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
        Ok(Self { entries, index })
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
