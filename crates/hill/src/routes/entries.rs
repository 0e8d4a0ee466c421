//! An entry that is stored: its versions, their sources, and withdrawing it.

use axum::Json;
use axum::extract::{Path, State};
use serde_json::{Value, json};

use super::Shared;
use crate::app::App;
use crate::auth::{Entrant, Visitor};
use crate::error::{Error, Result};
use crate::records::{HillEntry, State as EntryState};
use crate::snapshot::Stage;

/// The latest so many are listed.
pub(super) const VERSIONS_LISTED: usize = 100;
pub(super) const PLACES_LISTED: usize = 500;

pub(super) async fn entry(State(app): Shared, Path(name): Path<String>) -> Result<Json<Value>> {
    app.reading(move |app| {
        let entry = app.database.entry(&name)?;
        let mut answer = json!(entry);
        answer["versions"] =
            json!(app.database.versions(&entry, entry.version, VERSIONS_LISTED)?);
        answer["places"] = json!(app.database.places(&entry, PLACES_LISTED)?);
        Ok(Json(answer))
    })
    .await
}

/// A version that plays has its standing of now, and any other the last that it had.
pub(super) fn version_json(app: &App, name: &str, version: u32) -> Result<Value> {
    // In this order, as the database is never behind the snapshot.
    let (snapshot, entry) = (app.snapshot(), app.database.entry(name)?);
    let stored = app.database.version(&entry, version)?.standing.unwrap_or_default();
    let (status, standing) = match entry.state {
        _ if version < entry.version => ("replaced".into(), stored),
        EntryState::Active => {
            let stage = snapshot.stages.get(&entry.name).filter(|(listed, _)| *listed == version);
            let mut standing =
                json!(snapshot.standing(&entry.name).filter(|row| row.version == Some(version)));
            standing["entries"] = snapshot.report.standings.len().into();
            (json!(stage.map_or(Stage::Playing, |&(_, stage)| stage)), standing)
        }
        state => (json!(state), stored),
    };
    let mut answer = json!({"name": entry.name, "version": version, "status": status});
    for field in ["rank", "place", "entries", "score", "low", "high"] {
        answer[field] = standing[field].clone();
    }
    for field in ["faults", "matches"] {
        answer[field] = standing[field].as_u64().unwrap_or_default().into();
    }
    Ok(answer)
}

pub(super) async fn version(
    State(app): Shared,
    Path((name, version)): Path<(String, u32)>,
) -> Result<Json<Value>> {
    app.blocking(move |app| version_json(app, &name, version).map(Json)).await
}

pub(super) async fn source(
    State(app): Shared,
    visitor: Visitor,
    Path((name, version)): Path<(String, u32)>,
) -> Result {
    let download = move |app: &App| {
        let entry = app.database.entry(&name)?;
        if !visitor.may_read(app, &entry) {
            return Err(Error::forbidden("only its owner and the host may read this source"));
        }
        let source = app.reader.numbered_entry(app.database.version(&entry, version)?.source)?;
        Ok(match source.files().is_empty() {
            true => hilltop_web::download(
                &format!("{}.{}", entry.name, source.extension()),
                source.bytes().into(),
            ),
            false => {
                hilltop_web::download(&format!("{}.tar.gz", entry.name), crate::pack(&source)?)
            }
        })
    };
    // A folder takes a while to pack.
    app.limited(&app.downloads, download).await
}

pub(super) async fn withdraw(
    State(app): Shared,
    Entrant(account, visitor): Entrant,
    Path(name): Path<String>,
) -> Result<Json<HillEntry>> {
    app.rates.changes.admit(account.number)?;
    let withdraw = move |app: &App| {
        let entry = app.database.entry(&name)?;
        if !visitor.owns(&entry) && !account.is_admin {
            return Err(Error::forbidden(format!("{} belongs to {}", entry.name, entry.owner)));
        } else if app.is_past_its_end() || app.database.is_closed()? {
            return Err(Error::forbidden("this hill has closed"));
        } else if !app
            .database
            .set_state(&name, EntryState::Withdrawn, |entry| entry.state == EntryState::Active)?
        {
            return Err(Error::conflict(format!(
                "{} is {} already",
                entry.name,
                entry.state.word()
            )));
        }
        app.note_change();
        app.database.entry(&name)
    };
    let entry = app.blocking(withdraw).await?;
    app.changes_published().await;
    Ok(Json(entry))
}
