//! The scenario file: one JSON object for each set position.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Setup {
    pub(super) name: String,
    #[serde(default, rename = "note")]
    _note: serde::de::IgnoredAny,
    #[serde(default, rename = "origin")]
    _origin: serde::de::IgnoredAny,
    pub(super) editions: Option<Vec<String>>,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) programs: BTreeMap<String, ProgramText>,
    pub(super) bots: Vec<Placement>,
    pub(super) turns: u32,
    #[serde(default)]
    pub(super) e_seed: u64,
    pub(super) checks: Vec<Expectations>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = r#"a program must be text or {"file": PATH}"#)]
pub(super) enum ProgramText {
    Inline(String),
    File { file: String },
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Placement {
    pub(super) program: String,
    pub(super) x: u32,
    pub(super) y: u32,
    #[serde(default)]
    pub(super) offset: u32,
    #[serde(default)]
    pub(super) d: u32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Expectations {
    pub(super) turn: u32,
    #[serde(default)]
    pub(super) bots: Vec<Expected>,
}

/// A [`BotState`] in which what is left out is not checked.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Expected {
    x: Option<i64>,
    y: Option<i64>,
    vars: Option<[Option<i64>; 5]>,
    changed: Option<BTreeMap<u8, LineState>>,
    #[serde(default, deserialize_with = "present")]
    majority: Option<Option<String>>,
}

/// Tells a field that is `null` from one that is missing.
fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Option<String>>, D::Error> {
    Deserialize::deserialize(field).map(Some)
}

#[derive(Debug, Serialize)]
pub(super) struct Snapshot {
    pub(super) turn: u32,
    pub(super) bots: Vec<BotState>,
}

#[derive(Debug, Serialize)]
pub(super) struct BotState {
    pub(super) x: u32,
    pub(super) y: u32,
    pub(super) vars: [u8; 5],
    pub(super) changed: BTreeMap<u8, LineState>,
    pub(super) majority: Option<String>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LineState {
    pub(super) cond: String,
    pub(super) action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) flag_owner: Option<String>,
}

impl Expected {
    /// The first way in which `state` is not as expected.
    pub(super) fn difference(&self, state: &BotState) -> Option<String> {
        let differs = |what: &str, found: String, expected: String| {
            Some(format!("{what} is {found}, expected {expected}"))
        };
        let variables = self.vars.unwrap_or_default().into_iter().zip(state.vars.map(u32::from));
        let numbers = [(self.x, state.x), (self.y, state.y)].into_iter().chain(variables);
        for (name, (expected, found)) in
            ["x", "y", "A", "B", "C", "D", "E"].into_iter().zip(numbers)
        {
            if let Some(expected) = expected.filter(|&expected| expected != i64::from(found)) {
                return differs(name, found.to_string(), expected.to_string());
            }
        }
        if let Some(expected) = &self.changed {
            let lines = expected.keys().chain(state.changed.keys());
            if let Some(line) =
                lines.filter(|line| expected.get(line) != state.changed.get(line)).min()
            {
                let [found, expected] =
                    [&state.changed, expected].map(|lines| describe(lines.get(line)));
                return differs(&format!("line {line}"), found, expected);
            }
        }
        let expected = self.majority.as_ref().filter(|&expected| *expected != state.majority)?;
        let [found, expected] =
            [&state.majority, expected].map(|entry| entry.as_deref().unwrap_or("nobody"));
        differs("the majority", found.into(), expected.into())
    }
}

fn describe(line: Option<&LineState>) -> String {
    let Some(LineState { cond, action, flag_owner }) = line else { return "unchanged".into() };
    let colon = if cond.is_empty() { "" } else { ":" };
    let owner = flag_owner.as_ref().map(|owner| format!(" of {owner}")).unwrap_or_default();
    format!("`{cond}{colon}{action}`{owner}")
}
