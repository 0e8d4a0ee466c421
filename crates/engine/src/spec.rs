//! Everything that decides a match, and the id that comes from it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Entry, Rules, Seed, Value};

/// A match is a pure function of its spec.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchSpec {
    /// The game, its edition and its options.
    pub rules: Rules,
    /// The source of all its chance.
    pub seed: Seed,
    /// The entries, in seat order.
    pub seats: Vec<Entry>,
}

impl MatchSpec {
    /// Each argument is the field of that name.
    pub fn new(rules: Rules, seed: Seed, seats: Vec<Entry>) -> Self {
        Self { rules, seed, seats }
    }

    /// The hash of the spec. Names count, since some games show them to bots.
    pub fn id(&self) -> MatchId {
        let rules = &self.rules;
        let mut setting = format!("{} {} {}", rules.game(), rules.edition(), rules.revision());
        setting.extend(rules.recorded_options().map(|(name, value)| match value {
            // Quoted, so that it cannot pass for further options.
            Value::Text(text) => format!(" {name}={}", serde_json::Value::from(text)),
            value => format!(" {name}={value}"),
        }));
        setting.extend(rules.match_seconds().map(|seconds| format!("; {seconds} s a bot")));
        if !rules.js().is_default() {
            setting += &format!("; js {}", rules.js());
        }
        let seats =
            self.seats.iter().flat_map(|seat| [seat.name().as_bytes(), seat.content_hash()]);
        let parts = [setting.as_bytes(), self.seed.text().as_bytes()].into_iter().chain(seats);
        let hash = hash_parts("hilltop match", parts);
        MatchId::from_bytes(std::array::from_fn(|index| hash[index]))
    }
}

/// Names a match. It prints as 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatchId(u128);

impl MatchId {
    /// Undoes [`Self::to_bytes`].
    pub fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(u128::from_be_bytes(bytes))
    }

    /// The id as the database keeps it.
    pub fn to_bytes(self) -> [u8; 16] {
        self.0.to_be_bytes()
    }
}

impl fmt::Display for MatchId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl Serialize for MatchId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for MatchId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_whole = text.len() == 32 && !text.starts_with('+');
        let number = u128::from_str_radix(text, 16).ok().filter(|_| is_whole);
        number.map(Self).ok_or("a match's id is 32 hexadecimal digits")
    }
}

impl<'de> Deserialize<'de> for MatchId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A [`Match::digest`](crate::Match::digest) of a position that is written out as `bytes`.
pub fn digest(bytes: &[u8]) -> u64 {
    let hash = hash_parts("hilltop position", [bytes]);
    u64::from_le_bytes(std::array::from_fn(|index| hash[index]))
}

/// BLAKE3 over parts that each carry their length, so no two lists of parts hash alike.
pub(crate) fn hash_parts<'a>(context: &str, parts: impl IntoIterator<Item = &'a [u8]>) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new_derive_key(context);
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    hasher.finalize().into()
}
