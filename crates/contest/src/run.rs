//! Plays the matches of a contest that its store does not hold yet.

use std::time::{Duration, Instant};

use hilltop_runner::{Executor, MatchError};

use crate::feed::{Feed, Step};
use crate::ledger::Ledger;
use crate::store::{Booking, Fate};
use crate::{Contest, Error, Report, Watcher};

/// This is the most finished work that a crash can cost.
const SAVE_EVERY: Duration = Duration::from_millis(250);
const LARGEST_SAVE: usize = 5000;
/// More than this many point to the machines, and not to single matches.
const MOST_ABANDONED: u32 = 20;

/// What it took to get a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    pub played: u64,
    /// Matches that the store held already.
    pub reused: u64,
}

impl Contest {
    /// If `watcher` stops it, the report is of the whole rounds so far.
    pub fn run(
        &self,
        executor: &mut dyn Executor,
        watcher: Watcher,
    ) -> Result<(Report, Effort), Error> {
        self.store.forget_failures(&self.key)?;
        let mut ledger = Ledger::new(&self.terms)?;
        ledger.catch_up(self)?;
        let effort = Effort { played: 0, reused: ledger.position() };
        let mut run = Run { contest: self, ledger, unsaved: Vec::new(), effort, abandoned: 0 };
        let played = run.play(&mut Feed::new(executor, &mut *watcher));
        // What was finished is kept even if something else failed.
        played.and(run.save())?;
        Ok((run.ledger.into_report(self), run.effort))
    }
}

struct Run<'a> {
    contest: &'a Contest,
    ledger: Ledger,
    unsaved: Vec<Booking>,
    effort: Effort,
    abandoned: u32,
}

impl Run<'_> {
    fn play(&mut self, feed: &mut Feed<(u64, Vec<usize>)>) -> Result<(), Error> {
        let Contest { store, terms, .. } = self.contest;
        let (schedule, start) = (terms.schedule()?, self.ledger.position());
        let rounds = (start / terms.matches_per_round) as u32..terms.games;
        let fixtures = rounds.flat_map(|round| schedule.round(round));
        let mut fixtures = (start..).zip(fixtures.skip((start % terms.matches_per_round) as usize));
        let mut saved = Instant::now();

        while !self.ledger.is_complete() {
            let mut is_exhausted = false;
            while feed.has_room() && self.unsaved.len() < LARGEST_SAVE {
                let Some((position, fixture)) = fixtures.next() else {
                    is_exhausted = true;
                    break;
                };
                let spec = terms.spec(fixture.seed, &fixture.seats);
                if store.holds(spec.id())? {
                    self.effort.reused += 1;
                    self.unsaved.push(Booking {
                        position,
                        seats: fixture.seats,
                        spec,
                        fate: Fate::Stored,
                    });
                } else {
                    feed.submit((position, fixture.seats), spec)?;
                }
            }
            match feed.step(self.effort.played + self.effort.reused, terms.matches())? {
                Step::Stopped => break,
                Step::Waiting => {}
                Step::Ended(tags, spec, result) => {
                    let fate = match result {
                        Ok(played) => Fate::Played(played),
                        Err(MatchError::Abandoned(cause)) if self.abandoned < MOST_ABANDONED => {
                            self.abandoned += 1;
                            Fate::Failed(cause)
                        }
                        Err(cause) => return Err(Error::in_match(&spec, cause)),
                    };
                    self.effort.played += 1;
                    self.unsaved.extend(tags.into_iter().map(|(position, seats)| Booking {
                        position,
                        seats,
                        spec: spec.clone(),
                        fate: fate.clone(),
                    }));
                }
            }
            if feed.is_idle() || saved.elapsed() >= SAVE_EVERY || self.unsaved.len() >= LARGEST_SAVE
            {
                self.save()?;
                saved = Instant::now();
            }
            if is_exhausted && feed.is_idle() {
                break;
            }
        }
        Ok(())
    }

    /// Results are read back from the store, where another run may have put its own first.
    fn save(&mut self) -> Result<(), Error> {
        if !self.unsaved.is_empty() {
            self.contest.store.book(&self.contest.key, &std::mem::take(&mut self.unsaved))?;
            self.ledger.catch_up(self.contest)?;
        }
        Ok(())
    }
}
