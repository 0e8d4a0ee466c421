//! What the SOURCE argument names.

use hilltop_engine::text::shorten;
use url::Url;

use crate::{Error, PASTEBIN, address};

const MAX_SOURCE_LENGTH: usize = 2000;
const MAX_PASTE_ID_LENGTH: usize = 32;
const STACK_EXCHANGE_DOMAINS: [&str; 7] = [
    "stackexchange.com",
    "stackoverflow.com",
    "superuser.com",
    "serverfault.com",
    "askubuntu.com",
    "stackapps.com",
    "mathoverflow.net",
];

#[derive(Debug)]
pub(crate) enum Source {
    Question(Question),
    Paste(String),
    File(Url),
}

#[derive(Debug)]
pub(crate) struct Question {
    /// The site's domain, which the API takes in place of its short name.
    pub(crate) site: String,
    pub(crate) id: u64,
}

impl Question {
    pub(crate) fn link(&self) -> String {
        format!("https://{}/q/{}", self.site, self.id)
    }
}

impl Source {
    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        Self::recognise(text).map_err(|cause| Error::Source {
            given: shorten(&address::redact(text), 200).into(),
            cause,
        })
    }

    fn recognise(text: &str) -> Result<Self, &'static str> {
        if text.len() > MAX_SOURCE_LENGTH {
            return Err("it is too long for a URL");
        }
        if let Some(id) = text.strip_prefix("pastebin:") {
            return Self::paste(id);
        }
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("a source is an http or https URL, or pastebin:ID")?;
        let host = url.domain().unwrap_or_default().trim_start_matches("www.");
        let path: Vec<_> = url.path().split('/').filter(|part| !part.is_empty()).collect();
        match path[..] {
            ["questions" | "q", id, ..] if is_stack_exchange(host) => {
                let id = id.parse().map_err(|_| "the question's number is missing")?;
                Ok(Self::Question(Question { site: host.into(), id }))
            }
            _ if is_stack_exchange(host) => {
                Err("give the URL of a question, which has /questions/NUMBER or /q/NUMBER")
            }
            [id] | ["raw", id] if host == "pastebin.com" => Self::paste(id),
            _ => Ok(Self::File(url)),
        }
    }

    fn paste(id: &str) -> Result<Self, &'static str> {
        let is_id = (1..=MAX_PASTE_ID_LENGTH).contains(&id.len())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_id.then(|| Self::Paste(id.into())).ok_or("a paste's ID is up to 32 letters and digits")
    }

    /// The same for every way of writing the source, and free of passwords and queries.
    pub(crate) fn link(&self) -> String {
        match self {
            Self::Question(question) => question.link(),
            Self::Paste(id) => format!("{PASTEBIN}/{id}"),
            Self::File(url) => hilltop_credits::public_url(url),
        }
    }

    /// The whole URL of a file, which may hold secrets.
    pub(crate) fn url(&self) -> Option<&Url> {
        if let Self::File(url) = self { Some(url) } else { None }
    }

    /// The identity of the entry at `link`, which came from this source.
    pub(crate) fn identity(&self, link: &str) -> String {
        address::identity(link, self.url().and_then(address::query_hash).as_deref())
    }
}

fn is_stack_exchange(host: &str) -> bool {
    let mut subdomains =
        STACK_EXCHANGE_DOMAINS.iter().filter_map(|domain| host.strip_suffix(domain));
    subdomains.any(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_source_gives_one_link() {
        let question = "https://codegolf.stackexchange.com/q/7";
        for (given, link) in [
            ("https://codegolf.stackexchange.com/questions/7/hill?tab=votes#8", question),
            ("http://CodeGolf.stackexchange.com/q/7/1234", question),
            ("https://www.stackoverflow.com/questions/7", "https://stackoverflow.com/q/7"),
            (
                "https://notstackexchange.com/questions/7",
                "https://notstackexchange.com/questions/7",
            ),
            ("pastebin:aB3", "https://pastebin.com/aB3"),
            ("http://pastebin.com/raw/aB3", "https://pastebin.com/aB3"),
            ("https://me:secret@example.org/a.js?token=secret#top", "https://example.org/a.js"),
        ] {
            assert_eq!(Source::parse(given).unwrap().link(), link);
        }
    }

    #[test]
    fn a_refusal_repeats_no_secret() {
        for given in [
            "ftp://me:secret@example.org/a.js?token=secret",
            "https://me:secret@example.org:port/a.js?token=secret",
            "example.org/a.js?token=secret",
            "https://codegolf.stackexchange.com/a/7?key=secret",
            &format!("https://example.org/a.js?token={}", "secret".repeat(500)),
        ] {
            assert!(!Source::parse(given).unwrap_err().to_string().contains("secret"), "{given}");
        }
    }

    #[test]
    fn other_sources_are_refused_with_the_cause() {
        for (given, cause) in [
            ("bots/a.js", "http or https"),
            ("file:///a.js", "http or https"),
            ("pastebin:", "letters and digits"),
            ("pastebin:../a", "letters and digits"),
            ("https://codegolf.stackexchange.com/a/7", "URL of a question"),
            ("https://codegolf.stackexchange.com/questions/tagged/hill", "number is missing"),
            (&"a".repeat(3000), "too long"),
        ] {
            assert!(Source::parse(given).unwrap_err().to_string().contains(cause), "{given}");
        }
    }
}
