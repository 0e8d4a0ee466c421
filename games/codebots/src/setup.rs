//! Checks a match against the limits, and loads its entries into a first position.

use std::cell::RefCell;

use hilltop_engine::{Entry, MatchSpec, Rng, Rules, SetupError};

use crate::cache::Cache;
use crate::code_table::CodeTable;
use crate::edition::Edition;
use crate::language::load;
use crate::language::tree::Program;
use crate::layout;
use crate::limits::{MAX_BOTS, MAX_ENTRIES, MAX_SOURCE};
use crate::world::World;

/// How many bots a match of `seats` entries has, if it is within the limits.
pub(crate) fn count_bots(rules: &Rules, seats: usize) -> Result<usize, SetupError> {
    let bots = seats.saturating_mul(rules.number("copies")? as usize);
    if !(1..=MAX_ENTRIES).contains(&seats) {
        return Err(SetupError::new(format!(
            "a match takes 1 to {MAX_ENTRIES} entries, not {seats}"
        )));
    }
    if bots > MAX_BOTS {
        return Err(SetupError::new(format!(
            "a match holds at most {MAX_BOTS} bots, not {bots}; lower `copies`"
        )));
    }
    Ok(bots)
}

/// `None` if the entry has errors.
fn program(entry: &Entry, edition: Edition) -> Option<Program> {
    type Programs = Cache<([u8; 32], Edition), Option<Program>>;
    thread_local!(static LOADED: RefCell<Programs> = Cache::new(200_000).into());
    let (key, make) = ((*entry.content_hash(), edition), || load(entry.bytes(), edition).program);
    LOADED.with_borrow_mut(|loaded| loaded.get_or_make(key, entry.size(), make))
}

/// The code, the first position, and the source of all later draws.
pub(crate) fn set_up(spec: &MatchSpec) -> Result<(CodeTable, World, Rng), SetupError> {
    count_bots(&spec.rules, spec.seats.len())?;
    if spec.seats.iter().map(Entry::size).sum::<usize>() > MAX_SOURCE {
        return Err(SetupError::new("the entries of a match have at most 4 MiB in all"));
    }
    let edition = Edition::named(spec.rules.edition()).map_err(SetupError::new)?;
    let programs = spec.seats.iter().map(|entry| {
        program(entry, edition)
            .ok_or_else(|| SetupError::new(format!("entry `{}` has errors", entry.name())))
    });
    let code_table = CodeTable::new(&programs.collect::<Result<Vec<_>, _>>()?, edition);
    let mut rng = spec.seed.engine_stream();
    let world = layout::populate(&code_table, spec.rules.number("copies")?, edition, &mut rng);
    Ok((code_table, world, rng))
}
