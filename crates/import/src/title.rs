//! Finds, among the lines of an answer, the heading that names a bot.

use crate::choice::Candidate;
use crate::heading::{self, Heading};
use crate::language::Language;
use crate::outline::{Line, Outline, PROSE};

const MAX_LENGTH: usize = 200;
const MAX_PLAIN_WORDS: usize = 6;
/// A bot's title is near the top, and few answers hold more than a few bots.
const MAX_HEADINGS: usize = 100;

/// The lines that could be titles, in order.
pub(crate) struct Titles(Vec<Title>);

pub(crate) struct Title {
    pub(crate) heading: Heading,
    line: usize,
    level: u8,
    /// A quotation, a status or the start of a sentence, which any other title beats.
    is_weak: bool,
    /// How many whole programs are above it.
    programs_above: usize,
}

impl Titles {
    pub(crate) fn of(outline: &Outline, blocks: &[Candidate]) -> Self {
        let titles = outline.lines.iter().enumerate().filter_map(|(index, line)| {
            let (heading, is_weak) = read(line, index == 0)?;
            Some((index, line, heading, is_weak))
        });
        let titles = titles.take(MAX_HEADINGS).map(|(index, line, heading, is_weak)| {
            let is_above = |it: &&Candidate| it.is_program && it.block.lines_above <= index;
            Title {
                is_weak: is_weak || line.is_inset || heading.has_status,
                heading,
                line: index,
                level: line.level,
                programs_above: blocks.iter().filter(is_above).count(),
            }
        });
        Self(titles.collect())
    }

    /// The title of code that has `lines` above it, and whether no other could be.
    pub(crate) fn above(&self, lines: usize) -> Option<(&Title, bool)> {
        let named: Vec<_> = self.named().take_while(|title| title.line < lines).collect();
        let best = named.iter().copied().reduce(|best, next| match next.programs_above {
            programs if programs > best.programs_above && next.is_peer_of(best) => next,
            programs if programs == best.programs_above && next.rank() < best.rank() => next,
            _ => best,
        })?;
        let is_rival = |other: &&Title| {
            let says_more = other.heading.language.is_some() && best.heading.language.is_none();
            let is_close = other.line < best.line || other.is_peer_of(best) || says_more;
            other.heading.name != best.heading.name && !other.is_weak && is_close
        };
        Some((best, !best.is_weak && !best.heading.is_doubtful && !named.iter().any(is_rival)))
    }

    /// The nearest heading that gives a language and no name, of code that has `lines` above it.
    pub(crate) fn language_above(&self, lines: usize) -> Option<(Language, Option<&str>)> {
        let above = self.0.iter().rev().filter(|title| title.line < lines && !title.is_weak);
        let mut nameless = above.map(|title| &title.heading).filter(|it| it.name.is_none());
        nameless.find_map(|it| Some((it.language?, it.language_as_name.as_deref())))
    }

    /// The line at which a second bot begins.
    pub(crate) fn second(&self) -> Option<usize> {
        let first = self.named().filter(|it| it.programs_above == 0).min_by_key(|it| it.rank())?;
        self.named().find(|it| it.programs_above > 0 && it.is_peer_of(first)).map(|it| it.line)
    }

    fn named(&self) -> impl Iterator<Item = &Title> {
        self.0.iter().filter(|title| title.heading.name.is_some())
    }
}

impl Title {
    /// Lower is likelier. Bold text counts as much as a small heading.
    fn rank(&self) -> (bool, u8, bool, bool) {
        (self.is_weak, self.level.min(3), self.heading.language.is_none(), self.heading.is_wordy)
    }

    fn is_peer_of(&self, other: &Self) -> bool {
        !self.is_weak && self.level <= other.level
    }
}

/// What `line` says if it could be a title, and whether it is only the start of a sentence.
fn read(line: &Line, is_first: bool) -> Option<(Heading, bool)> {
    let read = |text: &str| Heading::read(&text[..text.floor_char_boundary(MAX_LENGTH)]);
    let (bold, rest) = line.text.split_at(line.bold);
    let label = line.text.split_once(':').map(|(label, _)| label.to_lowercase());
    let is_labelled = label.is_some_and(|it| ["name", "bot name", "title"].contains(&it.trim()));
    let has_colon = bold.trim_end().ends_with(':') || rest.trim_start().starts_with(':');
    let is_set_off = !bold.is_empty() && (rest.trim().is_empty() || heading::is_separated(rest));
    if line.level < PROSE || is_labelled || is_set_off && (is_first || !has_colon) {
        return Some((read(&line.text)?, false));
    } else if is_first && !bold.is_empty() {
        return Some((read(if has_colon { &line.text } else { bold })?, true));
    } else if line.text.split_whitespace().count() > MAX_PLAIN_WORDS {
        return None;
    }
    // Plain text counts if it is "Big Moth" alone, or has a language, as in "Written in Python".
    let is_bare_name = line
        .text
        .split_whitespace()
        .all(|word| word.starts_with(char::is_uppercase) && word.ends_with(char::is_alphanumeric));
    let heading = read(&line.text).filter(|it| it.language.is_some() || is_bare_name)?;
    match heading.name {
        None => Some((Heading { language_as_name: None, ..heading }, false)),
        Some(_) => is_first.then_some((heading, true)),
    }
}
