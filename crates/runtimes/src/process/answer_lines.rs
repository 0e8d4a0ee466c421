//! Tells a program's answer from the stray lines around it.

use serde::de::IgnoredAny;

use crate::sandbox::Waiting;

/// How much a line looks like an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Text,
    /// Such as a number, which is an answer in some games and a stray print in others.
    JsonValue,
    JsonObjectOrList,
}

impl Likeness {
    pub(super) fn of(line: &[u8]) -> Self {
        match (serde_json::from_slice::<IgnoredAny>(line), line.first()) {
            (Err(_), _) => Self::Text,
            (_, Some(b'{' | b'[')) => Self::JsonObjectOrList,
            _ => Self::JsonValue,
        }
    }

    /// Whether a program that has written such a line, and is now `waiting`, has nothing to add.
    pub(super) fn is_final(self, waiting: Waiting, is_idle: impl FnOnce() -> bool) -> bool {
        match self {
            Self::JsonObjectOrList => waiting > Waiting::No,
            Self::JsonValue => waiting >= Waiting::ForInput,
            Self::Text => is_idle(),
        }
    }
}
