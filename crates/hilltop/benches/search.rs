//! How much of `evolve`'s time goes to playing. `docs/performance.md` says how to run it.

#[expect(dead_code)]
mod common;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hilltop::engine::{
    Breeder, Declared, Diagnostic, Entry, Frames, Game, GameInfo, HostError, Match, MatchSpec,
    Players, Progress, Rules, Seating, SetupError,
};
use hilltop::{Arena, Budget, EvolveOptions, Registry, Setup};
use hilltop_codebots::GAME;

use crate::common::judge;

/// Of all matches, each from its first turn to its last. Setting one up does not count.
static NANOSECONDS: AtomicU64 = AtomicU64::new(0);

struct TimedGame;

impl Game for TimedGame {
    fn info(&self) -> &'static GameInfo {
        GAME.info()
    }

    fn check(&self, entry: &Entry, rules: &Rules) -> Vec<Diagnostic> {
        GAME.check(entry, rules)
    }

    fn seating(&self, rules: &Rules, entries: usize) -> Result<Seating, SetupError> {
        GAME.seating(rules, entries)
    }

    fn start(&self, spec: &MatchSpec, declared: &[Declared]) -> Result<Box<dyn Match>, SetupError> {
        Ok(Box::new(TimedMatch(GAME.start(spec, declared)?, Instant::now())))
    }

    fn breeder(&self) -> Option<&dyn Breeder> {
        GAME.breeder()
    }
}

struct TimedMatch(Box<dyn Match>, Instant);

impl Match for TimedMatch {
    fn step(&mut self, players: &mut Players) -> Result<Progress, HostError> {
        let progress = self.0.step(players)?;
        if let Progress::Over(_) = progress {
            NANOSECONDS.fetch_add(self.1.elapsed().as_nanos() as u64, Relaxed);
        }
        Ok(progress)
    }

    fn begin_film(&mut self, frames: &mut Frames) {
        self.0.begin_film(frames);
    }

    fn digest(&self) -> u64 {
        self.0.digest()
    }
}

fn main() -> Result<()> {
    let (folder, mut met) = (tempfile::tempdir()?, true);
    // Their matches are the quickest, which leaves the rest of the work its largest share.
    let bots = Vec::from_iter(GAME.example_entries().into_iter().take(7));
    let setup = Setup::new("codebots").entries(bots.clone()).seed(1);
    for jobs in [1, 2] {
        let arena = Arena::with_registry(Registry::new([&TimedGame as &dyn Game])?).with_jobs(jobs);
        let options = EvolveOptions::new(Budget::Time(Duration::from_secs(30)))
            .ancestors(bots.clone())
            .checkpoint(folder.path().join(jobs.to_string()));
        let started = Instant::now();
        let evolution = arena.evolve(&setup, options)?;
        let seconds = started.elapsed().as_secs_f64();
        println!("  {jobs} jobs: {} bots in {seconds:.1} s", evolution.candidates);
        let share = NANOSECONDS.swap(0, Relaxed) as f64 / 1e9 / (seconds * jobs as f64);
        met &= judge(&format!("share of {jobs} cores' time in matches"), share, 0.9..);
    }
    ensure!(met, "the target was missed");
    Ok(())
}
