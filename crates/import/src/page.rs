//! Reads one reply of the Stack Exchange API.

use std::borrow::Cow;
use std::time::Duration;

use hilltop_engine::text::shorten;
use serde::Deserialize;

use crate::manifest::web_link;
use crate::pin::Pins;
use crate::{Accepted, Credit, Draft, Skip, answer, compression, html};

/// The most that the API allows.
pub(crate) const PAGE_SIZE: usize = 100;
pub(crate) const MAX_PAGE_BYTES: u64 = 16 << 20;
const MAX_LABEL_LENGTH: usize = 100;
const MAX_MESSAGE_LENGTH: usize = 300;

/// One page of a question's answers.
#[derive(Debug)]
#[non_exhaustive]
pub struct Page {
    /// In the order of the API.
    pub answers: Vec<Answer>,
    /// Whether another page follows.
    pub has_more: bool,
    /// How long to wait before the next request.
    pub backoff: Option<Duration>,
    /// How many more requests the API allows today.
    pub quota_remaining: Option<i64>,
}

/// One answer to a question.
#[derive(Debug)]
#[non_exhaustive]
pub struct Answer {
    /// `None` for a file that was fetched alone.
    pub id: Option<u64>,
    /// Whose work it is.
    pub credit: Credit,
    /// Its entry, or why it has none.
    pub draft: Result<Draft, Skip>,
}

/// Why a page has no answers.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PageError {
    /// The API replied with an error.
    #[error("the API replied {name} ({id}): {message}")]
    Refused {
        /// The error's number.
        id: u32,
        /// The error's name.
        name: String,
        /// The API's own words.
        message: String,
        /// How long it asks us to wait.
        backoff: Option<Duration>,
    },
    /// The reply is not what the API should give.
    #[error("the reply is not a page of answers: {0}")]
    Malformed(String),
}

#[derive(Deserialize)]
struct Wrapper {
    items: Option<Vec<Item>>,
    #[serde(default)]
    has_more: bool,
    backoff: Option<u64>,
    quota_remaining: Option<i64>,
    error_id: Option<u32>,
    error_name: Option<String>,
    error_message: Option<String>,
}

#[derive(Deserialize)]
struct Item {
    answer_id: u64,
    body: Option<String>,
    owner: Option<Owner>,
    content_license: Option<String>,
}

#[derive(Default, Deserialize)]
struct Owner {
    display_name: Option<String>,
    link: Option<String>,
}

/// Reads a reply, compressed or not, about the site whose domain is `site`. It does no I/O.
pub fn parse_page(bytes: &[u8], site: &str, accepted: Accepted) -> Result<Page, PageError> {
    parse_pinned(bytes, site, accepted, &Pins::default())
}

pub(crate) fn parse_pinned(
    bytes: &[u8],
    site: &str,
    accepted: Accepted,
    pins: &Pins,
) -> Result<Page, PageError> {
    let malformed =
        |cause: String| PageError::Malformed(shorten(&cause, MAX_MESSAGE_LENGTH).into());
    let json = json(bytes).map_err(malformed)?;
    let wrapper: Wrapper =
        serde_json::from_slice(&json).map_err(|error| malformed(error.to_string()))?;
    let backoff = wrapper.backoff.map(Duration::from_secs);
    if let Some(id) = wrapper.error_id {
        let [name, message] = [wrapper.error_name, wrapper.error_message]
            .map(|text| html::unescape(&text.unwrap_or_default(), MAX_MESSAGE_LENGTH));
        return Err(PageError::Refused { id, name, message, backoff });
    }
    let items = wrapper.items.ok_or_else(|| malformed("it has no `items`".into()))?;
    if items.len() > PAGE_SIZE {
        return Err(malformed(format!("it has more than {PAGE_SIZE} items")));
    }
    Ok(Page {
        answers: items.into_iter().map(|item| item.into_answer(site, accepted, pins)).collect(),
        has_more: wrapper.has_more,
        backoff,
        quota_remaining: wrapper.quota_remaining,
    })
}

/// Early errors come uncompressed, and so does all that a proxy or ureq has unpacked.
fn json(bytes: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    if bytes.len() as u64 > MAX_PAGE_BYTES {
        Err(format!("it has more than {MAX_PAGE_BYTES} bytes, which is the limit"))
    } else if str::from_utf8(bytes).is_ok() {
        Ok(bytes.into())
    } else {
        compression::unpack(bytes, MAX_PAGE_BYTES).map(Cow::from).map_err(|error| error.to_string())
    }
}

impl Item {
    fn into_answer(self, site: &str, accepted: Accepted, pins: &Pins) -> Answer {
        let owner = self.owner.unwrap_or_default();
        let label = |text: String| html::unescape(&text, MAX_LABEL_LENGTH);
        let credit = Credit {
            author: owner.display_name.map(label),
            author_link: owner.link.as_deref().and_then(web_link),
            link: format!("https://{site}/a/{}", self.answer_id),
            licence: self.content_license.map(label),
        };
        let pinned = pins.of(&credit.link, Some(self.answer_id));
        let draft = self
            .body
            .ok_or(Skip::NoBody)
            .and_then(|body| answer::draft(self.answer_id, &body, &pinned, accepted));
        Answer { id: Some(self.answer_id), credit, draft }
    }
}
