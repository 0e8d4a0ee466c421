//! How results look. Whatever a stranger wrote stays text in every format.

pub(crate) mod comparison;
pub(crate) mod curve;
pub(crate) mod fault_hints;
pub(crate) mod fields;
pub(crate) mod file;
pub(crate) mod json;
pub(crate) mod lists;
pub(crate) mod match_log;
pub(crate) mod observer;
pub(crate) mod progress;
pub(crate) mod ranks;
pub(crate) mod site;
pub(crate) mod standings;
pub(crate) mod terminal;
pub(crate) mod tuning;

pub(crate) use hilltop_engine::text::{counted, listed};

/// `text`, quoted if a shell would not take it as one word.
pub(crate) fn shell_word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| text.into(), Into::into)
}

/// What to type to run this program, which has another name if it adds a game.
pub(crate) fn program_name() -> String {
    let path = std::path::PathBuf::from(std::env::args_os().next().unwrap_or_default());
    path.file_name().map_or("hilltop".into(), |name| name.to_string_lossy().into_owned())
}
