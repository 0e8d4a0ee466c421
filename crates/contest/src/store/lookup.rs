//! Finds one match, whichever contests it is in.

use std::ops::RangeInclusive;

use hilltop_engine::{MatchId, MatchSpec, Outcome, Seed};

use super::entries::entry;
use super::matches::read_outcome;
use super::rules::rules;
use super::{Failure, Store, StoreError, json};
use crate::Error;

impl Store {
    /// The one match whose id is among `ids`, which the user wrote as `written`.
    pub(crate) fn only_match(
        &self,
        written: &str,
        ids: RangeInclusive<MatchId>,
    ) -> Result<(MatchSpec, Outcome), Error> {
        self.read(|connection| {
            let mut query = connection.prepare_cached(
                "SELECT id, rules, seed, seats, scores, faults, figures, reproducible, failure, last_answers, seat_figures
                 FROM matches WHERE id BETWEEN ? AND ?",
            )?;
            let mut found = query.query([ids.start().to_bytes(), ids.end().to_bytes()])?;
            let missing = format!("it has no match {written}; `hilltop report --format json` lists the ids");
            let row = found.next()?.ok_or(StoreError::Refused(missing))?;
            let id = MatchId::from_bytes(row.get(0)?);
            let numbers: Vec<i64> = json(row, 3)?.unwrap_or_default();
            let outcome = read_outcome(row, 4, numbers.len(), id)?;
            let seats = numbers.into_iter().map(|number| entry(connection, number));
            let (rules, seed) = (rules(connection, self.registry(), row.get(1)?)?, Seed::new(row.get::<_, String>(2)?));
            let spec = MatchSpec::new(rules, seed, seats.collect::<Result<_, _>>()?);
            match outcome {
                _ if found.next()?.is_some() => {
                    Err(StoreError::Refused(format!("several matches begin with `{written}`; give more of the id")))
                }
                _ if spec.id() != id => Err(StoreError::Damaged(format!("match {id} does not fit its rules and sources"))),
                Ok(outcome) => Ok((spec, outcome)),
                Err(Failure { cause, .. }) => Err(StoreError::Refused(format!("match {id} has no result: {cause}"))),
            }
        })
    }
}
