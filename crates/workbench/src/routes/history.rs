//! A game's earlier contests and comparisons.

use askama::Template;
use hilltop_contest::{Contest, StoredJob};
use hilltop_engine::GameInfo;
use hilltop_engine::text::{counted, listed};
use hilltop_web::{HttpResult, blocking};

use super::{GameRequest, Layout, html};

const CONTESTS_ON_A_PAGE: usize = 20;

#[derive(Template)]
#[template(path = "history.html")]
struct History {
    layout: Layout,
    game: &'static GameInfo,
    /// Each one's number, heading and details.
    contests: Vec<(i64, String, String)>,
    comparisons: Vec<StoredJob>,
    page: usize,
    has_more: bool,
}

pub(super) async fn page(request: GameRequest) -> HttpResult {
    blocking(move || {
        let (app, game) = (&request.app, request.info());
        let page = request.query.number::<u32>("page")?.unwrap_or(1).max(1) as usize;
        let mut numbers = app.store.contests(Some(game.name))?;
        numbers.sort_unstable_by(|a, b| b.cmp(a));
        let describe = |&number: &i64| {
            let (contest, board) = (
                Contest::stored(&app.store, Some(number))?,
                app.leaderboards.board(&app.store, number)?,
            );
            let heading = contest.title().map_or(format!("Contest {number}"), Into::into);
            let state = match board.report.complete {
                true => format!("finished, {}", counted(board.report.rounds, "round", "rounds")),
                false => {
                    format!("unfinished, {} of {} rounds", board.report.rounds, contest.rounds())
                }
            };
            let entries =
                listed(contest.entrants().iter().map(|entrant| entrant.entry.name().into()), 6);
            Ok((
                number,
                heading,
                Vec::from_iter(contest.date().into_iter().chain([&*state, &entries])).join(" · "),
            ))
        };
        let shown = numbers.chunks(CONTESTS_ON_A_PAGE).nth(page - 1).unwrap_or_default();
        html(History {
            layout: request.layout("history"),
            game,
            contests: shown.iter().map(describe).collect::<HttpResult<_>>()?,
            comparisons: app.store.jobs(game.name, None)?,
            page,
            has_more: numbers.len() > page * CONTESTS_ON_A_PAGE,
        })
    })
    .await
}
