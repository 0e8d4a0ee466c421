//! An entry with its marked numbers left open.

use std::collections::BTreeMap;
use std::path::Path;

use hilltop_contest::Error;
use hilltop_engine::text::decode;
use hilltop_engine::{Diagnostic, Entry};

use super::marks::{Mark, find_marks};

const MAX_CONSTANTS: usize = 50;

/// Makes versions of an entry that differ in nothing but the marked numbers.
pub struct Template {
    pub(super) entry: Entry,
    /// The files that have marks, by their paths as [`Entry::parts`] gives them.
    texts: BTreeMap<String, String>,
    /// Each with its file.
    pub(super) marks: Vec<(String, Mark)>,
}

impl Template {
    /// Errors name the entry by its `origin`.
    pub fn new(entry: &Entry, origin: &str) -> Result<Self, Error> {
        let (mut texts, mut marks) = (BTreeMap::new(), Vec::new());
        let refuse = |path: &str, diagnostic| {
            let file = if path.is_empty() {
                origin.into()
            } else {
                Path::new(origin).join(path).display().to_string()
            };
            Error::InvalidMarks { file, diagnostic }
        };
        for (path, bytes) in entry.parts() {
            let Ok(decoded) = decode(bytes) else { continue };
            // Decoding changes the ends of lines, which a file in UTF-8 is to keep.
            let text = str::from_utf8(bytes).map_or(decoded.text, Into::into);
            let found = find_marks(&text).map_err(|diagnostic| refuse(path, diagnostic))?;
            texts.extend((!found.is_empty()).then(|| (path.to_owned(), text)));
            marks.extend(found.into_iter().map(|mark| (path.to_owned(), mark)));
        }
        let error = match marks.len() {
            0 => Diagnostic::error("no number in it is marked for tuning").with_help(
                "end a line of its source with a comment, as in `const RANGE = 3; // tune 1..8` or `greed = 0.1 # tune 0.0..1.0`",
            ),
            1..=MAX_CONSTANTS => return Ok(Self { entry: entry.clone(), texts, marks }),
            count => Diagnostic::error(format!("{count} numbers are marked for tuning, and the limit is {MAX_CONSTANTS}")),
        };
        Err(refuse("", error))
    }

    /// The entry with one of `values` for each mark, in the order of its files and lines.
    pub fn fill(&self, values: &[f64]) -> Entry {
        let mut texts = self.texts.clone();
        for ((path, mark), &value) in self.marks.iter().zip(values).rev() {
            let Some(text) = texts.get_mut(path).filter(|_| value != mark.value) else { continue };
            // `a--1` would be another operator.
            let gap =
                if value < 0.0 && text[..mark.span.start].ends_with(['-', '<']) { " " } else { "" };
            text.replace_range(mark.span.clone(), &format!("{gap}{}", mark.write(value)));
        }
        let (entry, mut changed) =
            (&self.entry, texts.into_iter().map(|(path, text)| (path, text.into_bytes())));
        if entry.files().is_empty() {
            let stem =
                Path::new(entry.file_name()).file_stem().unwrap_or_default().to_string_lossy();
            let (_, bytes) = changed.next().unwrap_or_default();
            return Entry::new(&stem, entry.extension(), bytes).renamed(entry.name());
        }
        let files = entry.files().clone().into_iter().chain(changed);
        Entry::folder(entry.name(), files.collect(), entry.home().map(Into::into))
    }

    pub(super) fn each_mark(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().map(|(_, mark)| mark)
    }

    pub(super) fn values_at(&self, point: &[f64]) -> Vec<f64> {
        self.each_mark().zip(point).map(|(mark, &position)| mark.value_at(position)).collect()
    }

    pub(super) fn original_values(&self) -> Vec<f64> {
        self.each_mark().map(|mark| mark.value).collect()
    }

    pub(super) fn point_of(&self, values: &[f64]) -> Vec<f64> {
        self.each_mark().zip(values).map(|(mark, &value)| mark.position_of(value)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_numbers_that_differ_are_written() {
        let source =
            "\u{feff}a = 1.50 # tune 0..2\r\nb = c-1 # tune -3..3\r\nd = 2f # tune 0.0..4.0";
        let files = [("bot.toml", "run = 'x'"), ("data", "\0 1 # tune 0..2"), ("src/a", source)];
        let entry = Entry::folder(
            "Mine",
            files.map(|(path, text)| (path.into(), text.into())).into(),
            None,
        );
        let template = Template::new(&entry, "Mine").unwrap();
        assert_eq!(template.fill(&template.original_values()), entry);
        let filled = template.fill(&[1.5, -2.0, 3.0]);
        assert_eq!(
            filled.files()["src/a"],
            source.replace("c-1", "c- -2").replace("2f", "3.0f").as_bytes()
        );
        assert_eq!(filled.files()["data"], entry.files()["data"]);
    }
}
