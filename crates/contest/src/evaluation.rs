//! Plays entries in their lineups, and keeps the scores in memory.

use std::ops::Range;

use hilltop_engine::{Entry, digest};
use hilltop_runner::Executor;

use crate::dispatcher::{Dispatcher, Step};
use crate::lineup::unscored_match;
use crate::verify::unless_void;
use crate::{Error, Lineup, OnProgress, Unscored};

/// An entry that has been checked, and the rounds that it is to play.
pub struct Task<'a> {
    /// Whom it plays, and on which seeds.
    pub lineup: &'a Lineup,
    /// It takes the open place.
    pub entry: Entry,
    /// Counted from 0.
    pub rounds: Range<u32>,
}

/// What came of a [`Task`]. It does not depend on the order in which the matches ended.
#[derive(Clone, Debug, Default)]
pub struct Evaluation {
    pub(crate) scored: Vec<ScoredMatch>,
    pub(crate) unscored: Vec<Unscored>,
}

#[derive(Clone, Debug)]
pub(crate) struct ScoredMatch {
    pub(crate) round: u32,
    pub(crate) position: usize,
    pub(crate) merit: f64,
    pub(crate) faults: u64,
    /// Of every seat's score.
    digest: u64,
    /// The mean of all the seats, its own included.
    mean_merit: f64,
}

impl Evaluation {
    /// For each round that has a result, the mean score, turned so that more is better.
    pub fn merits(&self) -> Vec<f64> {
        let mean = |round: &[ScoredMatch]| {
            round.iter().map(|scored| scored.merit).sum::<f64>() / round.len() as f64
        };
        self.scored.chunk_by(|a, b| a.round == b.round).map(mean).collect()
    }

    /// Whether it did worse, over all its matches, than their seats did on average.
    pub fn is_below_average(&self) -> bool {
        self.scored.iter().map(|scored| scored.merit - scored.mean_merit).sum::<f64>() < 0.0
    }

    /// Of every seat's score in every match. Entries that play alike on the same seeds have the same.
    pub fn digest(&self) -> u64 {
        digest_of(self.scored.iter().map(|scored| scored.digest))
    }

    /// How many were played, with or without a result.
    pub fn matches(&self) -> u64 {
        (self.scored.len() + self.unscored.len()) as u64
    }

    /// The matches whose referee failed.
    pub fn unscored(&self) -> &[Unscored] {
        &self.unscored
    }
}

fn digest_of(numbers: impl Iterator<Item = u64>) -> u64 {
    digest(&Vec::from_iter(numbers.flat_map(u64::to_le_bytes)))
}

/// Gives an evaluation for each task, or `None` if it was stopped. The matches begin in the tasks' order.
pub fn evaluate(
    tasks: &[Task],
    executor: &mut dyn Executor,
    on_progress: OnProgress,
) -> Result<Option<Vec<Evaluation>>, Error> {
    let size = |task: &Task| task.rounds.len() as u64 * task.lineup.matches_per_round();
    let (total, mut done) = (tasks.iter().map(size).sum(), 0);
    let mut matches =
        tasks.iter().enumerate().flat_map(|(number, Task { lineup, entry, rounds })| {
            rounds.clone().flat_map(|round| lineup.round(round)).map(move |fixture| {
                let spec = lineup.spec(&fixture, entry);
                ((number, fixture), spec)
            })
        });
    let mut evaluations = vec![Evaluation::default(); tasks.len()];
    let mut dispatcher = Dispatcher::new(executor, on_progress);
    loop {
        while dispatcher.has_room()
            && let Some((slot, spec)) = matches.next()
        {
            dispatcher.submit(slot, spec)?;
        }
        if dispatcher.is_idle() {
            break;
        }
        let (slots, spec, result) = match dispatcher.step(done, total)? {
            Step::Stopped => return Ok(None),
            Step::Waiting => continue,
            Step::Ended(slots, spec, result) => (slots, spec, result),
        };
        let outcome = unless_void(result).map_err(|cause| Error::in_match(&spec, cause))?;
        for (number, fixture) in slots {
            let (evaluation, round) = (&mut evaluations[number], fixture.scheduled.round);
            match &outcome {
                Ok(outcome) => evaluation.scored.push(ScoredMatch {
                    round,
                    position: fixture.position,
                    merit: tasks[number].lineup.seating.merit(outcome.scores[fixture.seat].0),
                    faults: outcome.faults[fixture.seat].total(),
                    digest: digest_of(outcome.scores.iter().map(|score| score.0.to_bits())),
                    mean_merit: tasks[number].lineup.seating.merit(
                        outcome.scores.iter().map(|score| score.0).sum::<f64>()
                            / outcome.scores.len() as f64,
                    ),
                }),
                Err(void) => evaluation.unscored.push(unscored_match(&spec, round, void)),
            }
            done += 1;
        }
    }
    for Evaluation { scored, unscored } in &mut evaluations {
        scored.sort_by_key(|scored| (scored.round, scored.position));
        unscored.sort_by(|a, b| (a.round, &a.seed).cmp(&(b.round, &b.seed)));
    }
    Ok(Some(evaluations))
}
