//! A stored match as a replay, less whatever its visitor may not read.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{Html, IntoResponse};
use hilltop_contest::StoredMatch;
use hilltop_engine::MatchId;
use hilltop_replay::Sources;
use hilltop_runner::MatchOptions;
use hilltop_web::{ByteCache, Deadline, byte_cache};

use super::Shared;
use crate::app::App;
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::limits::FILM_TIMEOUT;

const MAX_CACHED_BYTES: usize = 32 << 20;

/// A match, and by seat whether its source and log are shown. The referee's log is for the host.
#[derive(Clone, PartialEq, Eq, Hash)]
struct View {
    id: MatchId,
    shown: Vec<bool>,
    is_whole: bool,
}

pub(crate) struct PageCache(ByteCache<View, Bytes>);

impl PageCache {
    pub(crate) fn new() -> Self {
        Self(byte_cache(MAX_CACHED_BYTES, Bytes::len))
    }
}

pub(super) async fn page(State(app): Shared, visitor: Visitor, Path(id): Path<String>) -> Result {
    let network = visitor.network;
    let (stored, view) = app.blocking(move |app| find(app, &visitor, &id)).await?;
    let page = match app.replays.0.get(&view) {
        Some(page) => page,
        None => {
            app.rates.films.admit(network)?;
            let shared = Arc::clone(&app);
            let work = move |deadline: &Deadline| {
                Ok(shared
                    .replays
                    .0
                    .get_or_insert_with(&view, || film(&shared, &stored, &view, deadline)))
            };
            app.films.run(work).await??
        }
    };
    // The page has a policy of its own for all else.
    Ok(([(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")], Html(page)).into_response())
}

fn find(app: &App, visitor: &Visitor, id: &str) -> Result<(StoredMatch, View)> {
    let missing = || {
        Error::missing("this hill has no such match; those of old versions may have been deleted")
    };
    let id: MatchId = id.parse().map_err(|_| missing())?;
    let stored = StoredMatch::find(&app.reader, &id.to_string()).map_err(|error| match error {
        hilltop_contest::Error::Store { .. } => missing(),
        error => error.into(),
    })?;
    if stored.spec.rules.game() != app.game.info().name || !app.reader.is_of_a_league(id)? {
        return Err(missing());
    }
    let is_shown = |name| {
        Ok(app.database.find_entry(name)?.is_some_and(|entry| visitor.may_read(app, &entry)))
    };
    let shown =
        stored.spec.seats.iter().map(|seat| is_shown(seat.name())).collect::<Result<_>>()?;
    Ok((stored, View { id, shown, is_whole: visitor.is_admin() }))
}

fn film(app: &App, stored: &StoredMatch, view: &View, deadline: &Deadline) -> Result<Bytes> {
    // It may be of an earlier version of a script game.
    let game = app.reader.registry().game_of(&stored.spec.rules).map_err(Error::host)?;
    let referee = app.referee_for(game)?;
    let replay = stored
        .record_replay(&referee, MatchOptions::default(), |_| deadline.flow())
        .map_err(|cause| {
            // The cause may quote a bot.
            app.warn(format!("match {} cannot be shown: {cause}", view.id));
            match deadline.flow().is_break() {
                true => Error::too_large(format!(
                    "this match takes more than {} s to film",
                    FILM_TIMEOUT.as_secs()
                )),
                false => Error::conflict(
                    "this match cannot be shown as it was played; the host has been told why",
                ),
            }
        })?;
    let replay = if view.is_whole {
        replay
    } else {
        replay.censored(game, |seat| view.shown[seat]).map_err(Error::host)?
    };
    let sources = if view.shown.contains(&true) { Sources::Included } else { Sources::Omitted };
    Ok(replay.linked_page(game.info(), sources, "/").into())
}
