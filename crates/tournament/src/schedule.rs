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

/// How groups are drawn and seated. A stored contest keeps the version that it began with.
///
/// They agree where every entry is in every match, and in duels of up to 45 entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScheduleVersion {
    /// A group sits in the rotations of its names' order, and a new entry changes the whole sample.
    V1 = 1,
    /// A group sits in the rotations of a drawn order, and a new entry changes little of the sample.
    #[default]
    V2 = 2,
}

impl ScheduleVersion {
    /// Undoes `as u32`.
    pub fn from_number(number: u32) -> Option<Self> {
        [Self::V1, Self::V2].into_iter().find(|&version| version as u32 == number)
    }
}

/// The matches of a contest, round by round.
#[derive(Clone, Debug)]
pub struct Schedule {
    names: Vec<String>,
    /// The seats in a match, unless it holds everyone.
    group: Option<usize>,
    seed: Seed,
    version: ScheduleVersion,
    varies_order: bool,
}

impl Schedule {
    /// With a `group`, every so many of the `names` meet in every rotation. There must be that many.
    pub fn new(names: Vec<String>, group: Option<usize>, seed: Seed) -> Self {
        Self { names, group, seed, version: ScheduleVersion::default(), varies_order: false }
    }

    /// The schedule as an earlier `version` drew it.
    #[must_use]
    pub fn with_version(self, version: ScheduleVersion) -> Self {
        Self { version, ..self }
    }

    /// Has a match that holds everyone seat them in another order in each round.
    #[must_use]
    pub fn with_varied_order(self, varies_order: bool) -> Self {
        Self { varies_order, ..self }
    }

    /// How many matches in a row each group plays, if every round has the same groups in the same order.
    pub fn rotations(&self) -> Option<usize> {
        self.group
            .filter(|&size| (0..self.names.len()).combinations(size).nth(MAX_GROUPS).is_none())
    }

    /// It is the same in every round.
    pub fn matches_per_round(&self) -> usize {
        self.group.map_or(1, |size| size * self.groups(0, size).len())
    }

    /// A round does not depend on how many others are played.
    pub fn round(&self, round: u32) -> Vec<ScheduledMatch> {
        let round_seed = format!("{}/{}", self.seed.text(), round + 1);
        let Some(size) = self.group else {
            let mut seats: Vec<_> = (0..self.names.len()).collect();
            if let count @ 2.. = seats.len() as u32
                && self.varies_order
            {
                // One drawn order goes through all its rotations, so everyone has every seat equally often.
                self.draw_order(round / count, &mut seats);
                seats.rotate_left((round % count) as usize);
            }
            return vec![ScheduledMatch { round, seats, seed: Seed::new(round_seed) }];
        };
        let mut repeats = std::collections::HashMap::new();
        let rotations = self.groups(round, size).into_iter().flat_map(|mut group| {
            if size > 2 && self.version != ScheduleVersion::V1 {
                self.draw_order(round, &mut group);
            }
            (0..size).map(move |first| [&group[first..], &group[..first]].concat())
        });
        let scheduled = |seats: Vec<usize>| {
            // From the names, so that a new entry leaves the others' matches as they were.
            let repeat = repeats.entry(seats.clone()).and_modify(|count| *count += 1).or_insert(0);
            let names = self.joined_names(&seats);
            let [a, b, c, d, ..] = self.seed.derive(&format!("seating {repeat} {names}"));
            ScheduledMatch {
                round,
                seats,
                seed: Seed::new(format!("{round_seed}/{:08x}", u32::from_be_bytes([a, b, c, d]))),
            }
        };
        rotations.map(scheduled).collect()
    }

    fn joined_names(&self, entries: &[usize]) -> String {
        entries
            .iter()
            .map(|&entry| format!("{:x}:{}", self.names[entry].len(), self.names[entry]))
            .join(" ")
    }

    /// Rotations give everyone every seat, but not every neighbour. So who follows whom is drawn.
    fn draw_order(&self, round: u32, group: &mut [usize]) {
        group.sort_by_key(|&entry| &self.names[entry]);
        let purpose = format!("order in round {round} of {}", self.joined_names(group));
        Rng::new(self.seed.derive(&purpose)).shuffle(group);
    }

    /// The entries in a drawn order, in which a newcomer takes a place and moves nobody else.
    fn ring(&self, round: u32, number: usize) -> Vec<usize> {
        let place = |&entry: &usize| {
            self.seed.derive(&format!("ring {number} of round {round}: {}", self.names[entry]))
        };
        (0..self.names.len()).sorted_by_cached_key(place).collect()
    }

    fn groups(&self, round: u32, size: usize) -> Vec<Vec<usize>> {
        let entries = self.names.len();
        let all: Vec<_> = (0..entries).combinations(size).take(MAX_GROUPS + 1).collect();
        if all.len() <= MAX_GROUPS {
            return all;
        }
        // Each entry begins so many groups of its neighbours on a ring, so all play equally often.
        let each = (MAX_GROUPS / entries).max(1);
        let groups_on = |ring: &[usize], step: usize| -> Vec<Vec<usize>> {
            let group =
                |first| (0..size).map(|seat| ring[(first + seat * step) % entries]).collect();
            (0..entries).map(group).collect()
        };
        match self.version {
            ScheduleVersion::V1 => {
                let mut rng = Rng::new(self.seed.derive(&format!("groups of round {round}")));
                let mut ring: Vec<_> = (0..entries).collect();
                (0..each)
                    .flat_map(|_| {
                        rng.shuffle(&mut ring);
                        groups_on(&ring, 1)
                    })
                    .collect()
            }
            // On one ring no pair meets twice, so a contest that outgrows all pairs keeps its matches.
            _ if size == 2 => {
                let ring = self.ring(round, 0);
                (1..=each).flat_map(|step| groups_on(&ring, step)).collect()
            }
            _ => (0..each).flat_map(|number| groups_on(&self.ring(round, number), 1)).collect(),
        }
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
        assert!(seats(3).iter().flat_map(|seats| seats.iter().enumerate()).all_unique());
    }

    #[test]
    fn a_varied_order_gives_everyone_every_seat() {
        let schedule = Schedule { group: None, ..schedule(5, 0) }.with_varied_order(true);
        let orders = (0..50).map(|round| schedule.round(round).remove(0).seats).collect_vec();
        let counts = orders.iter().flat_map(|seats| seats.iter().enumerate()).counts();
        assert!(
            counts.len() == 25
                && counts.values().all_equal()
                && orders.iter().unique().count() > 30
        );
    }

    #[test]
    fn everyone_follows_everyone_equally_often() {
        for size in [3, 4] {
            let matches = (0..3000).flat_map(|round| schedule(size, size).round(round));
            let followers =
                matches.map(|scheduled| (scheduled.seats[0], scheduled.seats[1])).counts();
            let (pairs, expected) = (size * (size - 1), 3000 / (size - 1));
            assert_eq!(followers.len(), pairs);
            assert!(
                followers.values().all(|count| count.abs_diff(expected) < 100),
                "{followers:?}"
            );
        }
    }

    #[test]
    fn a_new_entry_leaves_most_of_a_sample_alone() {
        for (entries, group, least) in
            [(45, 2, 0.95), (46, 2, 0.95), (47, 2, 0.95), (200, 2, 0.98), (30, 4, 0.85)]
        {
            let (before, after) =
                (schedule(entries, group).round(1), schedule(entries + 1, group).round(1));
            let reused = after.iter().filter(|scheduled| before.contains(scheduled)).count();
            assert!(
                reused as f64 / after.len() as f64 > least,
                "{entries}: {reused} of {}",
                after.len()
            );
        }
    }

    #[test]
    fn the_versions_agree_on_duels_of_up_to_45_entries() {
        let agree = |entries| {
            let schedule = schedule(entries, 2);
            schedule.round(2) == schedule.with_version(ScheduleVersion::V1).round(2)
        };
        assert_eq!([agree(45), agree(46)], [true, false]);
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
