//! One match: its page, its replay, and what can be asked about it.

use std::sync::Arc;

use askama::Template;
use axum::Json;
use axum::http::header;
use axum::response::{Html, IntoResponse, Redirect};
use hilltop_contest::{Inquiry, StoredMatch};
use hilltop_engine::{GameInfo, MatchSpec};
use hilltop_replay::{Replay, Sources};
use hilltop_runner::{Referee, find_game, is_process};

use super::{Frame, Visit, battle, html};
use crate::app::referee;
use crate::catalogue;
use crate::gate::{Patience, blocking};
use crate::refusal::{Answer, Refusal};
use crate::setup::Query;
use crate::studio::admit;

#[derive(Template)]
#[template(path = "fight.html")]
struct Fight {
    frame: Frame,
    game: &'static GameInfo,
    spec: MatchSpec,
    /// Without what it is compared with.
    query: Query,
    /// For each seat, the query that opens it in the editor, unless it is a program.
    edits: Vec<Option<Query>>,
    has_debugger: bool,
}

pub(super) async fn stored(visit: Visit) -> Answer<Redirect> {
    blocking(move || {
        let spec = StoredMatch::find(&visit.app.store, &visit.subject)?.spec;
        let game = find_game(spec.rules.game()).map_err(Refusal::missing)?.info();
        spec.rules.ensure_current(game)?;
        Ok(Redirect::to(&format!("/{}/fight?{}", game.name, Query::of(game, &spec))))
    })
    .await
}

pub(super) async fn page(visit: Visit) -> Answer {
    if visit.query.get("seed").is_none() {
        let query = visit.query.with("seed", visit.query.seed()?.text());
        return Ok(Redirect::to(&format!("/{}/fight?{query}", visit.info().name)).into_response());
    }
    let asked = visit.clone();
    match visit.app.checks.run(move |_| render(&asked)).await {
        Err(refusal) => battle::refused(visit, refusal).await,
        page => page,
    }
}

fn render(visit: &Visit) -> Answer {
    let (store, game) = (&visit.app.store, visit.info());
    let spec = visit.query.spec(store, visit.game)?;
    admit(store, &referee(), visit.game, &spec)?;
    let references = visit.query.references(game);
    let query = visit.query.without("was").without("seat").with_all("entry", &references);
    let edits = references.iter().zip(&spec.seats).enumerate().map(|(seat, (reference, entry))| {
        (!is_process(entry)).then(|| {
            Query::default().with("from", reference).with("seat", seat).with("fight", &query)
        })
    });
    let (edits, has_debugger) = (edits.collect(), visit.game.debugger().is_some());
    html(Fight { frame: visit.frame("battle"), game, spec, query, edits, has_debugger })
}

/// What a task about one match works with.
struct Study<'a> {
    visit: &'a Visit,
    referee: Referee,
    spec: MatchSpec,
    patience: &'a Patience,
}

impl Study<'_> {
    fn film(&self, spec: &MatchSpec) -> Answer<Arc<Replay>> {
        let Visit { app, game, .. } = self.visit;
        app.studio.film(&app.store, &self.referee, *game, spec, self.patience)
    }
}

async fn study(visit: Visit, work: fn(&Study) -> Answer) -> Answer {
    let app = Arc::clone(&visit.app);
    let task = move |patience: &Patience| {
        visit.query.required("seed")?;
        let spec = visit.query.spec(&visit.app.store, visit.game)?;
        work(&Study { visit: &visit, referee: referee(), spec, patience })
    };
    app.fights.run(task).await
}

pub(super) async fn replay(visit: Visit) -> Answer {
    study(visit, |study| {
        let page = study.film(&study.spec)?.page(study.visit.info(), Sources::Omitted);
        // The page has a policy of its own, which can say all but this.
        Ok(([(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'self'")], Html(page))
            .into_response())
    })
    .await
}

pub(super) async fn trace(visit: Visit) -> Answer {
    study(visit, |Study { visit, referee, spec, patience }| {
        let debugger =
            visit.game.debugger().ok_or_else(|| Refusal::missing("this game has no debugger"))?;
        admit(&visit.app.store, referee, visit.game, spec)?;
        let trace = debugger
            .trace(spec, visit.query.number("unit")?, &mut || patience.flow().is_continue())?;
        let json = trace.ok_or_else(Patience::exhausted)?.to_json();
        Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response())
    })
    .await
}

pub(super) async fn moments(visit: Visit) -> Answer {
    study(visit, |study| {
        let (query, replay) = (&study.visit.query, study.film(&study.spec)?);
        let (turn, unit) =
            (query.number("turn")?.unwrap_or(0), query.number("seat")?.zip(query.number("unit")?));
        Ok(Json(Inquiry::new(&study.referee, &study.spec, replay.tape())?.moments(turn, unit)?)
            .into_response())
    })
    .await
}

/// Against the same match with the entry `was` in `seat`.
pub(super) async fn divergence(visit: Visit) -> Answer {
    study(visit, |study| {
        let Study { visit, referee, spec, .. } = study;
        let was = catalogue::find(&visit.app.store, visit.info(), visit.query.required("was")?)?;
        let mut earlier = spec.clone();
        let seat = visit.query.number("seat")?.and_then(|seat: usize| earlier.seats.get_mut(seat));
        let seat =
            seat.ok_or_else(|| Refusal::bad("`seat` must be one of the match's, counted from 0"))?;
        *seat = was.renamed(seat.name());
        let (now, then) = (study.film(spec)?, study.film(&earlier)?);
        let found = Inquiry::new(referee, spec, now.tape())?.divergence(&Inquiry::new(
            referee,
            &earlier,
            then.tape(),
        )?)?;
        Ok(Json(found).into_response())
    })
    .await
}
