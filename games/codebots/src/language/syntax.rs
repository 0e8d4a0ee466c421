//! Parses half a line into nested calls, before any name has a meaning.

use std::ops::Range;

use winnow::combinator::{opt, separated};
use winnow::error::{ErrMode, ParserError};
use winnow::stream::{LocatingSlice, Location};
use winnow::token::take_while;
use winnow::{ModalResult, Parser};

const MAX_NESTING: usize = 64;

type Input<'a> = LocatingSlice<&'a str>;

/// A word or number, and the operands in brackets after it.
#[derive(Debug)]
pub(crate) struct Term<'a> {
    pub(crate) word: &'a str,
    pub(crate) operands: Option<Vec<Term<'a>>>,
    pub(super) span: Range<usize>,
}

impl Term<'_> {
    pub(super) fn word_span(&self) -> Range<usize> {
        self.span.start..self.span.start + self.word.len()
    }
}

#[derive(Debug)]
pub(crate) struct SyntaxError {
    cause: Cause,
    pub(super) span: Range<usize>,
}

/// It is not yet a message, as the parser makes and drops an error for each optional part that is absent.
#[derive(Debug)]
enum Cause {
    Expected { what: &'static str, found: Option<char> },
    Unopened,
    Unclosed,
    TooDeep,
}

impl SyntaxError {
    fn expected(what: &'static str, input: &Input) -> Self {
        let (at, found) = (input.current_token_start(), input.chars().next());
        Self {
            cause: Cause::Expected { what, found },
            span: at..at + found.map_or(0, char::len_utf8),
        }
    }

    pub(super) fn message(&self) -> String {
        match self.cause {
            Cause::Expected { what, found: None } => format!("expected {what}, found nothing"),
            Cause::Expected { what, found: Some(next) } if next.is_ascii_graphic() => {
                format!("expected {what}, found `{next}`")
            }
            Cause::Expected { what, found: Some(next) } => {
                format!("expected {what}, found `{next}` (U+{:04X})", next as u32)
            }
            Cause::Unopened => "this `)` closes nothing".into(),
            Cause::Unclosed => "this `(` is never closed".into(),
            Cause::TooDeep => format!("brackets are nested more than {MAX_NESTING} deep"),
        }
    }
}

impl<'a> ParserError<Input<'a>> for SyntaxError {
    type Inner = Self;

    fn from_input(input: &Input<'a>) -> Self {
        Self::expected("a name or a number", input)
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

/// `text` holds no white space.
pub(crate) fn parse(text: &str) -> Result<Term<'_>, SyntaxError> {
    let mut input = Input::new(text);
    let term = term(&mut input, 0)
        .map_err(|error| error.into_inner().unwrap_or_else(|_| SyntaxError::from_input(&input)))?;
    match input.chars().next() {
        None => Ok(term),
        Some(')') => {
            Err(SyntaxError { cause: Cause::Unopened, span: term.span.end..term.span.end + 1 })
        }
        Some(_) => Err(SyntaxError::expected("`:` or the end of the line", &input)),
    }
}

fn term<'a>(input: &mut Input<'a>, depth: usize) -> ModalResult<Term<'a>, SyntaxError> {
    let start = input.current_token_start();
    let letters = take_while(1.., |c: char| c.is_ascii_alphanumeric() || c == '_');
    let word = (opt(winnow::token::one_of(['-', '+'])), letters).take().parse_next(input);
    let word = word.map_err(ErrMode::cut)?;
    let bracket = opt('('.span()).parse_next(input)?;
    let operands = bracket.map(|bracket| operands(input, bracket, depth + 1)).transpose()?;
    Ok(Term { word, operands, span: start..input.previous_token_end() })
}

fn operands<'a>(
    input: &mut Input<'a>,
    bracket: Range<usize>,
    depth: usize,
) -> ModalResult<Vec<Term<'a>>, SyntaxError> {
    let refuse = |cause| Err(ErrMode::Cut(SyntaxError { cause, span: bracket }));
    if depth > MAX_NESTING {
        return refuse(Cause::TooDeep);
    }
    let operands = if input.is_empty() || input.starts_with(')') {
        Vec::new()
    } else {
        separated(1.., |input: &mut Input<'a>| term(input, depth), ',').parse_next(input)?
    };
    match opt(')').parse_next(input)? {
        Some(_) => Ok(operands),
        None if input.is_empty() => refuse(Cause::Unclosed),
        None => Err(ErrMode::Cut(SyntaxError::expected("`,` or `)`", input))),
    }
}
