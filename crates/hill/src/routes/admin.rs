//! What only the host may do.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Fields, Shared};
use crate::app::App;
use crate::auth::Admin;
use crate::error::{Error, Result};
use crate::records::{HillEntry, State as EntryState};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Act<Action> {
    name: String,
    action: Action,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum AccountAction {
    Ban,
    Unban,
    ResetPassword,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum EntryAction {
    Pin,
    Unpin,
    Disqualify,
    Reinstate,
}

pub(super) async fn accounts(State(app): Shared, _: Admin) -> Result<Json<Value>> {
    Ok(Json(json!({"accounts": app.blocking(|app| app.database.accounts()).await?})))
}

pub(super) async fn act_on_account(
    State(app): Shared,
    _: Admin,
    Fields(act): Fields<Act<AccountAction>>,
) -> Result<Json<Value>> {
    let work = move |app: &App| {
        let account = app.database.account(&act.name)?;
        let password = match act.action {
            AccountAction::Ban if account.is_admin => {
                return Err(Error::forbidden("an admin cannot be banned"));
            }
            AccountAction::Ban => {
                app.database.set_banned(&account, true).map(|()| app.note_change()).map(|()| None)
            }
            AccountAction::Unban => app.database.set_banned(&account, false).map(|()| None),
            AccountAction::ResetPassword => {
                crate::admin::reset_password(&app.database, &account.name).map(Some)
            }
        }?;
        Ok(Json(json!({"name": account.name, "password": password})))
    };
    let answer = app.blocking(work).await?;
    app.changes_published().await;
    Ok(answer)
}

pub(super) async fn act_on_entry(
    State(app): Shared,
    _: Admin,
    Fields(act): Fields<Act<EntryAction>>,
) -> Result<Json<HillEntry>> {
    let work = move |app: &App| {
        let (database, entry) = (&app.database, app.database.entry(&act.name)?);
        let is_disqualified = |entry: &HillEntry| entry.state == EntryState::Disqualified;
        match act.action {
            EntryAction::Pin => database.set_pinned(&entry, true)?,
            EntryAction::Unpin => database.set_pinned(&entry, false)?,
            EntryAction::Disqualify => {
                _ = database.set_state(&entry.name, EntryState::Disqualified, |entry| {
                    !is_disqualified(entry)
                })?
            }
            EntryAction::Reinstate
                if database.set_state(&entry.name, EntryState::Withdrawn, is_disqualified)? => {}
            EntryAction::Reinstate => {
                return Err(Error::conflict(format!("{} is not disqualified", entry.name)));
            }
        }
        app.note_change();
        database.entry(&entry.name)
    };
    let entry = app.blocking(work).await?;
    app.changes_published().await;
    Ok(Json(entry))
}
