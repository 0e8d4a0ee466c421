//! Splits a file into the lines that count, less comments, white space and code fences.

use std::ops::Range;

use hilltop_engine::Diagnostic;

use super::Findings;

pub(super) const MAX_LINE_LENGTH: usize = 2000;

pub(super) enum SourceLine {
    Code(Code),
    Comment(Range<usize>),
}

impl SourceLine {
    pub(super) fn span(&self) -> Range<usize> {
        match self {
            Self::Code(code) => code.span(0..code.text.len()),
            Self::Comment(span) => span.clone(),
        }
    }
}

/// A line with its comment and every space removed, which remembers where each byte stood.
pub(super) struct Code {
    pub(super) text: String,
    origins: Vec<usize>,
}

impl Code {
    fn without_spaces(line: &str, line_start: usize) -> Self {
        let mut code = Self { text: String::new(), origins: Vec::new() };
        for (at, character) in line.char_indices().filter(|&(_, c)| !is_space(c)) {
            code.text.push(character);
            code.origins.extend((0..character.len_utf8()).map(|byte| line_start + at + byte));
        }
        code
    }

    /// Where `range` of the text stands in the file.
    pub(super) fn span(&self, range: Range<usize>) -> Range<usize> {
        let past_the_end = self.origins.last().map_or(0, |last| last + 1);
        let start = self.origins.get(range.start).copied().unwrap_or(past_the_end);
        start..if range.is_empty() { start } else { self.origins[range.end - 1] + 1 }
    }

    fn is_fence(&self) -> bool {
        self.text.starts_with("```") || self.text.starts_with("~~~")
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

pub(super) fn lines(source: &str, findings: &mut Findings) -> Vec<SourceLine> {
    let mut lines = Vec::new();
    let mut start = 0;
    for line in source.split('\n') {
        let end = start + line.len();
        let comment = line.find("//");
        let code = Code::without_spaces(&line[..comment.unwrap_or(line.len())], start);
        if let Some((excess, _)) = line.char_indices().nth(MAX_LINE_LENGTH) {
            let length = line.chars().count();
            let message =
                format!("this line has {length} characters; the limit is {MAX_LINE_LENGTH}");
            findings.add(Diagnostic::error(message), start + excess..start + excess + 1);
        }
        if !code.text.is_empty() {
            lines.push(SourceLine::Code(code));
        } else if let Some(comment) = comment {
            lines.push(SourceLine::Comment(start + comment..end));
        }
        start = end + 1;
    }
    remove_fences(&mut lines);
    lines
}

/// Only fences round the whole program go: one in the middle is left to be reported.
fn remove_fences(lines: &mut Vec<SourceLine>) {
    let is_code = |line: &SourceLine| matches!(line, SourceLine::Code(_));
    for last in [true, false] {
        let edge =
            if last { lines.iter().rposition(is_code) } else { lines.iter().position(is_code) };
        if let Some(edge) = edge
            && matches!(&lines[edge], SourceLine::Code(code) if code.is_fence())
        {
            lines.remove(edge);
        }
    }
}
