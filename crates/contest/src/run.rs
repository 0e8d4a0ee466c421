//! Plays the matches of a contest that its store does not hold yet.

use std::time::{Duration, Instant};

use hilltop_runner::{Executor, MatchError};

use crate::dispatcher::{Dispatcher, Step};
use crate::standings_builder::StandingsBuilder;
use crate::store::{MatchStatus, MatchToSave};
use crate::{Contest, Error, OnProgress, Report};

/// This is the most finished work that a crash can cost.
const SAVE_EVERY: Duration = Duration::from_millis(250);
const MAX_UNSAVED: usize = 5000;
/// More than this many point to the machines, and not to single matches.
const MAX_ABANDONED: u32 = 20;

/// What it took to get a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatchCounts {
    /// Matches that were played in this run.
    pub played: u64,
    /// Matches that the store held already.
    pub reused: u64,
}

impl Contest {
    /// If `on_progress` stops it, the report is of the whole rounds so far.
    pub fn run(
        &self,
        executor: &mut dyn Executor,
        on_progress: OnProgress,
    ) -> Result<(Report, MatchCounts), Error> {
        if self.league.is_some() {
            return Err(Error::Refused("a hill's matches are played by `hilltop hill`".into()));
        }
        self.store.forget_failures(&self.key)?;
        let mut standings = StandingsBuilder::new(&self.spec);
        standings.catch_up(&self.store, &self.key)?;
        let counts = MatchCounts { played: 0, reused: standings.position() };
        let mut run = Run { contest: self, standings, unsaved: Vec::new(), counts, abandoned: 0 };
        let played = run.play(&mut Dispatcher::new(executor, &mut *on_progress));
        // What was finished is kept even if something else failed.
        played.and(run.save())?;
        Ok((run.standings.stored_report(&self.store, &self.key), run.counts))
    }
}

struct Run<'a> {
    contest: &'a Contest,
    standings: StandingsBuilder<'a>,
    unsaved: Vec<MatchToSave>,
    counts: MatchCounts,
    abandoned: u32,
}

impl Run<'_> {
    fn play(&mut self, dispatcher: &mut Dispatcher<(u64, Vec<usize>)>) -> Result<(), Error> {
        let Contest { store, spec: contest, .. } = self.contest;
        let (schedule, start) = (contest.schedule(), self.standings.position());
        let rounds = (start / contest.matches_per_round) as u32..contest.rounds;
        let upcoming = rounds.flat_map(|round| schedule.round(round));
        let mut upcoming =
            (start..).zip(upcoming.skip((start % contest.matches_per_round) as usize));
        let mut saved = Instant::now();

        while !self.standings.is_complete() {
            let mut is_exhausted = false;
            while dispatcher.has_room() && self.unsaved.len() < MAX_UNSAVED {
                let Some((position, next)) = upcoming.next() else {
                    is_exhausted = true;
                    break;
                };
                let spec = contest.match_spec(next.seed, &next.seats);
                if store.holds(spec.id())? {
                    self.counts.reused += 1;
                    self.unsaved.push(MatchToSave {
                        position,
                        seats: next.seats,
                        spec,
                        status: MatchStatus::Stored,
                    });
                } else {
                    dispatcher.submit((position, next.seats), spec)?;
                }
            }
            match dispatcher.step(self.counts.played + self.counts.reused, contest.matches())? {
                Step::Stopped => break,
                Step::Waiting => {}
                Step::Ended(tags, spec, result) => {
                    let status = match result {
                        Ok(played) => MatchStatus::Played(played),
                        Err(MatchError::RefereeFailed(void, answers)) => {
                            MatchStatus::Void(void, answers)
                        }
                        Err(MatchError::Abandoned(cause)) if self.abandoned < MAX_ABANDONED => {
                            self.abandoned += 1;
                            MatchStatus::Failed(cause)
                        }
                        Err(cause) => return Err(Error::in_match(&spec, cause)),
                    };
                    self.counts.played += 1;
                    self.unsaved.extend(tags.into_iter().map(|(position, seats)| MatchToSave {
                        position,
                        seats,
                        spec: spec.clone(),
                        status: status.clone(),
                    }));
                }
            }
            if dispatcher.is_idle()
                || saved.elapsed() >= SAVE_EVERY
                || self.unsaved.len() >= MAX_UNSAVED
            {
                self.save()?;
                saved = Instant::now();
            }
            if is_exhausted && dispatcher.is_idle() {
                break;
            }
        }
        Ok(())
    }

    /// Results are read back from the store, where another run may have put its own first.
    fn save(&mut self) -> Result<(), Error> {
        if !self.unsaved.is_empty() {
            self.contest
                .store
                .save_matches(&self.contest.key, &std::mem::take(&mut self.unsaved))?;
            self.standings.catch_up(&self.contest.store, &self.contest.key)?;
        }
        Ok(())
    }
}
