//! GET requests, bounded in time and size.

use std::env;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use ureq::http::{Response, StatusCode};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};
use url::{Host, Url};

use crate::compression::read_at_most;

const MAX_REDIRECTS: u32 = 5;
/// In the order in which ureq reads them.
const PROXY_VARIABLES: [&str; 6] =
    ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

/// The system's certificates, and Mozilla's in case those are missing or out of date.
static ROOTS: LazyLock<RootCerts> = LazyLock::new(|| {
    let system = rustls_native_certs::load_native_certs().certs;
    let all = system.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    all.map(|der| Certificate::from_der(der).to_owned()).into()
});

pub(crate) struct Reply {
    pub(crate) status: StatusCode,
    pub(crate) is_web_page: bool,
    /// ureq undoes a declared gzip encoding, and leaves any other.
    pub(crate) is_encoded: bool,
    pub(crate) body: Vec<u8>,
}

/// The error is a cause, for the caller to put a place to.
pub(crate) fn get(url: &Url, largest: u64, timeout: Duration) -> Result<Reply, String> {
    let mut response = follow(url, timeout)?;
    let encoding = response.headers().get("content-encoding");
    Ok(Reply {
        status: response.status(),
        is_encoded: encoding.is_some_and(|encoding| encoding != "identity"),
        is_web_page: response.body().mime_type() == Some("text/html"),
        // ureq's own limit counts the bytes before they are unpacked.
        body: read_at_most(response.body_mut().as_reader(), largest)
            .map_err(|error| explain(error.into(), timeout))?,
    })
}

/// ureq could follow redirects, but it would keep the first URL's choice of proxy, and quote
/// the others in its errors.
fn follow(first: &Url, timeout: Duration) -> Result<Response<Body>, String> {
    let (mut url, start) = (first.clone(), Instant::now());
    for _ in 0..=MAX_REDIRECTS {
        // A proxy's loopback is not ours.
        let proxy = if is_loopback(first) && is_loopback(&url) { None } else { proxy()? };
        let through = if proxy.is_some() { " (a proxy is set)" } else { "" };
        let agent = agent(proxy, timeout.saturating_sub(start.elapsed()));
        let response = agent.get(url.as_str()).call();
        let response = response.map_err(|error| explain(error, timeout) + through)?;
        let location = response.headers().get("location");
        let Some(location) = location.filter(|_| response.status().is_redirection()) else {
            return Ok(response);
        };
        let next = url.join(&String::from_utf8_lossy(location.as_bytes()));
        url = next.or(Err("it redirects to a malformed URL"))?;
        if ![first.scheme(), "https"].contains(&url.scheme()) {
            return Err("it redirects to a URL that is not https".into());
        }
    }
    Err("too many redirects".into())
}

fn explain(error: ureq::Error, timeout: Duration) -> String {
    match error {
        ureq::Error::Timeout(_) => format!("there was no full reply within {timeout:?}"),
        ureq::Error::Io(error) => error.to_string(),
        // Its text quotes the URL, query and all.
        ureq::Error::BadUri(_) => "the URL is malformed".into(),
        error => error.to_string(),
    }
}

/// ureq passes over a variable that it cannot read, and would connect directly.
fn proxy() -> Result<Option<Proxy>, String> {
    let mut set = PROXY_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?)));
    match set.find(|(_, value)| !value.is_empty()) {
        Some((name, value)) if value.to_str().is_none_or(|url| Proxy::new(url).is_err()) => {
            Err(format!("{name} is not the URL of an http, https, socks4 or socks5 proxy"))
        }
        _ => Ok(Proxy::try_from_env()),
    }
}

/// For the commands that talk to a hill. It follows no redirect, and an error's status is no error.
pub fn agent_for(url: &Url, timeout: Duration) -> Result<Agent, String> {
    Ok(agent(if is_loopback(url) { None } else { proxy()? }, timeout))
}

fn agent(proxy: Option<Proxy>, timeout: Duration) -> Agent {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange; entries are public")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
    Agent::config_builder()
        .tls_config(tls.root_certs(ROOTS.clone()).build())
        .proxy(proxy)
        .timeout_global(Some(timeout))
        .max_redirects(0)
        .http_status_as_error(false)
        .accept_encoding("gzip, deflate")
        .user_agent(concat!("hilltop/", env!("CARGO_PKG_VERSION")))
        .build()
        .new_agent()
}

/// Whether `url` is on this machine.
pub fn is_loopback(url: &Url) -> bool {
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
