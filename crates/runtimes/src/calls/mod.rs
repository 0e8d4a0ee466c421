//! What script games need of the runtimes: calls for those that have no functions, and a referee.

mod referee;
mod translator;

use hilltop_engine::calls::Calls;
use hilltop_engine::text::nearest;
use hilltop_engine::{Diagnostic, Entry, Hosting, Language, Protocol};

pub(crate) use self::referee::BudgetedReferee;
pub(crate) use self::translator::Translated;

/// The game's way of calling, with only the preludes that are in this `language`.
pub(crate) fn for_language(hosting: &Hosting, language: Language) -> Option<Calls> {
    let Protocol::Calls(calls) = hosting.protocol else { return None };
    let mut calls = calls.clone();
    calls.preludes.retain(|(name, _)| {
        name.rsplit_once('.').is_some_and(|(_, ending)| {
            Language::of_extension(&ending.to_ascii_lowercase()) == language
        })
    });
    Some(calls)
}

/// Points an error about a missing function at what was probably meant to be it.
pub(crate) fn locate_missing_function(
    error: Diagnostic,
    calls: &Calls,
    entry: &Entry,
    text: &str,
) -> Diagnostic {
    let name = &calls.function;
    if error.message != format!("it has no function `{name}`") {
        return error;
    }
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let place = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let words = Vec::from_iter(text.split(|c| !is_in_name(c)).filter(|word| !word.is_empty()));
    let defined =
        words.array_windows().filter(|[keyword, _]| ["def", "function", "const"].contains(keyword));
    let called =
        words.iter().filter(|word| text[place(word) + word.len()..].starts_with(['(', ':']));
    let candidates = Vec::from_iter(defined.map(|[_, word]| *word).chain(called.copied()));
    let near = nearest(name, candidates.iter().copied());
    let span = near
        .or(candidates.first().copied())
        .map_or(0..1, |word| place(word)..place(word) + word.len());

    let parameters = if calls.driver.is_some() { "match" } else { "…" };
    let help = match (near, entry.language()) {
        (Some(near), _) if near != name => format!("did you mean `{name}`, and not `{near}`?"),
        (_, Language::Python) => format!("write `def {name}({parameters}):` at the top level"),
        _ => format!("write `function {name}({parameters}) {{ … }}` at the top level"),
    };
    let error = error.at(text, span).with_help(help);
    if entry.files().is_empty() { error } else { error.in_file(entry.main_file().0) }
}
