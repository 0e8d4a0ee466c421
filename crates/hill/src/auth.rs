//! Who a visitor is: by an API token, or by a session's cookie and its CSRF token.

use std::net::IpAddr;
use std::sync::Arc;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use subtle::ConstantTimeEq;

use crate::app::App;
use crate::error::{Error, Result};
use crate::limits::{PASSWORD_LENGTHS, SESSION_SECONDS};
use crate::rates::network;
use crate::records::{Account, HillEntry, TokenKind};

pub(crate) const COOKIE: &str = "hilltop-session";

/// The other end of the connection.
#[derive(Clone, Copy)]
pub(crate) struct Peer(pub(crate) IpAddr);

/// 128 bits from the system, in hexadecimal.
pub(crate) fn random_text() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|cause| Error::host(format!("this machine cannot draw a secret: {cause}")))?;
    Ok(hex::encode(bytes))
}

pub(crate) fn are_equal(one: &str, other: &str) -> bool {
    one.as_bytes().ct_eq(other.as_bytes()).into()
}

pub(crate) fn hash_password(password: &str) -> Result<String> {
    if !PASSWORD_LENGTHS.contains(&password.chars().count()) {
        let (least, most) = PASSWORD_LENGTHS.into_inner();
        return Err(Error::bad(format!("a password has {least} to {most} characters")));
    }
    Ok(Argon2::default().hash_password(password.as_bytes()).map_err(Error::host)?.to_string())
}

pub(crate) fn is_password(password: &str, hash: &str) -> bool {
    PasswordHash::new(hash)
        .is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
}

/// Anyone at all.
#[derive(Clone)]
pub(crate) struct Visitor {
    pub(crate) account: Option<Account>,
    /// The number of the token or the session that it came with.
    pub(crate) token: Option<i64>,
    /// Empty without a session.
    pub(crate) csrf: String,
    pub(crate) network: IpAddr,
    is_https: bool,
}

impl Visitor {
    pub(crate) fn is_admin(&self) -> bool {
        self.account.as_ref().is_some_and(|account| account.is_admin)
    }

    pub(crate) fn owns(&self, entry: &HillEntry) -> bool {
        self.account.as_ref().is_some_and(|account| Some(account.number) == entry.account)
    }

    /// Whether it may read the entry's sources and logs, and the messages of its faults.
    pub(crate) fn may_read(&self, app: &App, entry: &HillEntry) -> bool {
        app.options.is_public || self.is_admin() || self.owns(entry)
    }

    /// An empty `session` ends the one that the browser has.
    pub(crate) fn cookie(&self, session: &str) -> String {
        let cookie =
            Cookie::build((COOKIE, session)).path("/").http_only(true).secure(self.is_https);
        let seconds = if session.is_empty() { 0 } else { SESSION_SECONDS };
        format!("{}; Max-Age={seconds}", cookie.same_site(SameSite::Lax))
    }
}

impl FromRequestParts<Arc<App>> for Visitor {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let header = |name: &str| parts.headers.get_all(name).iter().next_back()?.to_str().ok();
        let forwarded = header("x-forwarded-for").filter(|_| app.options.is_behind_proxy);
        let forwarded = forwarded.and_then(|list| list.rsplit(',').next()?.trim().parse().ok());
        let peer = parts.extensions.get::<Peer>().map(|peer| peer.0);
        let mut visitor = Self {
            account: None,
            token: None,
            csrf: String::new(),
            network: network(
                forwarded.or(peer).ok_or_else(|| Error::host("a request has no address"))?,
            ),
            is_https: header("x-forwarded-proto") == Some("https"),
        };
        let find = async |kind, token: &str| {
            let token = token.to_owned();
            app.blocking(move |app| app.database.find_token(kind, &token)).await
        };

        // Any other scheme is a proxy's own.
        let bearer = header(header::AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
        if let Some((_, token)) = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        {
            (visitor.token, visitor.account) = find(TokenKind::Api, token.trim()).await?.unzip();
            let unknown = "this hill does not know that token, or it was revoked; `hilltop login` gets a new one";
            return visitor
                .token
                .map(|_| visitor)
                .ok_or_else(|| Error::new(StatusCode::UNAUTHORIZED, unknown));
        }
        if let Some(session) = CookieJar::from_headers(&parts.headers).get(COOKIE) {
            (visitor.token, visitor.account) =
                find(TokenKind::Session, session.value()).await?.unzip();
            let csrf = blake3::derive_key("hilltop csrf", session.value().as_bytes());
            visitor.csrf = visitor.token.map(|_| hex::encode(csrf)).unwrap_or_default();
        }
        let is_foreign = matches!(header("sec-fetch-site"), Some("cross-site" | "same-site"));
        let lacks_csrf = visitor.token.is_some()
            && !are_equal(header("x-csrf-token").unwrap_or_default(), &visitor.csrf);
        if !parts.method.is_safe() && (is_foreign || lacks_csrf) {
            return Err(Error::forbidden(
                "this did not come from a current page of the hill; load the page again",
            ));
        }
        Ok(visitor)
    }
}

/// A visitor who is logged in.
pub(crate) struct Entrant(pub(crate) Account, pub(crate) Visitor);

impl FromRequestParts<Arc<App>> for Entrant {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let visitor = Visitor::from_request_parts(parts, app).await?;
        let account = visitor.account.clone();
        Ok(Self(
            account.ok_or_else(|| Error::new(StatusCode::UNAUTHORIZED, "log in first"))?,
            visitor,
        ))
    }
}

pub(crate) struct Admin(pub(crate) Visitor);

impl FromRequestParts<Arc<App>> for Admin {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let Entrant(account, visitor) = Entrant::from_request_parts(parts, app).await?;
        account
            .is_admin
            .then_some(Self(visitor))
            .ok_or_else(|| Error::forbidden("only the host may do that"))
    }
}
