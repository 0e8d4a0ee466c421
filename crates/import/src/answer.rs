//! Turns the HTML of an answer into an entry.

use crate::choice::{self, Candidate, Choice};
use crate::language::{Language, NOT_STATED};
use crate::outline::Outline;
use crate::pin::{Pinned, hint};
use crate::title::Titles;
use crate::{Accepted, Draft, html, words};

/// Why an answer gave no entry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Skip {
    /// The API gave no text for it.
    #[error("the API sent no text for it")]
    NoBody,
    /// There is no heading to name it from. No longer given: the answer's number names it.
    #[error("it has no heading above its code")]
    NoHeading,
    /// Its heading holds no usable name. No longer given: the answer's number names it.
    #[error("its heading has no letter or digit to name a file with")]
    NoName,
    /// It has no code block.
    #[error("it has no code block")]
    NoCode,
    /// It is over a limit.
    #[error("its {part} has more than {largest} bytes, which is the limit")]
    TooLarge {
        /// What is too large.
        part: &'static str,
        /// The limit, in bytes.
        largest: u64,
    },
    /// Its HTML would take too long to parse.
    #[error("it has too many HTML tags or attributes")]
    TooMuchMarkup,
    /// It is in this language, which the game does not play.
    #[error("it is in {0}, which the game does not play")]
    Language(&'static str),
    /// The block that is pinned is not there.
    #[error("it has no code block {pinned}, as its last is block {blocks}")]
    NoSuchBlock {
        /// The pinned block, counted from 1.
        pinned: usize,
        /// How many blocks it has.
        blocks: usize,
    },
}

pub(crate) fn draft(
    id: u64,
    body: &str,
    pinned: &Pinned,
    accepted: Accepted,
) -> Result<Draft, Skip> {
    let outline = Outline::of(&html::parse(body)?);
    let blocks = choice::candidates(&outline);
    let titles = Titles::of(&outline, &blocks);
    let mut notes = Vec::from_iter(pinned.note());

    let chosen = block(id, &blocks, &titles, pinned, accepted, &mut notes)?;
    let (code, lines) = (&chosen.block.code, chosen.block.lines_above);
    if code.len() as u64 > accepted.largest {
        return Err(Skip::TooLarge { part: "code", largest: accepted.largest });
    }

    let title = titles.above(lines);
    let mut name = title.and_then(|(title, _)| title.heading.name.clone());
    let mut stated = title.and_then(|(title, _)| title.heading.language).map(Language::as_text);
    if let Some((language, as_name)) = titles.language_above(lines) {
        // A lone "Ruby" over other code is what the bot is called.
        let language = language.as_text();
        let is_name = |text: &&str| match chosen.detected.or(chosen.block.label) {
            Some(other) => other != language,
            None => !accepted.takes(language) && !text.contains(char::is_numeric),
        };
        match as_name.filter(|text| name.is_none() && is_name(text)) {
            Some(text) => name = Some(text.into()),
            None => stated = stated.or(Some(language)),
        }
    }
    let doubt = match (&name, title) {
        (Some(_), Some((_, true))) => None,
        (Some(_), _) => Some("the name is a guess"),
        (None, _) => Some("no heading names it"),
    };
    let doubt = doubt.filter(|_| pinned.name().is_none());
    notes.extend(doubt.map(|doubt| hint(doubt, Some(id), "name=NAME")));
    let name = pinned.name().or(name).unwrap_or_else(|| format!("answer-{id}"));

    let (language, doubt) = match pinned.language() {
        Some(language) => (Some(language.as_text()), None),
        None => language(chosen, stated, accepted),
    };
    let extension = accepted.extension(language)?;
    notes.extend(doubt.and_then(|doubt| accepted.guess_note(&doubt, extension, Some(id))));
    Ok(Draft { name, extension, code: code.clone().into(), notes })
}

fn block<'a>(
    id: u64,
    blocks: &'a [Candidate<'a>],
    titles: &Titles,
    pinned: &Pinned,
    accepted: Accepted,
    notes: &mut Vec<String>,
) -> Result<&'a Candidate<'a>, Skip> {
    let first = blocks.first().ok_or(Skip::NoCode)?;
    if let Some(pinned) = pinned.block.map(usize::from) {
        return blocks.get(pinned - 1).ok_or(Skip::NoSuchBlock { pinned, blocks: blocks.len() });
    }
    let titled = || titles.above(first.block.lines_above)?.0.heading.language;
    let stated = pinned.language().or_else(titled).map(Language::as_text);
    let Choice { index, is_sure } = choice::choose(blocks, accepted, stated, titles.second());
    if blocks.len() > 1 {
        let took = format!("took code block {} of {}", index + 1, blocks.len());
        notes.push(if is_sure {
            took
        } else {
            hint(&format!("{took}, which is a guess"), Some(id), "block=N")
        });
    }
    notes.extend(blocks[index].flaw().map(String::from));
    Ok(&blocks[index])
}

/// The language of `chosen`, and why it is in doubt if it is. `stated` is the heading's.
fn language(
    chosen: &Candidate,
    stated: Option<Language>,
    accepted: Accepted,
) -> (Option<Language>, Option<String>) {
    let (label, detected) = (chosen.block.label, chosen.detected);
    if label.or(stated).is_none() {
        let is_usual =
            detected.is_some_and(|it| accepted.extensions.first() == Some(&it.extension));
        return (detected, (!is_usual).then(|| NOT_STATED.into()));
    }
    // TypeScript and many others look like JavaScript, so the code overrules only some claims.
    let stands = |claim: &Language, distinct: &str| {
        detected.is_none_or(|it| it.extension != "wat" && !words::is_in(distinct, claim.extension))
    };
    let language = (detected.filter(|_| detected == label || detected == stated))
        .or(stated.filter(|it| stands(it, "js py go rs")))
        .or(label.filter(|it| stands(it, "js py go rs java c cpp sh")))
        .or(detected);
    let other = [stated, label, detected].into_iter().flatten().find(|&it| Some(it) != language);
    (language, other.map(|other| format!("it could be {}", other.title)))
}

#[cfg(test)]
mod tests;
