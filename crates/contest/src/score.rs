//! One entry's mean score against some opponents, for a program to read.

use hilltop_engine::{Entry, Game, Rules, Seed};
use hilltop_runner::Executor;
use serde::Serialize;

use crate::limits::{MAX_MATCHES, MAX_ROUNDS};
use crate::scoreboard::Scoreboard;
use crate::{Error, Lineup, OnProgress, Submission, Task, Unscored, evaluate};

/// The `combined_score` of an entry that cannot play, where a game has no worst score. Sums of it stay finite.
const WORST: f64 = -1e30;

/// As JSON, this is what `score` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EntryScore {
    /// The mean, turned so that more is always better. With no mean, it is the worst that the game allows.
    pub combined_score: f64,
    /// The mean score, unless no match has a result.
    pub mean: Option<f64>,
    /// The lower end of its 95% interval, if the matches are enough for one.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
    /// The entry's faults in all its matches.
    pub faults: u64,
    /// Why it could not play. Each names its file and line, if it has one.
    pub errors: Vec<String>,
    /// Its name.
    pub entry: String,
    /// The opponents' names.
    pub against: Vec<String>,
    /// The game, its edition and its options.
    #[serde(flatten)]
    pub rules: Rules,
    /// With this seed, the score repeats.
    pub seed: String,
    /// The rounds that were asked for.
    pub rounds: u32,
    /// The matches that have a result.
    pub matches: u64,
    /// The matches whose referee failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unscored: Vec<Unscored>,
}

/// A score that is yet to be played for. Its entries have been checked.
pub struct ScorePlan {
    /// The game.
    pub game: &'static dyn Game,
    /// Its edition and options.
    pub rules: Rules,
    /// Whence all chance comes.
    pub seed: Seed,
    /// It may have errors.
    pub submission: Submission,
    /// Their names differ.
    pub opponents: Vec<Entry>,
    /// By default as many as in a contest.
    pub rounds: Option<u32>,
}

/// Names take part in the seeds, and an optimiser's files are often named at random.
const PLAYS_AS: &str = "candidate";

impl ScorePlan {
    /// `None` if it was stopped.
    pub fn run(
        self,
        executor: &mut dyn Executor,
        on_progress: OnProgress,
    ) -> Result<Option<EntryScore>, Error> {
        let Self { game, rules, seed, submission, opponents, rounds } = self;
        let lineup = &Lineup::new(game, rules.clone(), seed.clone(), PLAYS_AS, opponents)?;
        let rounds = rounds.unwrap_or(game.info().default_games);
        match u64::from(rounds) * lineup.matches_per_round() {
            0 => {
                return Err(Error::Refused(format!(
                    "a score takes 1 to {MAX_ROUNDS} rounds, not 0"
                )));
            }
            matches if matches > MAX_MATCHES => return Err(Error::TooLarge(matches)),
            _ => {}
        }
        let task = submission.playable().map(|entry| Task { lineup, entry, rounds: 0..rounds });
        let Some(mut evaluations) = evaluate(task.as_slice(), executor, on_progress)? else {
            return Ok(None);
        };
        let (played, seating) = (evaluations.pop().unwrap_or_default(), lineup.seating);

        let (mut board, rotations) = (Scoreboard::new(1, seating), lineup.schedule.rotations());
        for scored in &played.scored {
            let group = rotations.map(|size| scored.position / size);
            board.add_match(group, [(0, seating.merit(scored.merit))].into_iter());
        }
        let estimate = (!played.scored.is_empty()).then(|| board.view().estimate(0));
        let worst = match seating.best_score {
            best if best.is_finite() => seating.merit(best).min(0.0),
            _ => WORST,
        };
        let errors = submission.diagnostics.iter().filter(|found| found.is_error());
        Ok(Some(EntryScore {
            combined_score: estimate.map_or(worst, |(mean, ..)| seating.merit(mean)),
            mean: estimate.map(|(mean, ..)| mean),
            low: estimate.and_then(|(_, low, _)| low),
            high: estimate.and_then(|(.., high)| high),
            faults: played.scored.iter().map(|scored| scored.faults).sum(),
            errors: errors.map(|error| error.summary(&submission.file)).collect(),
            entry: submission.name.clone(),
            against: lineup.opponents.iter().map(|entry| entry.name().into()).collect(),
            rules,
            seed: seed.text().into(),
            rounds,
            matches: played.scored.len() as u64,
            unscored: played.unscored,
        }))
    }
}
