//! A contest's leaderboard and lists of matches as HTML, kept until the contest changes.

use std::sync::Arc;

use askama::Template;
use hilltop_contest::{Contest, MatchReport, Report, Store};
use hilltop_engine::GameInfo;
use hilltop_site::Results;
use hilltop_web::HttpResult;
use quick_cache::sync::Cache;

use crate::query::Query;

const MAX_KEPT: usize = 32;
const MATCHES_ON_A_PAGE: usize = 20;

/// By contest and stamp.
pub(crate) struct LeaderboardCache(Cache<(i64, String), Arc<Leaderboard>>);

pub(crate) struct Leaderboard {
    pub(crate) number: i64,
    pub(crate) report: Report,
    pub(crate) results: String,
    /// By filter.
    lists: Cache<String, String>,
}

#[derive(Template)]
#[template(path = "matches.html")]
struct List<'a> {
    game: &'a GameInfo,
    board: &'a Leaderboard,
    entry: Option<&'a str>,
    only_losses: bool,
    /// Each with its number in the contest, from 1.
    matches: Vec<(usize, MatchReport)>,
    earlier: Option<Query>,
    later: Option<Query>,
}

impl LeaderboardCache {
    pub(crate) fn new() -> Self {
        Self(Cache::new(MAX_KEPT))
    }

    pub(crate) fn board(&self, store: &Store, number: i64) -> HttpResult<Arc<Leaderboard>> {
        let add_up = || {
            let contest = Contest::stored(store, Some(number))?;
            let report = contest.report()?;
            let results = Results::new(contest.game()?.info(), &report).to_string();
            Ok(Arc::new(Leaderboard { number, report, results, lists: Cache::new(MAX_KEPT) }))
        };
        // A crowd of visitors adds a contest up once, and holds up no other contest's.
        self.0.get_or_insert_with(&(number, store.stamp(number)?), add_up)
    }
}

impl Leaderboard {
    pub(crate) fn list(&self, game: &GameInfo, filter: &Query) -> HttpResult<String> {
        let (entry, page) =
            (filter.get("entry"), filter.number::<u32>("page")?.unwrap_or(1).max(1) as usize);
        let only_losses = filter.get("losses").is_some();
        let is_wanted = |played: &MatchReport| {
            entry.is_none_or(|entry| {
                played.lead_of(entry).is_some_and(|lead| lead < 0.0 || !only_losses)
            })
        };
        let render = || {
            let numbered = self
                .report
                .matches
                .iter()
                .zip(1..)
                .map(|(played, number)| played.map(|played| (number, played)));
            let wanted = numbered
                .filter(|found| found.as_ref().map_or(true, |(_, played)| is_wanted(played)));
            let matches = wanted.skip((page - 1) * MATCHES_ON_A_PAGE).take(MATCHES_ON_A_PAGE + 1);
            let mut matches = matches.collect::<Result<Vec<_>, _>>()?;
            let link = |page: usize| filter.with("contest", self.number).with("page", page);
            let (earlier, later) = (
                (page > 1).then(|| link(page - 1)),
                (matches.len() > MATCHES_ON_A_PAGE).then(|| link(page + 1)),
            );
            matches.truncate(MATCHES_ON_A_PAGE);
            Ok(List { game, board: self, entry, only_losses, matches, earlier, later }.to_string())
        };
        self.lists.get_or_insert_with(&filter.to_string(), render)
    }
}
