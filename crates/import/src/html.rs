//! Parses strangers' HTML at a bounded cost.

use hilltop_engine::text::{printable, shorten};
use scraper::Html;

use crate::Skip;

/// A post has at most 65,536 characters, and escaping one takes up to six bytes.
const MAX_BODY_BYTES: usize = 512 << 10;
const MAX_WORDS_IN_TAGS: usize = 20_000;
/// At each tag, the parser may search or copy every open element and its attributes.
const MAX_WORK: usize = 4_000_000;

pub(crate) fn parse(body: &str) -> Result<Html, Skip> {
    if body.len() > MAX_BODY_BYTES {
        return Err(Skip::TooLarge { part: "text", largest: MAX_BODY_BYTES as u64 });
    }
    let words = most_words_in_tags(body);
    if words > MAX_WORDS_IN_TAGS || body.matches('<').count() * words > MAX_WORK {
        return Err(Skip::TooMuchMarkup);
    }
    Ok(Html::parse_fragment(body))
}

/// An upper bound on the number of elements and attributes.
fn most_words_in_tags(body: &str) -> usize {
    let words = |text: &str| {
        let is_gap = |c: char| c.is_ascii_whitespace() || "</\"'".contains(c);
        text.split(is_gap).filter(|word| !word.is_empty()).count()
    };
    let in_tag = |rest: &str| {
        let (tag, _) = rest.split_once('>')?;
        let opens_value = |quote| {
            tag.rsplit_once(quote).is_some_and(|(before, _)| before.trim_end().ends_with('='))
        };
        (!opens_value('"') && !opens_value('\'')).then(|| words(tag))
    };
    // Where the end of a tag is in doubt, any word may be an attribute.
    body.split('<').skip(1).map(in_tag).sum::<Option<usize>>().unwrap_or_else(|| words(body))
}

/// A field that the API has escaped, as one printable line of about `most` characters at most.
pub(crate) fn unescape(text: &str, most: usize) -> String {
    const MAX_ESCAPE_LENGTH: usize = "&#1114111;".len();
    let html = Html::parse_fragment(&shorten(text, most * MAX_ESCAPE_LENGTH).replace('<', "&lt;"));
    printable(&shorten(&html.root_element().text().collect::<String>(), most))
}
