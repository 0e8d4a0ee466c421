//! Breeds a bot from others, with the mutations that its game supplies.

mod breed;
mod finish;
mod generation;
mod population;
mod restart;
mod sift;
mod simplify;

use std::time::{Duration, Instant};

use hilltop_contest::{Error, Evaluation, Lineup, Task};
use hilltop_engine::text::decode;
use hilltop_engine::{Breeder, Entry};
use serde::{Deserialize, Serialize};

use self::population::{Member, Population};
use crate::{Checkpoint, CurvePoint, Fingerprint, Judge};

/// What every candidate is called in its matches.
const NAME: &str = "candidate";
/// The share of the budget after which breeding ends, and the best is chosen and simplified.
const BREEDING_SHARE: f64 = 0.85;
const SAVE_INTERVAL: Duration = Duration::from_secs(5);

/// How long a search goes on, with all its earlier runs. It may overrun by a generation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Budget {
    /// By the clock on the wall.
    Time(Duration),
    /// Short and full ones alike. The search then repeats from its seed.
    Matches(u64),
}

/// What a search has come to.
pub struct Bred {
    /// The best bot.
    pub entry: Entry,
    /// False if it was stopped before its end.
    pub complete: bool,
    /// How many it played.
    pub matches: u64,
    /// How many bots it tried.
    pub candidates: u64,
    /// The best bot's score in full matches, as it went.
    pub curve: Vec<CurvePoint>,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    generation: u32,
    spent: Spent,
    candidates: u64,
    population: Population,
    /// The children that have come through the shortest matches.
    newcomers: Vec<Member>,
    /// The sources of the first champion, which is the best of the ancestors, and of the latest ones, oldest first.
    champions: Vec<String>,
    /// The sources of the champions that it had when it began again.
    #[serde(default)]
    abandoned: Vec<String>,
    curve: Vec<CurvePoint>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Spent {
    matches: u64,
    seconds: f64,
}

struct Search<'a, 'judge> {
    judge: &'a mut Judge<'judge>,
    breeder: &'static dyn Breeder,
    budget: Budget,
    extension: &'a str,
    /// The shortest matches, the longer of the short ones, and full ones.
    lineups: [Lineup; 3],
    spent: Spent,
    /// When `spent` was last brought up to date.
    measured: Instant,
}

/// The `ancestors` have been checked.
pub fn evolve(
    judge: &mut Judge,
    ancestors: &[Entry],
    budget: Budget,
    checkpoint: &mut Checkpoint,
) -> Result<Bred, Error> {
    let title = judge.game.info().title;
    let breeder = judge.game.breeder().ok_or_else(|| {
        Error::Refused(format!(
            "{title} supplies no mutations, so its bots cannot be evolved; `tune` works in any game"
        ))
    })?;
    let extension = ancestors
        .first()
        .ok_or_else(|| Error::Entries("there is no bot to begin from".into()))?
        .extension();
    let source = |entry: &Entry| match decode(entry.bytes()) {
        Ok(decoded) if entry.files().is_empty() => Ok(decoded.text),
        _ => Err(Error::Entries(format!(
            "{} is not one file of text, so it cannot be evolved",
            entry.name()
        ))),
    };
    let sources = ancestors.iter().map(source).collect::<Result<Vec<_>, _>>()?;
    let [shortest, short] = breeder.screening_rules(&judge.rules);
    let lineup = |purpose, rules| judge.lineup(purpose, rules, NAME, None);
    let lineups =
        [lineup("sift", &shortest)?, lineup("screen", &short)?, lineup("confirm", &judge.rules)?];
    let inputs = Fingerprint::of_search("evolve", &judge.rules, ancestors, &judge.opponents);
    let mut state: State = checkpoint.begin(&judge.seed, inputs)?;

    let mut search = Search {
        judge,
        breeder,
        budget,
        extension,
        lineups,
        spent: state.spent,
        measured: Instant::now(),
    };
    if state.generation == 0 {
        search.begin(&mut state, &sources);
    }
    let (mut saved, mut is_stopped) = (Instant::now(), false);
    while !is_stopped && (state.generation == 0 || search.share() < BREEDING_SHARE) {
        is_stopped = !(search.restart_if_astray(&mut state, &sources)?
            && search.play_generation(&mut state, &sources)?);
        search.judge.monitor.curve(&state.curve);
        if saved.elapsed() >= SAVE_INTERVAL {
            checkpoint.save(&state, None)?;
            saved = Instant::now();
        }
    }
    checkpoint.save(&state, None)?;

    let champion = state.population.champion().map(|champion| &champion.source);
    let mut best = champion.or(state.abandoned.last()).unwrap_or(&sources[0]).clone();
    let complete = !is_stopped && search.finish(&state, &mut best)?;
    let entry =
        search.entry(&breeder.reformat(&search.entry(&best), &search.judge.rules).unwrap_or(best));
    checkpoint.save(&state, Some(&entry))?;
    Ok(Bred {
        entry,
        complete,
        matches: search.spent.matches,
        candidates: state.candidates,
        curve: state.curve,
    })
}

impl Search<'_, '_> {
    fn entry(&self, source: &str) -> Entry {
        Entry::new(NAME, self.extension, source)
    }

    /// How much of the budget has been spent.
    fn share(&self) -> f64 {
        match self.budget {
            Budget::Time(time) => {
                (self.spent.seconds + self.measured.elapsed().as_secs_f64()) / time.as_secs_f64()
            }
            Budget::Matches(matches) => self.spent.matches as f64 / matches as f64,
        }
    }

    /// Plays each source in its lineup, which is one of [`Self::lineups`] or else `other`. `None` if it was stopped.
    fn play(
        &mut self,
        jobs: &[(usize, &str, std::ops::Range<u32>)],
        other: Option<&Lineup>,
    ) -> Result<Option<Vec<Evaluation>>, Error> {
        let tasks = Vec::from_iter(jobs.iter().map(|(lineup, source, rounds)| Task {
            lineup: self.lineups.get(*lineup).or(other).unwrap_or(&self.lineups[generation::SHORT]),
            entry: Entry::new(NAME, self.extension, *source),
            rounds: rounds.clone(),
        }));
        let share = self.share();
        let Some(evaluations) = self.judge.play(&tasks, share..share)? else { return Ok(None) };
        self.spent.matches += evaluations.iter().map(Evaluation::matches).sum::<u64>();
        self.spent.seconds +=
            std::mem::replace(&mut self.measured, Instant::now()).elapsed().as_secs_f64();
        Ok(Some(evaluations))
    }
}
