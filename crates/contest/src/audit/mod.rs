//! Tells a game's author whether the game is fit for a contest.

mod broken_bots;
mod determinism;
mod fairness;
mod samples;

use std::ops::ControlFlow;

use hilltop_engine::{Entry, Game, MatchSpec, Rng, Rules, Seating, Seed};
use hilltop_runner::{Activity, Executor, MatchError, Referee};
use serde::Serialize;

use crate::{Error, OnProgress, Progress};

/// A match of everyone tells more than a duel does, and takes longer.
const SAMPLES_OF_GROUPS: u32 = 200;
const SAMPLES_OF_EVERYONE: u32 = 60;

/// An audit that is yet to be played. Its entries have been checked.
#[derive(Debug)]
#[non_exhaustive]
pub struct AuditPlan {
    /// The game, its edition and its options.
    pub rules: Rules,
    /// The source of all its chance.
    pub seed: Seed,
    /// Their names differ.
    pub entries: Vec<Entry>,
    /// How many line-ups to draw. Each is played three times.
    pub samples: Option<u32>,
}

/// As JSON, this is what `audit --format json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The game, its edition and its options.
    #[serde(flatten)]
    pub rules: Rules,
    /// With this seed, the audit repeats.
    pub seed: String,
    /// `determinism`, `seat_bias`, `skill`, `broken_bots` and `names`.
    pub checks: Vec<Check>,
}

/// One finding of an [`Audit`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Such as `seat_bias`.
    pub name: &'static str,
    /// Whether the game has passed.
    pub ok: bool,
    /// What was found, in a sentence or two.
    pub detail: String,
}

/// Whether a check is passed, and its detail.
type Finding = (bool, String);

struct Auditor<'a> {
    plan: &'a AuditPlan,
    game: &'static dyn Game,
    seating: Seating,
    referee: &'a Referee,
}

impl AuditPlan {
    /// An audit of the usual length.
    pub fn new(rules: Rules, seed: Seed, entries: Vec<Entry>) -> Self {
        Self { rules, seed, entries, samples: None }
    }

    /// The two `referees` share no process, so that nothing carried over can make a match repeat.
    pub fn run(
        mut self,
        referees: [&Referee; 2],
        executor: &mut dyn Executor,
        on_progress: OnProgress,
    ) -> Result<Audit, Error> {
        let game = referees[0].registry().game_of(&self.rules)?;
        let seating = game.seating(&self.rules, self.entries.len())?;
        if self.entries.len() < 2 {
            return Err(Error::Refused(
                "an audit takes two entries or more, which should differ in strength".into(),
            ));
        }
        self.entries.sort_by(|a, b| a.name().cmp(b.name()));
        let auditor = Auditor { plan: &self, game, seating, referee: referees[0] };
        let usual = if seating.group.is_some() { SAMPLES_OF_GROUPS } else { SAMPLES_OF_EVERYONE };
        let samples = auditor.play_samples(
            self.samples.unwrap_or(usual),
            executor,
            &mut |mut progress| {
                progress.share *= 0.75;
                on_progress(progress)
            },
        )?;
        let mut go_on =
            |share: f64| match on_progress(Progress { share, activity: Activity::default() }) {
                ControlFlow::Continue(()) => Ok(()),
                ControlFlow::Break(()) => Err(stopped(&self.seed)),
            };

        let untried = || {
            (
                false,
                format!(
                    "This could not be tried, as the matches are void: {}.",
                    samples.first_void()
                ),
            )
        };
        let tested = |finding: &dyn Fn() -> Finding| {
            if samples.whole.is_empty() { untried() } else { finding() }
        };
        let findings = [
            ("determinism", auditor.determinism(referees[1], &mut || go_on(0.8))?),
            ("seat_bias", tested(&|| auditor.seat_bias(&samples))),
            ("skill", tested(&|| auditor.skill(&samples))),
            ("broken_bots", auditor.broken_bots(&samples, &mut |share| go_on(0.8 + 0.2 * share))?),
            ("names", tested(&|| auditor.names(&samples))),
        ];
        let checks = findings.map(|(name, (ok, detail))| Check { name, ok, detail }).into();
        Ok(Audit { rules: self.rules, seed: self.seed.text().into(), checks })
    }
}

fn stopped(seed: &Seed) -> Error {
    Error::Match { seed: seed.text().into(), cause: MatchError::Stopped }
}

impl Auditor<'_> {
    fn seats(&self) -> usize {
        self.seating.group.unwrap_or(self.plan.entries.len())
    }

    fn rng(&self, purpose: &str) -> Rng {
        Rng::new(self.plan.seed.derive(purpose))
    }

    /// All the entries' numbers, in a drawn order.
    fn draw(&self, purpose: &str) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.plan.entries.len());
        self.rng(purpose).shuffle(&mut order);
        order
    }

    fn spec(&self, purpose: &str, seats: Vec<Entry>) -> MatchSpec {
        MatchSpec::new(
            self.plan.rules.clone(),
            Seed::new(format!("{}/{purpose}", self.plan.seed.text())),
            seats,
        )
    }

    fn seated(&self, lineup: &[usize]) -> Vec<Entry> {
        lineup.iter().map(|&entry| self.plan.entries[entry].clone()).collect()
    }
}

/// To three digits.
fn figure(value: f64) -> String {
    format!("{value:.2e}").parse::<f64>().map_or(String::new(), crate::short_score)
}
