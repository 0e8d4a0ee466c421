//! Tells when two URLs are one entry, without keeping their queries.

use url::Url;

use crate::words;

/// A parameter with one of these words in its name grants access, and may change at any time.
const CREDENTIALS: &str = "token key apikey rlkey accesstoken authtoken secret password passwd \
                           pass pwd auth authorization jwt sig signature hmac credential \
                           credentials expires expiry session sessionid nonce policy amz goog \
                           awsaccesskeyid";
/// The times and scopes that come with a `sig` in Azure's links.
const SIGNED_FIELDS: &str = "se st sp sv sr spr skoid sktid skt ske sks skv";
/// The endings of a server's own programs, which say nothing about the file that they send.
pub(crate) const SERVER_ENDINGS: &str = "php asp aspx jsp cgi";
const COMMIT_LENGTH: usize = 40;

/// A hash of the parameters that choose what `url` serves, if it has any.
pub(crate) fn query_hash(url: &Url) -> Option<String> {
    let is_signed = url.query_pairs().any(|(name, _)| name == "sig");
    let is_credential = |name: &str| {
        words::of(name).iter().any(|word| words::is_in(CREDENTIALS, word))
            || ["Token", "Key", "Secret"].iter().any(|end| name.ends_with(end))
            || is_signed && words::is_in(SIGNED_FIELDS, name)
    };
    let mut pairs: Vec<_> = url.query_pairs().filter(|(name, _)| !is_credential(name)).collect();
    // In "/download?token=…" only the token tells one file from the next.
    if pairs.is_empty() && !names_a_file(url) {
        pairs.extend(url.query_pairs());
    }
    pairs.sort();
    let bytes = serde_json::to_vec(&pairs).expect("the pairs are only text");
    (!pairs.is_empty()).then(|| blake3::hash(&bytes).to_hex()[..16].into())
}

fn names_a_file(url: &Url) -> bool {
    let path = path(url);
    let ending = path.last().and_then(|last| Some(last.rsplit_once('.')?.1));
    path.len() > 1 && path.contains(&"raw")
        || ending.is_some_and(|it| !words::is_in(SERVER_ENDINGS, it))
}

/// The same for each revision of a file, and for each credential that opens it.
pub(crate) fn identity(link: &str, query_hash: Option<&str>) -> String {
    let place = Url::parse(link).map_or_else(|_| link.into(), |url| without_revision(&url));
    query_hash.map_or(place.clone(), |hash| format!("{place}#{hash}"))
}

/// Whether two links may be to one file: they differ only in their queries and revisions, or one
/// is a gist's `/raw` and the other is a file in that gist.
pub(crate) fn is_alike(one: &str, other: &str) -> bool {
    let (one, other) = (identity(one, None), identity(other, None));
    let holds =
        |gist: &str, file: &str| gist.ends_with("/raw") && file.starts_with(&format!("{gist}/"));
    one == other || holds(&one, &other) || holds(&other, &one)
}

fn without_revision(url: &Url) -> String {
    let path = path(url);
    if matches!(url.domain(), Some("gist.github.com" | "gist.githubusercontent.com")) {
        // The owner's name is optional, and may change.
        let id = path.iter().position(|&part| part == "raw").and_then(|raw| raw.checked_sub(1));
        return format!("https://gist.github.com/{}", path[id.unwrap_or(0)..].join("/"));
    }
    format!("{}/{}", url.origin().ascii_serialization(), path.join("/"))
}

/// The parts of the path, less a commit where a gist or a repository puts one.
pub(crate) fn path(url: &Url) -> Vec<&str> {
    let mut parts: Vec<_> = url.path().split('/').filter(|part| !part.is_empty()).collect();
    let is_hex = |part: &str| part.len() >= 4 && part.bytes().all(|it| it.is_ascii_hexdigit());
    let is_commit = |at: &usize| {
        let is_whole = parts[*at].len() == COMMIT_LENGTH;
        is_hex(parts[*at])
            && match parts[..*at] {
                [.., gist, "raw"] if is_hex(gist) => true,
                [_, _, .., "raw"] | [_, _, .., "raw", "commit"] => is_whole,
                [_, _] => is_whole && url.domain() == Some("raw.githubusercontent.com"),
                _ => false,
            }
    };
    if let Some(at) = (0..parts.len()).find(is_commit) {
        parts.remove(at);
    }
    parts
}

/// `text`, which need not be a valid URL, without what could be a password or a query.
pub(crate) fn redact(text: &str) -> String {
    if let Some(url) = Url::parse(text).ok().filter(Url::has_host) {
        return hilltop_credits::public_url(&url);
    }
    let (scheme, rest) = text.split_at(text.find("://").map_or(0, |at| at + "://".len()));
    let before_query = |text: &str| text.split(['?', '#']).next().unwrap_or_default().to_owned();
    match rest.rsplit_once('@') {
        // Either a password holds a "?" or a query holds an "@", so no part is safe to show.
        Some((user, _)) if user.contains(['?', '#']) => before_query(&format!("{scheme}…")),
        Some((_, place)) => before_query(&format!("{scheme}{place}")),
        None => before_query(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn identity_of(text: &str) -> String {
        let url = Url::parse(&text.replace("REV", &"c0ffee12".repeat(5))).unwrap();
        identity(&hilltop_credits::public_url(&url), query_hash(&url).as_deref())
    }

    #[test]
    fn revisions_and_credentials_make_no_new_entry() {
        for (one, other) in [
            (
                "https://gist.github.com/ab12/raw",
                "https://gist.githubusercontent.com/zo/ab12/raw/REV/",
            ),
            (
                "https://example.org/zo/ab12/raw/a.js",
                "https://example.org/zo/ab12/raw/c0ffee1/a.js",
            ),
            (
                "https://example.org/zo/bots/-/raw/a.js",
                "https://example.org/zo/bots/-/raw/REV/a.js",
            ),
            ("https://example.org/a?id=1&v=2&private_token=x", "https://example.org/a?v=2&id=1"),
            ("https://example.org/a.js?X-Amz-Date=1", "https://example.org/a.js?sig=x&se=2"),
        ] {
            assert_eq!(identity_of(one), identity_of(other));
        }
    }

    #[test]
    fn other_files_and_other_queries_do() {
        for (one, other) in [
            (
                "https://gist.github.com/ab12/raw/REV/a.js",
                "https://gist.github.com/ab12/raw/REV/b.js",
            ),
            ("https://example.org/paste/raw/REV", "https://example.org/paste/raw"),
            ("https://example.org/a?author=1", "https://example.org/a?author=2"),
            ("https://example.org/a?1", "https://example.org/a?2"),
            ("https://example.org/get.php?token=1", "https://example.org/get.php?token=2"),
        ] {
            assert_ne!(identity_of(one), identity_of(other));
        }
    }
}
