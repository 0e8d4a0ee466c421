//! What a replay says about its match.

use std::collections::BTreeMap;

use hilltop_engine::{Entry, GameFiles, MatchId, MatchSpec, Outcome, RulesRecord};
use serde::{Deserialize, Serialize};

use crate::ReplayError;
use crate::section::HEADER;

/// Each costs far more memory than the byte that announces it.
const MAX_ITEMS: usize = 1_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub(crate) id: MatchId,
    pub(crate) rules: RulesRecord,
    pub(crate) seed: String,
    pub(crate) seats: Vec<Entry>,
    pub(crate) outcome: Outcome,
    pub(crate) game: Option<GameFiles>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    id: MatchId,
    rules: RulesRecord,
    seed: String,
    seats: Vec<Seat>,
    outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    game_files: Option<GameFiles>,
}

#[derive(Serialize, Deserialize)]
struct Seat {
    name: String,
    file_name: String,
    parts: BTreeMap<String, String>,
}

impl Header {
    pub(crate) fn new(spec: &MatchSpec, outcome: Outcome) -> Self {
        let (rules, seed) = ((&spec.rules).into(), spec.seed.text().into());
        Self { id: spec.id(), rules, seed, seats: spec.seats.clone(), outcome, game: None }
    }

    pub(crate) fn to_json(&self) -> Result<Vec<u8>, ReplayError> {
        let Self { id, rules, seed, seats, outcome, game } = self.clone();
        let written = Written {
            id,
            rules,
            seed,
            seats: seats.iter().map(Seat::new).collect(),
            outcome,
            game_files: game,
        };
        let json = serde_json::to_vec(&written).expect("a header holds only text and numbers");
        count_items(&json).map(|()| json)
    }

    pub(crate) fn from_json(json: &[u8]) -> Result<Self, ReplayError> {
        count_items(json)?;
        let Written { id, rules, seed, seats, outcome, game_files: game } =
            serde_json::from_slice(json).map_err(|cause| HEADER.damaged(cause))?;
        if [outcome.scores.len(), outcome.faults.len()] != [seats.len(); 2] {
            return Err(HEADER.damaged("it does not have one result for each seat"));
        }
        let seats = seats.into_iter().map(Seat::entry).collect::<Option<_>>();
        let seats =
            seats.ok_or_else(|| HEADER.damaged("the files of a seat do not make an entry"))?;
        Ok(Self { id, rules, seed, seats, outcome, game })
    }
}

fn count_items(json: &[u8]) -> Result<(), ReplayError> {
    let fits = json.iter().filter(|&&byte| byte == b',').count() <= MAX_ITEMS;
    fits.then_some(()).ok_or_else(|| HEADER.damaged(format!("it has more than {MAX_ITEMS} items")))
}

impl Seat {
    fn new(entry: &Entry) -> Self {
        Self {
            name: entry.name().into(),
            file_name: entry.file_name().into(),
            parts: entry.encoded_parts(),
        }
    }

    fn entry(self) -> Option<Entry> {
        Entry::from_encoded_parts(&self.name, &self.file_name, self.parts)
    }
}
