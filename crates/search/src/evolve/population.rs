//! The bots that a search keeps: the best of each niche, as in MAP-Elites, and all that may yet be the best of all.
//!
//! A match may be all or nothing, so a few wins say little. A child is therefore taken to be a little worse than its
//! parent until many rounds show otherwise. Without that, luck would lead the search downhill.

use std::collections::BTreeMap;

use hilltop_engine::Rng;
use serde::{Deserialize, Serialize};

use crate::{mean, variance};

/// What is expected of a bot counts for as much as so many of its rounds.
const PRIOR_ROUNDS: f64 = 8.0;
/// A child is expected to be worse than its parent by so many standard deviations of a round.
const EXPECTED_LOSS: f64 = 0.15;
/// Older rounds fade, since the past champions that a bot meets change.
const MAX_ROUNDS: f64 = 300.0;
/// A source of so many bytes costs its bot one standard deviation, so code that does nothing dies out.
const BYTES_PER_DEVIATION: f64 = 3_000.0;
const MAX_CONTENDERS: usize = 60;
const MAX_IN_NICHE: usize = 2;
/// So many of the best in screening play full matches.
const LEADERS: usize = 6;

/// A mean merit, and the rounds behind it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) mean: f64,
    pub(super) rounds: f64,
}

impl Record {
    fn add(&mut self, merits: &[f64], max_rounds: f64) {
        let Some(mean) = mean(merits) else { return };
        self.rounds += merits.len() as f64;
        self.mean += (mean - self.mean) * merits.len() as f64 / self.rounds;
        self.rounds = self.rounds.min(max_rounds);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Member {
    pub(super) source: String,
    pub(super) niche: u32,
    /// In the longer of the short matches, with what was expected of it.
    pub(super) screened: Record,
    /// In full matches.
    pub(super) confirmed: Record,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Population {
    /// Those that are surest to be good come first.
    pub(super) members: Vec<Member>,
    /// Of a bot's merit from one round of screening to the next.
    variance: Record,
    /// The latest full matches, whoever has played them, and their squared distances from that mean.
    confirmed: [Record; 2],
}

impl Population {
    /// The record with which a child of `parent` begins.
    pub(super) fn expected_of_child(&self, parent: &Member) -> Record {
        Record {
            mean: parent.screened.mean - EXPECTED_LOSS * self.variance.mean.sqrt(),
            rounds: PRIOR_ROUNDS,
        }
    }

    /// The mean in screening, moved by so many standard `errors`, and less the price of the bot's size.
    fn bound(&self, Member { screened, source, .. }: &Member, errors: f64) -> f64 {
        screened.mean
            + self.variance.mean.sqrt()
                * (errors / screened.rounds.sqrt() - source.len() as f64 / BYTES_PER_DEVIATION)
    }

    /// The places of the members that have played, by that bound and the highest first.
    fn ranked(&self, errors: f64) -> Vec<usize> {
        let bounds = Vec::from_iter(self.members.iter().map(|member| self.bound(member, errors)));
        let mut places = Vec::from_iter(
            (0..bounds.len()).filter(|&place| self.members[place].screened.rounds > 0.0),
        );
        places.sort_by(|&a, &b| bounds[b].total_cmp(&bounds[a]));
        places
    }

    /// The mean that a bot is likely to have in full matches.
    pub(super) fn full_merit(&self, Member { confirmed, .. }: &Member) -> Option<f64> {
        let usual = (self.confirmed[0].rounds > 0.0).then_some(self.confirmed[0].mean)?;
        Some(
            usual + (confirmed.mean - usual) * confirmed.rounds / (confirmed.rounds + PRIOR_ROUNDS),
        )
    }

    /// The leaders of screening, by what both kinds of match say of them, with so many standard `errors` added for the full ones.
    pub(super) fn leaders(&self, errors: f64) -> Vec<usize> {
        let [short, full] = [self.variance, self.confirmed[1]]
            .map(|variance| variance.mean.sqrt().max(f64::EPSILON));
        let worth = |&place: &usize| {
            let member = &self.members[place];
            let doubt = errors / (member.confirmed.rounds + PRIOR_ROUNDS).sqrt();
            self.bound(member, -1.5) / short
                + self.full_merit(member).unwrap_or_default() / full
                + doubt
        };
        let mut places = Vec::from_iter(0..self.members.len().min(LEADERS));
        places.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        places
    }

    pub(super) fn champion(&self) -> Option<&Member> {
        self.leaders(-0.5).first().map(|&place| &self.members[place])
    }

    pub(super) fn add_screening(&mut self, place: usize, merits: &[f64]) {
        self.members[place].screened.add(merits, MAX_ROUNDS);
        self.variance.add(variance(merits).filter(|_| merits.len() > 2).as_slice(), MAX_ROUNDS);
    }

    pub(super) fn add_confirmation(&mut self, place: usize, merits: &[f64]) {
        const REMEMBERED: f64 = 50.0;
        self.members[place].confirmed.add(merits, f64::INFINITY);
        let [usual, variance] = &mut self.confirmed;
        usual.add(merits, REMEMBERED);
        variance.add(
            &Vec::from_iter(merits.iter().map(|merit| (merit - usual.mean).powi(2))),
            REMEMBERED,
        );
    }

    /// Those that may well be the best, and last the best of some niche.
    pub(super) fn to_screen(&self, count: usize, rng: &mut Rng) -> Vec<usize> {
        let mut places = Vec::from_iter(self.ranked(0.6).into_iter().take(count - 1));
        places.extend(self.elite(rng).filter(|place| !places.contains(place)));
        places
    }

    /// The best of a niche that is drawn.
    pub(super) fn elite(&self, rng: &mut Rng) -> Option<usize> {
        let elites = BTreeMap::from_iter(
            self.members.iter().enumerate().rev().map(|(place, member)| (member.niche, place)),
        );
        elites.values().nth(rng.below(elites.len().max(1) as u64) as usize).copied()
    }

    /// Its place. Most are near the top, and some are the best of any niche.
    pub(super) fn parent(&self, rng: &mut Rng) -> Option<usize> {
        let near_the_top = (-(1.0 - rng.fraction()).ln() * 3.0) as usize;
        if rng.below(5) == 0 {
            self.elite(rng)
        } else {
            near_the_top.checked_rem(self.members.len())
        }
    }

    /// Puts the members in order, and drops those that neither contend nor lead their niches.
    pub(super) fn cull(&mut self) {
        let contenders = Vec::from_iter(self.ranked(0.6).into_iter().take(MAX_CONTENDERS));
        let mut counts = BTreeMap::<u32, usize>::new();
        let is_kept = |&(rank, place): &(usize, usize)| {
            let count = counts.entry(self.members[place].niche).or_default();
            *count += 1;
            rank < LEADERS || *count <= MAX_IN_NICHE || contenders.contains(&place)
        };
        let kept = self.ranked(-1.5).into_iter().enumerate().filter(is_kept);
        self.members = kept.map(|(_, place)| self.members[place].clone()).collect();
    }
}

#[cfg(test)]
mod tests {
    use hilltop_engine::Seed;

    use super::*;

    fn add(
        population: &mut Population,
        source: &str,
        niche: u32,
        screened: Record,
        merits: &[f64],
    ) {
        population.members.push(Member {
            source: source.into(),
            niche,
            screened,
            confirmed: Record::default(),
        });
        population.add_screening(population.members.len() - 1, merits);
        population.cull();
    }

    #[test]
    fn a_poor_niche_keeps_its_best_however_many_do_better_elsewhere() {
        let population = &mut Population::default();
        add(population, "poor", 1, Record::default(), &[1.0, 2.0, 3.0]);
        (0..200).for_each(|_| add(population, "good", 0, Record::default(), &[90.0, 91.0, 92.0]));
        assert_eq!(population.members.len(), MAX_CONTENDERS + 1);
        assert_eq!(population.members[MAX_CONTENDERS].source, "poor");
    }

    #[test]
    fn a_lucky_child_plays_again_before_it_leads() {
        let population = &mut Population::default();
        add(population, "parent", 0, Record::default(), &[0.0, 10.0].repeat(50));
        let expected = population.expected_of_child(&population.members[0]);
        add(population, "child", 0, expected, &[10.0; 2]);
        assert_eq!(population.champion().unwrap().source, "parent");
        assert_eq!(population.to_screen(2, &mut Seed::new("").engine_stream())[0], 1);
        population.add_screening(1, &[10.0; 12]);
        population.cull();
        assert_eq!(population.champion().unwrap().source, "child");
    }
}
