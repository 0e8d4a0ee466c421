//! Which groups are to play next.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hilltop_contest::{Group, League};

use super::Roster;
use super::queue::{Payer, Task};

/// Spare play is planned about so many matches at a time, and then the standings are looked at again.
const SPARE_MATCHES: u64 = 2000;

/// The rounds that are owed. Each group is charged to its newest version, and all have a first round before any has a second.
pub(super) fn owed(league: &League, roster: &Roster) -> Vec<(Payer, Task)> {
    let listed =
        Vec::from_iter(league.members().iter().map(|member| roster.get(member.entry.name())));
    let (rounds, is_shared) = (league.terms().rounds, league.seating().group.is_none());
    let lacking = league.groups().iter().filter(|group| group.rounds() < rounds).map(|group| {
        let entries = group.members().iter().filter_map(|&member| listed[member]);
        let newest = entries.max_by_key(|entry| entry.sequence).filter(|_| !is_shared);
        let payer = newest.and_then(|entry| entry.account).unwrap_or_default();
        (Reverse(newest.map(|entry| entry.sequence)), group.id(), payer, group.rounds())
    });
    let mut lacking = Vec::from_iter(lacking);
    // Ids are hashes, so a version meets its rivals in no telling order.
    lacking.sort_unstable();
    let unplayed = lacking.iter().filter(|&&(.., played)| played == 0);
    let firsts = unplayed.map(|&(_, id, payer, _)| (payer, Task::Group(id, 1)));
    firsts
        .chain(lacking.iter().map(|&(_, id, payer, _)| (payer, Task::Group(id, rounds))))
        .collect()
}

/// More rounds for the `unsettled` neighbours, which are members: first for those that have had the fewest, and of those, the
/// highest. There are at least `window` matches, if so many are left.
pub(super) fn spare(league: &League, unsettled: &[[usize; 2]], window: usize) -> Vec<Task> {
    let most = league.terms().max_rounds;
    let mut groups: Vec<Vec<&Group>> = vec![Vec::new(); league.members().len()];
    for group in league.groups().iter().filter(|group| group.rounds() < most) {
        group.members().iter().for_each(|&member| groups[member].push(group));
    }
    let level = |member: usize| groups[member].iter().map(|group| group.rounds()).min();
    let mut members = Vec::from_iter(
        unsettled.iter().flatten().filter_map(|&member| Some((level(member)?, member))),
    );
    members.sort_by_key(|&(level, _)| level);

    let (mut chosen, mut matches) = (BTreeMap::new(), 0);
    for (level, member) in members {
        for &group in groups[member].iter().filter(|group| group.rounds() == level) {
            matches += chosen.insert(group.id(), level).map_or(group.lacks(level + 1), |_| 0);
        }
        if matches >= SPARE_MATCHES {
            break;
        }
    }
    let step = (window as u64).div_ceil(matches.max(1)).min(most.into()) as u32;
    chosen
        .into_iter()
        .map(|(id, level)| Task::Group(id, (level + step.max(level / 8)).min(most)))
        .collect()
}
