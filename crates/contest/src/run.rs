//! Playing a contest, or one match.

use std::ops::ControlFlow;

use hilltop_engine::{Entry, MatchSpec, Rules, Seating, Seed};
use hilltop_runner::{Account, Event, LocalExecutor, Referee, Turn, find_game};
use hilltop_tournament::Schedule;

use crate::{Error, MatchReport, Report};

/// A seed from the operating system, short enough to type.
pub fn random_seed() -> Result<Seed, Error> {
    let number = getrandom::u64().map_err(|cause| Error::Host {
        what: "draw a seed",
        cause: std::io::Error::other(cause.to_string()),
    })?;
    Ok(Seed::new(format!("{:012x}", number >> 16)))
}

/// Every match's result is held in memory.
pub(crate) const MOST_MATCHES: u64 = 10_000_000;

/// Entries that are ready to meet under some rules.
#[derive(Debug)]
pub struct Contest {
    rules: Rules,
    seed: Seed,
    entries: Vec<Entry>,
    seating: Seating,
}

impl Contest {
    /// The `entries` have been checked, and their names differ.
    pub fn new(rules: Rules, seed: Seed, entries: Vec<Entry>) -> Result<Self, Error> {
        let seating = find_game(rules.game())?.seating(&rules, entries.len())?;
        Ok(Self { rules, seed, entries, seating })
    }

    /// Plays one match on the contest's own seed, seated in the order given, with an account.
    pub fn play(
        &self,
        referee: &Referee,
        on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Report, Error> {
        let spec = MatchSpec::new(self.rules.clone(), self.seed.clone(), self.entries.clone());
        let outcome = referee
            .play(&spec, Account::Keep, on_turn)
            .map_err(|cause| Error::in_match(&spec, cause))?;
        Ok(self.report(1, vec![MatchReport::new(&spec, outcome)]))
    }

    /// Plays `games` rounds. `on_progress` hears what share of them is done.
    pub fn run(
        &self,
        games: u32,
        referee: &Referee,
        executor: &LocalExecutor,
        mut on_progress: impl FnMut(f64),
    ) -> Result<Report, Error> {
        // Sorted, so that the order of the arguments changes nothing.
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|entry| entry.name());
        let names = entries.iter().map(|entry| entry.name().into()).collect();
        let schedule = Schedule::new(names, self.seating.group, self.seed.clone());
        let total = u64::from(games) * schedule.matches_per_round() as u64;
        if total > MOST_MATCHES {
            return Err(Error::TooLarge(total));
        }
        let specs = (0..games).flat_map(|round| schedule.round(round)).map(|fixture| {
            let seats = fixture.seats.iter().map(|&entry| entries[entry].clone()).collect();
            ((), MatchSpec::new(self.rules.clone(), fixture.seed, seats))
        });

        let (mut matches, mut failure) = (Vec::new(), None);
        let listener = |event| {
            match event {
                Event::Finished((), spec, Ok(outcome)) => {
                    matches.push(MatchReport::new(&spec, outcome))
                }
                Event::Finished((), spec, Err(cause)) => {
                    failure = Some(Error::in_match(&spec, cause));
                    return ControlFlow::Break(());
                }
                Event::Progress(played) => on_progress(played / total as f64),
                _ => {}
            }
            ControlFlow::Continue(())
        };
        executor
            .run(referee, specs, listener)
            .map_err(|cause| Error::Host { what: "start a thread", cause })?;
        failure.map_or_else(|| Ok(self.report(games, matches)), Err)
    }

    fn report(&self, games: u32, matches: Vec<MatchReport>) -> Report {
        Report::new(self.rules.clone(), &self.seed, games, self.seating.best_score, matches)
    }
}
