//! The matches that one entry plays against a fixed set of opponents.

use hilltop_engine::{Entry, Game, MatchSpec, Rules, Seating, Seed, VoidMatch};
use hilltop_tournament::{Schedule, ScheduledMatch};

use crate::{Error, Unscored};

/// Whichever entry takes the open place plays under one name, and so on the same seeds.
pub struct Lineup {
    rules: Rules,
    pub(crate) seating: Seating,
    /// The open place is its entry 0.
    pub(crate) schedule: Schedule,
    pub(crate) name: String,
    /// By name.
    pub(crate) opponents: Vec<Entry>,
}

/// A match that the open place has a seat in.
pub(crate) struct Fixture {
    /// In the round's schedule, which also has the opponents' matches with each other.
    pub(crate) position: usize,
    pub(crate) seat: usize,
    pub(crate) scheduled: ScheduledMatch,
}

impl Lineup {
    /// The opponents' names differ. `name` is made to differ from them too.
    pub fn new(
        game: &dyn Game,
        rules: Rules,
        seed: Seed,
        name: &str,
        mut opponents: Vec<Entry>,
    ) -> Result<Self, Error> {
        let seating = game.seating(&rules, opponents.len() + 1)?;
        opponents.sort_by(|a, b| a.name().cmp(b.name()));
        let name = unused_name(name, &opponents);
        let names = [&*name].into_iter().chain(opponents.iter().map(Entry::name));
        let schedule = Schedule::new(names.map(Into::into).collect(), seating.group, seed)
            .with_varied_order(seating.varies_order);
        Ok(Self { rules, seating, schedule, name, opponents })
    }

    /// How its matches are seated and scored.
    pub fn seating(&self) -> Seating {
        self.seating
    }

    /// The matches that the open place plays in a round.
    pub fn matches_per_round(&self) -> u64 {
        self.round(0).len() as u64
    }

    pub(crate) fn round(&self, round: u32) -> Vec<Fixture> {
        let fixture = |(position, scheduled): (usize, ScheduledMatch)| {
            let seat = scheduled.seats.iter().position(|&entry| entry == 0)?;
            Some(Fixture { position, seat, scheduled })
        };
        self.schedule.round(round).into_iter().enumerate().filter_map(fixture).collect()
    }

    pub(crate) fn spec(&self, Fixture { scheduled, .. }: &Fixture, entry: &Entry) -> MatchSpec {
        let seats = scheduled.seats.iter().map(|number| match number.checked_sub(1) {
            Some(opponent) => self.opponents[opponent].clone(),
            None => entry.renamed(&self.name),
        });
        MatchSpec::new(self.rules.clone(), scheduled.seed.clone(), seats.collect())
    }
}

/// `name`, with as many primes as make it differ from the names of `others`.
pub fn unused_name(name: &str, others: &[Entry]) -> String {
    let mut name = name.to_owned();
    while others.iter().any(|entry| entry.name() == name) {
        name.push('\'');
    }
    name
}

pub(crate) fn unscored_match(spec: &MatchSpec, round: u32, void: &VoidMatch) -> Unscored {
    Unscored {
        id: spec.id(),
        round: round + 1,
        seed: spec.seed.text().into(),
        seats: spec.seats.iter().map(|entry| entry.name().into()).collect(),
        cause: void.cause.clone(),
        last_answers: Some(void.last_answers.clone()),
    }
}
