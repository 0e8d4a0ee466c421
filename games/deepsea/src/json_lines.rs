//! Batches as lines of JSON, for bots that are processes.

use hilltop_engine::Batches;
use hilltop_engine::text::shorten;
use serde::Serialize;
use serde_json::Value;

use crate::batch::{CELLS_AT, HEADER_BYTES, Phase};

#[derive(Serialize)]
pub(crate) struct Question<'a> {
    pub(crate) call: &'static str,
    pub(crate) size: u32,
    pub(crate) sight: u8,
    dead: Vec<u32>,
    /// Id, z, age, counter, whether it is blind, and its cells.
    pub(crate) animals: Vec<(u32, u8, u32, u8, bool, &'a str)>,
}

pub(crate) fn read_question(message: &[u8]) -> Question<'_> {
    let word = |bytes: &[u8], index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
    let (sight, width) = (message[1], usize::from(message[2]));
    let (dead, records) = message[HEADER_BYTES..].split_at(4 * word(message, 3) as usize);
    let animals = records.chunks_exact(width).map(|record| {
        let cells = str::from_utf8(&record[CELLS_AT..][..(2 * usize::from(sight) + 1).pow(3)])
            .unwrap_or_default();
        (word(record, 0), record[8], word(record, 1), record[9], record[10] == 1, cells)
    });
    let call = if message[0] == Phase::Dash as u8 { "dash" } else { "act" };
    let dead = dead.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect();
    Question { call, size: word(message, 1), sight, dead, animals: animals.collect() }
}

pub(crate) fn to_line(message: &[u8]) -> Vec<u8> {
    serde_json::to_vec(&read_question(message))
        .expect("a question holds only text and whole numbers")
}

pub(crate) fn from_line(line: &[u8]) -> Result<Vec<u8>, String> {
    let items: Vec<Value> = serde_json::from_slice(line).map_err(|_| {
        format!("it is not a JSON list: {}", shorten(&String::from_utf8_lossy(line), 200))
    })?;
    Ok(items
        .iter()
        .map(|item| {
            item.as_u64().and_then(|number| number.try_into().ok()).unwrap_or(Batches::NOT_A_BYTE)
        })
        .collect())
}
