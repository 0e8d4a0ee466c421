//! For whoever keeps the hill running.

use std::fmt::Write;
use std::sync::atomic::Ordering::Relaxed;

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde_json::json;

use super::Shared;
use crate::app::lock;
use crate::error::Result;

pub(super) async fn health(State(app): Shared) -> Result {
    let is_readable = app.blocking(|app| app.database.is_closed()).await.is_ok();
    let trouble =
        if is_readable { *lock(&app.trouble) } else { Some("the database cannot be read") };
    let status = if trouble.is_none() { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    let answer =
        json!({"ok": trouble.is_none(), "trouble": trouble, "pending": app.snapshot().pending()});
    Ok((status, Json(answer)).into_response())
}

pub(super) async fn metrics(State(app): Shared) -> Result {
    let (accounts, bytes) = app
        .blocking(|app| Ok((app.database.count_accounts()?, app.database.used_bytes()?)))
        .await?;
    let (snapshot, counters) = (app.snapshot(), &app.counters);
    let one = |value: u64| vec![(String::new(), value)];
    let labelled = |label: &str, value: &str, count| (format!("{{{label}=\"{value}\"}}"), count);
    let responses = counters
        .responses
        .iter()
        .zip(1..)
        .map(|(count, class)| labelled("status", &format!("{class}xx"), count.load(Relaxed)));
    let submissions = [("accepted", &counters.accepted), ("refused", &counters.refused)]
        .map(|(result, count)| labelled("result", result, count.load(Relaxed)));
    let metrics = [
        ("up", "Whether matches are played and stored.", one(lock(&app.trouble).is_none().into())),
        ("entries", "Entries on the hill.", one(snapshot.stages.len() as u64)),
        ("accounts", "Accounts.", one(accounts)),
        ("pending_matches", "Matches that are still owed.", one(snapshot.pending())),
        (
            "counted_matches",
            "Matches behind the standings.",
            one(snapshot.report.matches.count() as u64),
        ),
        ("database_bytes", "The database's size, without its free pages.", one(bytes)),
        (
            "database_limit_bytes",
            "The size at which play stops.",
            one(app.options.max_storage_bytes),
        ),
        ("matches_total", "Matches played since the start.", one(counters.matches.load(Relaxed))),
        (
            "failed_rounds_total",
            "Rounds that this machine could not play.",
            one(counters.failed_rounds.load(Relaxed)),
        ),
        ("submissions_total", "Submissions since the start.", submissions.into()),
        ("http_responses_total", "Answers since the start.", responses.collect()),
    ];
    let mut text = String::new();
    for (name, help, samples) in metrics {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        let _ = writeln!(text, "# HELP hilltop_{name} {help}\n# TYPE hilltop_{name} {kind}");
        text.extend(
            samples.iter().map(|(labels, value)| format!("hilltop_{name}{labels} {value}\n")),
        );
    }
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text).into_response())
}
