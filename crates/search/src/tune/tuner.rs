//! The generations of a tuning. All the candidates of one play on the same seeds.

use std::ops::Range;

use hilltop_contest::{Error, Lineup, MAX_ROUNDS, Task};
use hilltop_engine::{Entry, Rng};
use serde::{Deserialize, Serialize};

use super::effects::Sample;
use super::snes::{Snes, latin_hypercube};
use super::{GridPoint, Template, TunePlan, grid};
use crate::{Checkpoint, CurvePoint, Fingerprint, Judge, mean, variance};

/// The matches are shared out over this many. More are played if many candidates are alike.
const GENERATIONS: u64 = 16;
const MAX_GENERATIONS: usize = 200;
const MIN_POPULATION: u64 = 4;
/// So many points of a grid are built and played at a time.
const GRID_BATCH: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct State {
    pub(super) matches: u64,
    pub(super) curve: Vec<CurvePoint>,
    /// How many rounds have had their seeds used.
    rounds: u32,
    /// In a search, the first of each is the best so far, and the others are drawn.
    generations: Vec<Vec<Tried>>,
    snes: Option<Snes>,
}

#[derive(Serialize, Deserialize)]
struct Tried {
    values: Vec<f64>,
    /// `None` if it could not play.
    merit: Option<f64>,
}

pub(super) struct Tuner<'a> {
    template: &'a Template,
    lineup: Lineup,
    pub(super) state: State,
    /// Empty in a search.
    grid: Vec<Vec<f64>>,
    population: usize,
    /// For each candidate.
    rounds: u32,
    /// The matches of the search, and of the whole tuning.
    budget: [u64; 2],
    /// The candidates that the referee has built.
    held: Vec<Entry>,
    has_warned: bool,
}

impl<'a> Tuner<'a> {
    /// `reserved` of the plan's matches are not the search's.
    pub(super) fn new(
        judge: &Judge,
        plan: &'a TunePlan,
        reserved: u64,
        checkpoint: &mut Checkpoint,
    ) -> Result<Self, Error> {
        let (template, own) = (&plan.template, std::slice::from_ref(&plan.template.entry));
        let lineup = judge.lineup("tune", &judge.rules, template.entry.name(), None)?;
        let (each, budget) = (lineup.matches_per_round(), plan.matches.saturating_sub(reserved));
        let too_few = |rounds: u64| {
            let least = ((rounds * each * 4).div_ceil(3)).max(rounds * each + reserved);
            Error::Refused(format!(
                "{} matches are too few, as each candidate plays {each} in a round; this needs at least {least}",
                plan.matches
            ))
        };
        let rounds = budget / each;
        let grid = match plan.is_grid.then(|| grid::grid(template, rounds)).transpose() {
            Err(points) if grid::is_too_large(points) => {
                return Err(Error::Refused(format!(
                    "{} constants are too many for a grid; search instead, or mark fewer",
                    template.marks.len()
                )));
            }
            Err(points) => return Err(too_few(points)),
            Ok(None) if rounds < 2 * (MIN_POPULATION + 1) => {
                return Err(too_few(2 * (MIN_POPULATION + 1)));
            }
            Ok(grid) => grid.unwrap_or_default(),
        };
        let population =
            (12 + 2 * template.marks.len() as u64).min(32).min(rounds / 8).max(MIN_POPULATION);
        let candidates =
            if plan.is_grid { grid.len() as u64 } else { GENERATIONS * (population + 1) };
        let rounds = (rounds / candidates).clamp(1, (MAX_ROUNDS / GRID_BATCH as u32).into()) as u32;

        let method =
            if plan.is_grid { format!("grid {} {rounds}", grid.len()) } else { "tune".into() };
        let state: State = checkpoint.begin(
            &judge.seed,
            Fingerprint::of_search(&method, &judge.rules, own, &judge.opponents),
        )?;
        let count = template.marks.len();
        if state.generations.iter().flatten().any(|tried| tried.values.len() != count)
            || state.snes.iter().any(|snes| !snes.has_dimensions(count))
        {
            return Err(checkpoint.damaged(&"it has other constants"));
        }
        let (population, budget) = (population as usize, [budget, plan.matches]);
        Ok(Self {
            template,
            lineup,
            state,
            grid,
            population,
            rounds,
            budget,
            held: Vec::new(),
            has_warned: false,
        })
    }

    /// False if it was stopped.
    pub(super) fn run(
        &mut self,
        judge: &mut Judge,
        checkpoint: &mut Checkpoint,
    ) -> Result<bool, Error> {
        while self.has_more() {
            let played =
                if self.grid.is_empty() { self.search(judge)? } else { self.sweep(judge)? };
            let Some(best) = played else { return Ok(false) };
            let (matches, seating) = (self.state.matches, self.lineup.seating());
            self.state
                .curve
                .extend(best.map(|merit| CurvePoint { matches, score: seating.merit(merit) }));
            checkpoint.save(&self.state, None)?;
            judge.monitor.curve(&self.state.curve);
        }
        Ok(true)
    }

    fn has_more(&self) -> bool {
        if !self.grid.is_empty() {
            return self.tried().count() < self.grid.len();
        }
        let cost =
            (self.population as u64 + 1) * u64::from(self.rounds) * self.lineup.matches_per_round();
        self.state.generations.len() < MAX_GENERATIONS
            && self.state.matches.saturating_add(cost) <= self.budget[0]
    }

    /// Plays a generation, and gives the merit in it of the best so far. `None` if it was stopped.
    fn search(&mut self, judge: &mut Judge) -> Result<Option<Option<f64>>, Error> {
        let rng = &mut Rng::new(
            judge.seed.derive(&format!("generation {}", self.state.generations.len())),
        );
        let points = match &self.state.snes {
            Some(snes) => Vec::from_iter((0..self.population).map(|_| snes.sample(rng))),
            None => latin_hypercube(self.population, self.template.marks.len(), rng),
        };
        let values = [self.best_values()]
            .into_iter()
            .chain(points.iter().map(|point| self.template.values_at(point)));
        let rounds = self.state.rounds..self.state.rounds.saturating_add(self.rounds);
        let Some(merits) = self.play(judge, values.collect(), rounds.clone())? else {
            return Ok(None);
        };
        self.state.rounds = rounds.end;

        let means = Vec::from_iter(
            merits[1..].iter().map(|merits| mean(merits).unwrap_or(f64::NEG_INFINITY)),
        );
        let min_spreads = self
            .template
            .each_mark()
            .map(|mark| mark.count().map_or(0.0, |count| 0.4 / count).max(0.005));
        if let Some(snes) = &mut self.state.snes {
            snes.update(&points, &means, &Vec::from_iter(min_spreads));
        } else {
            let best = (0..means.len()).max_by(|&a, &b| means[a].total_cmp(&means[b]));
            let centre = match best.filter(|&best| is_clearly_better(&merits[best + 1], &merits[0]))
            {
                Some(best) => points[best].clone(),
                None => self.template.point_of(&self.template.original_values()),
            };
            self.state.snes = Some(Snes::new(centre));
        }
        Ok(Some(mean(&merits[0])))
    }

    /// As [`Self::search`], for the next points of the grid.
    fn sweep(&mut self, judge: &mut Judge) -> Result<Option<Option<f64>>, Error> {
        let values =
            self.grid.iter().skip(self.tried().count()).take(GRID_BATCH).cloned().collect();
        let played = self.play(judge, values, 0..self.rounds)?;
        Ok(played.map(|_| self.tried().filter_map(|tried| tried.merit).reduce(f64::max)))
    }

    /// Gives each candidate's merit in each round, and adds the generation to the state.
    fn play(
        &mut self,
        judge: &mut Judge,
        candidates: Vec<Vec<f64>>,
        rounds: Range<u32>,
    ) -> Result<Option<Vec<Vec<f64>>>, Error> {
        let entries = Vec::from_iter(candidates.iter().map(|values| self.template.fill(values)));
        let playable = self.build(judge, &entries)?;
        let task = |entry: &Entry| Task {
            lineup: &self.lineup,
            entry: entry.clone(),
            rounds: rounds.clone(),
        };
        let tasks = Vec::from_iter(playable.iter().map(task));
        let cost = tasks.len() as u64 * rounds.len() as u64 * self.lineup.matches_per_round();
        let share = |matches: u64| matches as f64 / self.budget[1] as f64;
        let played =
            judge.play(&tasks, share(self.state.matches)..share(self.state.matches + cost))?;
        let Some(evaluations) = played else { return Ok(None) };

        let merits = Vec::from_iter(entries.iter().map(|entry| {
            playable
                .iter()
                .position(|other| other == entry)
                .map(|at| evaluations[at].merits())
                .unwrap_or_default()
        }));
        self.state.matches +=
            evaluations.iter().map(|evaluation| evaluation.matches()).sum::<u64>();
        let tried = candidates
            .into_iter()
            .zip(&merits)
            .map(|(values, merits)| Tried { values, merit: mean(merits) });
        self.state.generations.push(tried.collect());
        Ok(Some(merits))
    }

    /// Gives the different entries that have no errors, and has the referee drop those of earlier generations.
    fn build(&mut self, judge: &mut Judge, entries: &[Entry]) -> Result<Vec<Entry>, Error> {
        let is_first = |&(at, entry): &(usize, &Entry)| !entries[..at].contains(entry);
        let different = Vec::from_iter(
            entries.iter().enumerate().filter(is_first).map(|(_, entry)| entry.clone()),
        );
        for old in std::mem::replace(&mut self.held, different.clone()) {
            let mut in_use = different.iter().chain(&judge.opponents).chain([&self.template.entry]);
            if in_use.all(|entry| entry.content_hash() != old.content_hash()) {
                judge.referee.forget(&old);
            }
        }
        let errors = judge.check(&different)?;
        if let Some(error) = errors.iter().flatten().next()
            && !std::mem::replace(&mut self.has_warned, true)
        {
            let error = error.summary(self.template.entry.file_name());
            judge.monitor.warning(&format!(
                "some values give a bot that cannot play, and count as the worst: {error}"
            ));
        }
        Ok(different
            .into_iter()
            .zip(errors)
            .filter(|(_, error)| error.is_none())
            .map(|(entry, _)| entry)
            .collect())
    }

    fn tried(&self) -> impl Iterator<Item = &Tried> {
        self.state.generations.iter().flatten()
    }

    /// A number that the search has not moved stays as its author wrote it.
    pub(super) fn best_values(&self) -> Vec<f64> {
        let original = self.template.original_values();
        let Some(snes) = &self.state.snes else { return self.best_tried_values() };
        let unmoved = self.template.values_at(&self.template.point_of(&original));
        let values = self.template.values_at(&snes.best()).into_iter().zip(unmoved).zip(original);
        values
            .map(|((value, unmoved), original)| if value == unmoved { original } else { value })
            .collect()
    }

    /// The best of a grid, or of a search's last generation. Of equals, it is the nearest to the original.
    pub(super) fn best_tried_values(&self) -> Vec<f64> {
        let (generations, original) = (&self.state.generations, self.template.original_values());
        let from = if self.grid.is_empty() { generations.len().saturating_sub(1) } else { 0 };
        let scored = Vec::from_iter(
            generations[from..]
                .iter()
                .flatten()
                .filter_map(|tried| Some((tried.merit?, &tried.values))),
        );
        let start = self.template.point_of(&original);
        let distance = |values| {
            self.template
                .point_of(values)
                .iter()
                .zip(&start)
                .map(|(a, b)| (a - b).abs())
                .sum::<f64>()
        };
        let best = scored
            .iter()
            .max_by(|a, b| a.0.total_cmp(&b.0).then(distance(b.1).total_cmp(&distance(a.1))));
        let is_flat = scored.iter().all(|(merit, _)| *merit == scored[0].0);
        best.filter(|_| !is_flat).map_or(original, |(_, values)| values.to_vec())
    }

    /// The candidates that were not chosen for their scores, in groups that shared their seeds.
    pub(super) fn samples(&self) -> Vec<Vec<Sample>> {
        let sample = |tried: &Tried| Some((self.template.point_of(&tried.values), tried.merit?));
        if !self.grid.is_empty() {
            return vec![self.tried().filter_map(sample).collect()];
        }
        self.state
            .generations
            .iter()
            .map(|generation| generation.iter().skip(1).filter_map(sample).collect())
            .collect()
    }

    pub(super) fn grid_points(&self) -> Vec<GridPoint> {
        let mut tried = Vec::from_iter(self.tried().filter(|_| !self.grid.is_empty()));
        let merit = |tried: &Tried| tried.merit.unwrap_or(f64::NEG_INFINITY);
        tried.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        let score = |merit| self.lineup.seating().merit(merit);
        tried
            .iter()
            .map(|tried| GridPoint { values: tried.values.clone(), score: tried.merit.map(score) })
            .collect()
    }
}

/// Whether one candidate's rounds beat another's by two standard errors. An author's values are worth more than a lucky draw.
fn is_clearly_better(merits: &[f64], other: &[f64]) -> bool {
    let leads = Vec::from_iter(merits.iter().zip(other).map(|(merit, other)| merit - other));
    let error = (variance(&leads).unwrap_or_default() / leads.len() as f64).sqrt();
    mean(&leads).is_some_and(|lead| lead > 2.0 * error)
}
