//! Accounts, tokens, sessions, and what the host may do to them.

use insta::assert_snapshot;
use serde_json::json;

use super::{Hill, PASSWORD, number_bot, request};
use crate::support::names;

fn login(name: &str, password: &str) -> String {
    json!({"name": name, "password": password}).to_string()
}

#[test]
fn joining_takes_a_free_name_a_password_and_any_invite_code() {
    let hill = Hill::of_numbers("--invite pelican");
    let join = |name: &str, password: &str, invite: &str| {
        let body = json!({"name": name, "password": password, "invite": invite});
        hill.send("", "POST /api/accounts", body.to_string()).refusal()
    };
    assert_eq!(hill.json("join URL ' Zoë ' --invite pelican")["name"], "Zoë");
    let refusals = [
        join("Ada", PASSWORD, ""),
        join("Ada", PASSWORD, "heron"),
        join("zoë", PASSWORD, "pelican"),
        join("Host", PASSWORD, "pelican"),
        join("<b>", PASSWORD, "pelican"),
        join("Ada", "short", "pelican"),
        hill.send("", "POST /api/login", login("Zoë", "wrong horse")).refusal(),
    ];
    assert_snapshot!(refusals.join("\n"), @"
    403: joining this hill takes an invite code; ask its host
    403: that is not this hill's invite code
    409: the name `zoë` is taken; if it is yours, log in
    409: the name `Host` is taken; if it is yours, log in
    400: an account's name is up to 32 letters and digits, and after the first it may have spaces and _ - . '
    400: a password has 8 to 256 characters
    401: the name or the password is wrong
    ");
}

#[test]
fn tokens_are_stored_as_hashes_and_can_be_revoked() {
    let mut hill = Hill::of_numbers("");
    let (first, other) = (hill.join("Ada"), hill.join("Bo"));
    let second = hill.json("login URL ada")["token"].as_str().unwrap().to_owned();
    let status = |token: &str| hill.send(token, "GET /api/account", "").status;
    let revoke = format!(
        "DELETE /api/tokens/{}",
        hill.send(&second, "GET /api/account", "").json()["tokens"][1]["id"]
    );
    assert_eq!(hill.send(&other, &revoke, "").status, 404);
    hill.send(&second, &revoke, "").ok();
    assert_eq!([status(&first), status(&second)], [401, 200]);

    let third = hill.send(&second, "POST /api/tokens", "{}").ok().json()["token"]
        .as_str()
        .unwrap()
        .to_owned();
    let change = |old| {
        hill.send(
            &second,
            "PUT /api/account/password",
            json!({"old": old, "new": "battery staple"}).to_string(),
        )
        .status
    };
    assert_eq!(
        [change("wrong horse"), status(&third), change(PASSWORD), status(&third), status(&second)],
        [403, 200, 204, 401, 200]
    );

    hill.stop();
    let file =
        String::from_utf8_lossy(&std::fs::read(hill.folder.path("hill.db")).unwrap()).into_owned();
    assert!(
        file.contains("$argon2id$")
            && [&second[8..], PASSWORD, "battery staple"]
                .iter()
                .all(|secret| !file.contains(secret))
    );
}

#[test]
fn a_session_changes_nothing_without_its_csrf_token() {
    let hill = Hill::of_numbers("");
    let body = json!({"name": "Ada", "password": PASSWORD, "session": true}).to_string();
    let join =
        |headers: &[_]| request(&hill.url, "POST /api/accounts", headers, body.as_bytes()).unwrap();
    let json = ("content-type", "application/json");
    assert_eq!(
        [
            join(&[("content-type", "text/plain")]).status,
            join(&[json, ("sec-fetch-site", "cross-site")]).status
        ],
        [415, 403]
    );
    let joined = join(&[json, ("x-forwarded-proto", "https")]).ok();
    let set = joined.headers["set-cookie"].to_str().unwrap();
    assert!(
        ["HttpOnly", "SameSite=Lax", "Secure"].iter().all(|flag| set.contains(flag))
            && joined.json()["token"].is_null()
    );

    let cookie = set.split(';').next().unwrap();
    let send = |line, csrf: &str| {
        request(
            &hill.url,
            line,
            &[("cookie", cookie), ("x-csrf-token", csrf)],
            number_bot(1).as_bytes(),
        )
        .unwrap()
    };
    let page = send("GET /account", "").ok().text();
    let csrf = page.split("data-csrf=\"").nth(1).unwrap().split('"').next().unwrap();
    let submit = |csrf| send("POST /api/entries?file=A.js", csrf).status;
    assert_eq!([submit(""), submit("0123"), submit(csrf)], [403, 403, 201]);
    assert_eq!(hill.send(cookie.split_once('=').unwrap().1, "GET /api/account", "").status, 401);
    assert_eq!([send("DELETE /api/login", csrf).status, submit(csrf)], [204, 401]);
}

#[test]
fn the_host_can_disqualify_ban_and_reset() {
    let hill = Hill::of_numbers("--rounds 1 --max-rounds 1");
    let (tokens, admin) =
        (hill.enter_numbers(&[("A", 1.0), ("B", 2.0), ("C", 3.0), ("D", 4.0)]), hill.admin());
    hill.act(&admin, "entries", "D", "disqualify").ok();
    hill.act(&admin, "accounts", "C", "ban").ok();
    assert_eq!(names(&hill.settled()), ["B", "A"]);
    let refusals = [
        hill.submit(&tokens[3], "D.js", number_bot(5)).refusal(),
        hill.submit(&tokens[2], "E.js", number_bot(5)).refusal(),
        hill.send("", "POST /api/login", login("C", PASSWORD)).refusal(),
        hill.act(&admin, "accounts", "Boss", "ban").refusal(),
    ];
    assert_snapshot!(refusals.join("\n"), @"
    403: the host has disqualified `D`
    401: this hill does not know that token, or it was revoked; `hilltop login` gets a new one
    403: the host has banned this account
    403: an admin cannot be banned
    ");
    hill.act(&admin, "entries", "D", "reinstate").ok();
    assert_eq!(hill.submit(&tokens[3], "D.js", number_bot(5)).ok().json()["version"], 2);

    let by_web = hill.act(&admin, "accounts", "A", "reset-password").ok().json();
    for (reset, token) in
        [by_web, hill.json("hill-admin hill.db reset-password B")].iter().zip(&tokens)
    {
        let log_in = |password| {
            hill.send("", "POST /api/login", login(reset["name"].as_str().unwrap(), password))
                .status
        };
        assert_eq!([log_in(PASSWORD), log_in(reset["password"].as_str().unwrap())], [401, 201]);
        assert_eq!(hill.send(token, "GET /api/account", "").status, 401);
    }
}

#[test]
fn guessing_a_password_is_slowed_for_that_visitor_alone() {
    for (flags, elsewhere) in [("--behind-proxy", 201), ("", 429)] {
        let hill = Hill::of_numbers(flags);
        hill.join("Ada");
        let log_in = |from, password| {
            let headers = [("content-type", "application/json"), ("x-forwarded-for", from)];
            request(&hill.url, "POST /api/login", &headers, login("Ada", password).as_bytes())
                .unwrap()
        };
        let refused = (0..30)
            .map(|_| log_in("192.0.2.9, 192.0.2.1", "wrong horse"))
            .find(|answer| answer.status != 401)
            .unwrap();
        assert!(
            refused.refusal().starts_with("429: too many logins")
                && refused.headers.contains_key("retry-after")
        );
        assert_eq!(log_in("192.0.2.1, 192.0.2.2", PASSWORD).status, elsewhere);
    }
}
