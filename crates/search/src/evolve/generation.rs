//! One generation. Its children are sifted in the shortest matches, while the last generation's are screened in longer
//! ones and the leaders are confirmed in full ones. So all those matches are played together.

use std::collections::{BTreeSet, HashSet};

use hilltop_contest::{Error, Lineup, unused_name};
use hilltop_engine::Rng;

use super::population::{Member, Record};
use super::{NAME, Search, State};
use crate::judge::extend_curve;
use crate::{CurvePoint, mean};

/// The lineups. The last is `SHORT` with a past champion added.
pub(super) const SHORTEST: usize = 0;
pub(super) const SHORT: usize = 1;
pub(super) const FULL: usize = 2;
const WITH_CHAMPION: usize = 3;

const CHILDREN: usize = 96;
/// So many of those join the population.
const NEWCOMERS: usize = 24;
/// So many of its members are screened again.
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
        let (children, with_champion) =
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
        let jobs =
            jobs.chain(children.iter().map(|child| (SHORTEST, &*child.source, rounds(0, 1))));
        let Some(merits) = self.play(&Vec::from_iter(jobs), with_champion.as_ref())? else {
            return Ok(false);
        };

        let (mut merits, population) = (merits.into_iter(), &mut state.population);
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
        state.candidates += children.len() as u64;
        state.newcomers = sifted(children, merits);
        self.note_champion(state);
        (state.generation, state.spent) = (state.generation.saturating_add(1), self.spent);
        Ok(true)
    }

    /// New bots that have no errors.
    fn breed(
        &self,
        state: &State,
        ancestors: &[String],
        rng: &mut Rng,
    ) -> Result<Vec<Member>, Error> {
        let (population, mut children) = (&state.population, Vec::new());
        let known = population.members.iter().chain(&state.newcomers);
        let mut known: HashSet<_> = known.map(|member| member.source.clone()).collect();
        for _ in 0..2 * CHILDREN {
            let Some(parent) = population.parent(rng).filter(|_| children.len() < CHILDREN) else {
                break;
            };
            // An ancestor may have a part worth taking long after its line has died out.
            let mate = match rng.below(3) {
                0 => &ancestors[rng.below(ancestors.len() as u64) as usize],
                _ => &population.parent(rng).unwrap_or(parent).source,
            };
            let source = self.breeder.mutate(
                &self.entry(&parent.source),
                &self.entry(mate),
                &self.judge.rules,
                rng,
            );
            let source = source.filter(|source| known.insert(source.clone()));
            children.extend(
                source.map(|source| self.member(source, population.expected_of_child(parent))),
            );
        }
        self.playable(children, |child| &child.source)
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
            state.champions.drain(..state.champions.len().saturating_sub(MAX_CHAMPIONS));
        }
        if let Some(merit) = state.population.full_merit(champion) {
            let score = self.lineups[FULL].seating().merit(merit);
            extend_curve(&mut state.curve, CurvePoint { matches: self.spent.matches, score });
        }
    }
}

/// The best children, of which a few are only the best of their niches.
fn sifted(children: Vec<Member>, merits: impl Iterator<Item = Vec<f64>>) -> Vec<Member> {
    let mut ranked = Vec::from_iter(
        children
            .into_iter()
            .zip(merits)
            .filter_map(|(child, merits)| Some((mean(&merits)?, child))),
    );
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut niches = BTreeSet::new();
    let is_kept = |(rank, (_, child)): &(usize, (f64, Member))| {
        niches.insert(child.niche) | (*rank < NEWCOMERS - NEWCOMERS / 8)
    };
    ranked
        .into_iter()
        .enumerate()
        .filter(is_kept)
        .take(NEWCOMERS)
        .map(|(_, (_, child))| child)
        .collect()
}
