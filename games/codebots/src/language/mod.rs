//! Turns a file into a well-typed [`Program`], or into everything that is wrong with it.

mod quirk;
mod source;
pub(crate) mod syntax;
pub(crate) mod tree;
mod type_checker;
pub(crate) mod vocabulary;

pub(crate) use self::vocabulary::{pretty_print, usages};

use std::ops::Range;

use hilltop_engine::Diagnostic;
use hilltop_engine::text::decode;

use self::quirk::Quirk;
use self::source::{Code, MAX_LINE_LENGTH, SourceLine};
use self::syntax::Term;
use self::tree::{Action, Condition, Half, Line, Program};
use self::type_checker::TypeChecker;
use crate::LINES;
use crate::edition::Edition;

pub(crate) const MAX_FILE_BYTES: usize = 64 * 1024;
const MAX_FINDINGS: usize = 100;

pub(crate) struct Loaded {
    /// `None` if any diagnostic is an error.
    pub(crate) program: Option<Program>,
    /// In the order of the file.
    pub(crate) diagnostics: Vec<Diagnostic>,
    source: String,
    /// Where each line's condition stands in `source`.
    conditions: Vec<Range<usize>>,
}

impl Loaded {
    fn refused(error: Diagnostic) -> Self {
        Self {
            program: None,
            diagnostics: vec![error],
            source: String::new(),
            conditions: Vec::new(),
        }
    }

    /// Adds a finding about the condition of program line `line`.
    pub(crate) fn note_condition(&mut self, line: usize, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic.at(&self.source, self.conditions[line].clone()));
        self.diagnostics.sort_by_key(Diagnostic::position);
    }
}

struct Findings<'source> {
    source: &'source str,
    diagnostics: Vec<Diagnostic>,
    /// Whether a line's condition reads the bot's own marks, which an `If` may reach by reference.
    scans_own_marks: bool,
    references_in_if: Vec<Range<usize>>,
}

impl Findings<'_> {
    fn add(&mut self, diagnostic: Diagnostic, span: Range<usize>) {
        let is_first_error =
            diagnostic.is_error() && !self.diagnostics.iter().any(Diagnostic::is_error);
        if self.diagnostics.len() < MAX_FINDINGS || is_first_error {
            self.diagnostics.push(diagnostic.at(self.source, span));
        }
    }
}

pub(crate) fn load(bytes: &[u8], edition: Edition) -> Loaded {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("the file has {} bytes; the limit is 64 KiB", bytes.len());
        return Loaded::refused(Diagnostic::error(message));
    }
    let decoded = match decode(bytes) {
        Ok(decoded) => decoded,
        Err(error) => return Loaded::refused(error),
    };
    let source = decoded.text;
    let mut findings = Findings {
        source: &source,
        diagnostics: decoded.warning.into_iter().collect(),
        scans_own_marks: false,
        references_in_if: Vec::new(),
    };

    let mut numbered = source::lines(&source, &mut findings);
    if edition == Edition::Standard {
        numbered.retain(|line| !matches!(line, SourceLine::Comment(_)));
    }
    let lines: Vec<_> =
        numbered.iter().map(|line| read_line(line, edition, &mut findings)).collect();
    check_length(&numbered, &mut findings);
    let start = find_start(&numbered, &mut findings);
    if findings.scans_own_marks {
        for span in std::mem::take(&mut findings.references_in_if) {
            findings.add(Quirk::ReferenceInIf.lint(), span);
        }
    }

    let mut diagnostics = findings.diagnostics;
    diagnostics.sort_by_key(Diagnostic::position);
    let lines: Option<Vec<_>> = lines.into_iter().collect();
    let program = lines.zip(start).filter(|_| !diagnostics.iter().any(Diagnostic::is_error)).map(
        |(mut lines, start)| {
            lines.resize(LINES, Line::unconditional("flag", Action::Flag));
            Program { lines, start: start as u8 }
        },
    );
    let conditions = numbered.iter().map(|line| condition_of(line).1).collect();
    Loaded { program, diagnostics, source, conditions }
}

fn condition_of(line: &SourceLine) -> (&str, Range<usize>) {
    let SourceLine::Code(code) = line else { return ("", line.span()) };
    let text = code.text.split_once(':').map_or(code.text.as_str(), |(condition, _)| condition);
    (text, code.span(0..text.len()))
}

fn check_length(lines: &[SourceLine], findings: &mut Findings) {
    let Some(excess) = lines.get(LINES) else { return };
    let error =
        Diagnostic::error(format!("a program has at most 24 lines; this has {}", lines.len()));
    let help = if lines.iter().any(|line| matches!(line, SourceLine::Comment(_))) {
        "in `classic`, comment-only lines count"
    } else {
        "blank lines and comments do not count"
    };
    findings.add(error.with_help(help), excess.span());
}

fn find_start(lines: &[SourceLine], findings: &mut Findings) -> Option<usize> {
    let conditions = lines.iter().map(condition_of).enumerate();
    let mut starts = conditions.filter(|(_, (text, _))| text.eq_ignore_ascii_case("start"));
    let Some((first, (_, first_span))) = starts.next() else {
        let code = lines.iter().find(|line| !matches!(line, SourceLine::Comment(_)));
        let message =
            if code.is_some() { "no line has" } else { "the file holds no code, so no line has" };
        let error = Diagnostic::error(format!("{message} the condition `Start`"))
            .with_help("exactly one line must, as in `Start: Move`");
        findings.add(error, code.map_or(0..0, SourceLine::span));
        return None;
    };
    let first_line = findings.source[..first_span.start].split('\n').count();
    for (_, (_, span)) in starts {
        let error = Diagnostic::error("a second line has the condition `Start`")
            .with_help(format!("only one may, and line {first_line} of the file already does"));
        findings.add(error, span);
    }
    Some(first)
}

fn read_line(line: &SourceLine, edition: Edition, findings: &mut Findings) -> Option<Line> {
    match line {
        // The length has been reported, and bounds the work that a line can cause.
        SourceLine::Code(code) if code.text.chars().count() > MAX_LINE_LENGTH => None,
        SourceLine::Code(code) => read_code(code, edition, findings),
        SourceLine::Comment(span) => {
            let message = "in `classic`, a comment-only line takes a line number and does nothing";
            let help = "put the comment after some code to keep the numbering of `standard`";
            findings.add(Diagnostic::warning(message).with_help(help), span.clone());
            Some(Line::unconditional("", Action::Nothing))
        }
    }
}

fn read_code(code: &Code, edition: Edition, findings: &mut Findings) -> Option<Line> {
    let colons: Vec<_> = code.text.match_indices(':').map(|(at, _)| at).take(2).collect();
    let misplaced_colon = match colons[..] {
        [_, second] => Some(("a line has at most one `:`", second)),
        [0] => Some(("this `:` has no condition before it", 0)),
        [colon] if colon + 1 == code.text.len() => Some(("this `:` has no action after it", colon)),
        _ => None,
    };
    if let Some((message, colon)) = misplaced_colon {
        let help = "write `Condition: Action`, or an action alone";
        findings.add(Diagnostic::error(message).with_help(help), code.span(colon..colon + 1));
        return None;
    }

    let mut checker = TypeChecker { edition, code, from: 0, findings, inside_if: false };
    let condition = match colons.first() {
        Some(&colon) => read_half(&mut checker, 0..colon, TypeChecker::condition),
        None => Some(Half { text: String::new(), tree: Condition::Never }),
    };
    let rest = colons.first().map_or(0, |colon| colon + 1)..code.text.len();
    let action = read_half(&mut checker, rest.clone(), TypeChecker::action)?;
    let odd_flag = action.tree == Action::Flag && &code.text[rest.clone()] != "Flag";
    if odd_flag {
        findings.add(Quirk::FlagSpelling.lint(), code.span(rest));
    }
    Some(Line {
        condition: condition?.into(),
        action: action.into(),
        odd_flag: odd_flag && edition == Edition::Classic,
    })
}

fn read_half<'a, 'source, T>(
    checker: &mut TypeChecker<'a, 'source>,
    range: Range<usize>,
    check: fn(&mut TypeChecker<'a, 'source>, &Term) -> Option<T>,
) -> Option<Half<T>> {
    checker.from = range.start;
    let text = &checker.code.text[range];
    match syntax::parse(text) {
        Ok(term) => Some(Half { text: text.to_ascii_lowercase(), tree: check(checker, &term)? }),
        Err(error) => {
            checker.report(Diagnostic::error(error.message()), error.span);
            None
        }
    }
}
