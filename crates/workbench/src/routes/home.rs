//! The front page, and each game's home.

use std::sync::Arc;

use askama::Template;
use axum::extract::State;
use hilltop_contest::{Plan, Submissions, example_origin};
use hilltop_engine::{Game, GameInfo, Rules};
use hilltop_web::{HttpError, HttpResult, blocking};

use super::{GameRequest, Layout, html};
use crate::app::App;
use crate::jobs::{Job, Task};
use crate::leaderboard::Leaderboard;

/// So many contests are looked through for one that has results.
const MAX_SEARCHED: usize = 30;
/// With fewer, a first leaderboard leaves most places open.
const MIN_ROUNDS: u32 = 50;

#[derive(Template)]
#[template(path = "welcome.html")]
struct Welcome {
    layout: Layout,
}

pub(super) async fn welcome(State(app): State<Arc<App>>) -> HttpResult {
    html(Welcome { layout: Layout::new(&app) })
}

#[derive(Template)]
#[template(path = "home.html")]
struct Home {
    layout: Layout,
    game: &'static GameInfo,
    jobs: Vec<Arc<Job>>,
    /// The latest contest, if it has no results yet and nothing is playing it.
    unstarted: Option<i64>,
    rules: Option<String>,
    /// With its list of matches.
    board: Option<(Arc<Leaderboard>, String)>,
}

pub(super) async fn game(request: GameRequest) -> HttpResult {
    blocking(move || {
        let (App { store, leaderboards, jobs, .. }, game) = (&*request.app, request.info());
        let contests = store.contests(Some(game.name))?;

        let board = match request.query.number("contest")? {
            Some(number) if contests.contains(&number) => Some(leaderboards.board(store, number)?),
            Some(number) => {
                return Err(HttpError::missing(format!("{} has no contest {number}", game.title)));
            }
            None if !contests.is_empty() => {
                let mut boards = contests
                    .iter()
                    .take(MAX_SEARCHED)
                    .map(|&number| leaderboards.board(store, number));
                boards
                    .find(|board| board.as_ref().map_or(true, |board| board.report.rounds > 0))
                    .transpose()?
            }
            None => {
                // A script game may have too few examples, or none.
                if let Ok(plan) = demonstration(request.game) {
                    jobs.add_first(game, "Contest of the examples".into(), Task::Contest(plan))?;
                }
                None
            }
        };
        let list = board.as_ref().map(|board| board.list(game, &request.query)).transpose()?;
        let mut jobs = jobs.all();
        jobs.retain(|job| job.game.name == game.name && !job.state().stage.is_over());
        let is_passed_over = |&latest: &i64| {
            request.query.get("contest").is_none()
                && board.as_ref().is_none_or(|board| board.number != latest)
        };
        html(Home {
            layout: request.layout("home"),
            game,
            unstarted: contests
                .first()
                .copied()
                .filter(|latest| jobs.is_empty() && is_passed_over(latest)),
            jobs,
            rules: request.game.rules_page().map(hilltop_site::rules_html),
            board: board.zip(list),
        })
    })
    .await
}

fn demonstration(game: &dyn Game) -> HttpResult<Plan> {
    let (mut examples, info) = (Submissions::default(), game.info());
    for example in game.example_entries() {
        examples.add_entry(example.clone(), example_origin(example.name()))?;
    }
    let mut plan = Plan::new(Rules::new(info, None, &[])?, examples.entrants()?);
    game.seating(&plan.rules, plan.entrants.len())?;
    // Nothing is known of how long a script game's matches take.
    let least = if game.files().is_some() { 1 } else { MIN_ROUNDS };
    plan.games = info.demonstration_games.or(Some(info.default_games.max(least)));
    plan.is_aside = true;
    Ok(plan)
}
