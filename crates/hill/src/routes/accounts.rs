//! Joining, logging in, and one's own account.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::json;

use super::{Fields, Shared};
use crate::app::App;
use crate::auth::{Entrant, Visitor, are_equal, hash_password, is_password};
use crate::error::{Error, Result};
use crate::records::{Account, TokenKind};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Credentials {
    name: String,
    password: String,
    invite: Option<String>,
    #[serde(default)]
    session: bool,
}

pub(super) async fn join(
    State(app): Shared,
    visitor: Visitor,
    Fields(given): Fields<Credentials>,
) -> Result {
    Account::check_name(&given.name)?;
    // Before the code is looked at, so that it cannot be guessed at speed.
    app.rates.joins.admit(visitor.network)?;
    match (
        &app.options.invite,
        given.invite.as_deref().map(str::trim).filter(|code| !code.is_empty()),
    ) {
        (Some(_), None) => {
            return Err(Error::forbidden("joining this hill takes an invite code; ask its host"));
        }
        (Some(code), Some(given)) if !are_equal(code.trim(), given) => {
            return Err(Error::forbidden("that is not this hill's invite code"));
        }
        _ => {}
    }
    let work = move |app: &App| {
        let account = app.database.add_account(&given.name, &hash_password(&given.password)?)?;
        welcome(app, &visitor, &account, given.session)
    };
    app.limited(&app.passwords, work).await
}

pub(super) async fn log_in(
    State(app): Shared,
    visitor: Visitor,
    Fields(given): Fields<Credentials>,
) -> Result {
    let name = Account::check_name(&given.name)?.to_owned();
    admit_guess(&app, &visitor, &name)?;
    let work = move |app: &App| match app.database.find_account(&name)? {
        Some((account, hash)) if is_password(&given.password, &hash) => match account.is_banned {
            true => Err(Error::forbidden("the host has banned this account")),
            false => welcome(app, &visitor, &account, given.session),
        },
        _ => Err(Error::new(StatusCode::UNAUTHORIZED, "the name or the password is wrong")),
    };
    app.limited(&app.passwords, work).await
}

fn admit_guess(app: &App, visitor: &Visitor, name: &str) -> Result<()> {
    app.rates.guesses.admit(format!("{} {}", visitor.network, name.to_lowercase()))?;
    app.rates.logins.admit(visitor.network)
}

/// A browser gets a cookie that its scripts cannot read, and a program gets a token.
fn welcome(app: &App, visitor: &Visitor, account: &Account, is_session: bool) -> Result {
    let kind = if is_session { TokenKind::Session } else { TokenKind::Api };
    let token = app.database.add_token(account, kind, "login")?;
    let cookie = is_session.then(|| [(header::SET_COOKIE, visitor.cookie(&token))]);
    let answer = json!({"name": account.name, "token": (!is_session).then_some(token)});
    Ok((StatusCode::CREATED, cookie, Json(answer)).into_response())
}

pub(super) async fn log_out(State(app): Shared, Entrant(account, visitor): Entrant) -> Result {
    let token = visitor.token.unwrap_or_default();
    app.blocking(move |app| app.database.revoke_token(&account, token)).await?;
    Ok((StatusCode::NO_CONTENT, [(header::SET_COOKIE, visitor.cookie(""))]).into_response())
}

pub(super) async fn account(State(app): Shared, Entrant(account, _): Entrant) -> Result {
    app.blocking(move |app| {
        let mut answer = json!(account);
        answer["entries"] = json!(app.database.entries_of(Some(&account))?);
        answer["tokens"] = json!(app.database.tokens(&account)?);
        Ok(Json(answer).into_response())
    })
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Passwords {
    old: String,
    new: String,
}

pub(super) async fn change_password(
    State(app): Shared,
    Entrant(account, visitor): Entrant,
    Fields(given): Fields<Passwords>,
) -> Result<StatusCode> {
    admit_guess(&app, &visitor, &account.name)?;
    let work = move |app: &App| {
        if !app
            .database
            .find_account(&account.name)?
            .is_some_and(|(_, hash)| is_password(&given.old, &hash))
        {
            return Err(Error::forbidden("the old password is wrong"));
        }
        app.database.set_password(&account, &hash_password(&given.new)?, visitor.token)
    };
    app.limited(&app.passwords, work).await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Label {
    #[serde(default)]
    label: String,
}

pub(super) async fn add_token(
    State(app): Shared,
    Entrant(account, _): Entrant,
    Fields(given): Fields<Label>,
) -> Result {
    app.rates.changes.admit(account.number)?;
    app.blocking(move |app| {
        let token = app.database.add_token(&account, TokenKind::Api, &given.label)?;
        Ok((StatusCode::CREATED, Json(json!({"name": account.name, "token": token})))
            .into_response())
    })
    .await
}

pub(super) async fn revoke_token(
    State(app): Shared,
    Entrant(account, _): Entrant,
    Path(token): Path<i64>,
) -> Result<StatusCode> {
    app.rates.changes.admit(account.number)?;
    app.blocking(move |app| app.database.revoke_token(&account, token))
        .await
        .map(|()| StatusCode::NO_CONTENT)
}
