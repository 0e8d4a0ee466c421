//! Every route. The router and the OpenAPI description are both made from this one list.

use std::sync::Arc;

use axum::handler::Handler;
use axum::http::Method;
use axum::routing::{MethodFilter, MethodRouter, on};

use super::{
    accounts, admin, entries, entry_page, openapi, operator, pages, replays, standings, uploads,
};
use crate::app::App;

/// Who may use a route. Its handler's extractors enforce this.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Anyone,
    Entrant,
    Admin,
}

pub(super) struct Route {
    pub(super) method: Method,
    pub(super) path: &'static str,
    pub(super) summary: &'static str,
    pub(super) handler: MethodRouter<Arc<App>>,
    pub(super) access: Access,
    /// The names of its query's parameters in `openapi.json`.
    pub(super) query: &'static [&'static str],
    /// The request and the answer are each a media type, or the name of a schema in that file.
    pub(super) body: Option<&'static str>,
    pub(super) answer: (u16, &'static str),
}

fn route<T: 'static>(
    method: Method,
    path: &'static str,
    handler: impl Handler<T, Arc<App>>,
    summary: &'static str,
) -> Route {
    let handler =
        on(MethodFilter::try_from(method.clone()).expect("the method is a usual one"), handler);
    Route {
        method,
        path,
        summary,
        handler,
        access: Access::Anyone,
        query: &[],
        body: None,
        answer: (200, "text/html"),
    }
}

impl Route {
    fn by(self, access: Access) -> Self {
        Self { access, ..self }
    }

    fn query(self, query: &'static [&'static str]) -> Self {
        Self { query, ..self }
    }

    fn takes(self, body: &'static str) -> Self {
        Self { body: Some(body), ..self }
    }

    fn gives(self, status: u16, content: &'static str) -> Self {
        Self { answer: (status, content), ..self }
    }

    fn uploads(self) -> Self {
        self.by(Access::Entrant)
            .query(&["file", "example", "entry_name"])
            .takes("application/octet-stream")
    }
}

#[rustfmt::skip]
pub(super) fn routes() -> Vec<Route> {
    use Access::{Admin, Entrant};
    let (get, post, put, delete) = (|| Method::GET, || Method::POST, || Method::PUT, || Method::DELETE);
    vec![
        route(get(), "/", pages::home, "The standings"),
        route(get(), "/rules", pages::rules, "The rules, a starter, and how to take part"),
        route(get(), "/head-to-head", pages::head_to_head, "Who beats whom"),
        route(get(), "/history", pages::history, "The kings, the entries that have left, and the events").query(&["before"]),
        route(get(), "/entries/{name}", entry_page::page, "An entry's versions, places, faults, losses and rivals"),
        route(get(), "/matches/{id}", replays::page, "A match's replay, without what the visitor may not read"),
        route(get(), "/submit", pages::submit, "The editor").query(&["entry"]),
        route(get(), "/login", pages::login, "The forms to join and to log in"),
        route(get(), "/account", pages::account, "The visitor's entries and tokens").by(Entrant),
        route(get(), "/admin", pages::admin, "The host's page").by(Admin),
        route(get(), "/assets/{asset}", pages::asset, "A script or a style sheet").gives(200, "text/*"),
        route(get(), "/starters/{asset}", pages::starter, "A starter, or a header that it needs").gives(200, "application/octet-stream"),
        route(get(), "/standings.md", standings::markdown, "The standings, to paste into a post").gives(200, "text/plain"),
        route(get(), "/feed.atom", standings::feed, "The latest events").gives(200, "application/atom+xml"),
        route(get(), "/health", operator::health, "Whether matches are played and stored; 503 if not").gives(200, "Health"),
        route(get(), "/metrics", operator::metrics, "Figures for Prometheus").gives(200, "text/plain"),
        route(get(), "/openapi.json", openapi::description, "This description").gives(200, "Object"),

        route(get(), "/api/hill", standings::hill, "The hill's game, settings and state").gives(200, "Hill"),
        route(get(), "/api/standings", standings::standings, "The standings").query(&["format"]).gives(200, "Standings"),
        route(get(), "/api/events", standings::events, "The latest 100 events").query(&["before"]).gives(200, "Events"),

        route(post(), "/api/accounts", accounts::join, "Join, and get an API token").takes("Joining").gives(201, "Token"),
        route(post(), "/api/login", accounts::log_in, "Get a new API token").takes("Login").gives(201, "Token"),
        route(delete(), "/api/login", accounts::log_out, "Revoke the token or the session of this request").by(Entrant).gives(204, ""),
        route(get(), "/api/account", accounts::account, "Your account, its entries and its tokens").by(Entrant).gives(200, "Account"),
        route(put(), "/api/account/password", accounts::change_password, "Change your password, and revoke your other tokens").by(Entrant).takes("Passwords").gives(204, ""),
        route(post(), "/api/tokens", accounts::add_token, "Get another API token").by(Entrant).takes("Label").gives(201, "Token"),
        route(delete(), "/api/tokens/{token}", accounts::revoke_token, "Revoke an API token").by(Entrant).gives(204, ""),

        route(post(), "/api/checks", uploads::check, "Check an entry, and store nothing").uploads().gives(200, "Check"),
        route(post(), "/api/tries", uploads::try_out, "Find where an entry would stand, and store nothing").uploads().gives(200, "Try"),
        route(post(), "/api/entries", uploads::submit, "Submit an entry, or a new version of one").uploads().gives(201, "Version"),
        route(get(), "/api/entries/{name}", entries::entry, "An entry, with its versions and its places").gives(200, "Entry"),
        route(delete(), "/api/entries/{name}", entries::withdraw, "Withdraw an entry of yours").by(Entrant).gives(200, "Entry"),
        route(get(), "/api/entries/{name}/versions/{version}", entries::version, "How far a version has come, and where it stands").gives(200, "Version"),
        route(get(), "/api/entries/{name}/versions/{version}/source", entries::source, "A version's source; on a private hill, for its owner and the host").gives(200, "application/octet-stream"),

        route(get(), "/api/admin/accounts", admin::accounts, "Every account").by(Admin).gives(200, "Accounts"),
        route(post(), "/api/admin/accounts", admin::act_on_account, "Ban an account, lift a ban, or reset a password").by(Admin).takes("AccountAction").gives(200, "AccountActed"),
        route(post(), "/api/admin/entries", admin::act_on_entry, "Pin, unpin, disqualify or reinstate an entry").by(Admin).takes("EntryAction").gives(200, "Entry"),
    ]
}
