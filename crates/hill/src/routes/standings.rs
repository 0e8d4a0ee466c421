//! What anyone may follow: the standings in each form, and the events.

use askama::Template;
use axum::Json;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use super::pages::{Before, rfc3339};
use crate::app::App;
use crate::error::{Error, Result};
use crate::records::Event;
use crate::snapshot::Format;

pub(super) const EVENTS_LISTED: usize = 100;

pub(super) async fn hill(State(app): Shared) -> Json<Value> {
    let (snapshot, options, info) = (app.snapshot(), &app.options, app.game.info());
    Json(json!({
        "title": app.title(),
        "game": info.name,
        "rounds": snapshot.report.rounds,
        "max_rounds": app.max_rounds,
        "size": app.size,
        "entries_each": options.entries_each,
        "sources": if options.is_public { "public" } else { "private" },
        "needs_invite": options.invite.is_some(),
        "takes_processes": options.settings.processes,
        "extensions": info.extensions,
        "largest_entry": info.largest_entry,
        "until": app.until().map(|at| rfc3339(&at)),
        "closed": snapshot.is_closed,
        "pending": snapshot.pending(),
        "serial": snapshot.serial.to_string(),
    }))
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    #[serde(default)]
    format: Format,
}

pub(super) async fn standings(State(app): Shared, Query(wanted): Query<Wanted>) -> Response {
    text(&app, wanted.format)
}

pub(super) async fn markdown(State(app): Shared) -> Response {
    text(&app, Format::Markdown)
}

fn text(app: &App, format: Format) -> Response {
    // As plain text, which a browser shows.
    let kind = if matches!(format, Format::Json) {
        "application/json"
    } else {
        "text/plain; charset=utf-8"
    };
    ([(header::CONTENT_TYPE, kind)], app.snapshot().text(app.game.info(), format)).into_response()
}

pub(super) async fn events(
    State(app): Shared,
    Query(Before { before }): Query<Before>,
) -> Result<Json<Value>> {
    Ok(Json(
        json!({"events": app.reading(move |app| app.database.events(None, before, EVENTS_LISTED)).await?}),
    ))
}

#[derive(Template)]
#[template(path = "feed.xml")]
struct Feed<'a> {
    app: &'a App,
    events: &'a [Event],
    updated: i64,
}

pub(super) async fn feed(State(app): Shared) -> Result {
    let events = &app.snapshot().events;
    let feed = Feed { app: &app, events, updated: events.first().map_or(0, |event| event.at) };
    Ok((
        [(header::CONTENT_TYPE, "application/atom+xml; charset=utf-8")],
        feed.render().map_err(Error::host)?,
    )
        .into_response())
}
