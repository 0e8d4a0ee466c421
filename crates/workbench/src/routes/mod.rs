//! Which address leads where, and what every page has.

mod assets;
mod battle;
mod editor;
mod fight;
mod history;
mod home;
mod jobs;

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{FromRequestParts, RawPathParams, Request, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use hilltop_engine::{Game, GameInfo};
use hilltop_web::{HttpError, HttpResult, blocking, html};

use crate::app::App;
use crate::auth::authorize;

use crate::query::Query;

pub(crate) fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/", get(home::welcome))
        .route("/assets/{name}", get(assets::shared))
        .route("/{game}", get(home::game))
        .route("/{game}/assets/{name}", get(assets::of_game))
        .route("/{game}/editor", get(editor::page))
        .route("/{game}/source", get(editor::source))
        .route("/{game}/decode", post(editor::decode))
        .route("/{game}/check", post(editor::check))
        .route("/{game}/entries", post(editor::keep).delete(editor::delete))
        .route("/{game}/battle", get(battle::page))
        .route("/{game}/matches/{id}", get(fight::stored))
        .route("/{game}/fight", get(fight::page))
        .route("/{game}/replay", get(fight::replay))
        .route("/{game}/trace", get(fight::trace))
        .route("/{game}/moments", get(fight::decisions))
        .route("/{game}/divergence", get(fight::divergence))
        .route("/{game}/jobs", post(jobs::start).get(jobs::form))
        .route("/{game}/contests", get(history::page))
        .route("/{game}/contests/{number}/more", post(jobs::go_on))
        .route("/{game}/jobs/{number}", get(jobs::page))
        .route("/{game}/jobs/{number}/progress", get(jobs::progress))
        .route("/{game}/jobs/{number}/cancel", post(jobs::cancel))
        .fallback(async || HttpError::missing("there is no such page"))
        .layer(from_fn_with_state(Arc::clone(&app), errors_as_pages))
        .layer(from_fn_with_state(Arc::clone(&app), authorize))
        .with_state(app)
}

/// A request about one game.
#[derive(Clone)]
struct GameRequest {
    app: Arc<App>,
    game: &'static dyn Game,
    query: Query,
    /// The part of the path that names something within the game, if any.
    subject: String,
}

impl FromRequestParts<Arc<App>> for GameRequest {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> HttpResult<Self> {
        let path = RawPathParams::from_request_parts(parts, app).await.map_err(HttpError::bad)?;
        let mut values = path.iter().map(|(_, value)| value);
        let game = app
            .store
            .registry()
            .find(values.next().unwrap_or_default())
            .map_err(HttpError::missing)?;
        let query = Query::of_address(&parts.uri)?;
        // A link to a stored match may be of an earlier version of a script game.
        let edition = query
            .get("edition")
            .filter(|&edition| game.files().is_some() && edition != game.info().editions[0].name);
        let game = match edition.map(str::to_owned) {
            Some(edition) => {
                let store = app.store.clone();
                blocking(move || Ok(store.game(game.info().name, &edition)?.unwrap_or(game)))
                    .await?
            }
            None => game,
        };
        Ok(Self {
            app: Arc::clone(app),
            game,
            query,
            subject: values.next().unwrap_or_default().into(),
        })
    }
}

impl GameRequest {
    fn info(&self) -> &'static GameInfo {
        self.game.info()
    }

    fn layout(&self, tab: &'static str) -> Layout {
        Layout { game: Some(self.info()), tab, ..Layout::new(&self.app) }
    }
}

/// What `layout.html` shows round a page.
struct Layout {
    nonce: String,
    games: Vec<&'static GameInfo>,
    game: Option<&'static GameInfo>,
    tab: &'static str,
}

impl Layout {
    fn new(app: &App) -> Self {
        Self {
            nonce: app.nonce.clone(),
            games: app.store.registry().iter().map(|game| game.info()).collect(),
            game: None,
            tab: "",
        }
    }

    fn is_in(&self, game: &GameInfo) -> bool {
        self.game.is_some_and(|own| own.name == game.name)
    }
}

async fn read_body(body: Body, limit: usize) -> HttpResult<Bytes> {
    let too_large = |_| {
        HttpError::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("this may have at most {} KiB", limit >> 10),
        )
    };
    axum::body::to_bytes(body, limit).await.map_err(too_large)
}

#[derive(Template)]
#[template(path = "refusal.html")]
struct ErrorPage {
    layout: Layout,
    message: String,
}

async fn errors_as_pages(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> HttpResult<Response> {
    let accepted = request.headers().get(header::ACCEPT);
    let wants_page = accepted.is_some_and(|kinds| kinds.as_bytes().starts_with(b"text/html"));
    let mut response = next.run(request).await;
    match response.extensions_mut().remove().filter(|_| wants_page) {
        Some(HttpError { status, message }) => {
            Ok((status, html(ErrorPage { layout: Layout::new(&app), message })?).into_response())
        }
        None => Ok(response),
    }
}
