//! Follows one bot through a match. `debugger/types.d.ts` describes the JSON.

pub(crate) mod record;
mod text;

use hilltop_engine::{Asset, Debugger, MatchSpec, SetupError, Subject, Trace, assets};
use serde::Serialize;

use crate::LINES;
use crate::code::Id;
use crate::code_table::Seat;
use crate::language::tree::Part;

/// A longer trace would take gigabytes.
const MAX_TURNS: u32 = 100_000;

/// By part and line.
type Lines = [[Id; LINES]; 2];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BotTrace {
    bot: usize,
    /// Each bot's entry.
    entries: Vec<Seat>,
    /// Each entry's name.
    names: Vec<String>,
    /// By part and id. A flag's text says whose it is.
    texts: [Vec<String>; 2],
    /// The bot's own, before the first turn.
    code: Lines,
    /// Where its scans begin.
    start: u8,
    /// One for each turn.
    steps: Vec<Step>,
    /// Every change to its code, in order.
    writes: Vec<Write>,
}

/// What the bot found when its turn came, and what it did.
#[derive(Serialize)]
struct Step {
    /// x and y.
    at: [u32; 2],
    variables: [u8; 5],
    /// A letter for each condition: `t`rue, `f`alse, or `x` if it failed.
    values: String,
    /// The line whose action ran. If its condition is not true, none was, and C chose the line.
    line: u8,
    did: String,
    /// What other bots did to its variables since its last turn.
    suffered: Vec<String>,
    opponent: Option<Opponent>,
}

#[derive(Serialize)]
struct Opponent {
    bot: usize,
    offset: u8,
    /// These two are as they are seen, through the offset.
    variables: [u8; 5],
    code: Lines,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Write {
    /// Counted from 1.
    turn: u32,
    /// The index of the first step that finds it there.
    seen: usize,
    writer: usize,
    writer_line: u8,
    part: Part,
    line: u8,
    id: Id,
    /// The entry whose source held this code.
    origin: Seat,
}

pub(crate) struct Tracer;

impl Debugger for Tracer {
    fn assets(&self) -> &'static [Asset] {
        assets!("debugger": "debugger.js", "history.js", "listings.js", "debugger.css")
    }

    fn trace(
        &self,
        spec: &MatchSpec,
        unit: Option<u32>,
        is_wanted: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Box<dyn Trace>>, SetupError> {
        self.trace_subject(spec, &unit.map_or(Subject::First, Subject::Unit), is_wanted)
    }

    fn trace_subject(
        &self,
        spec: &MatchSpec,
        subject: &Subject,
        is_wanted: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Box<dyn Trace>>, SetupError> {
        Ok(record::trace_bot(spec, subject, is_wanted)?.map(|trace| Box::new(trace) as _))
    }
}

impl Trace for BotTrace {
    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a trace holds only text and whole numbers")
    }

    fn to_text(&self, from: u32, steps: usize, breaks: &[String]) -> Result<String, SetupError> {
        let breaks = breaks.iter().map(|text| text.parse()).collect::<Result<Vec<_>, _>>()?;
        Ok(self.describe(from, steps, &breaks))
    }
}
