//! Finds the numbers that a source marks for tuning, as in `const RANGE = 3; // tune 1..8`.

use std::ops::Range;

use hilltop_engine::Diagnostic;

const COMMENT_OPENERS: &[&str] = &["//", "/*", "(*", "--", "#", ";", "!", "%"];
/// A real number is written to about this share of its range.
const REAL_STEPS: f64 = 1000.0;
/// Any whole number up to this is exact in any language.
const MAX_SIZE: f64 = 1e15;
const HOW_TO_MARK: &str = "write `tune 1..8` for a whole number, or `tune 0.0..1.0` for a real one";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mark {
    /// What the line assigns the number to, if that can be told.
    pub(super) name: Option<String>,
    /// Counted from 1.
    pub(super) line: usize,
    pub(super) span: Range<usize>,
    pub(super) value: f64,
    pub(super) low: f64,
    pub(super) high: f64,
    pub(super) is_whole: bool,
}

impl Mark {
    /// How many values a whole number has.
    pub(super) fn count(&self) -> Option<f64> {
        self.is_whole.then_some(self.high - self.low + 1.0)
    }

    /// The value at a `position` from 0 to 1. Each whole number has an equal share of those.
    pub(super) fn value_at(&self, position: f64) -> f64 {
        let value = match self.count() {
            Some(count) => (self.low + position * count).floor(),
            None => {
                self.write(self.low + position * (self.high - self.low)).parse().unwrap_or(self.low)
            }
        };
        // Adding zero turns a negative zero into a plain one.
        value.clamp(self.low, self.high) + 0.0
    }

    pub(super) fn position_of(&self, value: f64) -> f64 {
        match self.count() {
            Some(count) => (value - self.low + 0.5) / count,
            None => (value - self.low) / (self.high - self.low),
        }
    }

    /// A real number keeps its point, as many languages type it by that.
    pub(super) fn write(&self, value: f64) -> String {
        if self.is_whole {
            return format!("{value:.0}");
        }
        let decimals =
            (REAL_STEPS / (self.high - self.low)).log10().ceil().clamp(1.0, 30.0) as usize;
        let text = format!("{value:.decimals$}");
        let text = text.trim_end_matches('0');
        if text.ends_with('.') { format!("{text}0") } else { text.into() }
    }
}

struct Number {
    span: Range<usize>,
    value: f64,
    has_point: bool,
}

pub(super) fn find_marks(text: &str) -> Result<Vec<Mark>, Diagnostic> {
    let (mut marks, mut start, mut line) = (Vec::new(), 0, 1);
    for whole in text.split_inclusive(['\n', '\r']) {
        let found = marks_of_line(whole.trim_end(), line).map_err(|(error, at)| {
            let column = whole[..at].trim_start_matches('\u{feff}').len() + 1;
            error.at_line(
                &text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"),
                line,
                column,
            )
        })?;
        marks.extend(
            found
                .into_iter()
                .map(|mark| Mark { span: start + mark.span.start..start + mark.span.end, ..mark }),
        );
        start += whole.len();
        line += usize::from(!whole.ends_with('\r') || !text[start..].starts_with('\n'));
    }
    Ok(marks)
}

/// An error comes with its place in the line.
fn marks_of_line(text: &str, line: usize) -> Result<Vec<Mark>, (Diagnostic, usize)> {
    let Some((code, at)) = split_at_mark(text) else { return Ok(Vec::new()) };
    let refuse =
        |message: String, help: &str, at| Err((Diagnostic::error(message).with_help(help), at));
    let Some(ranges) = read_ranges(&text[at..]) else {
        return refuse("this is not a range".into(), HOW_TO_MARK, at);
    };
    let mut numbers = numbers_in(code);
    if let [Some((low, high))] = &ranges[..] {
        let is_within = |number: &Number| (low.value..=high.value).contains(&number.value);
        if numbers.iter().filter(|number| is_within(number)).count() == 1 {
            numbers.retain(is_within);
        }
    }
    if numbers.is_empty() {
        return refuse(
            "this line has no number to tune".into(),
            "put the comment at the end of the number's own line",
            at,
        );
    } else if numbers.len() != ranges.len() {
        let message =
            format!("it is not clear which of this line's {} numbers to tune", numbers.len());
        return refuse(message, "give a range or `_` for each of them, as in `tune _, 1..8`", at);
    }
    let (mut marks, name) = (Vec::new(), assigned_name(&code[..numbers[0].span.start]));
    for (number, range) in numbers.into_iter().zip(ranges) {
        let Some((low, high)) = range else { continue };
        let is_whole = !(number.has_point || low.has_point || high.has_point);
        let (Number { span, value, .. }, low, high) = (number, low.value, high.value);
        if low >= high {
            return refuse(
                format!("the range {low}..{high} leaves no choice"),
                "write the lower end first",
                at,
            );
        } else if low.abs().max(high.abs()) > MAX_SIZE {
            return refuse(
                "this range is too large".into(),
                "its ends may have up to 15 digits",
                at,
            );
        } else if !(low..=high).contains(&value) {
            return refuse(
                format!("{value} is outside its range, {low}..{high}"),
                "a search begins at this number, so widen the range",
                span.start,
            );
        }
        marks.push(Mark { name: name.map(Into::into), line, span, value, low, high, is_whole });
    }
    Ok(marks)
}

/// The code before a mark's comment, and the place of its ranges.
fn split_at_mark(line: &str) -> Option<(&str, usize)> {
    let lower = line.to_ascii_lowercase();
    let (code, at) = lower.match_indices("tune").find_map(|(at, word)| {
        let before = line[..at].trim_end();
        let code = COMMENT_OPENERS.iter().find_map(|opener| before.strip_suffix(opener))?;
        let after = &line[at + word.len()..];
        let ranges = after.trim_start_matches(|c: char| c == ':' || c.is_whitespace());
        let is_mark = ranges.len() < after.len()
            && ranges.starts_with(|c: char| c.is_ascii_digit() || "-+._[(".contains(c));
        is_mark.then_some((code, line.len() - ranges.len()))
    })?;
    let start = code.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let is_commented_out = ["//", "# ", "-- "].iter().any(|opener| start.starts_with(opener));
    (!is_commented_out).then_some((code, at))
}

/// `None` within the list stands for `_`. Words may follow the list.
fn read_ranges(mut text: &str) -> Option<Vec<Option<(Number, Number)>>> {
    let mut ranges = Vec::new();
    loop {
        if let Some(rest) = text.strip_prefix('_') {
            ranges.push(None);
            text = rest;
        } else {
            let low = number_at(text, 0)?;
            let rest = text[low.span.end..].trim_start();
            let rest = ["..=", "...", "..", "…"]
                .iter()
                .find_map(|dots| rest.strip_prefix(dots))?
                .trim_start();
            let high = number_at(rest, 0)?;
            text = &rest[high.span.end..];
            ranges.push(Some((low, high)));
        }
        match text.trim_start().strip_prefix(',').map(str::trim_start) {
            Some(rest) if rest.starts_with('_') || number_at(rest, 0).is_some() => text = rest,
            _ => return Some(ranges),
        }
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The decimal numbers, and not the digits of a name.
fn numbers_in(code: &str) -> Vec<Number> {
    let (mut numbers, mut end) = (Vec::new(), 0);
    for (at, first) in code.char_indices() {
        let follows_operand = code[..at].ends_with(|c| is_in_word(c) || ")]".contains(c));
        let is_field = code[..at].ends_with('.') && !code[..at].ends_with("..");
        let is_dots = first == '.' && code[..at].ends_with('.');
        if at >= end
            && !(follows_operand || is_field || is_dots || first == '+')
            && let Some(number) = number_at(code, at)
        {
            end = number.span.end;
            let is_other_base =
                number.value == 0.0 && code[end..].starts_with(['x', 'X', 'b', 'o']);
            numbers.extend((!is_other_base).then_some(number));
        }
    }
    numbers
}

/// It leaves out a suffix, such as the `f` of `0.5f`.
fn number_at(text: &str, start: usize) -> Option<Number> {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let past_sign = |at: usize| at + usize::from(matches!(bytes.get(at), Some(b'-' | b'+')));
    let past_digits = |mut at: usize| {
        while is_digit(at)
            || (bytes.get(at) == Some(&b'_') && at > start && is_digit(at - 1) && is_digit(at + 1))
        {
            at += 1;
        }
        at
    };
    let whole_end = past_digits(past_sign(start));
    let mut end = whole_end;
    if bytes.get(end) == Some(&b'.')
        && !bytes.get(end + 1).is_some_and(|&next| next == b'.' || next.is_ascii_alphabetic())
    {
        end = past_digits(end + 1);
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) && is_digit(past_sign(end + 1)) {
        end = past_digits(past_sign(end + 1));
    }
    let value = text[start..end].replace('_', "").parse().ok()?;
    Some(Number { span: start..end, value, has_point: end > whole_end })
}

/// `RANGE` in `const RANGE: u8 =`, `RANGE:` or `#define RANGE`.
fn assigned_name(before: &str) -> Option<&str> {
    let target = before.split(['=', ':']).next()?;
    let is_assigned = target.len() < before.len() || before.trim_start().starts_with("#define");
    let is_test = target.contains('(') || before.contains("==");
    let name = target.rsplit(|c| !is_in_word(c)).find(|word| !word.is_empty());
    name.filter(|_| is_assigned && !is_test)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(line: &str) -> String {
        let show = |mark: &Mark| {
            let name = mark.name.as_deref().unwrap_or("?");
            format!(
                "{name} {} {}..{}",
                &line[mark.span.clone()],
                mark.write(mark.low),
                mark.write(mark.high)
            )
        };
        match find_marks(line) {
            Ok(marks) => Vec::from_iter(marks.iter().map(show)).join(", "),
            Err(error) => error.summary("a"),
        }
    }

    #[test]
    fn marks_are_read_in_each_language() {
        for (line, expected) in [
            ("const RANGE = 3; // tune 1..8", "RANGE 3 1..8"),
            ("greed = 0.1 # tune 0.0..1.0, how much it risks", "greed 0.1 0.0..1.0"),
            ("const W2: f32 = .5f32; //Tune: 0 .. 1", "W2 .5 0.0..1.0"),
            ("#define BIAS -2 /* tune -5..=5 */", "BIAS -2 -5..5"),
            ("local n = 1_000 -- tune 10..5000", "n 1_000 10..5000"),
            ("(i32.const 7) ;; tune 0..9", "? 7 0..9"),
            ("  \"rate\": 1e-3, # tune 1e-4..1e-2", "rate 1e-3 0.0001..0.01"),
            ("if (z-4 > 0x10 && p.x1 == 99) // tune 1..8", "? 4 1..8"),
            ("for i in 0..5 { // tune _, 1..9", "? 5 1..9"),
            ("Equals(E, 0): Copy(Add(D, 1), D) // tune 0..23, 1..3", "? 0 0..23, ? 1 1..3"),
            ("\u{feff}é = 2\u{a0}#\u{a0}tune\u{a0}1…3\r\n", "é 2 1..3"),
            ("x = 3 // tune this later", ""),
            ("x = fortune(3) # tuned 1..8", ""),
            ("// const OLD = 3; // tune 1..8", ""),
        ] {
            assert_eq!(shown(line), expected, "{line}");
        }
    }

    #[test]
    fn a_mark_that_makes_no_sense_is_refused_at_its_place() {
        for (line, expected) in [
            ("\r\n\rx = 3 # tune 1-8", "a:3: this is not a range"),
            ("x = 3 # tune [1, 8]", "a:1: this is not a range"),
            ("// tune 1..8\nx = 3", "a:1: this line has no number to tune"),
            ("f(2, 3) // tune 1..8", "a:1: it is not clear which of this line's 2 numbers to tune"),
            ("x = 3 # tune 8..1", "a:1: the range 8..1 leaves no choice"),
            ("x = 9 # tune 1..8", "a:1: 9 is outside its range, 1..8"),
            ("x = 9 # tune 1..1e999", "a:1: this range is too large"),
        ] {
            assert_eq!(shown(line), expected);
        }
    }

    #[test]
    fn every_whole_value_has_its_own_share_of_the_positions() {
        let mark = find_marks("0 # tune -1..2").unwrap().remove(0);
        let values = [0.0, 0.24, 0.26, 0.51, 0.76, 1.0].map(|position| mark.value_at(position));
        assert_eq!(values, [-1.0, -1.0, 0.0, 1.0, 2.0, 2.0]);
        assert!(values.iter().all(|&value| mark.value_at(mark.position_of(value)) == value));
    }
}
