//! Takes one part after another out of a bot, for as long as it passes a test in short matches.
//!
//! Every simpler form is held against the first one, so that small losses cannot add up.

use hilltop_contest::{Error, Evaluation};

use super::Search;
use super::finish::{FIRST_ROUND, lead};
use super::generation::SHORT;

/// So many forms are tried at once.
const BATCH: usize = 8;

/// What a form must show after each stage, which is of so many rounds. Most fail early, and so cost little.
pub(super) type Test = &'static [(u32, Standard)];

#[derive(Clone, Copy)]
pub(super) enum Standard {
    /// Every match ends with the same scores.
    Identical,
    /// It leads by at least so many standard errors.
    Lead(f64),
}

pub(super) const IDENTICAL: Test = &[(2, Standard::Identical), (14, Standard::Identical)];
pub(super) const AS_GOOD: Test = &[
    (4, Standard::Lead(-2.0)),
    (12, Standard::Lead(-1.5)),
    (48, Standard::Lead(-1.0)),
    (192, Standard::Lead(0.0)),
];

impl Standard {
    /// Each has an evaluation for each stage so far, and the original may have more.
    fn is_met(self, stages: &[Evaluation], original: &[Evaluation]) -> bool {
        let merits =
            |stages: &[Evaluation]| Vec::from_iter(stages.iter().flat_map(Evaluation::merits));
        match self {
            Self::Identical => stages.iter().zip(original).all(|(a, b)| a.digest() == b.digest()),
            Self::Lead(least) => lead(&merits(stages), &merits(original)) >= least,
        }
    }
}

/// A source, and how it did in each stage so far.
type Form = (String, Vec<Evaluation>);

/// What has come of a batch of forms.
enum Verdict {
    /// This one has passed.
    Passed(String),
    /// This one has failed, and so have those before it.
    Failed(String),
    AllFailed,
    Stopped,
}

impl Search<'_, '_> {
    /// The simplest form of `source` that it finds `until` that share of the budget. `None` if it was stopped.
    pub(super) fn simplify(
        &mut self,
        source: &str,
        test: Test,
        until: f64,
    ) -> Result<Option<String>, Error> {
        let (mut original, mut simplest) = ((source.to_owned(), Vec::new()), source.to_owned());
        // The changes that have failed are likely to fail again, so they wait for the next pass.
        let (mut failed, mut is_changed) = (0, false);
        while self.share() < until {
            let mut forms = self.breeder.simplifications(&self.entry(&simplest), &self.judge.rules);
            forms.sort_by_key(String::len);
            let batch = Vec::from_iter(forms.into_iter().skip(failed).take(BATCH));
            if batch.is_empty() && !std::mem::take(&mut is_changed) {
                break;
            } else if batch.is_empty() {
                failed = 0;
                continue;
            }
            let before = |form: &String| batch.iter().take_while(|&other| other != form).count();
            match self.try_forms(batch.clone(), &mut original, test, until)? {
                Verdict::Passed(form) => {
                    failed += before(&form);
                    (simplest, is_changed) = (form, true);
                }
                Verdict::Failed(form) => failed += before(&form) + 1,
                Verdict::AllFailed => failed += batch.len(),
                Verdict::Stopped => return Ok(None),
            }
        }
        Ok(Some(simplest))
    }

    fn try_forms(
        &mut self,
        sources: Vec<String>,
        original: &mut Form,
        test: Test,
        until: f64,
    ) -> Result<Verdict, Error> {
        let sources = self.playable(sources, String::as_str)?;
        let mut forms = Vec::from_iter(sources.into_iter().map(|source| (source, Vec::new())));
        let mut first = FIRST_ROUND;
        for (stage, &(rounds, standard)) in test.iter().enumerate() {
            if forms.is_empty() || self.share() >= until {
                break;
            }
            // Only one can be taken, so only one plays the longest stage.
            let is_last = stage + 1 == test.len();
            forms.truncate(if is_last { 1 } else { BATCH });
            let is_new = original.1.len() == stage;
            let mut players =
                Vec::from_iter(forms.iter_mut().chain(is_new.then_some(&mut *original)));
            let jobs = Vec::from_iter(
                players.iter().map(|(source, _)| (SHORT, &**source, first..first + rounds)),
            );
            let Some(evaluations) = self.play(&jobs, None)? else { return Ok(Verdict::Stopped) };
            players.iter_mut().zip(evaluations).for_each(|((_, stages), new)| stages.push(new));
            first += rounds;
            if is_last {
                let (source, stages) = forms.remove(0);
                let is_met = standard.is_met(&stages, &original.1);
                return Ok(if is_met { Verdict::Passed(source) } else { Verdict::Failed(source) });
            }
            forms.retain(|(_, stages)| standard.is_met(stages, &original.1));
        }
        Ok(Verdict::AllFailed)
    }
}
