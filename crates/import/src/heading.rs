//! Tells the name in one heading from its language, its score and its remarks.

use crate::language::Language;
use crate::{names, words};

/// A comma is not among them, as it may be part of a name.
const SEPARATORS: [&str; 12] =
    ["|", ":", "：", ";", " - ", " -- ", "–", "—", " / ", " ~ ", "·", "•"];
/// Words that begin a notice, as in "Edit 2" and "Updated for the new rules".
const NOTICES: &str = "edit edited edits update updated updates note notes notice warning caution \
                       attention disclaimer important nb ps todo fix fixed bugfix news now please \
                       thanks sorry";
const STATUSES: &str = "disqualified withdrawn retired invalid noncompeting competing obsolete \
                        deprecated outdated broken wip winner";
const STATUS_PHRASES: [&str; 5] =
    ["work in progress", "does not work", "no longer works", "do not use", "bug fix"];
/// What a heading over a part of an answer is made of, as in "How it works".
const SECTIONS: &str = "code source explanation description strategy tactics approach logic how \
                        it works the my this usage results result changelog changes history \
                        version versions old older previous original current latest new improved \
                        final full introduction intro overview background summary implementation \
                        algorithm details idea about to run running use setup requirements credits \
                        tl dr and ungolfed golfed here is s";
const UNITS: &str = "byte bytes line lines char chars characters point points pts score scores \
                     win wins place st nd rd th ms";
/// After a comma, these begin a remark.
const ASIDES: &str = "now with by a an aka formerly version but not my based score updated edited";
/// Before a colon, these say what follows.
const LABELS: &str = "my answer bot entry submission name team title language lang requires";

#[derive(Clone, Default)]
pub(crate) struct Heading {
    /// Safe as the stem of a file name.
    pub(crate) name: Option<String>,
    pub(crate) language: Option<Language>,
    /// The language as it was written, which may be a bot's name if there is no other.
    pub(crate) language_as_name: Option<String>,
    /// The name could have been cut elsewhere.
    pub(crate) is_doubtful: bool,
    /// It opens with a word such as "Disqualified", so what follows may be the reason.
    pub(crate) has_status: bool,
    /// The name reads like a sentence.
    pub(crate) is_wordy: bool,
}

/// Some text between two marks.
struct Part<'a> {
    text: &'a str,
    is_bracketed: bool,
    follows_comma: bool,
}

impl Heading {
    /// Reads "Name, Language", "Language - Name", "Name [Language]" and the like.
    /// `None` for a notice, and for the heading of a section.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let text =
            SEPARATORS.iter().fold(text.replace('\n', " "), |text, it| text.replace(it, "|"));
        let text = text.replace(['（', '【'], "(").replace(['）', '】'], ")").replace('，', ",");
        let parts = split(&text);
        let first = parts.first()?;
        // "Note taker, Python" is a title.
        let has_language = parts.get(1).is_some_and(|it| Language::named(it.text).is_some());
        if is_notice(first.text)
            && !first.is_bracketed
            && !(has_language && first.text.contains(' '))
        {
            return None;
        }
        let mut heading = Self { has_status: is_status(first.text), ..Self::default() };
        let has_bot_as_name = has_language && first.text.eq_ignore_ascii_case("bot");
        let (mut languages, mut named) = (Vec::new(), Vec::new());
        for (index, part) in parts.iter().enumerate() {
            let (rest, language) = take_language(part.text);
            languages.extend(language.map(|language| (part.text, language)));
            let is_label = index + 1 < parts.len() && is_all(rest, LABELS) && !has_bot_as_name;
            let is_remark = part.is_bracketed && is_notice(rest);
            // "Run, Rabbit, Run" begins and ends with a word that could head a section.
            let is_listed =
                part.follows_comma || parts.get(index + 1).is_some_and(|it| it.follows_comma);
            let is_section = is_section(rest) && !is_listed;
            if is_section && index == 0 && rest.contains(char::is_alphabetic) {
                let language = parts.iter().find_map(|part| take_language(part.text).1);
                return language.map(|_| Self { language, ..Self::default() });
            }
            let is_other = is_status(rest) || is_score(rest) && parts.len() > 1;
            if !rest.is_empty() && !is_label && !is_remark && !is_other {
                named.push((index, Part { text: rest, ..*part }));
            }
        }
        // A name in brackets is one only where there is no other, as in "Python (Moth)".
        if named.iter().any(|(_, part)| !part.is_bracketed) {
            named.retain(|(_, part)| !part.is_bracketed);
        }
        match (&named[..], &languages[..]) {
            ([], &[one, .., other]) if one.1 != other.1 => {
                // Of "Ruby" and "Python", the name is the one that fewer games play.
                let is_played = |it: Language| words::is_in("js py", it.extension);
                let swaps = is_played(one.1) && !is_played(other.1);
                let ((name, _), (_, language)) = if swaps { (other, one) } else { (one, other) };
                (heading.name, heading.language) = (names::safe_stem(name), Some(language));
                heading.is_doubtful = true;
            }
            ([], [(text, language), ..]) => {
                (heading.language_as_name, heading.language) =
                    (names::safe_stem(text), Some(*language));
            }
            _ => {
                heading.language = languages.first().map(|&(_, language)| language);
                heading.set_name(&named);
            }
        }
        Some(heading)
    }

    /// Takes the first of `parts`, and those that commas join to it.
    fn set_name(&mut self, parts: &[(usize, Part)]) {
        let Some(((start, first), rest)) = parts.split_first() else { return };
        let joined = rest.iter().zip(start + 1..).take_while(|((index, part), next)| {
            let is_aside = words::of(part.text).first().is_none_or(|it| words::is_in(ASIDES, it));
            index == next && part.follows_comma && !is_aside
        });
        let joined: Vec<_> = joined.map(|((_, part), _)| part.text).collect();
        // The last part may be a language that is not in our list.
        let is_whole = joined.len() == rest.len() && (rest.is_empty() || self.language.is_some());
        let name = [&[first.text], &joined[..]].concat().join(" ");
        let plain_words = name.split(' ').filter(|it| it.starts_with(char::is_lowercase)).count();
        self.is_wordy = plain_words > 2;
        self.is_doubtful = !is_whole || first.is_bracketed || plain_words > 4;
        self.name = names::safe_stem(&name);
    }
}

/// Whether `text`, which follows some bold words, begins with a mark that ends a name.
pub(crate) fn is_separated(text: &str) -> bool {
    let mut marks = SEPARATORS.iter().map(|mark| mark.trim()).chain([",", "(", "["]);
    marks.any(|mark| text.trim_start().starts_with(mark))
}

fn split(text: &str) -> Vec<Part<'_>> {
    const MARKS: [char; 8] = ['|', ',', '(', ')', '[', ']', '{', '}'];
    let (mut parts, mut depth, mut follows_comma) = (Vec::new(), 0_usize, false);
    for piece in text.split_inclusive(MARKS) {
        let text = piece.trim_end_matches(MARKS).trim();
        if !text.is_empty() {
            parts.push(Part { text, is_bracketed: depth > 0, follows_comma });
        }
        follows_comma = piece.ends_with(',');
        depth += usize::from(piece.ends_with(['(', '[', '{']));
        depth = depth.saturating_sub(usize::from(piece.ends_with([')', ']', '}'])));
    }
    parts
}

/// What is left of `part` without its language, and that language.
fn take_language(part: &str) -> (&str, Option<Language>) {
    let bare = part.trim_matches(|c: char| !c.is_alphanumeric() && !"+#".contains(c));
    let mut whole = [" + ", " with ", "/"].iter().filter_map(|mark| Some(bare.split_once(mark)?.0));
    if let Some(language) = Language::named(bare).or_else(|| whole.find_map(Language::named)) {
        return ("", Some(language));
    }
    if let Some((stem, ending)) = bare.rsplit_once('.')
        && words::is_in("js mjs py wat", ending)
    {
        return (stem, Language::named(ending));
    }
    for (at, _) in bare.match_indices([' ', '-']) {
        let (before, after) = (bare[..at].trim_end(), bare[at + 1..].trim_start());
        let before_in = ["written in", "Written in", "in", "using"].iter().find_map(|word| {
            before.strip_suffix(word).filter(|rest| rest.is_empty() || rest.ends_with(' '))
        });
        match (Language::named(before), Language::named(after), before_in) {
            (_, Some(language), Some(name)) => return (name.trim_end(), Some(language)),
            (_, Some(language), _) if is_only_a_language(after) => return (before, Some(language)),
            (Some(language), ..) if is_only_a_language(before) => return (after, Some(language)),
            _ => {}
        }
    }
    (part, None)
}

/// With no mark to set it off, "Python" may be part of a name, as in "Monty Python".
fn is_only_a_language(text: &str) -> bool {
    let text = text.to_lowercase();
    let has_version = text.starts_with("python") && text.ends_with(|c: char| c.is_ascii_digit());
    has_version || words::is_in("javascript js es6 node.js nodejs typescript c++ c#", &text)
}

fn is_all(text: &str, list: &str) -> bool {
    let words = words::of(text);
    let is_listed = |word: &String| words::is_in(list, word);
    let is_version = |word: &String| word.starts_with('v') && words::is_number(word);
    words.iter().any(|word| is_listed(word) || is_version(word))
        && words.iter().all(|word| is_listed(word) || words::is_number(word))
}

/// "Warning Shot" is a name, as its second word has a capital.
fn opens_with(text: &str, list: &str) -> bool {
    let second = text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).nth(1);
    words::of(text).first().is_some_and(|word| words::is_in(list, word))
        && (second.is_none_or(|word| !word.starts_with(char::is_uppercase))
            || text.contains(|c: char| c.is_ascii_digit()) && words::of(text).len() > 2
            || is_all(text, list))
}

/// Such as "How it works", or "Old version that cheated".
fn is_section(text: &str) -> bool {
    let opens_section = match &words::of(text)[..] {
        [first, second, ..] => words::is_in(SECTIONS, first) && second == "version",
        _ => false,
    };
    opens_section || is_all(text, SECTIONS)
}

fn is_notice(text: &str) -> bool {
    opens_with(text, NOTICES)
}

fn is_status(text: &str) -> bool {
    let words = words::of(text);
    let is_sentence = words.len() > 3 && words.iter().any(|word| words::is_in(STATUSES, word));
    opens_with(text, STATUSES)
        || STATUS_PHRASES.iter().any(|phrase| words.join(" ").contains(phrase))
        || is_sentence && words::is_in("this now no currently", &words[0])
        || words.iter().any(|word| words::is_in("disqualified competing", word))
}

/// Such as "20 lines", "2nd place" or "v2".
fn is_score(text: &str) -> bool {
    let is_figure = |word: &String| {
        let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
        words::is_number(word) || words::is_in(UNITS, unit)
    };
    let is_name = text.bytes().all(|byte| byte.is_ascii_digit());
    !is_name && text.contains(|c: char| c.is_ascii_digit()) && words::of(text).iter().all(is_figure)
}
