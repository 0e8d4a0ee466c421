//! All that decides a contest's report.

use hilltop_engine::{MatchSpec, Outcome, Rules, Seating, Seed};
use hilltop_tournament::{Schedule, ScheduleVersion};

use crate::Entrant;

#[derive(Clone, Debug)]
pub(crate) struct ContestSpec {
    pub(crate) rules: Rules,
    pub(crate) seating: Seating,
    pub(crate) seed: Seed,
    /// By name.
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) schedule: ScheduleVersion,
    pub(crate) rounds: u32,
    pub(crate) matches_per_round: u64,
    /// Set if it stops once it is settled. It is NaN if it is to be taken from the scores.
    pub(crate) margin: Option<f64>,
    /// Whether it was stored when each round was one sample. It must still settle where it did.
    pub(crate) settles_by_rounds: bool,
    pub(crate) skipped: Vec<String>,
    pub(crate) title: Option<String>,
    /// Set once it is stored, unless that was before contests had dates.
    pub(crate) date: Option<String>,
}

impl ContestSpec {
    pub(crate) fn schedule(&self) -> Schedule {
        let names = self.entrants.iter().map(|entrant| entrant.entry.name().into()).collect();
        Schedule::new(names, self.seating.group, self.seed.clone())
            .with_varied_order(self.seating.varies_order)
            .with_version(self.schedule)
    }

    pub(crate) fn matches(&self) -> u64 {
        u64::from(self.rounds).saturating_mul(self.matches_per_round)
    }

    pub(crate) fn allows(&self, outcome: &Outcome) -> bool {
        outcome.scores.iter().all(|score| self.seating.allows(score.0))
    }

    /// `seats` are indices into the entrants.
    pub(crate) fn match_spec(&self, seed: Seed, seats: &[usize]) -> MatchSpec {
        let seats = seats.iter().map(|&entrant| self.entrants[entrant].entry.clone()).collect();
        MatchSpec::new(self.rules.clone(), seed, seats)
    }
}
