//! Searches for the best values of an entry's marked numbers.

mod effects;
mod grid;
mod marks;
mod snes;
mod template;
mod tuner;

use hilltop_contest::{Comparison, ComparisonPlan, Error};
use hilltop_engine::{Entry, Rng, Rules, Seed};
use serde::Serialize;

pub use self::template::Template;
use self::tuner::Tuner;
use crate::{Checkpoint, CurvePoint, Judge};

/// The share of the matches that is kept for the comparison at the end.
const COMPARISON_SHARE: u64 = 4;

/// What to tune, and for how long.
pub struct TunePlan {
    /// The entry, which has been checked.
    pub template: Template,
    /// The most to play, the comparison's included.
    pub matches: u64,
    /// Whether to try every point of a grid, in place of searching.
    pub is_grid: bool,
}

/// As JSON, this is what `tune --format json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// The entry with its new values.
    #[serde(skip)]
    pub entry: Entry,
    /// The game, its edition and its options.
    #[serde(flatten)]
    pub rules: Rules,
    /// With this seed, the search repeats.
    pub seed: String,
    /// False if it was stopped before its end.
    pub complete: bool,
    /// How many the search played, without the comparison's.
    pub matches: u64,
    /// In the order of the source.
    pub constants: Vec<Constant>,
    /// One point for each generation.
    pub curve: Vec<CurvePoint>,
    /// Each point of a grid, the best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub grid: Vec<GridPoint>,
    /// The new values against the old, on seeds that the search has not met. There is none if the search was
    /// stopped, or has kept the old values.
    pub comparison: Option<Comparison>,
}

/// A marked number, and what became of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Constant {
    /// What its line assigns it to, if that can be told.
    pub name: Option<String>,
    /// Within a folder, or else the entry's own file.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// The lower end of its range.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The value that it had.
    pub old: f64,
    /// The value that was found.
    pub new: f64,
    /// How much of the variance between the candidates' scores it explains, from 0 to 1.
    pub share: f64,
    /// Whether that is more than luck would give.
    pub mattered: bool,
}

/// A point of a sweep.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GridPoint {
    /// One for each constant.
    pub values: Vec<f64>,
    /// Its mean score, unless it could not play.
    pub score: Option<f64>,
}

/// Searches, and then compares what it has found with the entry as it was.
pub fn tune(
    judge: &mut Judge,
    plan: &TunePlan,
    checkpoint: &mut Checkpoint,
) -> Result<Tuning, Error> {
    let template = &plan.template;
    let comparison = |judge: &Judge, new: &Entry, seed: String, rounds| {
        let (registry, versions) =
            (judge.referee.registry().clone(), [template.entry.clone(), new.clone()]);
        let mut plan = ComparisonPlan::with_registry(
            registry,
            judge.rules.clone(),
            Seed::new(seed),
            versions,
            judge.opponents.clone(),
        );
        plan.games = Some(rounds);
        plan
    };
    let cost = |rounds| comparison(judge, &template.entry, String::new(), rounds).most_matches();
    let rounds = (plan.matches / COMPARISON_SHARE / cost(1)?)
        .clamp(1, hilltop_contest::MAX_ROUNDS.into()) as u32;
    let reserved = cost(rounds)?;

    let mut tuner = Tuner::new(judge, plan, reserved, checkpoint)?;
    let mut complete = tuner.run(judge, checkpoint)?;
    let values = tuner.best_values();
    let entry = template.fill(&values);
    let (entry, values) = match judge.check(std::slice::from_ref(&entry))?.remove(0) {
        None => (entry, values),
        Some(_) => {
            let values = tuner.best_tried_values();
            (template.fill(&values), values)
        }
    };
    checkpoint.save(&tuner.state, Some(&entry))?;

    let mut compared = None;
    if complete && values != template.original_values() {
        // A search that goes on must not be judged on seeds that have told its user when to stop.
        let seed = format!("{}/check{}", judge.seed.text(), tuner.state.matches);
        let searched = 1.0 - reserved as f64 / plan.matches as f64;
        let found =
            comparison(judge, &entry, seed, rounds).run(judge.executor, &mut |mut progress| {
                progress.share = searched + progress.share * (1.0 - searched);
                judge.monitor.progress(progress)
            })?;
        complete = found.complete;
        compared = Some(found);
    }

    let rng = &mut Rng::new(judge.seed.derive("effects"));
    let effects = effects::effects(&tuner.samples(), values.len(), rng);
    let constants =
        template.marks.iter().zip(values).zip(effects).map(|(((path, mark), new), effect)| {
            Constant {
                name: mark.name.clone(),
                file: if path.is_empty() {
                    template.entry.file_name().into()
                } else {
                    path.clone()
                },
                line: mark.line,
                low: mark.low,
                high: mark.high,
                old: mark.value,
                new,
                share: (effect.share * 1e4).round() / 1e4,
                mattered: effect.is_significant,
            }
        });
    Ok(Tuning {
        entry,
        rules: judge.rules.clone(),
        seed: judge.seed.text().into(),
        complete,
        matches: tuner.state.matches,
        constants: constants.collect(),
        grid: tuner.grid_points(),
        curve: tuner.state.curve,
        comparison: compared,
    })
}
