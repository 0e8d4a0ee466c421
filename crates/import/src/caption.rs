//! What the text above a code block says that the block is.

use crate::outline::{Line, Outline, PROSE};
use crate::{content, words};

const FILLER: &str = "a an and are as below for here how i in is it its kept my now of s so some \
                      the this to was you can";
const OLD: &str = "old older previous previously prior original originally earlier former \
                   obsolete deprecated outdated superseded legacy initial retired archive \
                   archived history posterity buggy broken";
const OLD_PHRASES: [&str; 5] =
    ["used to", "for posterity", "for reference", "no longer used", "do not use"];
const CURRENT: &str = "current latest new newer newest update updated edit final fixed fix \
                       improved better revised rewrite rewritten";
const ASIDE: &str = "usage run running compile build invoke command example examples sample test \
                     tests testing tester harness controller generator generate result results \
                     output log logs scores scoreboard leaderboard standings visualiser \
                     visualizer demo pseudocode";
const PLAIN: &str = "code source bot entry submission program implementation full complete";
const VERSION: &str = "version versions attempt revision try one script";
/// After one of these, a sentence only compares the block with an old version.
const COMPARISONS: &str = "beat beats than unlike from over on upon against instead replace \
                           replaces like with fixes improves";
/// No caption is longer, and the end of a paragraph is what introduces a block.
const MAX_LENGTH: usize = 300;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Plain,
    Current,
    Old,
    /// An example, a tool or some output.
    Aside,
}

#[derive(Clone, Default)]
pub(crate) struct Caption {
    pub(crate) role: Role,
    /// `[1, 2]` for "v1.2".
    pub(crate) version: Option<Vec<u32>>,
}

/// One for each block. A heading speaks for its whole section, and a sentence for the next block.
pub(crate) fn all(outline: &Outline) -> Vec<Caption> {
    let mut sections: Vec<(u8, Caption)> = Vec::new();
    let (mut read, mut captions) = (0, Vec::new());
    for block in &outline.blocks {
        let mut lead: Option<&Line> = None;
        for (index, line) in outline.lines.iter().enumerate().take(block.lines_above).skip(read) {
            let is_heading = line.level < PROSE || line.bold >= line.text.trim_end().len();
            lead = (!is_heading).then_some(line);
            if is_heading {
                sections.retain(|&(level, _)| level < line.level);
                let mut caption = innermost(&sections).under(&line.text, Form::Heading);
                // A bot may be called "Test Bot".
                if index == 0 && caption.role == Role::Aside {
                    caption.role = Role::Plain;
                }
                sections.push((line.level, caption));
            }
        }
        read = block.lines_above;
        let mut caption = innermost(&sections);
        if let Some(Line { text, .. }) = lead {
            let introduces = text.trim_end().ends_with(':');
            // Text in lower case may only finish a sentence about the block before.
            if introduces || !text.starts_with(char::is_lowercase) {
                caption = caption.under(text, if introduces { Form::Lead } else { Form::Remark });
            }
        }
        let comment = content::opening_comment(&block.code).unwrap_or_default();
        if role(comment, Form::Remark) == Some(Role::Old) {
            caption.role = Role::Old;
        }
        captions.push(caption);
    }
    captions
}

/// How directly some text speaks of the block below it.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Heading,
    /// It ends in a colon.
    Lead,
    /// It may be about anything, so only a bare label counts.
    Remark,
}

fn innermost(sections: &[(u8, Caption)]) -> Caption {
    sections.last().map(|(_, caption)| caption.clone()).unwrap_or_default()
}

impl Caption {
    /// This caption, as `text` amends it.
    fn under(self, text: &str, form: Form) -> Self {
        let text = text.trim_end().trim_end_matches([':', '.', '!']);
        let text = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_LENGTH))..];
        let sentence = text.rsplit(". ").next().unwrap_or(text);
        let clauses = sentence.rsplit([',', ';', ':', '(', ')', '[', ']', '|', '–', '—']);
        let clauses = clauses.flat_map(|clause| clause.rsplit(" - "));
        // The last clause is the nearest to the block.
        let mut roles = (clauses.filter(|clause| !clause.trim().is_empty()).enumerate())
            .filter_map(|(index, clause)| {
                role(clause, if index > 0 && form == Form::Lead { Form::Remark } else { form })
            });
        let role = match roles.next() {
            // "Code:" under "Old version" is still the old code.
            Some(Role::Plain) if self.role != Role::Aside => roles.next().unwrap_or(self.role),
            role => role.unwrap_or(self.role),
        };
        let is_label = form != Form::Remark || words::of(sentence).len() <= 3;
        Self { role, version: version(sentence).filter(|_| is_label).or(self.version) }
    }
}

fn role(clause: &str, form: Form) -> Option<Role> {
    let mut words = words::of(clause);
    if words.iter().any(|word| word == "above") {
        return None;
    } else if form != Form::Remark && mentions_old_code(&words) {
        return Some(Role::Old);
    }
    words.retain(|word| !words::is_in(FILLER, word) && !words::is_number(word));
    let (first, rest) = words.split_first()?;
    let is_general = |word: &String| {
        [OLD, CURRENT, ASIDE, PLAIN, VERSION].iter().any(|list| words::is_in(list, word))
    };
    // "Old Faithful" is a name.
    if form != Form::Lead && !rest.iter().all(is_general) {
        return None;
    }
    match (first.as_str(), rest) {
        ("before", []) => Some(Role::Old),
        ("after", []) => Some(Role::Current),
        ("use", [.., last]) if last == "instead" => Some(Role::Current),
        _ if mentions_old_code(&words) => Some(Role::Old),
        _ => {
            [(OLD, Role::Old), (CURRENT, Role::Current), (ASIDE, Role::Aside), (PLAIN, Role::Plain)]
                .into_iter()
                .find_map(|(list, role)| words::is_in(list, first).then_some(role))
        }
    }
}

/// True of "I have kept the old code", but not of "It beats the old code".
fn mentions_old_code(words: &[String]) -> bool {
    let is_comparison =
        |word: &String| words::is_in(COMPARISONS, word) || words::is_in(CURRENT, word);
    let words = &words[..words.iter().position(is_comparison).unwrap_or(words.len())];
    let is_old_code = |pair: &[String]| {
        (words::is_in(OLD, &pair[0]) || pair[0] == "first")
            && (words::is_in(PLAIN, &pair[1]) || words::is_in(VERSION, &pair[1]))
    };
    let text = format!(" {} ", words.join(" "));
    words.windows(2).any(is_old_code)
        || OLD_PHRASES.iter().any(|it| text.contains(&format!(" {it} ")))
}

fn version(text: &str) -> Option<Vec<u32>> {
    let text = text.to_lowercase().replace("version ", "v");
    text.split(|c: char| !c.is_alphanumeric() && c != '.').find_map(|word| {
        let number = word.strip_prefix('v')?.trim_matches('.');
        number.split('.').map(|part| part.parse().ok()).collect()
    })
}
