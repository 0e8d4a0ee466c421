//! Starting, watching and cancelling a contest or a comparison.

use std::sync::Arc;

use askama::Template;
use axum::Json;
use axum::body::Body;
use axum::response::{IntoResponse, Redirect};
use hilltop_contest::{ComparisonPlan, Contest, Entrant, Plan, matches_per_round};
use hilltop_engine::text::listed;
use hilltop_engine::{Entry, Game, GameInfo, Seed};
use hilltop_web::{HttpError, HttpResult, blocking};
use serde_json::json;
use url::form_urlencoded;

use super::{GameRequest, Layout, battle, html, read_body};
use crate::catalogue;
use crate::jobs::{Job, Stage, State, Task};
use crate::limits::{MAX_FORM_BYTES, MAX_MATCHES, MAX_ROUNDS};
use crate::query::Query;
use crate::validation::referee;
use crate::validation::validate;

pub(super) async fn start(mut request: GameRequest, body: Body) -> HttpResult {
    request.query = Query::new(
        form_urlencoded::parse(&read_body(body, MAX_FORM_BYTES).await?).into_owned().collect(),
    );
    let asked = request.clone();
    match request.app.checks.run(move |_| enqueue(&asked, task(&asked)?)).await {
        Ok(redirect) => Ok(redirect),
        Err(refusal) => battle::refused(request, refusal).await,
    }
}

/// The form's address, for a visitor who reloads a refusal.
pub(super) async fn form(request: GameRequest) -> Redirect {
    Redirect::to(&format!("/{}/battle?kind=contest", request.info().name))
}

/// Plays a stored contest to its end, or if it has ended, on to twice its length.
pub(super) async fn go_on(request: GameRequest) -> HttpResult {
    let asked = request.clone();
    let work = move |_: &_| {
        let store = &asked.app.store;
        let number = asked.subject.parse().ok().filter(|number| {
            store.contests(Some(asked.info().name)).is_ok_and(|all| all.contains(number))
        });
        let contest = Contest::stored(
            store,
            Some(number.ok_or_else(|| HttpError::missing("there is no such contest"))?),
        )?;
        let (game, report) = (contest.game()?, contest.report()?);
        let entries =
            Vec::from_iter(contest.entrants().iter().map(|entrant| entrant.entry.clone()));
        validate(&referee(store, game), game, contest.rules(), &entries)?;
        let rounds = if report.complete { 2 * report.rounds } else { contest.rounds() };
        let plan = side_contest(
            game,
            Plan::new(contest.rules().clone(), contest.entrants().into()),
            contest.seed().clone(),
            rounds,
        )?;
        enqueue(&asked, (format!("Contest of {}", names(&entries)), Task::Contest(plan)))
    };
    request.app.checks.run(work).await
}

fn enqueue(request: &GameRequest, (title, task): (String, Task)) -> HttpResult {
    let number = request.app.jobs.add(
        request.info(),
        title,
        task,
        format!("{}?{}", request.subject, request.query),
    )?;
    Ok(Redirect::to(&format!("/{}/jobs/{number}", request.info().name)).into_response())
}

fn names(entries: &[Entry]) -> String {
    listed(entries.iter().map(|entry| entry.name().into()), 4)
}

fn ensure_small(rounds: u32, matches: u64) -> HttpResult<()> {
    if !(1..=MAX_ROUNDS).contains(&rounds) {
        Err(HttpError::bad(format!(
            "here `rounds` is 1 to {MAX_ROUNDS}; the command line allows more"
        )))
    } else if matches > MAX_MATCHES {
        Err(HttpError::bad(format!(
            "that could be {matches} matches, and here the limit is {MAX_MATCHES}; play fewer rounds"
        )))
    } else {
        Ok(())
    }
}

fn side_contest(game: &dyn Game, mut plan: Plan, seed: Seed, rounds: u32) -> HttpResult<Plan> {
    ensure_small(
        rounds,
        matches_per_round(game, &plan.rules, plan.entrants.len())? * u64::from(rounds),
    )?;
    (plan.seed, plan.games, plan.is_aside) = (Some(seed), Some(rounds), true);
    Ok(plan)
}

/// With a title.
fn task(GameRequest { app, game, query, .. }: &GameRequest) -> HttpResult<(String, Task)> {
    let (info, referee) = (game.info(), referee(&app.store, *game));
    let (entries, rules, seed) =
        (query.contest_entries(&app.store, *game)?, query.rules(info, None)?, query.seed()?);
    let rounds = query.rounds()?;
    ensure_small(rounds.unwrap_or(1), 0)?;
    validate(&referee, *game, &rules, &entries)?;
    if query.get("kind") != Some("comparison") {
        let title = format!("Contest of {}", names(&entries));
        let entrants = entries.into_iter().zip(query.references(*game));
        let plan =
            Plan::new(rules, entrants.map(|(entry, origin)| Entrant::new(entry, origin)).collect());
        return Ok((
            title,
            Task::Contest(side_contest(*game, plan, seed, rounds.unwrap_or(info.default_games))?),
        ));
    }
    let version = |name| catalogue::find(&app.store, *game, query.required(name)?);
    let (versions, saved) =
        ([version("old")?, version("new")?], app.store.saved_versions(info.name)?);
    validate(&referee, *game, &rules, &versions)?;
    let [old, new] = versions.each_ref().map(|version| catalogue::label(&saved, version));
    let title = format!("Comparison of {new} (new) with {old} (old), against {}", names(&entries));
    let mut plan =
        ComparisonPlan::with_registry(app.store.registry().clone(), rules, seed, versions, entries);
    plan.games = rounds;
    // With no number given, it plays as many rounds as the limit allows.
    if rounds.is_none() && plan.most_matches()? > MAX_MATCHES {
        plan.games = Some(1);
        plan.games = Some((MAX_MATCHES / plan.most_matches()?).clamp(1, MAX_ROUNDS.into()) as u32);
    }
    ensure_small(1, plan.most_matches()?)?;
    Ok((title, Task::Comparison(plan)))
}

fn find(request: &GameRequest) -> HttpResult<Arc<Job>> {
    let is_it = |job: &Arc<Job>| {
        job.game.name == request.info().name && job.number.to_string() == request.subject
    };
    request
        .app
        .jobs
        .all()
        .into_iter()
        .find(is_it)
        .ok_or_else(|| HttpError::missing("there is no such job"))
}

#[derive(Template)]
#[template(path = "job.html")]
struct JobPage {
    layout: Layout,
    game: &'static GameInfo,
    title: String,
    /// `None` if it is from before the workbench was last started.
    job: Option<Arc<Job>>,
    state: State,
}

pub(super) async fn page(request: GameRequest) -> HttpResult {
    blocking(move || {
        let (game, job) = (request.info(), find(&request));
        let (title, state) = match &job {
            Ok(job) => (job.title.clone(), job.state()),
            Err(missing) => {
                let number = request.subject.parse().map_err(|_| missing.clone())?;
                let stored = request
                    .app
                    .store
                    .jobs(game.name, Some(number))?
                    .pop()
                    .ok_or_else(|| missing.clone())?;
                let comparison =
                    stored.result.and_then(|result| serde_json::from_str(&result).ok());
                (
                    stored.title,
                    State {
                        stage: Stage::Cancelled,
                        contest: stored.contest,
                        comparison,
                        ..State::default()
                    },
                )
            }
        };
        match state {
            State { contest: Some(number), failure: None, stage, .. } if stage.is_over() => {
                Ok(Redirect::to(&format!("/{}?contest={number}", game.name)).into_response())
            }
            state => html(JobPage {
                layout: request.layout("battle"),
                game,
                title,
                job: job.ok(),
                state,
            }),
        }
    })
    .await
}

pub(super) async fn progress(request: GameRequest) -> HttpResult {
    let State { stage, share, .. } = find(&request)?.state();
    Ok(Json(
        json!({"stage": format!("{stage:?}"), "words": stage.words(), "share": share, "is_over": stage.is_over()}),
    )
    .into_response())
}

pub(super) async fn cancel(request: GameRequest) -> HttpResult<Redirect> {
    let job = find(&request)?;
    job.cancel();
    Ok(Redirect::to(&format!("/{}/jobs/{}", job.game.name, job.number)))
}
