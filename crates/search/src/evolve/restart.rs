//! Begins a search again when short matches have led it astray.
//!
//! A bot that attacks may do well early in a match and be wiped out by its end. Once its children fill the population,
//! a kind of bot that starts worse and ends better seldom gets a turn.

use hilltop_contest::Error;

use super::generation::FULL;
use super::population::{Population, Record};
use super::{Search, State};

/// The champion is tested after so many generations, and then each time that they have doubled.
const FIRST_TEST: u32 = 100;
/// After this share of the budget, a new beginning would have too little time.
const LAST_SHARE: f64 = 0.4;
/// Their seeds are those of no generation, nor of the end.
const ROUNDS: std::ops::Range<u32> = 3 << 29..(3 << 29) + 8;

impl Search<'_, '_> {
    pub(super) fn begin(&self, state: &mut State, ancestors: &[String]) {
        state.population = Population::default();
        state.newcomers =
            ancestors.iter().map(|source| self.member(source.clone(), Record::default())).collect();
    }

    /// Does so if a test is due, and the champion is below average in full matches. False if it was stopped.
    pub(super) fn restart_if_astray(
        &mut self,
        state: &mut State,
        ancestors: &[String],
    ) -> Result<bool, Error> {
        let is_due = state.generation.is_multiple_of(FIRST_TEST)
            && (state.generation / FIRST_TEST).is_power_of_two()
            && self.share() < LAST_SHARE;
        let Some(champion) = state.population.champion().filter(|_| is_due) else {
            return Ok(true);
        };
        let Some(played) = self.play(&[(FULL, &champion.source, ROUNDS)], None)? else {
            return Ok(false);
        };
        if played[0].is_below_average() {
            state.abandoned.push(champion.source.clone());
            self.begin(state, ancestors);
            state.spent = self.spent;
        }
        Ok(true)
    }
}
