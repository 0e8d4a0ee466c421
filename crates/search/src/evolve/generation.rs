//! One generation. Its children are sifted in the shortest matches, while the last generation's are screened in longer
//! ones and the leaders are confirmed in full ones. So all those matches are played together.

use std::collections::{BTreeSet, HashSet};

use hilltop_contest::{Error, Evaluation, Lineup, unused_name};
use hilltop_engine::Rng;

use super::population::{Member, Record};
use super::sift::{self, Child, Sifted};
use super::{NAME, Search, State};
use crate::judge::extend_curve;
use crate::{CurvePoint, mean};

/// The lineups. The last is `SHORT` with a past champion added.
pub(super) const SHORTEST: usize = 0;
pub(super) const SHORT: usize = 1;
pub(super) const FULL: usize = 2;
const WITH_CHAMPION: usize = 3;

/// A generation has so many parents, and each of those so many children.
const PARENTS: usize = 16;
const SIBLINGS: usize = 10;
/// So many members of the population are screened again.
const SCREENED: usize = 14;
const MAX_CHAMPIONS: usize = 8;
/// Each generation has so many rounds of each lineup to itself.
const ROUNDS: u32 = 8;

impl Search<'_, '_> {
    pub(super) fn member(&self, source: String, screened: Record) -> Member {
        let niche = self.breeder.niche(&self.entry(&source), &self.judge.rules);
        Member { source, niche, screened, confirmed: Record::default() }
    }

    /// False if it was stopped, which leaves the state as it was.
    pub(super) fn play_generation(
        &mut self,
        state: &mut State,
        ancestors: &[String],
    ) -> Result<bool, Error> {
        let rng =
            &mut Rng::new(self.judge.seed.derive(&format!("generation {}", state.generation)));
        let ((parents, children), with_champion) =
            (self.breed(state, ancestors, rng)?, self.with_champion(state, rng));
        let population = &state.population;
        let to_confirm = Vec::from_iter(population.leaders(1.0).into_iter().take(1));
        let to_screen = population.to_screen(SCREENED, rng);
        let source = |&place: &usize| &*population.members[place].source;

        // The longest come first, so that no core is left with one while the others wait.
        let first = state.generation.wrapping_mul(ROUNDS) % (1 << 30);
        let rounds = |from: u32, count: u32| first + from..first + from + count;
        let jobs = to_confirm.iter().map(|place| (FULL, source(place), rounds(0, 1)));
        let jobs = jobs.chain(to_screen.iter().map(source).flat_map(|source| {
            [(SHORT, source, rounds(0, 3)), (WITH_CHAMPION, source, rounds(3, 1))]
        }));
        let jobs = jobs
            .chain(state.newcomers.iter().map(|newcomer| (SHORT, &*newcomer.source, rounds(4, 2))));
        let to_sift = parents.iter().map(source).chain(children.iter().map(|child| &*child.source));
        let jobs =
            Vec::from_iter(jobs.chain(to_sift.map(|source| (SHORTEST, source, rounds(0, 1)))));
        let Some(mut evaluations) = self.play(&jobs, with_champion.as_ref())? else {
            return Ok(false);
        };
        let of_children = evaluations.split_off(jobs.len() - children.len());
        let of_parents = evaluations.split_off(evaluations.len() - parents.len());
        let parents = parents.iter().map(|&place| &*population.members[place].source);
        let parents = parents.zip(of_parents.iter().map(Evaluation::digest));
        let children =
            Vec::from_iter(children.into_iter().zip(of_children).map(|(child, evaluation)| {
                Sifted { child, digest: evaluation.digest(), merit: mean(&evaluation.merits()) }
            }));
        state.candidates += children.len() as u64;
        let ranked = sift::ranked(children, parents).into_iter();
        let newcomers =
            sift::newcomers(ranked.map(|child| self.member(child.source, child.expected)));

        let (mut merits, population) =
            (evaluations.iter().map(Evaluation::merits), &mut state.population);
        for (place, merits) in to_confirm.into_iter().zip(&mut merits) {
            population.add_confirmation(place, &merits);
        }
        for place in to_screen {
            population.add_screening(place, &Vec::from_iter(merits.by_ref().take(2).flatten()));
        }
        for (newcomer, merits) in std::mem::take(&mut state.newcomers).into_iter().zip(&mut merits)
        {
            population.members.push(newcomer);
            population.add_screening(population.members.len() - 1, &merits);
        }
        population.cull();
        if population.members.is_empty() {
            return Err(Error::Refused(
                "no match of the first bots has a result, as the referee fails in each".into(),
            ));
        }
        state.newcomers = newcomers;
        self.note_champion(state);
        (state.generation, state.spent) = (state.generation.saturating_add(1), self.spent);
        Ok(true)
    }

    /// The places of the parents, and those of their children that have no errors.
    fn breed(
        &self,
        state: &State,
        ancestors: &[String],
        rng: &mut Rng,
    ) -> Result<(BTreeSet<usize>, Vec<Child>), Error> {
        let (population, mut parents, mut children) =
            (&state.population, BTreeSet::new(), Vec::new());
        let known = population.members.iter().chain(&state.newcomers);
        let mut known: HashSet<_> = known.map(|member| member.source.clone()).collect();
        for place in Vec::from_iter((0..PARENTS).filter_map(|_| population.parent(rng))) {
            parents.insert(place);
            let parent = &population.members[place];
            let sources = (0..2 * SIBLINGS).filter_map(|_| {
                // An ancestor may have a part worth taking long after its line has died out.
                let mate = match rng.below(3) {
                    0 => &ancestors[rng.below(ancestors.len() as u64) as usize],
                    _ => &population.members[population.parent(rng)?].source,
                };
                let [parent, mate] = [&parent.source, mate].map(|source| self.entry(source));
                self.breeder.mutate(&parent, &mate, &self.judge.rules, rng)
            });
            let new = sources.filter(|source| known.insert(source.clone())).take(SIBLINGS);
            children.extend(
                new.map(|source| Child { source, expected: population.expected_of_child(parent) }),
            );
        }
        Ok((parents, self.playable(children, |child| &child.source)?))
    }

    pub(super) fn playable<T>(
        &self,
        bots: Vec<T>,
        source: fn(&T) -> &str,
    ) -> Result<Vec<T>, Error> {
        let errors =
            self.judge.check(&Vec::from_iter(bots.iter().map(|bot| self.entry(source(bot)))))?;
        Ok(bots
            .into_iter()
            .zip(errors)
            .filter(|(_, error)| error.is_none())
            .map(|(bot, _)| bot)
            .collect())
    }

    /// Once a bot beats all the opponents, only its forerunners can tell a better one from it. `None` if a match has no room for one.
    fn with_champion(&self, state: &State, rng: &mut Rng) -> Option<Lineup> {
        let source = state.champions.get(rng.below(state.champions.len().max(1) as u64) as usize)?;
        let champion = self.entry(source).renamed(&unused_name("champion", &self.judge.opponents));
        let [_, rules] = self.breeder.screening_rules(&self.judge.rules);
        self.judge.lineup("champions", &rules, NAME, Some(champion)).ok()
    }

    fn note_champion(&self, state: &mut State) {
        let Some(champion) = state.population.champion() else { return };
        if !state.champions.contains(&champion.source) {
            state.champions.push(champion.source.clone());
            if state.champions.len() > MAX_CHAMPIONS {
                state.champions.remove(1);
            }
        }
        if let Some(merit) = state.population.full_merit(champion) {
            let score = self.lineups[FULL].seating().merit(merit);
            extend_curve(&mut state.curve, CurvePoint { matches: self.spent.matches, score });
        }
    }
}
