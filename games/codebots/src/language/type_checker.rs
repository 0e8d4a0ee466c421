//! Gives parsed terms their meaning in an edition, and reports every one that does not fit.

use std::ops::Range;

use hilltop_engine::Diagnostic;
use hilltop_engine::text::{nearest, shorten};

use super::source::Code;
use super::syntax::Term;
use super::tree::{Action, Condition, Number, Operator, Part, Slot, Value, Variable, Whose};
use super::vocabulary::{Meaning, Role, WORDS, Word};
use super::{Findings, Quirk};
use crate::edition::Edition;
use crate::{LINES, reduce};

/// Checks one half of a line. A method that returns `None` has reported why.
pub(super) struct TypeChecker<'a, 'source> {
    pub(super) edition: Edition,
    pub(super) code: &'a Code,
    /// Where the half begins in `code`.
    pub(super) from: usize,
    pub(super) findings: &'a mut Findings<'source>,
    pub(super) inside_if: bool,
}

impl TypeChecker<'_, '_> {
    pub(super) fn action(&mut self, term: &Term) -> Option<Action> {
        match self.resolve(term, Role::Action)? {
            (Meaning::Move, _) => Some(Action::Move),
            (Meaning::Copy, [from, to]) => self.copy(from, to),
            (Meaning::If, [test, then, otherwise]) => {
                self.inside_if = true;
                let parts = (self.condition(test), self.branch(then), self.branch(otherwise));
                Some(Action::If { test: parts.0?, then: parts.1?, otherwise: parts.2? })
            }
            _ => Some(Action::Flag),
        }
    }

    fn copy(&mut self, from: &Term, to: &Term) -> Option<Action> {
        // `C` rises after the action, so this is how a program jumps to line 0.
        let restarts = from.word == "-1" && to.word.eq_ignore_ascii_case("c");
        let source = if restarts && from.operands.is_none() {
            Some(Value::Number(Number::Literal(-1)))
        } else {
            self.value(from, Role::Copyable)
        };
        let target = self.value(to, Role::Writable);
        match (source?, target?) {
            (Value::Number(from), Value::Number(Number::Variable(whose, variable))) => {
                Some(Action::CopyNumber { from, whose, variable })
            }
            (Value::Code(from), Value::Code(to)) if from.part == to.part => {
                Some(Action::CopyCode { from, to })
            }
            _ => {
                let kind = |term: &Term| {
                    Word::find(term.word).map_or("a number", |word| word.meaning.description())
                };
                let error =
                    Diagnostic::error(format!("cannot copy {} to {}", kind(from), kind(to)));
                let help = "numbers go to variables, lines to lines, and conditions to conditions";
                self.report(error.with_help(help), from.span.start..to.span.end);
                None
            }
        }
    }

    fn branch(&mut self, term: &Term) -> Option<Slot> {
        let mut slot = self.slot(term, Role::Line)?;
        if slot.whose == Whose::Opponent {
            self.report(Quirk::IfToOpponent.lint(), term.span.clone());
            if self.edition == Edition::Classic {
                slot.whose = Whose::Own;
            }
        }
        Some(slot)
    }

    pub(super) fn condition(&mut self, term: &Term) -> Option<Condition> {
        match self.resolve(term, Role::Condition)? {
            (Meaning::Start, _) => Some(Condition::Start),
            (Meaning::BotAt, [direction]) => self.number(direction).map(Condition::BotAt),
            (Meaning::Equals, [left, right]) => {
                let sides =
                    (self.value(left, Role::Comparable), self.value(right, Role::Comparable));
                Some(Condition::Equals(sides.0?, sides.1?))
            }
            (Meaning::Modified, [place]) => self.modified(term, place),
            (Meaning::Any, operands) => self.each(operands, Self::condition).map(Condition::Any),
            (Meaning::All, operands) => self.each(operands, Self::condition).map(Condition::All),
            (Meaning::Not, [operand]) => Some(Condition::Not(Box::new(self.condition(operand)?))),
            (Meaning::None, operands) => {
                self.report(Quirk::None.lint(), term.word_span());
                let mut operands = self.each(operands, Self::condition)?;
                Some(match self.edition {
                    Edition::Standard => Condition::Not(Box::new(Condition::Any(operands))),
                    Edition::Classic => {
                        operands.push(Condition::Never);
                        Condition::All(operands)
                    }
                })
            }
            _ => {
                if self.inside_if {
                    self.findings.references_in_if.push(self.span(term.span.clone()));
                }
                self.slot(term, Role::Condition).map(Condition::Follow)
            }
        }
    }

    fn modified(&mut self, term: &Term, place: &Term) -> Option<Condition> {
        let (whose, condition) = match self.value(place, Role::Writable)? {
            Value::Number(Number::Variable(whose, variable)) => {
                (whose, Condition::VariableModified(whose, variable))
            }
            Value::Code(slot @ Slot { whose: Whose::Opponent, part: Part::Action, .. }) => {
                self.report(Quirk::ModifiedOpponentLine.lint(), term.span.clone());
                return Some(match self.edition {
                    Edition::Standard => Condition::CodeModified(slot),
                    Edition::Classic => Condition::Replaced(Slot { part: Part::Condition, ..slot }),
                });
            }
            Value::Code(slot) => (slot.whose, Condition::CodeModified(slot)),
            Value::Number(_) | Value::Type(_) => unreachable!("only places are writable"),
        };
        if whose == Whose::Own && self.inside_if {
            self.report(Quirk::ModifiedInIf.lint(), term.span.clone());
        } else if whose == Whose::Own {
            self.findings.scans_own_marks = true;
        }
        Some(condition)
    }

    fn slot(&mut self, term: &Term, role: Role) -> Option<Slot> {
        match self.value(term, role)? {
            Value::Code(slot) => Some(slot),
            Value::Number(_) | Value::Type(_) => unreachable!("only code fits {role:?}"),
        }
    }

    fn number(&mut self, term: &Term) -> Option<Number> {
        match self.value(term, Role::Number)? {
            Value::Number(number) => Some(number),
            Value::Code(_) | Value::Type(_) => unreachable!("only numbers fit here"),
        }
    }

    fn value(&mut self, term: &Term, role: Role) -> Option<Value> {
        if is_literal(term.word) && Meaning::This.fits(role) {
            return self.literal(term).map(|literal| Value::Number(Number::Literal(literal)));
        }
        let number = match self.resolve(term, role)? {
            (Meaning::Code(whose, part), [line]) => {
                return Some(Value::Code(Slot { whose, part, line: self.number(line)? }));
            }
            (Meaning::Type(whose, part), [line]) => {
                self.report(Quirk::Types.lint(), term.word_span());
                return Some(Value::Type(Slot { whose, part, line: self.number(line)? }));
            }
            (Meaning::Variable(variable), _) => Number::Variable(Whose::Own, variable),
            (Meaning::OVar, [name]) => Number::Variable(Whose::Opponent, self.variable(name)?),
            (Meaning::Arithmetic(operator), operands) => {
                let mut operands = self.each(operands, Self::number)?;
                if operands.len() == 1 {
                    operands.push(Number::Literal((operator == Operator::Mult).into()));
                }
                Number::Arithmetic(operator, operands)
            }
            _ => Number::This,
        };
        Some(Value::Number(number))
    }

    fn variable(&mut self, term: &Term) -> Option<Variable> {
        match self.resolve(term, Role::Variable)? {
            (Meaning::Variable(variable), _) => Some(variable),
            (other, _) => unreachable!("{other:?} is not a variable"),
        }
    }

    fn literal(&mut self, term: &Term) -> Option<i32> {
        let text = shorten(term.word, 20);
        let (Ok(literal), None) = (term.word.parse::<i32>(), &term.operands) else {
            let message = match term.operands {
                Some(_) => format!("the number {text} takes no operands"),
                None => format!("{text} does not fit in 32 bits"),
            };
            self.report(Diagnostic::error(message), term.span.clone());
            return None;
        };
        if self.findings.source[self.span(term.word_span())].contains([' ', '\t']) {
            let warning = Diagnostic::warning(format!("spaces are ignored, so this is {literal}"));
            self.report(warning.with_help("operands are separated by commas"), term.word_span());
        }
        if !(0..LINES as i32).contains(&literal) {
            let lint = Diagnostic::lint(format!("{literal} is outside 0..23")).with_help(format!(
                "it wraps to {} when stored or used as a line, but no variable ever equals it",
                reduce(literal)
            ));
            self.report(lint, term.word_span());
        }
        Some(literal)
    }

    /// Checks all the `terms`, even after one has failed.
    fn each<T>(
        &mut self,
        terms: &[Term],
        check: fn(&mut Self, &Term) -> Option<T>,
    ) -> Option<Vec<T>> {
        let results: Vec<_> = terms.iter().map(|term| check(self, term)).collect();
        results.into_iter().collect()
    }

    /// The meaning and operands of a term that fits `role` and has the right number of them.
    fn resolve<'t>(&mut self, term: &'t Term, role: Role) -> Option<(Meaning, &'t [Term<'t>])> {
        let operands = term.operands.as_deref().unwrap_or_default();
        let (error, span) = match Word::find(term.word) {
            None if is_literal(term.word) => (misplaced(role, "a number"), term.span.clone()),
            None => (unknown_name(term.word, role), term.word_span()),
            Some(word) if !word.meaning.fits(role) => {
                (misplaced_word(role, word), term.span.clone())
            }
            Some(word) => match wrong_count(word, term) {
                Some(error) => (error, term.span.clone()),
                None => return Some((word.meaning, operands)),
            },
        };
        self.report(error, span);
        operands.iter().for_each(|operand| self.check_in_any_role(operand));
        None
    }

    /// Looks inside an operand whose role is unknown, because its call is wrong.
    fn check_in_any_role(&mut self, term: &Term) {
        let names = || WORDS.iter().map(Word::name);
        let word = Word::find(nearest(term.word, names()).unwrap_or(term.word));
        match word.map(|word| word.meaning) {
            Some(meaning) if meaning.fits(Role::Action) => drop(self.action(term)),
            Some(meaning) if meaning.fits(Role::Condition) => drop(self.condition(term)),
            _ => drop(self.value(term, Role::Comparable)),
        }
    }

    fn span(&self, span: Range<usize>) -> Range<usize> {
        self.code.span(self.from + span.start..self.from + span.end)
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic, span: Range<usize>) {
        let span = self.span(span);
        self.findings.add(diagnostic, span);
    }
}

fn is_literal(word: &str) -> bool {
    word.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit())
}

fn misplaced(role: Role, found: &str) -> Diagnostic {
    Diagnostic::error(format!("expected {}, found {found}", role.description()))
}

fn misplaced_word(role: Role, word: &Word) -> Diagnostic {
    let error = misplaced(role, word.meaning.description());
    let is_operand = matches!(role, Role::Comparable | Role::Copyable | Role::Line);
    if role == Role::Action && word.meaning.fits(Role::Condition) {
        error.with_help("a condition needs an action after it, as in `Start: Move`")
    } else if is_operand && word.meaning.fits(Role::Action) {
        error.with_help("put the action on a line of its own, and name it with `Line(n)`")
    } else if is_operand && role != Role::Line && word.meaning.fits(Role::Condition) {
        error.with_help("put the condition on a line of its own, and name it with `Cond(n)`")
    } else {
        error
    }
}

fn unknown_name(name: &str, role: Role) -> Diagnostic {
    let fitting = || WORDS.iter().filter(|word| word.meaning.fits(role)).map(Word::name);
    let help = match nearest(name, fitting()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("these may stand here: {}", fitting().collect::<Vec<_>>().join(", ")),
    };
    Diagnostic::error(format!("unknown name `{}`", shorten(name, 40))).with_help(help)
}

fn wrong_count(word: &Word, term: &Term) -> Option<Diagnostic> {
    let (name, count) = (word.name(), word.operand_count());
    let given = term.operands.as_ref().map_or(0, Vec::len);
    let message = match (*count.start(), *count.end()) {
        (_, 0) if term.operands.is_some() => format!("`{name}` takes no operands and no brackets"),
        _ if count.contains(&given) => return None,
        (1, 1) => format!("`{name}` takes 1 operand, but has {given}"),
        (1, _) => format!("`{name}` takes at least 1 operand, but has {given}"),
        (wanted, _) => format!("`{name}` takes {wanted} operands, but has {given}"),
    };
    Some(Diagnostic::error(message).with_help(format!("write `{}`", word.usage)))
}
