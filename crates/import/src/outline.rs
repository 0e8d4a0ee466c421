//! An answer's HTML as a flat list of lines and code blocks, read in one pass.

use scraper::{ElementRef, Html, Node};

use crate::language::Language;

/// The parts of a stack snippet that are not its program.
const PAGE_LABELS: [&str; 2] = ["css", "html"];
const LINE_TAGS: [&str; 9] = ["p", "div", "li", "blockquote", "br", "hr", "tr", "summary", "pre"];
/// The level of a line that is not in a heading tag.
pub(crate) const PROSE: u8 = 7;

#[derive(Default)]
pub(crate) struct Outline {
    pub(crate) lines: Vec<Line>,
    pub(crate) blocks: Vec<Block>,
}

/// Text that is struck through is left out, as that is how an old name or score is shown.
pub(crate) struct Line {
    pub(crate) text: String,
    /// 1 to 6 for a heading, or else [`PROSE`].
    pub(crate) level: u8,
    /// How many bytes at the start are bold.
    pub(crate) bold: usize,
    /// In a quotation, a list or a table, where a title seldom is.
    pub(crate) is_inset: bool,
}

pub(crate) struct Block {
    pub(crate) code: String,
    /// The language that it is highlighted as.
    pub(crate) label: Option<Language>,
    pub(crate) lines_above: usize,
    pub(crate) is_struck: bool,
    /// In a quotation, a list or a collapsed stack snippet, or behind a spoiler.
    pub(crate) is_tucked_away: bool,
}

/// What a node's ancestors say about it.
#[derive(Clone, Copy, Default)]
struct Style {
    heading: Option<u8>,
    is_bold: bool,
    is_struck: bool,
    is_inset: bool,
    is_hidden: bool,
}

impl Outline {
    pub(crate) fn of(html: &Html) -> Self {
        let (mut outline, mut line) = (Self::default(), None);
        // `None` ends a line. Recursion would let deep nesting overflow the stack.
        let mut pending = vec![Some((*html.root_element(), Style::default()))];
        while let Some(next) = pending.pop() {
            let Some((node, style)) = next else {
                outline.lines.extend(line.take());
                continue;
            };
            if let Node::Text(text) = node.value() {
                Line::extend(&mut line, text, style);
            }
            let Some(element) = ElementRef::wrap(node) else { continue };
            let (name, style) = (element.value().name(), style.inside(element));
            if LINE_TAGS.contains(&name) || heading_level(name).is_some() {
                outline.lines.extend(line.take());
                pending.push(None);
            }
            if name == "pre" {
                outline.blocks.extend(Block::read(element, style, outline.lines.len()));
                continue;
            }
            // Small print in a heading is a remark, as if it were in brackets.
            if matches!(name, "sub" | "sup") && style.heading.is_some() && line.is_some() {
                Line::extend(&mut line, " | ", style);
            }
            pending.extend(node.children().rev().map(|child| Some((child, style))));
        }
        outline.lines.extend(line);
        outline
    }
}

fn heading_level(tag: &str) -> Option<u8> {
    tag.strip_prefix('h')?.parse().ok().filter(|level| (1..PROSE).contains(level))
}

impl Style {
    fn inside(self, element: ElementRef) -> Self {
        let (tag, name) = (element.value(), element.value().name());
        let hides = name == "details"
            || tag.attr("data-hide") == Some("true")
            || tag.classes().any(|class| class == "spoiler");
        Self {
            heading: heading_level(name).or(self.heading),
            is_bold: self.is_bold || matches!(name, "b" | "strong"),
            is_struck: self.is_struck || matches!(name, "s" | "strike" | "del"),
            is_inset: self.is_inset || matches!(name, "blockquote" | "li" | "table"),
            is_hidden: self.is_hidden || hides,
        }
    }
}

impl Line {
    fn extend(line: &mut Option<Self>, text: &str, style: Style) {
        let text = if line.is_none() { text.trim_start() } else { text };
        if style.is_struck || text.is_empty() {
            return;
        }
        // Old posts have "#Name", which Markdown no longer turns into a heading.
        let marks =
            if line.is_none() { text.len() - text.trim_start_matches('#').len() } else { 0 };
        let line = line.get_or_insert_with(|| Self {
            text: String::new(),
            level: style.heading.or(heading_level(&format!("h{marks}"))).unwrap_or(PROSE),
            bold: 0,
            is_inset: style.is_inset,
        });
        let is_opening = style.is_bold && line.bold == line.text.len();
        line.text.push_str(&text[marks..]);
        if is_opening {
            line.bold = line.text.len();
        }
    }
}

impl Block {
    fn read(element: ElementRef, style: Style, lines_above: usize) -> Option<Self> {
        let label = (element.descendent_elements().flat_map(|part| part.value().classes()))
            .find_map(|class| class.strip_prefix("lang-").or(class.strip_prefix("language-")));
        let mut code: String = element.text().collect();
        if code.trim().is_empty() || label.is_some_and(|label| PAGE_LABELS.contains(&label)) {
            return None;
        }
        if !code.ends_with('\n') {
            code.push('\n');
        }
        let (is_struck, is_tucked_away) = (style.is_struck, style.is_hidden || style.is_inset);
        let label = label.and_then(Language::named).map(Language::as_text);
        Some(Self { code, label, lines_above, is_struck, is_tucked_away })
    }
}
