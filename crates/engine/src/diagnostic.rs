//! Errors and warnings about an entry, and how they are shown.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use crate::text::printable;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The entry cannot play.
    Error,
    /// The entry plays, but may have been read in a way that its author did not mean.
    Warning,
    /// A warning for the author alone, which a contest does not show.
    #[serde(rename = "warning")]
    Lint,
}

/// One finding about a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    #[serde(flatten)]
    place: Option<Box<Place>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Place {
    line: usize,
    column: usize,
    length: usize,
    /// Within a folder, unless it is the manifest.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip)]
    excerpt: String,
}

impl Place {
    fn path(&self, file: &str) -> String {
        let sibling = self.file.as_ref().map(|name| Path::new(file).with_file_name(name));
        sibling.map_or(file.into(), |path| path.display().to_string())
    }
}

impl Diagnostic {
    /// A finding that keeps the entry from playing.
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), help: None, place: None }
    }

    /// A finding that the host should see too.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// A finding for the author alone.
    pub fn lint(message: impl Into<String>) -> Self {
        Self { severity: Severity::Lint, ..Self::error(message) }
    }

    /// Adds what to do about it.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Points at the bytes `span` of `source`, up to the end of the line on which they begin.
    #[must_use]
    pub fn at(self, source: &str, span: Range<usize>) -> Self {
        let (before, after) = source.split_at(source.floor_char_boundary(span.start));
        let head = before.rsplit('\n').next().unwrap_or_default();
        let tail = after.split('\n').next().unwrap_or_default();
        let place = Place {
            line: before.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: head.chars().count() + 1,
            length: tail[..tail.ceil_char_boundary(span.len())].chars().count(),
            file: None,
            excerpt: format!("{head}{tail}"),
        };
        Self { place: Some(Box::new(place)), ..self }
    }

    /// Points at a `line` and a `column` of `source`, each counted from 1, the column in bytes.
    #[must_use]
    pub fn at_line(self, source: &str, line: usize, column: usize) -> Self {
        let mut lines = source.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
        let length = lines.next().unwrap_or_default().trim_end_matches('\n').len();
        let at = start + column.saturating_sub(1).min(length);
        self.at(source, at..at + 1)
    }

    /// Says that its place is in this `file` of a bot's folder, and not in the manifest.
    #[must_use]
    pub fn in_file(mut self, file: &str) -> Self {
        self.place.iter_mut().for_each(|place| place.file = Some(file.into()));
        self
    }

    /// Names a character on the line that looks like another, as copying from a page or a document leaves.
    #[must_use]
    pub fn with_lookalike_hint(self) -> Self {
        let line = self.place.as_ref().map_or("", |place| &place.excerpt);
        let hint = line.chars().find_map(|character| {
            let what = match character {
                '‘' | '’' | '“' | '”' | '„' => "a curly quote; type a straight one",
                '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => {
                    "an invisible character; delete it"
                }
                _ if character.is_whitespace() && !character.is_ascii() => {
                    "an odd space; type a plain one"
                }
                _ => return None,
            };
            Some(format!("this line has U+{:04X}, {what}", character as u32))
        });
        Self { help: self.help.or(hint), ..self }
    }

    /// Whether this keeps the entry from playing.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The line and column, each counted from 1, unless the finding is about the whole file.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.place.as_ref().map(|place| (place.line, place.column))
    }

    /// The finding on one line, as in `referee.js:12: TypeError: …`.
    pub fn summary(&self, file: &str) -> String {
        match &self.place {
            Some(place) => format!("{}:{}: {}", place.path(file), place.line, self.message),
            None => format!("{file}: {}", self.message),
        }
    }

    /// Shows the finding as a compiler would, with the place in `file` and a caret under it.
    pub fn render(&self, file: &str, colour: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let group = Group::with_title(level.primary_title(printable(&self.message)));
        let group = match &self.place {
            Some(place) => {
                let line = printable(&place.excerpt.replace('\t', " "));
                let byte = |nth| line.char_indices().nth(nth).map_or(line.len(), |(at, _)| at);
                let span = byte(place.column - 1)..byte(place.column - 1 + place.length);
                let file = place.path(file);
                let snippet = Snippet::source(line).line_start(place.line).path(printable(&file));
                group.element(snippet.annotation(AnnotationKind::Primary.span(span)))
            }
            None => group.element(Origin::path(printable(file))),
        };
        let lines = |text: &String| text.lines().map(printable).collect::<Vec<_>>().join("\n");
        let help = self.help.iter().map(|help| Level::HELP.message(lines(help)));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group.elements(help)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_counts_characters_and_escapes_stay_text() {
        let source = "first\né\t\x1b[2J word rest";
        let start = source.find("word").unwrap();
        let shown = Diagnostic::error("bad").at(source, start..start + 4).with_help("fix it");
        let expected = [
            "error: bad",
            " --> a.txt:2:8",
            "  |",
            "2 | é ␛[2J word rest",
            "  |        ^^^^",
            "  |",
            "  = help: fix it",
        ];
        assert_eq!(shown.render("a.txt", false), expected.join("\n"));
    }

    #[test]
    fn a_span_past_the_end_points_at_the_end() {
        assert_eq!(Diagnostic::error("bad").at("ab\ncé", 90..99).position(), Some((2, 3)));
    }
}
