//! Keeps foreign pages, and visitors without the token, from driving the workbench.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use hilltop_web::{HttpError, HttpResult};
use subtle::ConstantTimeEq;

use crate::app::App;
use crate::limits::MAX_FORM_BYTES;
use crate::query::Query;

/// A link from elsewhere may lead to any page, but not straight to these.
const PLAYS_A_MATCH: [&str; 4] = ["/replay", "/trace", "/moments", "/divergence"];
const COOKIE: &str = "hilltop-token";

pub(crate) async fn authorize(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match admit(app.token.as_deref(), &request) {
        Ok(None) => next.run(request).await,
        Ok(Some(welcome)) => welcome,
        Err(refusal) => refusal.into_response(),
    };
    // CodeMirror writes its styles into the page.
    let policy = format!(
        "default-src 'self'; script-src 'self' 'nonce-{}'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
         base-uri 'none'; form-action 'self'; frame-ancestors 'self'",
        app.nonce
    );
    let defaults = [
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    for (name, value) in defaults {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_str(value).expect("the values are ASCII"));
    }
    response
}

/// Gives a response of its own for a visitor who arrives with the token in the address.
fn admit(token: Option<&str>, request: &Request) -> HttpResult<Option<Response>> {
    let forbidden = |message| Err(HttpError::new(StatusCode::FORBIDDEN, message));
    let header = |name: HeaderName| {
        request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
    };
    let [site, destination] =
        ["sec-fetch-site", "sec-fetch-dest"].map(|name| header(HeaderName::from_static(name)));
    let host = header(header::HOST).unwrap_or_default();

    // A foreign name that resolves to this machine would make its pages ours, but never brings the token.
    if token.is_none() && !is_loopback(host) {
        return forbidden(
            "without a token, the workbench answers only to localhost and loopback addresses",
        );
    }
    let is_link = request.method() == Method::GET
        && destination == Some("document")
        && !PLAYS_A_MATCH.iter().any(|end| request.uri().path().ends_with(end));
    // A proxy may have changed the Host, so the browser's own word comes first.
    let is_foreign = match site {
        Some("same-origin") => false,
        Some(site) if site != "none" && !is_link => true,
        _ => header(header::ORIGIN)
            .is_some_and(|origin| origin.split_once("://").is_none_or(|(_, rest)| rest != host)),
    };
    if is_foreign {
        return forbidden("a page from elsewhere may not use the workbench");
    }
    let query = request.uri().query().unwrap_or_default();
    if query.len() > MAX_FORM_BYTES {
        return Err(HttpError::new(
            StatusCode::URI_TOO_LONG,
            format!("a query has at most {MAX_FORM_BYTES} bytes"),
        ));
    }

    let Some(token) = token else { return Ok(None) };
    let is_right = |given: &str| bool::from(given.as_bytes().ct_eq(token.as_bytes()));
    let query = Query::of_address(request.uri())?;
    if request.method() == Method::GET && query.get("token").is_some_and(is_right) {
        let address = format!(
            "/{}?{}",
            request.uri().path().trim_start_matches(['/', '\\']),
            query.without("token")
        );
        let cookie = Cookie::build((COOKIE, token.to_owned()))
            .path("/")
            .http_only(true)
            .secure(header(HeaderName::from_static("x-forwarded-proto")) == Some("https"))
            .same_site(SameSite::Lax);
        let redirect = Redirect::to(address.trim_end_matches('?'));
        return Ok(Some((CookieJar::new().add(cookie), redirect).into_response()));
    }
    let cookies = CookieJar::from_headers(request.headers());
    let bearer = header(header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
    match cookies.get(COOKIE).map(Cookie::value).into_iter().chain(bearer).any(is_right) {
        true => Ok(None),
        false => Err(HttpError::new(
            StatusCode::UNAUTHORIZED,
            "this workbench needs its token: add ?token=… to the address",
        )),
    }
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    })
}
