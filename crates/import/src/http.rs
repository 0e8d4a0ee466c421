//! GET requests, bounded in time and size.

use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::http::StatusCode;
use ureq::tls::TlsConfig;
use url::{Host, Url};

use crate::compression::read_at_most;

const MAX_REDIRECTS: u32 = 5;

pub(crate) struct Reply {
    pub(crate) status: StatusCode,
    pub(crate) is_web_page: bool,
    /// ureq undoes a declared gzip encoding, and leaves any other.
    pub(crate) is_encoded: bool,
    pub(crate) body: Vec<u8>,
}

/// The error is a cause, for the caller to put a place to.
pub(crate) fn get(url: &Url, largest: u64, timeout: Duration) -> Result<Reply, String> {
    let explain = |error| match error {
        ureq::Error::Timeout(_) => format!("there was no full reply within {timeout:?}"),
        ureq::Error::Io(error) => error.to_string(),
        error => error.to_string(),
    };
    let mut response = agent(url, timeout).get(url.as_str()).call().map_err(explain)?;
    let encoding = response.headers().get("content-encoding");
    Ok(Reply {
        status: response.status(),
        is_encoded: encoding.is_some_and(|encoding| encoding != "identity"),
        is_web_page: response.body().mime_type() == Some("text/html"),
        // ureq's own limit counts the bytes before they are unpacked.
        body: read_at_most(response.body_mut().as_reader(), largest)
            .map_err(|error| explain(error.into()))?,
    })
}

fn agent(url: &Url, timeout: Duration) -> Agent {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange; entries are public")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
        .https_only(url.scheme() == "https")
        .timeout_global(Some(timeout))
        .max_redirects(MAX_REDIRECTS)
        .http_status_as_error(false)
        .accept_encoding("gzip, deflate")
        .user_agent(concat!("hilltop/", env!("CARGO_PKG_VERSION")));
    // A proxy's loopback is not ours.
    if is_loopback(url) { config.proxy(None) } else { config }.build().new_agent()
}

fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(domain) => domain == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}

/// `base` with `path` added, whether or not it ends in a slash.
pub(crate) fn below(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    url
}
