//! The limits on a scenario, and the ways in which one can contradict itself.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use hilltop_engine::text::unknown;

use super::format::Setup;
use crate::LINES;
use crate::edition::Edition;
use crate::limits::{MAX_ENTRIES, MAX_TURNS};

const MAX_NAME_LENGTH: usize = 100;
const MAX_SIDE: u32 = 1000;
const MAX_BOT_TURNS: u64 = 1_000_000_000;
const MAX_BOT_STATES: u64 = 100_000;

/// The editions to play, if all is well.
pub(super) fn validate(setup: &Setup) -> Result<Vec<Edition>, String> {
    let bots = setup.bots.len() as u64;
    within("`width`", setup.width, 2..=MAX_SIDE)?;
    within("`height`", setup.height, 2..=MAX_SIDE)?;
    within("`turns`", setup.turns, 0..=MAX_TURNS)?;
    within("the number of programs", setup.programs.len(), 1..=MAX_ENTRIES)?;
    within("the number of bots", bots, 1..=MAX_BOT_STATES)?;
    within("bots times turns", bots * u64::from(setup.turns), 0..=MAX_BOT_TURNS)?;
    within("bots times checks", bots * setup.checks.len() as u64, 0..=MAX_BOT_STATES)?;

    for name in setup.programs.keys().chain([&setup.name]) {
        within("the length of a name", name.chars().count(), 0..=MAX_NAME_LENGTH)?;
    }

    let mut cells = HashMap::new();
    for (index, bot) in setup.bots.iter().enumerate() {
        let about = |message| format!("bot {index}: {message}");
        if !setup.programs.contains_key(&bot.program) {
            let names: Vec<_> = setup.programs.keys().map(String::as_str).collect();
            return Err(about(unknown("program", &bot.program, &names)));
        }
        within("`x`", bot.x, 0..=setup.width - 1).map_err(about)?;
        within("`y`", bot.y, 0..=setup.height - 1).map_err(about)?;
        within("`offset`", bot.offset, 0..=LINES as u32 - 1).map_err(about)?;
        within("`d`", bot.d, 0..=LINES as u32 - 1).map_err(about)?;
        if let Some(other) = cells.insert((bot.x, bot.y), index) {
            return Err(format!("bots {other} and {index} both stand on ({}, {})", bot.x, bot.y));
        }
    }

    let mut earliest = 0;
    for (index, check) in setup.checks.iter().enumerate() {
        within(&format!("the `turn` of check {index}"), check.turn, earliest..=setup.turns)?;
        earliest = check.turn;
    }

    let Some(names) = &setup.editions else { return Ok(vec![Edition::Standard]) };
    within("the number of editions", names.len(), 1..=Edition::ALL.len())?;
    names.iter().map(|name| Edition::named(name)).collect()
}

fn within<T: PartialOrd + std::fmt::Display>(
    what: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!("{what} must be from {} to {}, not {value}", range.start(), range.end()))
}
