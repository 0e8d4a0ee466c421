//! The matches that the statistical checks share.

use hilltop_engine::{Entry, VoidMatch};
use hilltop_runner::Executor;

use super::{Auditor, stopped};
use crate::dispatcher::{Dispatcher, Step};
use crate::verify::unless_void;
use crate::{Error, OnProgress};

/// By seat, an entry's number and its merit.
pub(super) type Seated = Vec<(usize, f64)>;

/// One drawn line-up, played three ways.
pub(super) struct Sample {
    pub(super) base: Seated,
    /// On another seed, with every entry in another seat. In a game for one, it is another entry.
    pub(super) rotated: Seated,
    /// The base match on the same seed, with other names.
    pub(super) renamed: Seated,
}

pub(super) struct Samples {
    /// Those with no void match.
    pub(super) whole: Vec<Sample>,
    pub(super) void: Vec<VoidMatch>,
}

impl Samples {
    pub(super) fn first_void(&self) -> &str {
        self.void.first().map_or("", |void| &void.cause)
    }

    /// The matches under the entries' own names.
    pub(super) fn matches(&self) -> impl Iterator<Item = &Seated> {
        self.whole.iter().flat_map(|sample| [&sample.base, &sample.rotated])
    }
}

impl Auditor<'_> {
    pub(super) fn play_samples(
        &self,
        count: u32,
        executor: &mut dyn Executor,
        on_progress: OnProgress,
    ) -> Result<Samples, Error> {
        let (seats, renamed) = (self.seats(), self.renamed_entries());
        let lineups = Vec::from_iter((0..count).flat_map(|sample| {
            let order = self.draw(&format!("sample {sample}"));
            let mut rotated = if seats == 1 { vec![order[1]] } else { order[..seats].to_vec() };
            rotated.rotate_left(
                1 + self.rng(&format!("rotation {sample}")).below(seats as u64 - 1) as usize,
            );
            [order[..seats].to_vec(), rotated, order[..seats].to_vec()]
        }));
        let mut specs = lineups.iter().enumerate().map(|(number, lineup)| {
            let (sample, way) = (number / 3, number % 3);
            let seats = if way == 2 {
                lineup.iter().map(|&entry| renamed[entry].clone()).collect()
            } else {
                self.seated(lineup)
            };
            (number, self.spec(&(2 * sample + way % 2).to_string(), seats))
        });

        let (mut dispatcher, mut results, mut done) =
            (Dispatcher::new(executor, on_progress), vec![None; lineups.len()], 0);
        while done < lineups.len() {
            while dispatcher.has_room()
                && let Some((number, spec)) = specs.next()
            {
                dispatcher.submit(number, spec)?;
            }
            match dispatcher.step(done as u64, lineups.len() as u64)? {
                Step::Stopped => return Err(stopped(&self.plan.seed)),
                Step::Waiting => {}
                Step::Ended(numbers, spec, result) => {
                    let outcome =
                        unless_void(result).map_err(|cause| Error::in_match(&spec, cause))?;
                    done += numbers.len();
                    numbers.into_iter().for_each(|number| {
                        results[number] = Some(outcome.clone().map(|outcome| outcome.scores))
                    });
                }
            }
        }

        let seated = |number: usize| {
            let scores = results[number].as_ref()?.as_ref().ok()?;
            Some(
                lineups[number]
                    .iter()
                    .zip(scores)
                    .map(|(&entry, score)| (entry, self.seating.merit(score.0)))
                    .collect(),
            )
        };
        let sample = |first| {
            Some(Sample {
                base: seated(first)?,
                rotated: seated(first + 1)?,
                renamed: seated(first + 2)?,
            })
        };
        let whole = (0..lineups.len()).step_by(3).filter_map(sample).collect();
        Ok(Samples { whole, void: results.into_iter().flatten().filter_map(Result::err).collect() })
    }

    /// Under names whose order, by the alphabet and by length, is the reverse of their own.
    fn renamed_entries(&self) -> Vec<Entry> {
        let entries = &self.plan.entries;
        let renamed = entries.iter().enumerate().map(|(number, entry)| {
            let place = entries.len() - 1 - number;
            let letters = [place / 676, place / 26 % 26, place % 26]
                .map(|digit| char::from(b'A' + digit as u8));
            let letters = &letters[if entries.len() <= 26 { 2 } else { 0 }..];
            let longer =
                entries.iter().filter(|other| other.name().len() > entry.name().len()).count();
            entry.renamed(&format!(
                "{}bot{}",
                String::from_iter(letters),
                "x".repeat(longer.min(40))
            ))
        });
        renamed.collect()
    }
}
