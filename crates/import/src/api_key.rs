//! A key to the Stack Exchange API, which is never shown.

use std::fmt;

use url::form_urlencoded;

/// A key to the Stack Exchange API, which raises its daily quota. `Debug` does not show it.
#[derive(Clone)]
pub struct ApiKey(String);

impl ApiKey {
    /// `None` if `text` is blank, as a variable that is set to nothing is.
    pub fn new(text: &str) -> Option<Self> {
        Some(text.trim()).filter(|text| !text.is_empty()).map(|text| Self(text.into()))
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }

    /// A server may quote the request in its complaint.
    pub(crate) fn hide_in(&self, text: &str) -> String {
        let escaped: String = form_urlencoded::byte_serialize(self.0.as_bytes()).collect();
        text.replace(&escaped, "…").replace(&self.0, "…")
    }
}

impl fmt::Debug for ApiKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("ApiKey(…)")
    }
}
