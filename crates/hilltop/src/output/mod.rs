//! How results look. Whatever a stranger wrote stays text in every format.

pub(crate) mod account;
pub(crate) mod json;
mod meetings;
pub(crate) mod progress;
pub(crate) mod sheet;
pub(crate) mod standings;
pub(crate) mod terminal;

pub(crate) use hilltop_engine::text::counted;

/// The first `most` items, and how many more there are.
pub(crate) fn listed(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let rest = items.len().saturating_sub(most);
    let shown = items.take(most).collect::<Vec<_>>().join(", ");
    if rest == 0 { shown } else { format!("{shown} and {rest} more") }
}

/// `text`, quoted if a shell would not take it as one word.
pub(crate) fn shell_word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| text.into(), Into::into)
}
