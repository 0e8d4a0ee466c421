//! Chooses the code block that is the entry.

use std::collections::HashSet;

use crate::caption::{self, Caption, Role};
use crate::language::Language;
use crate::outline::{Block, Outline};
use crate::{Accepted, content};

/// A block, with what can be told about it.
pub(crate) struct Candidate<'a> {
    index: usize,
    pub(crate) block: &'a Block,
    caption: Caption,
    /// The language that its code looks like.
    pub(crate) detected: Option<Language>,
    lines: usize,
    is_code: bool,
    /// Code, and more than a line or two beside a much longer block.
    pub(crate) is_program: bool,
}

pub(crate) struct Choice {
    pub(crate) index: usize,
    /// No other block could be the entry.
    pub(crate) is_sure: bool,
}

pub(crate) fn candidates(outline: &Outline) -> Vec<Candidate<'_>> {
    let blocks = outline.blocks.iter().zip(caption::all(outline)).enumerate();
    let mut all: Vec<_> =
        blocks.map(|(index, (block, caption))| Candidate::new(index, block, caption)).collect();
    for index in 0..all.len() {
        let is_snippet = all.iter().any(|other| all[index].is_snippet_beside(other));
        all[index].is_program = all[index].is_code && !is_snippet;
    }
    all
}

/// `stated` is the language that the host or the title gives. `next_title` is the line at which
/// a second bot begins. `all` is not empty.
pub(crate) fn choose(
    all: &[Candidate],
    accepted: Accepted,
    stated: Option<Language>,
    next_title: Option<usize>,
) -> Choice {
    let mut left: Vec<_> = all.iter().collect();
    prefer(&mut left, |it| it.is_code);
    // Beside a bot in the game's own language, a known language is that of its generator.
    prefer(&mut left, |it| !accepted.has_own_language || it.detected.is_none());
    prefer(&mut left, |it| it.is_program);
    prefer(&mut left, |it| it.caption.role != Role::Aside);
    prefer(&mut left, |it| it.caption.role != Role::Old);
    drop_excerpts(&mut left);
    prefer(&mut left, |it| it.language().is_none_or(|language| accepted.takes(language)));
    prefer(&mut left, |it| stated.is_none() || it.language().is_none() || it.language() == stated);
    // A much shorter block that is called new is a patch.
    let size = longest(&left).len();
    prefer(&mut left, |it| it.caption.role == Role::Current && it.block.code.len() * 3 >= size);
    drop_old_versions(&mut left);
    prefer(&mut left, |it| next_title.is_none_or(|line| it.block.lines_above <= line));
    prefer(&mut left, |it| !it.block.is_tucked_away && (it.lines > 5 || it.detected.is_some()));
    prefer(&mut left, |it| it.detected.is_some());
    // People put the newest code first, and an older or a second bot is of much the same size.
    let size = longest(&left).len();
    prefer(&mut left, |it| it.block.code.len() * 2 >= size);
    prefer(&mut left, |it| it.language().is_some() && !accepted.has_own_language);

    let chosen = left[0];
    let is_rival = |it: &Candidate| {
        let is_longer = it.block.code.len() > chosen.block.code.len();
        let could_play = it.is_code && it.detected.is_some() && chosen.detected.is_none();
        it.index != chosen.index && (it.is_program || could_play || it.is_code && is_longer)
    };
    Choice { index: chosen.index, is_sure: !all.iter().any(is_rival) }
}

fn longest<'a>(left: &[&Candidate<'a>]) -> &'a str {
    left.iter().map(|it| it.block.code.as_str()).max_by_key(|code| code.len()).unwrap_or_default()
}

/// An explanation repeats parts of the program.
fn drop_excerpts(left: &mut Vec<&Candidate>) {
    let whole = longest(left);
    let lines: HashSet<_> = whole.lines().map(str::trim).chain([""]).collect();
    prefer(left, |Candidate { block: Block { code, .. }, .. }| {
        code.len() * 2 > whole.len() || !code.lines().all(|line| lines.contains(line.trim()))
    });
}

/// A block with no number is version 1 if the numbers begin at 2. If they count down from it, it
/// is the newest.
fn drop_old_versions(left: &mut Vec<&Candidate>) {
    let versions: Vec<_> = left.iter().filter_map(|it| it.caption.version.clone()).collect();
    let (Some(oldest), Some(newest)) = (versions.iter().min(), versions.iter().max()) else {
        return;
    };
    let counts_down = versions[0] == *newest && !oldest.starts_with(&[2]);
    if counts_down && left[0].caption.version.is_none() {
        prefer(left, |it| it.caption.version.is_none());
    } else {
        prefer(left, |it| it.caption.version.as_ref() == Some(newest));
    }
}

/// Keeps the candidates that pass `test`, unless none does.
fn prefer(left: &mut Vec<&Candidate>, test: impl Fn(&Candidate) -> bool) {
    if left.iter().any(|it| test(it)) {
        left.retain(|it| test(it));
    }
}

impl<'a> Candidate<'a> {
    fn new(index: usize, block: &'a Block, mut caption: Caption) -> Self {
        let code = &block.code;
        if block.is_struck {
            caption.role = Role::Old;
        } else if content::is_page_script(code) {
            caption.role = Role::Aside;
        }
        let lines = code.lines().filter(|line| !line.trim().is_empty()).count();
        let is_command = block.label == Language::named("sh") && lines <= 3;
        let detected = content::language(code);
        let is_text = detected.is_none() && content::is_text(code) || content::is_output(code);
        let is_code = !is_command && !is_text && !content::is_commands(code);
        Self { index, block, caption, detected, lines, is_code, is_program: false }
    }

    /// Why this may be no entry at all, even though it is the best block.
    pub(crate) fn flaw(&self) -> Option<&'static str> {
        match self.caption.role {
            _ if !self.is_code => Some("the block does not look like a program"),
            Role::Old => Some("the block may be an old version"),
            _ => None,
        }
    }

    /// Highlighting is often left at a default, so the code itself tells more.
    fn language(&self) -> Option<Language> {
        self.detected.or(self.block.label)
    }

    fn is_snippet_beside(&self, other: &Self) -> bool {
        let is_set_aside = |it: &Self| matches!(it.caption.role, Role::Old | Role::Aside);
        // A short bot is often followed by its longer first version, or by its tests.
        let is_appendix = is_set_aside(other)
            && !is_set_aside(self)
            && (other.index > self.index || self.caption.role == Role::Current);
        let (size, other_size) = (self.block.code.len(), other.block.code.len());
        let is_small = match self.lines {
            1 => size * 2 < other_size || size < other_size && other.lines > 2,
            2 => size * 4 < other_size,
            _ => false,
        };
        // A golfed bot is one line too, and a log may pass for code.
        let is_golfed = size > 40 && self.detected.is_some() && other.language().is_none();
        other.is_code && is_small && !is_appendix && !is_golfed
    }
}
