//! Some entries that meet in every round of a league, and all that their matches add up to.

use std::hash::{DefaultHasher, Hasher};

use hilltop_engine::{FaultKind, Outcome, Seating};
use hilltop_tournament::{GroupTally, Record};

/// Names a group by its entries, for as long as the program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupId(u64);

impl GroupId {
    /// The entry `numbers` may be in any order.
    pub(crate) fn of(numbers: impl IntoIterator<Item = i64>) -> Self {
        let hash = |number| {
            let mut hasher = DefaultHasher::new();
            hasher.write_i64(number);
            hasher.finish()
        };
        Self(numbers.into_iter().map(hash).fold(0, u64::wrapping_add))
    }
}

/// What is added up beside the scores. A figure goes by its place in the league's list of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Counter {
    Faults { member: u16, kind: FaultKind },
    SeatFigure { member: u16, name: u16 },
    Figure { name: u16 },
    SeatScore { seat: u16 },
    Clocked,
}

/// Some entries that meet in every round.
#[derive(Debug)]
pub struct Group {
    pub(crate) id: GroupId,
    /// Indices into the league's members, in rising order.
    pub(crate) members: Box<[usize]>,
    /// Void ones too.
    pub(crate) played: u32,
    pub(crate) per_round: u32,
    pub(crate) tally: GroupTally,
    /// Sorted.
    pub(crate) totals: Vec<(Counter, f64)>,
}

impl Group {
    pub(crate) fn new(id: GroupId, members: Box<[usize]>, per_round: u32) -> Self {
        let tally = GroupTally::new(members.len());
        Self { id, members, played: 0, per_round, tally, totals: Vec::new() }
    }

    /// It stays the same while other entries come and go.
    pub fn id(&self) -> GroupId {
        self.id
    }

    /// Indices into [`League::members`](crate::League::members).
    pub fn members(&self) -> &[usize] {
        &self.members
    }

    /// How many it has played.
    pub fn rounds(&self) -> u32 {
        self.played / self.per_round
    }

    /// The matches that it lacks, to have had so many `rounds`.
    pub fn lacks(&self, rounds: u32) -> u64 {
        (u64::from(rounds) * u64::from(self.per_round)).saturating_sub(self.played.into())
    }

    /// How one of the league's members has done against each of the others here.
    pub fn records(&self, member: usize) -> impl Iterator<Item = (usize, Record)> {
        let own = self.members.binary_search(&member).ok();
        let others = self.members.iter().enumerate().filter(move |&(_, &other)| other != member);
        others.filter_map(move |(at, &other)| Some((other, self.tally.record(own?, at))))
    }

    /// Whether one of the league's members has had any faults here.
    pub fn has_faults(&self, member: usize) -> bool {
        self.totals.iter().any(|(counter, _)| {
            matches!(counter, Counter::Faults { member: at, .. } if self.members[usize::from(*at)] == member)
        })
    }

    pub(crate) fn voids(&self) -> u32 {
        self.played - self.tally.matches() as u32
    }

    /// `seats` are indices into this group's members. A void match has no `outcome`.
    pub(crate) fn add_match(
        &mut self,
        seats: &[usize],
        outcome: Option<&Outcome>,
        seating: &Seating,
        figure_names: &mut Vec<String>,
    ) {
        self.played += 1;
        let Some(outcome) = outcome else { return };
        let mut merits = vec![0.0; seats.len()];
        for (seat, (&member, score)) in seats.iter().zip(&outcome.scores).enumerate() {
            merits[member] = seating.merit(score.0);
            if seating.group.is_some_and(|size| size > 1) {
                self.count(Counter::SeatScore { seat: seat as u16 }, score.0);
            }
            for (&kind, &count) in &outcome.faults[seat].counts {
                self.count(Counter::Faults { member: member as u16, kind }, count as f64);
            }
        }
        self.tally.add_match(&merits);
        let mut number = |name: &String| {
            figure_names.iter().position(|known| known == name).unwrap_or_else(|| {
                figure_names.push(name.clone());
                figure_names.len() - 1
            }) as u16
        };
        for (name, &value) in &outcome.figures {
            self.count(Counter::Figure { name: number(name) }, value as f64);
        }
        for (name, values) in &outcome.seat_figures {
            let name = number(name);
            for (&member, &value) in seats.iter().zip(values) {
                self.count(Counter::SeatFigure { member: member as u16, name }, value as f64);
            }
        }
        if !outcome.reproducible {
            self.count(Counter::Clocked, 1.0);
        }
    }

    fn count(&mut self, counter: Counter, value: f64) {
        match self.totals.binary_search_by_key(&counter, |&(known, _)| known) {
            Ok(at) => self.totals[at].1 += value,
            Err(at) => self.totals.insert(at, (counter, value)),
        }
    }
}
