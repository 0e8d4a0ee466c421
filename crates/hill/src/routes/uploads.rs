//! The three things that can be done with an uploaded entry: check it, try it, and submit it.

use std::sync::Arc;

use axum::Json;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Query, State};
use axum::http::StatusCode;
use hilltop_contest::{Submission, example_origin, find_example_entries};
use hilltop_engine::Entry;
use hilltop_engine::text::shorten;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::entries::version_json;
use super::{Shared, read_body};
use crate::app::{App, lock};
use crate::auth::Entrant;
use crate::error::{Error, Result};
use crate::intake::{check_name, read_upload};
use crate::limits::{MAX_ARCHIVE_BYTES, MAX_UPLOADING_BYTES, MAX_UPLOADS_EACH};
use crate::records::{Account, Origin};
use crate::scheduler::{Command, TryRequest};

/// A smaller upload is always let in, so that a few large and slow ones hold up nobody.
const SMALL_BYTES: u64 = 256 << 10;

#[derive(Deserialize)]
pub(super) struct Naming {
    file: Option<String>,
    example: Option<String>,
    name: Option<String>,
}

/// An upload's share of its account's turns and of the hill's memory, until it is dropped.
struct Share {
    app: Arc<App>,
    account: i64,
    bytes: u64,
}

impl Share {
    fn take(app: &Arc<App>, account: &Account, bytes: u64) -> Result<Self> {
        let bytes = if bytes > SMALL_BYTES { bytes } else { 0 };
        let mut uploads = lock(&app.uploads);
        let own = Vec::from_iter(
            uploads.iter().filter(|(owner, _)| *owner == account.number).map(|(_, bytes)| bytes),
        );
        if own.len() >= MAX_UPLOADS_EACH || own.into_iter().sum::<u64>() + bytes > MAX_ARCHIVE_BYTES
        {
            return Err(Error::too_many(
                "other entries of yours are being checked or tried; wait for them",
            ));
        } else if uploads.iter().map(|(_, bytes)| bytes).sum::<u64>() + bytes > MAX_UPLOADING_BYTES
        {
            return Err(Error::too_many("too many large entries are being sent; try again soon"));
        }
        uploads.push((account.number, bytes));
        Ok(Self { app: Arc::clone(app), account: account.number, bytes })
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut uploads = lock(&self.app.uploads);
        if let Some(own) = uploads.iter().position(|&upload| upload == (self.account, self.bytes)) {
            uploads.swap_remove(own);
        }
    }
}

struct Upload {
    naming: Naming,
    bytes: Bytes,
    share: Arc<Share>,
}

impl Upload {
    async fn receive(
        app: &Arc<App>,
        account: &Account,
        naming: Naming,
        body: Body,
    ) -> Result<Self> {
        let file = naming.file.as_deref().unwrap_or_default();
        let limit = crate::upload_limit(file, app.game.info().largest_entry);
        let stated = body.size_hint().exact().unwrap_or(limit);
        let share = Arc::new(Share::take(app, account, if stated > limit { 0 } else { stated })?);
        let refusal = format!("{} is over the limit of {} KiB", shorten(file, 80), limit >> 10);
        Ok(Self { bytes: read_body(body, limit as usize, refusal).await?, naming, share })
    }

    fn entry(&self, app: &App) -> Result<Entry> {
        let entry = match (&self.naming.file, &self.naming.example) {
            (Some(file), None) => read_upload(app.game.info(), file, &self.bytes)?,
            (None, Some(example)) => {
                match &find_example_entries(app.game, &example_origin(example))
                    .transpose()?
                    .unwrap_or_default()[..]
                {
                    [only] => only.clone(),
                    _ => return Err(Error::bad("submit the examples one at a time")),
                }
            }
            _ => {
                return Err(Error::bad(
                    "give either `file`, with the entry as the body, or `example`",
                ));
            }
        };
        Ok(entry.renamed(check_name(self.naming.name.as_deref().unwrap_or(entry.name()))?))
    }
}

/// The diagnostics as `hilltop check` shows them.
pub(super) fn report(checked: &Submission) -> String {
    checked.diagnostics.iter().map(|found| found.render(&checked.file, false) + "\n").collect()
}

pub(super) async fn check(
    State(app): Shared,
    Entrant(account, _): Entrant,
    Query(naming): Query<Naming>,
    body: Body,
) -> Result<Json<Value>> {
    app.rates.checks.admit(account.number)?;
    let upload = Upload::receive(&app, &account, naming, body).await?;
    let checked = app.limited(&app.checks, move |app| app.check(upload.entry(app)?)).await?;
    let is_ok = checked.playable().is_some();
    Ok(Json(
        json!({"name": checked.name, "ok": is_ok, "diagnostics": checked.diagnostics, "report": report(&checked)}),
    ))
}

pub(super) async fn submit(
    State(app): Shared,
    Entrant(account, _): Entrant,
    Query(naming): Query<Naming>,
    body: Body,
) -> Result<(StatusCode, Json<Value>)> {
    // The host fills the hill with house bots.
    let each = if account.is_admin {
        usize::MAX
    } else {
        app.rates.submissions.admit(account.number).map(|()| app.options.entries_each)?
    };
    let upload = Upload::receive(&app, &account, naming, body).await?;
    let accept = move |app: &App| {
        app.accept(&Origin::Account(account, each), &upload.entry(app)?)
            .inspect(|_| app.note_change())
    };
    let (entry, checked) = app.limited(&app.checks, accept).await?;
    app.changes_published().await;
    let mut answer = app.blocking(move |app| version_json(app, &entry.name, entry.version)).await?;
    (answer["diagnostics"], answer["report"]) =
        (json!(checked.diagnostics), report(&checked).into());
    Ok((StatusCode::CREATED, Json(answer)))
}

pub(super) async fn try_out(
    State(app): Shared,
    Entrant(account, _): Entrant,
    Query(naming): Query<Naming>,
    body: Body,
) -> Result<Json<Value>> {
    app.rates.tries.admit(account.number)?;
    let upload = Upload::receive(&app, &account, naming, body).await?;
    let (_share, number) = (Arc::clone(&upload.share), account.number);
    let pass = move |app: &App| {
        // It takes the place of the entry with its name, which must be the account's own.
        let entry = upload.entry(app)?;
        let known = app.database.find_entry(entry.name())?;
        let entry = match known {
            Some(known) if known.account != Some(number) => return Err(known.refuse_name()),
            known => entry.renamed(known.as_ref().map_or(entry.name(), |known| &known.name)),
        };
        app.pass(entry.clone()).map(|checked| (entry, checked))
    };
    let (entry, checked) = app.limited(&app.checks, pass).await?;
    let (reply, result) = oneshot::channel();
    // If the hill is stopping, the request is dropped with its reply.
    let _ = app.commands.send(Command::Try(TryRequest { account: number, entry, reply }));
    let result =
        result.await.map_err(|_| Error::too_many("the hill is stopping; try again soon"))?;
    let mut answer = json!(result);
    (answer["name"], answer["version"], answer["report"]) =
        (checked.name.as_str().into(), Value::Null, report(&checked).into());
    Ok(Json(answer))
}
