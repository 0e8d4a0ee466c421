//! Which address leads where, and what every page has.

mod assets;
mod battle;
mod editor;
mod fight;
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
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use hilltop_engine::{Game, GameInfo};
use hilltop_runner::{GAMES, find_game};

use crate::app::App;
use crate::guard::guard;
use crate::refusal::{Answer, Refusal};
use crate::setup::Query;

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
        .route("/{game}/entries", post(editor::keep))
        .route("/{game}/battle", get(battle::page))
        .route("/{game}/matches/{id}", get(fight::stored))
        .route("/{game}/fight", get(fight::page))
        .route("/{game}/replay", get(fight::replay))
        .route("/{game}/trace", get(fight::trace))
        .route("/{game}/moments", get(fight::moments))
        .route("/{game}/divergence", get(fight::divergence))
        .route("/{game}/jobs", post(jobs::start))
        .route("/{game}/jobs/{number}", get(jobs::page))
        .route("/{game}/jobs/{number}/progress", get(jobs::progress))
        .route("/{game}/jobs/{number}/cancel", post(jobs::cancel))
        .fallback(async || Refusal::missing("there is no such page"))
        .layer(from_fn_with_state(Arc::clone(&app), dress_refusals))
        .layer(from_fn_with_state(Arc::clone(&app), guard))
        .with_state(app)
}

/// A request about one game.
#[derive(Clone)]
struct Visit {
    app: Arc<App>,
    game: &'static dyn Game,
    query: Query,
    /// The part of the path that names something within the game, if any.
    subject: String,
}

impl FromRequestParts<Arc<App>> for Visit {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        let path = RawPathParams::from_request_parts(parts, app).await.map_err(Refusal::bad)?;
        let mut values = path.iter().map(|(_, value)| value);
        let game = find_game(values.next().unwrap_or_default()).map_err(Refusal::missing)?;
        let query = Query::parse(parts.uri.query().unwrap_or_default().as_bytes());
        Ok(Self {
            app: Arc::clone(app),
            game,
            query,
            subject: values.next().unwrap_or_default().into(),
        })
    }
}

impl Visit {
    fn info(&self) -> &'static GameInfo {
        self.game.info()
    }

    fn frame(&self, tab: &'static str) -> Frame {
        Frame { game: Some(self.info()), tab, ..Frame::new(&self.app) }
    }
}

/// What `layout.html` shows round a page.
struct Frame {
    nonce: String,
    games: Vec<&'static GameInfo>,
    game: Option<&'static GameInfo>,
    tab: &'static str,
}

impl Frame {
    fn new(app: &App) -> Self {
        Self {
            nonce: app.nonce.clone(),
            games: GAMES.iter().map(|game| game.info()).collect(),
            game: None,
            tab: "",
        }
    }

    fn is_in(&self, game: &GameInfo) -> bool {
        self.game.is_some_and(|own| own.name == game.name)
    }
}

fn html(page: impl Template) -> Answer {
    Ok(Html(page.render().map_err(Refusal::broken)?).into_response())
}

async fn read_body(body: Body, limit: usize) -> Answer<Bytes> {
    let too_large = |_| {
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("this may have at most {} KiB", limit >> 10),
        )
    };
    axum::body::to_bytes(body, limit).await.map_err(too_large)
}

#[derive(Template)]
#[template(path = "refusal.html")]
struct RefusalPage {
    frame: Frame,
    message: String,
}

async fn dress_refusals(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> Answer<Response> {
    let accepted = request.headers().get(header::ACCEPT);
    let wants_page = accepted.is_some_and(|kinds| kinds.as_bytes().starts_with(b"text/html"));
    let mut response = next.run(request).await;
    match response.extensions_mut().remove().filter(|_| wants_page) {
        Some(Refusal { status, message }) => {
            Ok((status, html(RefusalPage { frame: Frame::new(&app), message })?).into_response())
        }
        None => Ok(response),
    }
}
