//! One generation. The last generation's children are screened while this one's are bred. Those are then sifted in the
//! shortest matches, while some older bots are screened again and a leader is confirmed in a full match.

use std::thread;

use hilltop_contest::{Error, Evaluation, Lineup, unused_name};
use hilltop_engine::{HostError, Rng};
use hilltop_runner::Referee;

use super::breed::Breeding;
use super::population::{Member, Record};
use super::sift::{self, Sifted};
use super::{NAME, Search, State};
use crate::judge::extend_curve;
use crate::{CurvePoint, mean};

/// The lineups. The last is `SHORT` with a past champion added.
pub(super) const SHORTEST: usize = 0;
pub(super) const SHORT: usize = 1;
pub(super) const FULL: usize = 2;
const WITH_CHAMPION: usize = 3;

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
        let first = state.generation.wrapping_mul(ROUNDS) % (1 << 30);
        let rounds = |from: u32, count: u32| first + from..first + from + count;

        let (breeder, extension, rules) = (self.breeder, self.extension, self.judge.rules.clone());
        let breeding = Breeding { breeder, extension, rules, state, ancestors };
        let jobs = state.newcomers.iter().map(|newcomer| (SHORT, &*newcomer.source, rounds(4, 2)));
        let (of_newcomers, bred) = thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(Referee::STACK_BYTES);
            let thread = builder.spawn_scoped(scope, || breeding.breed(rng));
            let played = self.play(&Vec::from_iter(jobs), None);
            (played, thread.ok().and_then(|thread| thread.join().ok()))
        });
        let Some(of_newcomers) = of_newcomers? else { return Ok(false) };
        let (parents, children) =
            bred.ok_or_else(|| HostError::new("the thread that breeds bots has failed"))?;
        let children = self.playable(children, |child| &child.source)?;
        let with_champion = self.with_champion(state, rng);
        let population = &state.population;
        let to_confirm = Vec::from_iter(population.leaders(1.0).into_iter().take(1));
        let to_screen = population.to_screen(SCREENED, rng);
        let source = |&place: &usize| &*population.members[place].source;

        // The longest come first, so that no core is left with one while the others wait.
        let jobs = to_confirm.iter().map(|place| (FULL, source(place), rounds(0, 1)));
        let jobs = jobs.chain(to_screen.iter().map(source).flat_map(|source| {
            [(SHORT, source, rounds(0, 3)), (WITH_CHAMPION, source, rounds(3, 1))]
        }));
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
        for (newcomer, evaluation) in state.newcomers.drain(..).zip(of_newcomers) {
            population.members.push(newcomer);
            population.add_screening(population.members.len() - 1, &evaluation.merits());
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
