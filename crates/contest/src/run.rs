//! Playing a contest, or one match.

use std::ops::ControlFlow;

use hilltop_engine::{Entry, MatchSpec, Rules, Seating, Seed};
use hilltop_runner::{Event, LocalExecutor, find_game};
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

    /// Plays one match on the contest's own seed, seated in the order given.
    pub fn play(&self, on_progress: impl FnMut(f64)) -> Result<Report, Error> {
        let spec = MatchSpec::new(self.rules.clone(), self.seed.clone(), self.entries.clone());
        let executor = LocalExecutor::new(Some(std::num::NonZeroUsize::MIN));
        self.report(1, &executor, 1, std::iter::once(spec), on_progress)
    }

    /// Plays `games` rounds. `on_progress` hears what share of them is done.
    pub fn run(
        &self,
        games: u32,
        executor: &LocalExecutor,
        on_progress: impl FnMut(f64),
    ) -> Result<Report, Error> {
        // Sorted, so that the order of the arguments changes nothing.
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|entry| entry.name());
        let schedule = Schedule::new(entries.len(), self.seed.clone());
        let specs = (0..games).flat_map(|round| schedule.round(round)).map(|fixture| {
            let seats = fixture.seats.iter().map(|&entry| entries[entry].clone()).collect();
            MatchSpec::new(self.rules.clone(), fixture.seed, seats)
        });
        self.report(
            games,
            executor,
            games as usize * schedule.matches_per_round(),
            specs,
            on_progress,
        )
    }

    fn report(
        &self,
        games: u32,
        executor: &LocalExecutor,
        total: usize,
        specs: impl Iterator<Item = MatchSpec> + Send,
        mut on_progress: impl FnMut(f64),
    ) -> Result<Report, Error> {
        let (mut matches, mut failure) = (Vec::new(), None);
        let listener = |event| {
            match event {
                Event::Finished((), spec, Ok(outcome)) => {
                    matches.push(MatchReport::new(&spec, outcome))
                }
                Event::Finished((), spec, Err(cause)) => {
                    failure = Some(Error::Match { seed: spec.seed.text().into(), cause });
                    return ControlFlow::Break(());
                }
                Event::Progress(played) => on_progress(played / total as f64),
                _ => {}
            }
            ControlFlow::Continue(())
        };
        let ran = executor.run(specs.map(|spec| ((), spec)), listener);
        ran.map_err(|cause| Error::Host { what: "start a thread", cause })?;
        match failure {
            Some(error) => Err(error),
            None => Ok(Report::new(
                self.rules.clone(),
                &self.seed,
                games,
                self.seating.best_score,
                matches,
            )),
        }
    }
}
