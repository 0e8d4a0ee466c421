//! Who meets whom in a league, whose entries come and go.

use std::collections::BTreeSet;

use hilltop_engine::Seed;
use itertools::Itertools;

/// In duels, an entry meets so many of its neighbours on each side of a ring.
const REACH: usize = 150;
/// With more possible groups of three or more than this, a sample of them meets.
const MAX_GROUPS: usize = 1000;
const MIN_RINGS: usize = 8;

/// The groups that meet in every round. They follow from the entries, and not from the order in which those came.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LeagueGroups {
    /// Each is sorted, and holds indices into the entries.
    pub groups: Vec<Vec<usize>>,
    /// For each entry, how many groups it would be in if none were left out by sampling.
    pub possible: Vec<f64>,
}

impl LeagueGroups {
    /// Each of the `entries` is a name and a team. Team mates do not meet, unless there are too few teams
    /// for a group of `size`. With no `size`, everyone is in one group.
    pub fn new(entries: &[(&str, i64)], size: Option<usize>, seed: &Seed) -> Self {
        let count = entries.len();
        let size = size.unwrap_or(count).max(1);
        let has_enough_teams = entries.iter().map(|(_, team)| team).unique().count() >= size;
        let team = |entry: usize| if has_enough_teams { entries[entry].1 } else { entry as i64 };
        let is_complete = match size {
            1 => true,
            2 => count <= 2 * REACH + 1,
            _ => (0..count).combinations(size).nth(MAX_GROUPS).is_none(),
        };
        let ring = |number: usize| {
            let place =
                |&entry: &usize| seed.derive(&format!("ring {number}: {}", entries[entry].0));
            (0..count).sorted_by_cached_key(place).collect_vec()
        };
        let mut possible = vec![f64::INFINITY; count];
        let groups = if is_complete {
            let are_rivals = |group: &Vec<usize>| match group[..] {
                [one, other] => team(one) != team(other),
                _ => group.iter().map(|&entry| team(entry)).all_unique(),
            };
            let groups = (0..count).combinations(size).filter(are_rivals).collect_vec();
            possible.fill(0.0);
            groups.iter().flatten().for_each(|&entry| possible[entry] += 1.0);
            groups
        } else if size == 2 {
            let (ring, teams) = (ring(0), (0..count).map(team).counts());
            possible = (0..count).map(|entry| (count - teams[&team(entry)]) as f64).collect();
            let pairs = (0..count).cartesian_product(1..=REACH);
            let pairs = pairs.map(|(first, step)| (ring[first], ring[(first + step) % count]));
            let rivals = pairs.filter(|&(one, other)| team(one) != team(other));
            rivals.map(|(one, other)| vec![one.min(other), one.max(other)]).collect()
        } else {
            let mut groups = BTreeSet::new();
            for ring in (0..MIN_RINGS.max(MAX_GROUPS / count)).map(ring) {
                groups.extend((0..count).map(|first| {
                    let onward = ring[first..].iter().chain(&ring[..first]).copied();
                    onward.unique_by(|&entry| team(entry)).take(size).sorted().collect_vec()
                }));
            }
            groups.into_iter().collect()
        };
        Self { groups, possible }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn groups(teams: impl IntoIterator<Item = i64>, size: Option<usize>) -> Vec<Vec<usize>> {
        let entries = teams.into_iter().enumerate().map(|(at, team)| (at.to_string(), team));
        let entries = entries.collect_vec();
        let entries = entries.iter().map(|(name, team)| (name.as_str(), *team)).collect_vec();
        LeagueGroups::new(&entries, size, &Seed::new("7")).groups
    }

    #[test]
    fn team_mates_meet_only_where_the_seats_leave_no_choice() {
        assert_eq!(groups([1, 1, 2], Some(2)), [[0, 2], [1, 2]]);
        assert_eq!(groups([1, 1], Some(2)), [[0, 1]]);
        assert_eq!(groups([1, 1, 2], Some(3)), [[0, 1, 2]]);
        assert_eq!(groups([1, 1, 2], None), [[0, 1, 2]]);
        assert!(groups([1], Some(2)).is_empty() && groups([], None).is_empty());
        let sampled = groups((0..60).map(|entry| entry / 3), Some(4));
        assert!(
            sampled.iter().all(|group| group.iter().map(|entry| entry / 3).unique().count() == 4)
        );
    }

    #[test]
    fn a_newcomer_is_in_every_group_that_is_new() {
        for (entries, size, most) in [(300, 2, 300), (301, 2, 300), (700, 2, 300), (400, 4, 32)] {
            let before = BTreeSet::from_iter(groups(0..entries, Some(size)));
            let after = groups(0..=entries, Some(size));
            let new = after.iter().filter(|&group| !before.contains(group)).collect_vec();
            assert_eq!(new.len(), most, "{entries}");
            assert!(new.iter().all(|group| group.contains(&(entries as usize))));
            assert!(after.iter().flatten().counts().values().all(|&count| count == most));
        }
    }
}
