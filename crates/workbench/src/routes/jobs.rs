//! Starting, watching and cancelling a contest or a comparison.

use std::sync::Arc;

use askama::Template;
use axum::Json;
use axum::body::Body;
use axum::response::{IntoResponse, Redirect};
use hilltop_contest::{Comparison, Entrant, Plan, Trial, Version};
use hilltop_engine::GameInfo;
use hilltop_engine::text::listed;
use serde_json::json;

use super::{Frame, Visit, battle, html, read_body};
use crate::app::referee;
use crate::catalogue;
use crate::jobs::{Job, State, Task};
use crate::limits::{LARGEST_FORM, MOST_GAMES, MOST_MATCHES};
use crate::refusal::{Answer, Refusal};
use crate::setup::{Query, vet};

pub(super) async fn start(mut visit: Visit, body: Body) -> Answer {
    visit.query = Query::parse(&read_body(body, LARGEST_FORM).await?);
    let asked = visit.clone();
    let task = visit.app.checks.run(move |_| task(&asked)).await;
    match task.and_then(|(title, task)| visit.app.jobs.add(visit.info(), title, task)) {
        Ok(number) => {
            Ok(Redirect::to(&format!("/{}/jobs/{number}", visit.info().name)).into_response())
        }
        Err(refusal) => battle::refused(visit, refusal).await,
    }
}

/// With a title.
fn task(Visit { app, game, query, .. }: &Visit) -> Answer<(String, Task)> {
    let (info, referee) = (game.info(), referee());
    let (entries, rules, seed) =
        (query.entries(&app.store, info)?, query.rules(info, None)?, query.seed()?);
    let games = query.number("games")?;
    if games.is_some_and(|games| !(1..=MOST_GAMES).contains(&games)) {
        return Err(Refusal::bad(format!(
            "here `games` is 1 to {MOST_GAMES}; the command line allows more"
        )));
    }
    vet(&referee, *game, &rules, &entries)?;
    let names = listed(entries.iter().map(|entry| entry.name().into()), 4);
    let (title, task, matches) = if query.get("kind") == Some("comparison") {
        let version = |name| catalogue::find(&app.store, info, query.required(name)?);
        let versions = [version("old")?, version("new")?];
        vet(&referee, *game, &rules, &versions)?;
        let title = format!(
            "Comparison of {} with {}, against {names}",
            versions[1].name(),
            versions[0].name()
        );
        let mut trial = Trial::new(rules, seed, versions, entries);
        trial.games = games;
        let matches = trial.most_matches()?;
        (title, Task::Comparison(trial), matches)
    } else {
        let entrants = entries.into_iter().zip(query.references(info));
        let mut plan =
            Plan::new(rules, entrants.map(|(entry, origin)| Entrant::new(entry, origin)).collect());
        (plan.seed, plan.games, plan.is_aside) =
            (Some(seed), games.or(Some(info.default_games)), true);
        let matches = plan.matches_per_round()? * u64::from(plan.games.unwrap_or_default());
        (format!("Contest of {names}"), Task::Contest(plan), matches)
    };
    if matches > MOST_MATCHES {
        return Err(Refusal::bad(format!(
            "that could be {matches} matches, and here the limit is {MOST_MATCHES}; play fewer games"
        )));
    }
    Ok((title, task))
}

fn find(visit: &Visit) -> Answer<Arc<Job>> {
    let is_it = |job: &Arc<Job>| {
        job.game.name == visit.info().name && job.number.to_string() == visit.subject
    };
    let missing = "there is no such job; jobs are forgotten on a restart, but contests are on their game's page";
    visit.app.jobs.all().into_iter().find(is_it).ok_or_else(|| Refusal::missing(missing))
}

#[derive(Template)]
#[template(path = "job.html")]
struct JobPage {
    frame: Frame,
    game: &'static GameInfo,
    job: Arc<Job>,
    state: State,
}

fn versions(comparison: &Comparison) -> [(&'static str, &Version); 2] {
    [("Old", &comparison.old), ("New", &comparison.new)]
}

pub(super) async fn page(visit: Visit) -> Answer {
    let job = find(&visit)?;
    match job.state() {
        State { contest: Some(number), failure: None, stage, .. } if stage.is_over() => {
            Ok(Redirect::to(&format!("/{}?contest={number}", job.game.name)).into_response())
        }
        state => html(JobPage { frame: visit.frame("battle"), game: job.game, job, state }),
    }
}

pub(super) async fn progress(visit: Visit) -> Answer {
    let State { stage, share, .. } = find(&visit)?.state();
    Ok(Json(json!({"stage": format!("{stage:?}"), "share": share, "is_over": stage.is_over()}))
        .into_response())
}

pub(super) async fn cancel(visit: Visit) -> Answer<Redirect> {
    let job = find(&visit)?;
    job.cancel();
    Ok(Redirect::to(&format!("/{}/jobs/{}", job.game.name, job.number)))
}
