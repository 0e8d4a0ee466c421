//! Which address leads where, and what every answer has.

mod accounts;
mod admin;
mod entries;
mod entry_page;
mod openapi;
mod operator;
mod pages;
mod replays;
mod standings;
mod table;
mod uploads;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{FromRequest, FromRequestParts, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::json;

pub(crate) use self::replays::PageCache;
use crate::app::App;
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::limits::{BODY_TIMEOUT, MAX_JSON_BYTES};

type Shared = State<Arc<App>>;

pub(crate) fn router(app: Arc<App>) -> Router {
    let routes = table::routes().into_iter();
    routes
        .fold(Router::new(), |router, route| router.route(route.path, route.handler))
        .fallback(async || Error::missing("there is no such page"))
        .layer(from_fn_with_state(Arc::clone(&app), finish))
        .with_state(app)
}

pub(crate) fn entry_address(name: &str) -> String {
    format!("/entries/{}", utf8_percent_encode(name, NON_ALPHANUMERIC))
}

/// `refusal` is for a body of more than `limit` bytes. One that says so beforehand is not read at all.
async fn read_body(body: Body, limit: usize, refusal: String) -> Result<Bytes> {
    if axum::body::HttpBody::size_hint(&body).lower() > limit as u64 {
        return Err(Error::too_large(refusal));
    }
    let read = tokio::time::timeout(BODY_TIMEOUT, to_bytes(body, limit)).await;
    let read =
        read.map_err(|_| Error::new(StatusCode::REQUEST_TIMEOUT, "the upload took too long"))?;
    read.map_err(|_| Error::too_large(refusal))
}

/// A small JSON body. A form from elsewhere cannot send its type.
struct Fields<T>(T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Fields<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let kind = request.headers().get(header::CONTENT_TYPE);
        let is_json = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
        let refusal = format!("this takes at most {} KiB of JSON", MAX_JSON_BYTES >> 10);
        let body = read_body(request.into_body(), MAX_JSON_BYTES, refusal).await?;
        if !is_json {
            return Err(Error::new(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "this takes application/json",
            ));
        }
        serde_json::from_slice(&body)
            .map(Self)
            .map_err(|cause| Error::bad(format!("the JSON is not right: {cause}")))
    }
}

/// Gives every error its body, and every answer its headers.
async fn finish(State(app): Shared, request: Request, next: Next) -> Response {
    let accepted = request.headers().get(header::ACCEPT);
    let wants_page = accepted.is_some_and(|kinds| kinds.as_bytes().starts_with(b"text/html"))
        && !request.uri().path().starts_with("/api/");
    let (parts, body) = request.into_parts();
    let for_page = wants_page.then(|| parts.clone());
    let mut response = next.run(Request::from_parts(parts, body)).await;

    let (status, own) = (response.status(), response.extensions_mut().remove::<Error>());
    if own.is_some() || status.is_client_error() {
        let (mut parts, body) = response.into_parts();
        let mut error = match own {
            Some(error) => error,
            // The router's own refusals are plain text, or empty.
            None => match to_bytes(body, MAX_JSON_BYTES).await.ok().filter(|text| !text.is_empty())
            {
                Some(text) => Error::new(status, String::from_utf8_lossy(&text)),
                None => {
                    Error::new(status, status.canonical_reason().unwrap_or_default().to_lowercase())
                }
            },
        };
        if status.is_server_error() {
            app.warn(format!("a request failed: {error}"));
            error.message = "the hill could not do that; its host has been told why".into();
        }
        let page = match for_page {
            Some(mut request) => Visitor::from_request_parts(&mut request, &app).await.ok(),
            None => None,
        };
        let page = page.and_then(|visitor| pages::error(&app, visitor, &error).ok());
        let (written, body) = page.unwrap_or_else(|| error_json(&error)).into_parts();
        parts.headers.remove(header::CONTENT_LENGTH);
        parts.headers.extend(written.headers);
        parts
            .headers
            .extend(error.retry_after.map(|seconds| (header::RETRY_AFTER, seconds.into())));
        response = Response::from_parts(parts, body);
    }

    // CodeMirror writes its styles into the page.
    let policy = format!(
        "default-src 'self'; script-src 'self' 'nonce-{}'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
         base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
        app.nonce
    );
    let defaults = [
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        // What a page holds depends on who asks.
        (header::CACHE_CONTROL, "no-store"),
    ];
    for (name, value) in defaults {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_str(value).expect("the values are ASCII"));
    }
    app.counters.responses[usize::from(status.as_u16() / 100).clamp(1, 5) - 1]
        .fetch_add(1, Relaxed);
    response
}

fn error_json(error: &Error) -> Response {
    let mut json = json!({"error": error.message});
    if let Some(refused) = &error.refused {
        (json["diagnostics"], json["report"]) =
            (json!(refused.diagnostics), uploads::report(refused).into());
    }
    Json(json).into_response()
}
