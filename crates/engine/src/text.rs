//! Text that people wrote: decoding it, showing it safely, and guessing what was meant.

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};

use crate::Diagnostic;

/// The text of a file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Decoded {
    /// The text with no byte-order mark and with every line ending as `\n`.
    pub text: String,
    /// Set when the encoding had to be guessed.
    pub warning: Option<Diagnostic>,
}

/// Reads UTF-8, UTF-16 with a byte-order mark or, with a warning, Windows-1252.
pub fn decode(bytes: &[u8]) -> Result<Decoded, Diagnostic> {
    const SAVE_AS_UTF8: &str = "save the file as UTF-8 text";
    let mut warning = None;
    let text = if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
        text.ok_or_else(|| {
            let name = encoding.name();
            Diagnostic::error(format!("the file is marked as {name} but is not valid {name}"))
                .with_help(SAVE_AS_UTF8)
        })?
    } else if let Ok(text) = str::from_utf8(bytes) {
        Cow::Borrowed(text)
    } else {
        let guess = Diagnostic::warning("the file is not UTF-8, and was read as Windows-1252");
        warning = Some(guess.with_help(SAVE_AS_UTF8));
        WINDOWS_1252.decode_without_bom_handling(bytes).0
    };
    if text.contains('\0') {
        let cause = "the file holds NUL bytes: it is binary, or UTF-16 with no byte-order mark";
        return Err(Diagnostic::error(cause).with_help(SAVE_AS_UTF8));
    }
    Ok(Decoded { text: text.replace("\r\n", "\n").replace('\r', "\n"), warning })
}

/// False for a character that could drive a terminal, or reorder or break a line.
pub fn is_printable(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Replaces each character that is not printable with one that is, so columns still line up.
pub fn printable(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let visible = |character| match character {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + character as u32),
        _ => is_printable(character).then_some(character),
    };
    text.chars().map(|c| visible(c).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Cuts `text` to `most` characters, and marks the cut.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// As in "1 round" and "2 rounds".
pub fn counted(count: impl std::fmt::Display, one: &str, many: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { one } else { many })
}

/// Such as "classic edition". A script game's edition is a hash, and gives "version 3f9c2a71".
pub fn edition_label(edition: &str) -> String {
    match edition.len() == 32 && edition.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        true => format!("version {}", &edition[..8]),
        false => format!("{edition} edition"),
    }
}

/// Comparing takes quadratic time, and nobody types so long a word.
const MAX_TYPO_LENGTH: usize = 100;

/// The choice that `word` is most likely a slip for, ignoring case.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let allowed = if length < 2 { 0 } else { length.div_ceil(3).min(3) };
    choices
        .into_iter()
        .filter(|choice| length <= MAX_TYPO_LENGTH && choice.len() <= 4 * MAX_TYPO_LENGTH)
        .map(|choice| (strsim::osa_distance(&word, &choice.to_lowercase()), choice))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, choice)| choice)
}

/// The message for a `word` that is none of the `choices`, such as an unknown edition.
pub fn unknown(what: &str, word: &str, choices: &[&str]) -> String {
    let guess = nearest(word, choices.iter().copied());
    let guess = guess.map(|near| format!(" (did you mean `{near}`?)")).unwrap_or_default();
    let choices = if choices.is_empty() {
        "there are none".into()
    } else {
        format!("the choices are {}", choices.join(", "))
    };
    format!("unknown {what} `{}`{guess}; {choices}", shorten(word, 40))
}

/// Refuses a source that was pasted with the Markdown round it.
pub fn refuse_fence(text: &str) -> Result<(), Diagnostic> {
    let start = text.len() - text.trim_start().len();
    let error = || {
        Diagnostic::error("this is a Markdown fence, and not code")
            .with_help("remove the lines of ``` round the code")
    };
    if text[start..].starts_with("```") { Err(error().at(text, start..start + 3)) } else { Ok(()) }
}

/// The first `most` items, and how many more there are.
pub fn listed(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let rest = items.len().saturating_sub(most);
    let shown = items.take(most).collect::<Vec<_>>().join(", ");
    if rest == 0 { shown } else { format!("{shown} and {rest} more") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_marked_encoding_and_line_ending_gives_the_same_text() {
        let saved = "\u{feff}é\r\nb\rc\n";
        let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [saved.as_bytes(), &saved.as_bytes()[3..], &little, &big] {
            let decoded = decode(bytes).unwrap();
            assert_eq!((decoded.text.as_str(), decoded.warning), ("é\nb\nc\n", None));
        }
    }

    #[test]
    fn a_guessed_encoding_is_reported() {
        let decoded = decode(b"caf\xe9").unwrap();
        assert_eq!(decoded.text, "café");
        assert!(decoded.warning.unwrap().message.contains("Windows-1252"));
    }

    #[test]
    fn what_is_not_text_is_refused() {
        assert!(decode(b"S\0t\0").unwrap_err().message.contains("UTF-16 with no byte-order mark"));
        assert!(decode(b"\xff\xfeS").unwrap_err().message.contains("not valid UTF-16LE"));
    }

    #[test]
    fn control_characters_become_visible() {
        assert_eq!(printable("a\x1b[31m\n\u{9b}\u{202e}é"), "a␛[31m␊��é");
    }

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(nearest("mvoe", ["Copy", "Move"]), Some("Move"));
        assert_eq!(nearest("jump", ["Copy", "Move"]), None);
        assert_eq!(nearest("F", ["A", "If"]), None);
    }
}
