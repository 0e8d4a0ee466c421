//! The end of a search: it picks the best of the leaders, and takes out of it what does no good.

use hilltop_contest::Error;

use super::generation::{FULL, SHORT};
use super::population::Member;
use super::{Search, State};
use crate::{mean, variance};

const FINALISTS: usize = 6;
/// The shares of the budget after which no more of the final is played, and no more is simplified.
const FINAL_SHARE: f64 = 0.89;
const SIMPLIFYING_SHARE: f64 = 0.98;
/// Simplifying ends after so many tries in a row have failed.
const MAX_FAILURES: usize = 3;
/// The seeds of the end come after all those of the generations.
const FIRST_ROUND: u32 = 1 << 31;

/// A source, and its merit in each round so far.
type Runner = (String, Vec<f64>);

/// What a try at simplifying has come to.
enum Step {
    AsGood(String),
    Worse(String),
    NoneLeft,
    Stopped,
}

impl Search<'_, '_> {
    /// Improves on `best` as it goes. False if it was stopped.
    pub(super) fn finish(&mut self, state: &State, best: &mut String) -> Result<bool, Error> {
        let round = &mut { FIRST_ROUND };
        // Each begins with the full matches that it has played.
        let finalists = state.population.members.iter().take(FINALISTS).map(
            |Member { source, confirmed, .. }| {
                (source.clone(), vec![confirmed.mean; confirmed.rounds as usize])
            },
        );
        let mut runners = Vec::from_iter(finalists);
        for rounds in [12, 24, 48] {
            if runners.len() < 2 || self.share() >= FINAL_SHARE {
                break;
            } else if !self.race(&mut runners, FULL, round, rounds)? {
                return Ok(false);
            }
            keep_best(&mut runners, |count| count.div_ceil(2));
            best.clone_from(&runners[0].0);
        }

        let (mut simplified, mut failed) = (best.clone(), Vec::new());
        while failed.len() < MAX_FAILURES && self.share() < SIMPLIFYING_SHARE {
            match self.simplify(&simplified, &failed, round)? {
                Step::Stopped => return Ok(false),
                Step::NoneLeft => break,
                Step::Worse(source) => failed.push(source),
                Step::AsGood(source) => (simplified, failed) = (source, Vec::new()),
            }
        }
        // Short matches may have hidden a loss.
        let mut pair = [best.clone(), simplified].map(|source| (source, Vec::new()));
        if pair[0].0 != pair[1].0 && !self.race(&mut pair, FULL, round, 30)? {
            return Ok(false);
        } else if lead(&pair[1].1, &pair[0].1) > -1.5 {
            best.clone_from(&pair[1].0);
        }
        Ok(true)
    }

    /// Finds the best source that is one step simpler, by successive halving, and tests it against `source`.
    fn simplify(
        &mut self,
        source: &str,
        failed: &[String],
        round: &mut u32,
    ) -> Result<Step, Error> {
        let mut simpler = self.breeder.simplifications(&self.entry(source), &self.judge.rules);
        simpler.retain(|source| !failed.contains(source));
        let mut runners = Vec::from_iter(
            self.playable(simpler, String::as_str)?.into_iter().map(|source| (source, Vec::new())),
        );
        for (rounds, kept) in [(2, 20), (4, 8), (12, 3), (24, 1)] {
            if !self.race(&mut runners, SHORT, round, rounds)? {
                return Ok(Step::Stopped);
            }
            keep_best(&mut runners, |_| kept);
        }
        let Some((simpler, _)) = runners.pop() else { return Ok(Step::NoneLeft) };
        // Its rounds so far flatter it.
        let mut pair = [simpler, source.into()].map(|source| (source, Vec::new()));
        let is_whole = self.race(&mut pair, SHORT, round, 150)?;
        let [(simpler, merits), (_, before)] = pair;
        Ok(match () {
            () if !is_whole => Step::Stopped,
            () if lead(&merits, &before) > -0.5 => Step::AsGood(simpler),
            () => Step::Worse(simpler),
        })
    }

    /// Has each play so many more `rounds`, from `next` on. False if it was stopped.
    fn race(
        &mut self,
        runners: &mut [Runner],
        lineup: usize,
        next: &mut u32,
        rounds: u32,
    ) -> Result<bool, Error> {
        let jobs = Vec::from_iter(
            runners.iter().map(|(source, _)| (lineup, &**source, *next..*next + rounds)),
        );
        let Some(merits) = self.play(&jobs, None)? else { return Ok(false) };
        runners.iter_mut().zip(merits).for_each(|((_, all), merits)| all.extend(merits));
        *next += rounds;
        Ok(true)
    }
}

fn keep_best(runners: &mut Vec<Runner>, count: impl Fn(usize) -> usize) {
    let merit = |(_, merits): &Runner| mean(merits).unwrap_or(f64::NEG_INFINITY);
    runners.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    runners.truncate(count(runners.len()));
}

/// How far the first rounds are ahead of the others on the same seeds, in standard errors.
fn lead(merits: &[f64], others: &[f64]) -> f64 {
    let leads = Vec::from_iter(merits.iter().zip(others).map(|(merit, other)| merit - other));
    let error = (variance(&leads).unwrap_or_default() / leads.len() as f64).sqrt();
    mean(&leads).map_or(f64::NEG_INFINITY, |lead| if lead == 0.0 { 0.0 } else { lead / error })
}
