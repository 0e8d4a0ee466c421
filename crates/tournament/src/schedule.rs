//! Who meets whom in a contest, and on which seed.

use hilltop_engine::{Rng, Seed};
use itertools::Itertools;

/// With more possible groups than this, a round plays a sample of them.
const MAX_GROUPS: usize = 1000;

/// One match of a schedule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScheduledMatch {
    /// Counted from 0.
    pub round: u32,
    /// The entries in seat order, as indices into the schedule's names.
    pub seats: Vec<usize>,
    /// The match's own seed.
    pub seed: Seed,
}

/// The matches of a contest, round by round.
#[derive(Clone, Debug)]
pub struct Schedule {
    names: Vec<String>,
    /// The seats in a match, unless it holds everyone.
    group: Option<usize>,
    seed: Seed,
}

impl Schedule {
    /// With a `group`, every so many of the `names` meet in every rotation. There must be that many.
    pub fn new(names: Vec<String>, group: Option<usize>, seed: Seed) -> Self {
        Self { names, group, seed }
    }

    /// It is the same in every round.
    pub fn matches_per_round(&self) -> usize {
        self.group.map_or(1, |size| size * self.groups(0, size).len())
    }

    /// A round does not depend on how many others are played.
    pub fn round(&self, round: u32) -> Vec<ScheduledMatch> {
        let round_seed = format!("{}/{}", self.seed.text(), round + 1);
        let Some(size) = self.group else {
            return vec![ScheduledMatch {
                round,
                seats: (0..self.names.len()).collect(),
                seed: Seed::new(round_seed),
            }];
        };
        let mut repeats = std::collections::HashMap::new();
        let rotations = self.groups(round, size).into_iter().flat_map(|group| {
            (0..size).map(move |first| [&group[first..], &group[..first]].concat())
        });
        let scheduled = |seats: Vec<usize>| {
            // From the names, so that a new entry leaves the others' matches as they were.
            let repeat = repeats.entry(seats.clone()).and_modify(|count| *count += 1).or_insert(0);
            let names = seats
                .iter()
                .map(|&entry| format!("{:x}:{}", self.names[entry].len(), self.names[entry]))
                .join(" ");
            let [a, b, c, d, ..] = self.seed.derive(&format!("seating {repeat} {names}"));
            ScheduledMatch {
                round,
                seats,
                seed: Seed::new(format!("{round_seed}/{:08x}", u32::from_be_bytes([a, b, c, d]))),
            }
        };
        rotations.map(scheduled).collect()
    }

    fn groups(&self, round: u32, size: usize) -> Vec<Vec<usize>> {
        let entries = self.names.len();
        let all: Vec<_> = (0..entries).combinations(size).take(MAX_GROUPS + 1).collect();
        if all.len() <= MAX_GROUPS {
            return all;
        }
        // Each run of neighbours on a shuffled ring is a group, so every entry plays equally often.
        let mut rng = Rng::new(self.seed.derive(&format!("groups of round {round}")));
        let mut ring: Vec<_> = (0..entries).collect();
        let mut sample = Vec::new();
        for _ in 0..(MAX_GROUPS / entries).max(1) {
            rng.shuffle(&mut ring);
            sample.extend(
                (0..entries)
                    .map(|first| ring.iter().cycle().skip(first).take(size).copied().collect()),
            );
        }
        sample
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn schedule(entries: usize, group: usize) -> Schedule {
        Schedule::new(
            (0..entries).map(|entry| format!("bot{entry}")).collect(),
            Some(group),
            Seed::new("7"),
        )
    }

    #[test]
    fn every_group_plays_in_every_rotation() {
        let seats = |group| {
            schedule(3, group).round(0).into_iter().map(|scheduled| scheduled.seats).collect_vec()
        };
        assert_eq!(seats(2), [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]]);
        assert_eq!(seats(3), [[0, 1, 2], [1, 2, 0], [2, 0, 1]]);
    }

    #[test]
    fn a_sample_puts_every_entry_in_every_seat_equally_often() {
        for (entries, group) in [(30, 4), (46, 2), (1500, 8)] {
            let schedule = schedule(entries, group);
            let round = schedule.round(3);
            let counts =
                round.iter().flat_map(|scheduled| scheduled.seats.iter().enumerate()).counts();
            assert_eq!(
                (counts.len(), round.len()),
                (entries * group, schedule.matches_per_round())
            );
            assert!(counts.values().all_equal());
            assert!(round.iter().all(|scheduled| scheduled.seats.iter().all_unique()));
            assert!(round.iter().map(|scheduled| scheduled.seed.text()).all_unique());
            assert_ne!(round[0].seats, schedule.round(4)[0].seats);
        }
    }

    #[test]
    fn a_new_entry_leaves_the_other_matches_alone() {
        let larger = schedule(5, 2).round(1);
        assert!(schedule(4, 2).round(1).iter().all(|scheduled| larger.contains(scheduled)));
    }
}
