//! How results look. Whatever a stranger wrote stays text in every format.

pub(crate) mod account;
pub(crate) mod file;
pub(crate) mod json;
mod meetings;
pub(crate) mod progress;
pub(crate) mod sheet;
pub(crate) mod site;
pub(crate) mod standings;
pub(crate) mod terminal;

pub(crate) use hilltop_engine::text::{counted, listed};

/// `text`, quoted if a shell would not take it as one word.
pub(crate) fn shell_word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| text.into(), Into::into)
}
