//! The pages that are not about one entry.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect};
use hilltop_contest::describe_rules;
use hilltop_engine::text::{counted, decode};
use hilltop_engine::{Asset, Entry, GameInfo, Starter, assets};
use hilltop_web::{ASSETS, download, html, serve_asset};
use serde::Deserialize;

use super::Shared;
use super::standings::EVENTS_LISTED;
use crate::app::{App, lock};
use crate::auth::{Admin, Entrant, Visitor};
use crate::error::{Error, Result};
use crate::records::{Account, Event, EventKind, HillEntry, Token, now};
use crate::snapshot::Snapshot;

const OWN: &[Asset] = assets!("pages": "api.js", "hill.css", "hill.js", "submit.js");
const EVENTS_AT_HOME: usize = 8;
const ACCOUNTS_LISTED: usize = 500;

/// What `layout.html` shows round a page.
pub(super) struct Layout<'a> {
    pub(super) app: &'a App,
    pub(super) visitor: &'a Visitor,
    pub(super) tab: &'static str,
}

pub(super) fn rfc3339(seconds: &i64) -> String {
    jiff::Timestamp::from_second(*seconds).unwrap_or_default().to_string()
}

/// A script puts it in the visitor's own time zone.
pub(super) fn time(seconds: &i64) -> String {
    let shown =
        jiff::Timestamp::from_second(*seconds).unwrap_or_default().strftime("%Y-%m-%d %H:%M UTC");
    format!("<time datetime=\"{}\">{shown}</time>", rfc3339(seconds))
}

fn span(from: &i64, to: &Option<i64>) -> String {
    match (to.unwrap_or_else(now) - from).max(0) / 60 {
        0 => "under a minute".into(),
        minutes @ ..120 => counted(minutes, "minute", "minutes"),
        minutes @ ..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    }
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    layout: Layout<'a>,
    error: &'a Error,
}

pub(super) fn error(app: &App, visitor: Visitor, error: &Error) -> Result {
    Ok(html(ErrorPage { layout: Layout { app, visitor: &visitor, tab: "" }, error })?)
}

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    layout: Layout<'a>,
    game: &'a GameInfo,
    snapshot: &'a Snapshot,
}

pub(super) async fn home(State(app): Shared, visitor: Visitor) -> Result {
    let layout = Layout { app: &app, visitor: &visitor, tab: "standings" };
    Ok(html(Home { layout, game: app.game.info(), snapshot: &app.snapshot() })?)
}

#[derive(Template)]
#[template(path = "head-to-head.html")]
struct HeadToHead<'a> {
    layout: Layout<'a>,
    snapshot: &'a Snapshot,
}

pub(super) async fn head_to_head(State(app): Shared, visitor: Visitor) -> Result {
    Ok(html(HeadToHead {
        layout: Layout { app: &app, visitor: &visitor, tab: "head-to-head" },
        snapshot: &app.snapshot(),
    })?)
}

fn takes(app: &App, extension: &str) -> bool {
    app.options.settings.processes || !app.game.info().is_process(&Entry::new("", extension, ""))
}

fn starters(app: &App) -> Vec<&'static Starter> {
    app.game.info().starters.iter().filter(|starter| takes(app, starter.extension)).collect()
}

fn extensions(app: &App) -> Vec<&'static str> {
    app.game.info().extensions.iter().copied().filter(|extension| takes(app, extension)).collect()
}

#[derive(Template)]
#[template(path = "rules.html")]
struct Rules<'a> {
    layout: Layout<'a>,
    app: &'a App,
    game: &'a GameInfo,
    rounds: u32,
}

pub(super) async fn rules(State(app): Shared, visitor: Visitor) -> Result {
    let layout = Layout { app: &app, visitor: &visitor, tab: "rules" };
    Ok(html(Rules {
        layout,
        app: &app,
        game: app.game.info(),
        rounds: app.snapshot().report.rounds,
    })?)
}

pub(super) async fn starter(State(app): Shared, Path(name): Path<String>) -> Result {
    let text = starters(&app).into_iter().find_map(|starter| {
        let header =
            starter.headers.iter().find(|(header, _)| *header == name).map(|(_, text)| *text);
        (name == format!("Mine.{}", starter.extension)).then_some(starter.source).or(header)
    });
    Ok(download(&name, text.ok_or_else(|| Error::missing("there is no such starter"))?.into()))
}

pub(super) async fn asset(Path(name): Path<String>) -> Result {
    Ok(([(header::CACHE_CONTROL, "max-age=600")], serve_asset(OWN.iter().chain(ASSETS), &name)?)
        .into_response())
}

#[derive(Deserialize)]
pub(super) struct Before {
    pub(super) before: Option<i64>,
}

#[derive(Template)]
#[template(path = "history.html")]
struct History<'a> {
    layout: Layout<'a>,
    /// Each with the end of its reign.
    kings: Vec<(Event, Option<i64>)>,
    former: Vec<(HillEntry, u64)>,
    events: Vec<Event>,
}

pub(super) async fn history(
    State(app): Shared,
    visitor: Visitor,
    Query(Before { before }): Query<Before>,
) -> Result {
    app.reading(move |app| {
        let (database, mut end) = (&app.database, None);
        let kings = database.events(Some(EventKind::King), None, EVENTS_LISTED)?.into_iter();
        let kings = kings.map(|event| (event.clone(), end.replace(event.at))).collect();
        let (former, events) = (
            database.former_entries(EVENTS_LISTED)?,
            database.events(None, before, EVENTS_LISTED)?,
        );
        Ok(html(History {
            layout: Layout { app, visitor: &visitor, tab: "history" },
            kings,
            former,
            events,
        })?)
    })
    .await
}

#[derive(Template)]
#[template(path = "login.html")]
struct Login<'a> {
    layout: Layout<'a>,
}

pub(super) async fn login(State(app): Shared, visitor: Visitor) -> Result {
    Ok(html(Login { layout: Layout { app: &app, visitor: &visitor, tab: "account" } })?)
}

#[derive(Deserialize)]
pub(super) struct StartFrom {
    entry: Option<String>,
}

/// What the editor opens with.
#[derive(Default)]
struct Draft {
    name: String,
    extension: String,
    text: String,
}

#[derive(Template)]
#[template(path = "submit.html")]
struct Submit<'a> {
    layout: Layout<'a>,
    app: &'a App,
    draft: Draft,
    is_stored: bool,
    is_closed: bool,
}

pub(super) async fn submit(
    State(app): Shared,
    visitor: Visitor,
    Query(from): Query<StartFrom>,
) -> Result {
    if visitor.account.is_none() {
        return Ok(Redirect::to("/login").into_response());
    }
    app.blocking(move |app| {
        let stored = from.entry.map(|name| app.database.entry(&name)).transpose()?;
        let draft = match &stored {
            Some(entry) if !visitor.may_read(app, entry) => {
                return Err(Error::forbidden("only its owner and the host may read this source"));
            }
            Some(entry) => {
                // A folder or a binary file is uploaded, and not edited.
                let source = Some(app.reader.numbered_entry(entry.source)?)
                    .filter(|source| source.files().is_empty() && source.extension() != "wasm");
                let text = source
                    .as_ref()
                    .and_then(|source| decode(source.bytes()).ok())
                    .map(|decoded| decoded.text);
                let extension = source.map(|source| source.extension().into()).unwrap_or_default();
                Draft { name: entry.name.clone(), extension, text: text.unwrap_or_default() }
            }
            None => starters(app).first().map_or_else(Draft::default, |starter| Draft {
                name: String::new(),
                extension: starter.extension.into(),
                text: starter.source.into(),
            }),
        };
        let layout = Layout { app, visitor: &visitor, tab: "submit" };
        Ok(html(Submit {
            layout,
            app,
            draft,
            is_stored: stored.is_some(),
            is_closed: app.snapshot().is_closed,
        })?)
    })
    .await
}

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage<'a> {
    layout: Layout<'a>,
    account: &'a Account,
    snapshot: &'a Snapshot,
    entries: Vec<HillEntry>,
    tokens: Vec<Token>,
}

pub(super) async fn account(State(app): Shared, Entrant(account, visitor): Entrant) -> Result {
    app.blocking(move |app| {
        let (entries, tokens) =
            (app.database.entries_of(Some(&account))?, app.database.tokens(&account)?);
        let layout = Layout { app, visitor: &visitor, tab: "account" };
        Ok(html(AccountPage {
            layout,
            account: &account,
            snapshot: &app.snapshot(),
            entries,
            tokens,
        })?)
    })
    .await
}

#[derive(Template)]
#[template(path = "admin.html")]
struct AdminPage<'a> {
    layout: Layout<'a>,
    accounts: Vec<Account>,
    warnings: Vec<(i64, String)>,
}

pub(super) async fn admin(State(app): Shared, Admin(visitor): Admin) -> Result {
    app.blocking(move |app| {
        let (accounts, warnings) =
            (app.database.accounts()?, lock(&app.warnings).iter().cloned().collect());
        Ok(html(AdminPage {
            layout: Layout { app, visitor: &visitor, tab: "admin" },
            accounts,
            warnings,
        })?)
    })
    .await
}
