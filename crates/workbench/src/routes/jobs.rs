//! Starting, watching and cancelling a contest or a comparison.

use std::sync::Arc;

use askama::Template;
use axum::Json;
use axum::body::Body;
use axum::response::{IntoResponse, Redirect};
use hilltop_contest::{Comparison, ComparisonPlan, Entrant, Plan, Version, matches_per_round};
use hilltop_engine::GameInfo;
use hilltop_engine::text::listed;
use serde_json::json;
use url::form_urlencoded;

use super::{GameRequest, Layout, battle, html, read_body};
use crate::catalogue;
use crate::http_error::{HttpError, HttpResult};
use crate::jobs::{Job, State, Task};
use crate::limits::{MAX_FORM_BYTES, MAX_MATCHES, MAX_ROUNDS};
use crate::query::Query;
use crate::validation::referee;
use crate::validation::validate;

pub(super) async fn start(mut request: GameRequest, body: Body) -> HttpResult {
    request.query = Query::new(
        form_urlencoded::parse(&read_body(body, MAX_FORM_BYTES).await?).into_owned().collect(),
    );
    let asked = request.clone();
    let task = request.app.checks.run(move |_| task(&asked)).await;
    match task.and_then(|(title, task)| request.app.jobs.add(request.info(), title, task)) {
        Ok(number) => {
            Ok(Redirect::to(&format!("/{}/jobs/{number}", request.info().name)).into_response())
        }
        Err(refusal) => battle::refused(request, refusal).await,
    }
}

/// With a title.
fn task(GameRequest { app, game, query, .. }: &GameRequest) -> HttpResult<(String, Task)> {
    let (info, referee) = (game.info(), referee(&app.store, *game));
    let (entries, rules, seed) =
        (query.entries(&app.store, *game)?, query.rules(info, None)?, query.seed()?);
    let rounds = query.rounds()?;
    if rounds.is_some_and(|rounds| !(1..=MAX_ROUNDS).contains(&rounds)) {
        return Err(HttpError::bad(format!(
            "here `rounds` is 1 to {MAX_ROUNDS}; the command line allows more"
        )));
    }
    validate(&referee, *game, &rules, &entries)?;
    let names = listed(entries.iter().map(|entry| entry.name().into()), 4);
    let (title, task, matches) = if query.get("kind") == Some("comparison") {
        let version = |name| catalogue::find(&app.store, *game, query.required(name)?);
        let versions = [version("old")?, version("new")?];
        validate(&referee, *game, &rules, &versions)?;
        let title = format!(
            "Comparison of {} with {}, against {names}",
            versions[1].name(),
            versions[0].name()
        );
        let mut plan = ComparisonPlan::with_registry(
            app.store.registry().clone(),
            rules,
            seed,
            versions,
            entries,
        );
        plan.games = rounds;
        let matches = plan.most_matches()?;
        (title, Task::Comparison(plan), matches)
    } else {
        let entrants = entries.into_iter().zip(query.references(*game));
        let mut plan =
            Plan::new(rules, entrants.map(|(entry, origin)| Entrant::new(entry, origin)).collect());
        (plan.seed, plan.games, plan.is_aside) =
            (Some(seed), rounds.or(Some(info.default_games)), true);
        let matches = matches_per_round(*game, &plan.rules, plan.entrants.len())?
            * u64::from(plan.games.unwrap_or_default());
        (format!("Contest of {names}"), Task::Contest(plan), matches)
    };
    if matches > MAX_MATCHES {
        return Err(HttpError::bad(format!(
            "that could be {matches} matches, and here the limit is {MAX_MATCHES}; play fewer rounds"
        )));
    }
    Ok((title, task))
}

fn find(request: &GameRequest) -> HttpResult<Arc<Job>> {
    let is_it = |job: &Arc<Job>| {
        job.game.name == request.info().name && job.number.to_string() == request.subject
    };
    let missing = "there is no such job; jobs are forgotten on a restart, but contests are on their game's page";
    request.app.jobs.all().into_iter().find(is_it).ok_or_else(|| HttpError::missing(missing))
}

#[derive(Template)]
#[template(path = "job.html")]
struct JobPage {
    layout: Layout,
    game: &'static GameInfo,
    job: Arc<Job>,
    state: State,
}

fn versions(comparison: &Comparison) -> [(&'static str, &Version); 2] {
    [("Old", &comparison.old), ("New", &comparison.new)]
}

pub(super) async fn page(request: GameRequest) -> HttpResult {
    let job = find(&request)?;
    match job.state() {
        State { contest: Some(number), failure: None, stage, .. } if stage.is_over() => {
            Ok(Redirect::to(&format!("/{}?contest={number}", job.game.name)).into_response())
        }
        state => html(JobPage { layout: request.layout("battle"), game: job.game, job, state }),
    }
}

pub(super) async fn progress(request: GameRequest) -> HttpResult {
    let State { stage, share, .. } = find(&request)?.state();
    Ok(Json(json!({"stage": format!("{stage:?}"), "share": share, "is_over": stage.is_over()}))
        .into_response())
}

pub(super) async fn cancel(request: GameRequest) -> HttpResult<Redirect> {
    let job = find(&request)?;
    job.cancel();
    Ok(Redirect::to(&format!("/{}/jobs/{}", job.game.name, job.number)))
}
