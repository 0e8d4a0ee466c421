//! The editor's page, and what its script asks for.

use askama::Template;
use axum::Json;
use axum::body::Body;
use axum::response::IntoResponse;
use hilltop_contest::{SavedVersion, Submissions};
use hilltop_engine::text::{self, is_printable};
use hilltop_engine::{Entry, GameInfo};
use hilltop_web::{HttpError, HttpResult, blocking, download};
use serde_json::json;

use super::{GameRequest, Layout, html, read_body};
use crate::catalogue::{self, Choice, ChoiceGroup};
use crate::limits::MAX_NAME_LENGTH;
use crate::validation::accept;
use crate::validation::referee;

#[derive(Template)]
#[template(path = "editor.html")]
struct Editor {
    layout: Layout,
    game: &'static GameInfo,
    extensions: Vec<&'static str>,
    vocabulary: Vec<&'static str>,
    starters: [ChoiceGroup; 1],
    groups: Vec<ChoiceGroup>,
    /// The editor holds one file, and so no folder.
    editable: Vec<ChoiceGroup>,
    versions: Vec<(Choice, SavedVersion)>,
    is_rerun: bool,
    /// The usual opponent. The first on offer would be the bot that was just saved.
    first_example: String,
}

pub(super) async fn page(request: GameRequest) -> HttpResult {
    blocking(move || {
        let (store, game) = (&request.app.store, request.game);
        let versions = store.saved_versions(game.info().name)?.into_iter();
        html(Editor {
            layout: request.layout("editor"),
            game: game.info(),
            extensions: catalogue::extensions(game),
            vocabulary: request.game.vocabulary(),
            starters: [catalogue::starter_group(game)],
            groups: catalogue::groups(store, game, |_| true)?,
            editable: catalogue::groups(store, game, |entry| entry.files().is_empty())?,
            versions: versions.map(|version| (Choice::from(&version), version)).collect(),
            first_example: game
                .example_entries()
                .first()
                .map(|entry| catalogue::reference(game, entry))
                .unwrap_or_default(),
            is_rerun: request.query.get("fight").is_some(),
        })
    })
    .await
}

pub(super) async fn source(request: GameRequest) -> HttpResult {
    blocking(move || {
        let entry =
            catalogue::find(&request.app.store, request.game, request.query.required("entry")?)?;
        accept(request.game, entry.extension())?;
        Ok(download(&format!("{}.{}", entry.name(), entry.extension()), entry.bytes().to_vec()))
    })
    .await
}

/// A file as people save it, as the text that Hilltop would read.
pub(super) async fn decode(request: GameRequest, body: Body) -> HttpResult<String> {
    let bytes = read_body(body, request.info().largest_entry as usize).await?;
    Ok(text::decode(&bytes).map_err(|error| HttpError::bad(error.message))?.text)
}

pub(super) async fn check(request: GameRequest, body: Body) -> HttpResult {
    let entry = submitted_entry(&request, body).await?;
    let (game, rules) = (request.game, request.query.rules(request.info(), None)?);
    // A bot that only has faults may still fight.
    let rehearses = request.query.get("source_only").is_none();
    let referee = referee(&request.app.store, game);
    let work = move |_: &_| {
        let mut checked = Submissions::default();
        checked.add_entry(entry, String::new())?;
        checked.check(&referee, game, &rules)?;
        if rehearses {
            checked.rehearse(&referee, game, &rules)?;
        }
        Ok(Json(json!({"diagnostics": checked.submissions[0].diagnostics})).into_response())
    };
    request.app.checks.run(work).await
}

/// With `save`, the entry is listed as a version.
pub(super) async fn keep(request: GameRequest, body: Body) -> HttpResult {
    let entry = submitted_entry(&request, body).await?;
    if entry.extension() == "wasm" && !entry.bytes().starts_with(b"\0asm") {
        return Err(HttpError::bad(
            "this is text, and .wasm is for a compiled module; choose another kind of file",
        ));
    }
    blocking(move || {
        request.app.store.keep(request.info().name, &entry, request.query.get("save").is_some())?;
        Ok(Json(json!({"reference": catalogue::reference(request.game, &entry)})).into_response())
    })
    .await
}

pub(super) async fn delete(request: GameRequest) -> HttpResult<()> {
    blocking(move || {
        let entry =
            catalogue::find(&request.app.store, request.game, request.query.required("entry")?)?;
        Ok(request.app.store.delete_version(request.info().name, &entry)?)
    })
    .await
}

async fn submitted_entry(request: &GameRequest, body: Body) -> HttpResult<Entry> {
    let (name, extension) = (
        request.query.get("name").unwrap_or_default().trim(),
        request.query.required("extension")?,
    );
    accept(request.game, extension)?;
    let is_fit = |character| is_printable(character) && !matches!(character, '/' | '\\');
    if !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) || !name.chars().all(is_fit) {
        return Err(HttpError::bad(format!(
            "a name has 1 to {MAX_NAME_LENGTH} characters, and no slash"
        )));
    }
    Ok(Entry::new(name, extension, read_body(body, request.info().largest_entry as usize).await?))
}
