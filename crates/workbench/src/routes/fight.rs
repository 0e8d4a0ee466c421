//! One match: its page, its replay, and what can be asked about it.

use std::sync::Arc;

use askama::Template;
use axum::Json;
use axum::http::header;
use axum::response::{Html, IntoResponse, Redirect};
use hilltop_contest::{MatchInspector, StoredMatch};
use hilltop_engine::{GameInfo, MatchSpec};
use hilltop_replay::{Replay, Sources};
use hilltop_runner::Referee;

use serde_json::json;

use super::{GameRequest, Layout, battle, html};
use crate::catalogue;
use crate::query::Query;
use crate::replay_cache::admit;
use crate::validation::{accept, referee};
use hilltop_engine::text::edition_label;
use hilltop_web::{Deadline, HttpError, HttpResult, blocking};

#[derive(Template)]
#[template(path = "fight.html")]
struct Fight {
    layout: Layout,
    game: &'static GameInfo,
    spec: MatchSpec,
    /// Without what it is compared with.
    query: Query,
    /// For each seat, the query that opens it in the editor, unless it is a program or a folder.
    edits: Vec<Option<Query>>,
    has_debugger: bool,
}

pub(super) async fn stored(request: GameRequest) -> HttpResult<Redirect> {
    blocking(move || {
        let spec = StoredMatch::find(&request.app.store, &request.subject)?.spec;
        let game = request.app.store.registry().game_of(&spec.rules).map_err(HttpError::missing)?;
        spec.rules.ensure_playable(game)?;
        Ok(Redirect::to(&format!("/{}/fight?{}", game.info().name, Query::of(game, &spec))))
    })
    .await
}

pub(super) async fn page(request: GameRequest) -> HttpResult {
    if request.query.get("seed").is_none() {
        let query = request.query.with("seed", request.query.seed()?.text());
        return Ok(Redirect::to(&format!("/{}/fight?{query}", request.info().name)).into_response());
    }
    let asked = request.clone();
    match request.app.checks.run(move |_| render(&asked)).await {
        Err(refusal) => battle::refused(request, refusal).await,
        page => page,
    }
}

fn render(request: &GameRequest) -> HttpResult {
    let (store, game) = (&request.app.store, request.info());
    let spec = request.query.spec(store, request.game)?;
    admit(store, &referee(&request.app.store, request.game), request.game, &spec)?;
    let references = request.query.references(request.game);
    let query = request
        .query
        .without("was")
        .without("was_edition")
        .without("seat")
        .with_all("entry", &references);
    let edits = references.iter().zip(&spec.seats).enumerate().map(|(seat, (reference, entry))| {
        (accept(request.game, entry.extension()).is_ok() && entry.files().is_empty()).then(|| {
            Query::default().with("from", reference).with("seat", seat).with("fight", &query)
        })
    });
    let (edits, has_debugger) = (edits.collect(), request.game.debugger().is_some());
    html(Fight { layout: request.layout("battle"), game, spec, query, edits, has_debugger })
}

/// What a task about one match works with.
struct MatchTask<'a> {
    request: &'a GameRequest,
    referee: Referee,
    spec: MatchSpec,
    deadline: &'a Deadline,
}

impl MatchTask<'_> {
    fn record_replay(&self, spec: &MatchSpec) -> HttpResult<Arc<Replay>> {
        let GameRequest { app, game, .. } = self.request;
        app.replays.record_replay(&app.store, &self.referee, *game, spec, self.deadline)
    }
}

async fn match_task(request: GameRequest, work: fn(&MatchTask) -> HttpResult) -> HttpResult {
    let app = Arc::clone(&request.app);
    let task = move |deadline: &Deadline| {
        request.query.required("seed")?;
        let spec = request.query.spec(&request.app.store, request.game)?;
        work(&MatchTask {
            request: &request,
            referee: referee(&request.app.store, request.game),
            spec,
            deadline,
        })
    };
    app.fights.run(task).await
}

pub(super) async fn replay(request: GameRequest) -> HttpResult {
    match_task(request, |task| {
        let page = task.record_replay(&task.spec)?.page(task.request.info(), Sources::Omitted);
        // The page has a policy of its own, which can say all but this.
        Ok(([(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'self'")], Html(page))
            .into_response())
    })
    .await
}

pub(super) async fn trace(request: GameRequest) -> HttpResult {
    match_task(request, |MatchTask { request, referee, spec, deadline }| {
        let debugger = request
            .game
            .debugger()
            .ok_or_else(|| HttpError::missing("this game has no debugger"))?;
        admit(&request.app.store, referee, request.game, spec)?;
        let trace = debugger
            .trace(spec, request.query.number("unit")?, &mut || deadline.flow().is_continue())?;
        let json = trace.ok_or_else(|| HttpError::bad("the match was stopped"))?.to_json();
        Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response())
    })
    .await
}

pub(super) async fn decisions(request: GameRequest) -> HttpResult {
    match_task(request, |task| {
        let (query, replay) = (&task.request.query, task.record_replay(&task.spec)?);
        let (turn, unit) =
            (query.number("turn")?.unwrap_or(0), query.number("seat")?.zip(query.number("unit")?));
        Ok(Json(
            MatchInspector::new(&task.referee, &task.spec, replay.recorded_answers())?
                .own_decisions(turn, unit)?,
        )
        .into_response())
    })
    .await
}

/// Against the same match with the entry `was` in `seat`.
pub(super) async fn divergence(request: GameRequest) -> HttpResult {
    match_task(request, |task| {
        let MatchTask { request, referee, spec, .. } = task;
        let was =
            catalogue::find(&request.app.store, request.game, request.query.required("was")?)?;
        let mut earlier = spec.clone();
        let seat =
            request.query.number("seat")?.and_then(|seat: usize| earlier.seats.get_mut(seat));
        let seat = seat
            .ok_or_else(|| HttpError::bad("`seat` must be one of the match's, counted from 0"))?;
        *seat = was.renamed(seat.name());
        let (now, then) = (task.record_replay(spec)?, task.record_replay(&earlier)?);
        if request.info().hosting.is_none() {
            let turn = now.first_different_turn(&then).map_err(HttpError::internal)?;
            return Ok(
                Json(turn.map(|turn| json!({"what": "position", "turn": turn}))).into_response()
            );
        }
        let found = MatchInspector::new(referee, spec, now.recorded_answers())?
            .divergence(&MatchInspector::new(referee, &earlier, then.recorded_answers())?)?;
        Ok(Json(found).into_response())
    })
    .await
}
