//! The end of a search: it picks the best of the leaders, and then the simplest form of it that is as good.

use hilltop_contest::Error;

use super::generation::FULL;
use super::population::Member;
use super::simplify::{AS_GOOD, IDENTICAL};
use super::{Search, State};
use crate::{mean, variance};

const FINALISTS: usize = 6;
/// Half of the finalists are left after each stage. It ends with so many rounds, or at this share of the budget.
const STAGES: [(u32, f64); 3] = [(16, 0.865), (32, 0.88), (64, 0.895)];
/// The shares of the budget at which the two kinds of simplifying end.
const SIMPLIFYING_SHARES: [f64; 2] = [0.93, 0.975];
/// The simpler forms then play so many full matches, and may be behind by so many standard errors.
const CHECK: (u32, f64) = (48, -0.5);
/// A search of fewer generations plays fewer of those rounds. A budget of matches counts a full one as it does a short
/// one, so they would otherwise take longer than all the breeding.
const LONG_SEARCH: u32 = 300;
/// So many rounds are played between two looks at the budget.
const BATCH: u32 = 4;
/// The seeds of the end come after all those of the generations.
pub(super) const FIRST_ROUND: u32 = 1 << 31;

/// A source, and its merit in each round so far.
type Runner = (String, Vec<f64>);

impl Search<'_, '_> {
    /// Improves on `best` as it goes. False if it was stopped.
    pub(super) fn finish(&mut self, state: &State, best: &mut String) -> Result<bool, Error> {
        let round = &mut { FIRST_ROUND };
        let scaled =
            |rounds: u32| (rounds * state.generation.min(LONG_SEARCH)).div_ceil(LONG_SEARCH);
        // Each begins with the full matches that it has played.
        let finalists = state.population.members.iter().take(FINALISTS).map(
            |Member { source, confirmed, .. }| {
                (source.clone(), vec![confirmed.mean; confirmed.rounds as usize])
            },
        );
        let mut runners = Vec::from_iter(finalists);
        // The search may have left behind a bot that is better in full matches.
        for source in state.champions.iter().take(1).chain(&state.abandoned) {
            if runners.iter().all(|(other, _)| other != source) {
                runners.push((source.clone(), Vec::new()));
            }
        }
        for (rounds, until) in STAGES {
            if runners.len() < 2 || self.share() >= until {
                continue;
            } else if !self.race(&mut runners, round, scaled(rounds), until)? {
                return Ok(false);
            }
            let merit = |(_, merits): &Runner| mean(merits).unwrap_or(f64::NEG_INFINITY);
            runners.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
            runners.truncate(runners.len().div_ceil(2));
            best.clone_from(&runners[0].0);
        }

        let mut forms = vec![(best.clone(), Vec::new())];
        for (test, until) in [IDENTICAL, AS_GOOD].into_iter().zip(SIMPLIFYING_SHARES) {
            let source = &forms[forms.len() - 1].0;
            let Some(simpler) = self.simplify(source, test, until)? else { return Ok(false) };
            if simpler != *source {
                forms.push((simpler, Vec::new()));
            }
        }
        // Short matches may have hidden a loss.
        let (rounds, least_lead) = CHECK;
        if forms.len() > 1 && !self.race(&mut forms, round, scaled(rounds), 1.0)? {
            return Ok(false);
        }
        let simplest = forms.iter().rfind(|(_, merits)| lead(merits, &forms[0].1) > least_lead);
        best.clone_from(&simplest.unwrap_or(&forms[0]).0);
        Ok(true)
    }

    /// Has each play full matches from the round `next` on: so many `rounds`, or `until` that share of the budget.
    /// False if it was stopped.
    fn race(
        &mut self,
        runners: &mut [Runner],
        next: &mut u32,
        rounds: u32,
        until: f64,
    ) -> Result<bool, Error> {
        for _ in 0..rounds.div_ceil(BATCH) {
            let jobs = Vec::from_iter(
                runners.iter().map(|(source, _)| (FULL, &**source, *next..*next + BATCH)),
            );
            let Some(evaluations) = self.play(&jobs, None)? else { return Ok(false) };
            for ((_, merits), evaluation) in runners.iter_mut().zip(evaluations) {
                merits.extend(evaluation.merits());
            }
            *next += BATCH;
            if self.share() >= until {
                break;
            }
        }
        Ok(true)
    }
}

/// How far the first rounds are ahead of the others on the same seeds, in standard errors.
pub(super) fn lead(merits: &[f64], others: &[f64]) -> f64 {
    let leads = Vec::from_iter(merits.iter().zip(others).map(|(merit, other)| merit - other));
    let error = (variance(&leads).unwrap_or_default() / leads.len() as f64).sqrt();
    mean(&leads).map_or(f64::NEG_INFINITY, |lead| if lead == 0.0 { 0.0 } else { lead / error })
}
