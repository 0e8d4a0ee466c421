//! What runs JavaScript bots.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::unknown;

/// What runs a match's JavaScript bots. A referee always runs on QuickJS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum JsEngine {
    /// An interpreter that counts a bot's work, and so gives the same result on every machine.
    #[default]
    QuickJs,
    /// The user's Node. It is much faster for a bot that thinks, and its budgets are processor time.
    Jit,
}

impl JsEngine {
    /// Each with what `--js` calls it.
    pub const NAMES: [(&'static str, Self); 2] = [("quickjs", Self::QuickJs), ("jit", Self::Jit)];

    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for JsEngine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize].0)
    }
}

impl FromStr for JsEngine {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        let names = Self::NAMES.map(|(name, _)| name);
        found.map(|&(_, engine)| engine).ok_or_else(|| unknown("JavaScript engine", text, &names))
    }
}
