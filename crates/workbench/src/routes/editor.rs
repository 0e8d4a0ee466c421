//! The editor's page, and what its script asks for.

use askama::Template;
use axum::Json;
use axum::body::Body;
use axum::http::header;
use axum::response::IntoResponse;
use hilltop_contest::SavedVersion;
use hilltop_engine::text::{self, is_printable};
use hilltop_engine::{Entry, GameInfo};
use serde_json::json;
use url::form_urlencoded::byte_serialize;

use super::{Frame, Visit, html, read_body};
use crate::app::referee;
use crate::catalogue::{self, Choice, Shelf};
use crate::gate::blocking;
use crate::limits::LONGEST_NAME;
use crate::refusal::{Answer, Refusal};
use crate::setup::accept;

#[derive(Template)]
#[template(path = "editor.html")]
struct Editor {
    frame: Frame,
    game: &'static GameInfo,
    extensions: Vec<&'static str>,
    vocabulary: Vec<&'static str>,
    starters: [Shelf; 1],
    shelves: Vec<Shelf>,
    versions: Vec<(Choice, SavedVersion)>,
    is_rerun: bool,
}

pub(super) async fn page(visit: Visit) -> Answer {
    blocking(move || {
        let (store, game) = (&visit.app.store, visit.info());
        let versions = store.saved_versions(game.name)?.into_iter();
        html(Editor {
            frame: visit.frame("editor"),
            game,
            extensions: catalogue::extensions(game),
            vocabulary: visit.game.vocabulary(),
            starters: [catalogue::starter_shelf(game)],
            shelves: catalogue::shelves(store, game)?,
            versions: versions.map(|version| (Choice::from(&version), version)).collect(),
            is_rerun: visit.query.get("fight").is_some(),
        })
    })
    .await
}

pub(super) async fn source(visit: Visit) -> Answer {
    blocking(move || {
        let entry =
            catalogue::find(&visit.app.store, visit.info(), visit.query.required("entry")?)?;
        accept(visit.info(), entry.extension())?;
        let name = format!("{}.{}", entry.name(), entry.extension());
        let name = String::from_iter(byte_serialize(name.as_bytes())).replace('+', "%20");
        let headers =
            [(header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}"))];
        Ok((headers, entry.bytes().to_vec()).into_response())
    })
    .await
}

/// A file as people save it, as the text that Hilltop would read.
pub(super) async fn decode(visit: Visit, body: Body) -> Answer<String> {
    let bytes = read_body(body, visit.info().largest_entry as usize).await?;
    Ok(text::decode(&bytes).map_err(|error| Refusal::bad(error.message))?.text)
}

pub(super) async fn check(visit: Visit, body: Body) -> Answer {
    let entry = handed_in(&visit, body).await?;
    let (game, rules) = (visit.game, visit.query.rules(visit.info(), None)?);
    // A bot that only has faults may still fight.
    let rehearses = visit.query.get("source_only").is_none();
    let work = move |_: &_| {
        let referee = referee();
        let mut found = referee.check(game, &rules, &entry)?;
        if rehearses && !found.iter().any(|diagnostic| diagnostic.is_error()) {
            found.extend(referee.rehearse(game, &rules, &entry)?);
        }
        Ok(Json(json!({"diagnostics": found})).into_response())
    };
    visit.app.checks.run(work).await
}

/// With `save`, the entry is listed as a version.
pub(super) async fn keep(visit: Visit, body: Body) -> Answer {
    let entry = handed_in(&visit, body).await?;
    blocking(move || {
        visit.app.store.keep(visit.info().name, &entry, visit.query.get("save").is_some())?;
        Ok(Json(json!({"reference": catalogue::reference(visit.info(), &entry)})).into_response())
    })
    .await
}

async fn handed_in(visit: &Visit, body: Body) -> Answer<Entry> {
    let (name, extension) =
        (visit.query.get("name").unwrap_or_default().trim(), visit.query.required("extension")?);
    accept(visit.info(), extension)?;
    let is_fit = |character| is_printable(character) && !matches!(character, '/' | '\\');
    if !(1..=LONGEST_NAME).contains(&name.chars().count()) || !name.chars().all(is_fit) {
        return Err(Refusal::bad(format!(
            "a name has 1 to {LONGEST_NAME} characters, and no slash"
        )));
    }
    Ok(Entry::new(name, extension, read_body(body, visit.info().largest_entry as usize).await?))
}
