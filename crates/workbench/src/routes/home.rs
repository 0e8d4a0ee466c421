//! The front page, and each game's home.

use std::sync::Arc;

use askama::Template;
use axum::extract::State;
use hilltop_contest::{Entrant, Plan};
use hilltop_engine::{GameInfo, Rules};

use super::{Frame, Visit, html};
use crate::app::App;
use crate::boards::Board;
use crate::gate::blocking;
use crate::jobs::{Job, Task};
use crate::refusal::{Answer, Refusal};

const MOST_LISTED: usize = 30;
/// With fewer, a first leaderboard often has everyone in one rank.
const FEWEST_GAMES: u32 = 50;

#[derive(Template)]
#[template(path = "welcome.html")]
struct Welcome {
    frame: Frame,
}

pub(super) async fn welcome(State(app): State<Arc<App>>) -> Answer {
    html(Welcome { frame: Frame::new(&app) })
}

#[derive(Template)]
#[template(path = "home.html")]
struct Home {
    frame: Frame,
    game: &'static GameInfo,
    jobs: Vec<Arc<Job>>,
    contests: Vec<i64>,
    /// With its list of matches.
    board: Option<(Arc<Board>, String)>,
}

pub(super) async fn game(visit: Visit) -> Answer {
    blocking(move || {
        let (App { store, boards, jobs, .. }, game) = (&*visit.app, visit.info());
        let mut contests = store.contests(Some(game.name))?;
        let board = match visit.query.number("contest")?.or(contests.first().copied()) {
            Some(number) if contests.contains(&number) => Some(boards.board(store, game, number)?),
            Some(number) => {
                return Err(Refusal::missing(format!("{} has no contest {number}", game.title)));
            }
            None => jobs
                .add_first(
                    game,
                    "Contest of the examples".into(),
                    Task::Contest(demonstration(game)?),
                )
                .map(|()| None)?,
        };
        let list = board.as_ref().map(|board| board.list(game, &visit.query)).transpose()?;
        let mut jobs = jobs.all();
        jobs.retain(|job| {
            job.game.name == game.name
                && (job.state().contest.is_none() || !job.state().stage.is_over())
        });
        jobs.truncate(MOST_LISTED);
        contests.truncate(MOST_LISTED);
        html(Home { frame: visit.frame("home"), game, jobs, contests, board: board.zip(list) })
    })
    .await
}

fn demonstration(game: &GameInfo) -> Answer<Plan> {
    let entrants = game
        .examples
        .iter()
        .map(|example| Entrant::new(example.entry(), format!("example:{}", example.name)));
    let mut plan = Plan::new(Rules::new(game, None, &[])?, entrants.collect());
    plan.games = game.demonstration_games.or(Some(game.default_games.max(FEWEST_GAMES)));
    plan.is_aside = true;
    Ok(plan)
}
