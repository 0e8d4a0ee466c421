//! Finds an answer's heading, and tells the entry's name in it from its language.

use scraper::{ElementRef, Node};

use crate::language::Language;

const SEPARATORS: [&str; 11] = [",", "(", ")", "[", "]", "|", ":", " - ", " -- ", "–", "—"];
/// Words that are set in bold to begin a remark.
const REMARKS: [&str; 6] = ["edit", "update", "updated", "note", "warning", "disclaimer"];

pub(crate) struct Heading {
    pub(crate) name: String,
    pub(crate) language: Option<Language>,
}

impl Heading {
    /// `elements` are those above the code: a heading below it is "Explanation" or the like.
    pub(crate) fn find<'a>(elements: impl Iterator<Item = ElementRef<'a>> + Clone) -> Option<Self> {
        let title = |element: ElementRef| match element.value().name() {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Self::split(&first_line(element)),
            "p" => Self::split(&bold_line(element)?),
            _ => None,
        };
        let first_paragraph = elements.clone().find(|element| element.value().name() == "p");
        elements.filter_map(title).next().or_else(|| Self::split(&bold_opening(first_paragraph?)?))
    }

    /// Reads "Name, Language", "Language - Name", "Name (Language)" and the like.
    fn split(text: &str) -> Option<Self> {
        let text = SEPARATORS.iter().fold(text.to_owned(), |text, mark| text.replace(mark, "\n"));
        let parts: Vec<_> = text.lines().map(str::trim).filter(|part| !part.is_empty()).collect();
        // An entry may be called "Python", if nothing else could be its name.
        let name = parts.iter().position(|part| Language::named(part).is_none()).unwrap_or(0);
        let mut others = parts.iter().enumerate().filter(|&(index, _)| index != name);
        Some(Self {
            name: parts.get(name)?.to_string(),
            language: others.find_map(|(_, part)| Language::named(part)),
        })
    }
}

/// The first line of `paragraph`, if it is bold up to its end or a separator.
fn bold_line(paragraph: ElementRef) -> Option<String> {
    let (bold, line) = (bold_opening(paragraph)?, first_line(paragraph));
    let rest = line.strip_prefix(&bold)?;
    let is_separated = SEPARATORS.iter().any(|mark| rest.trim_start().starts_with(mark.trim()));
    (rest.is_empty() || is_separated).then_some(line)
}

fn bold_opening(paragraph: ElementRef) -> Option<String> {
    let is_blank = |node: &Node| node.as_text().is_some_and(|text| text.trim().is_empty());
    let first = ElementRef::wrap(paragraph.children().find(|node| !is_blank(node.value()))?)?;
    let text = matches!(first.value().name(), "b" | "strong").then(|| first_line(first))?;
    let word = text.split([' ', ':']).next()?.to_lowercase();
    (!text.ends_with(':') && !REMARKS.contains(&word.as_str())).then_some(text)
}

/// Leaves out what is struck through, which is how an old name or score is shown.
fn first_line(element: ElementRef) -> String {
    let (mut text, mut pending) = (String::new(), vec![*element]);
    while let Some(node) = pending.pop() {
        match node.value() {
            Node::Text(words) => text.push_str(words),
            Node::Element(tag) if tag.name() == "br" => text.push('\n'),
            Node::Element(tag) if matches!(tag.name(), "s" | "strike" | "del") => {}
            _ => pending.extend(node.children().rev()),
        }
    }
    text.trim().lines().next().unwrap_or_default().trim().into()
}
