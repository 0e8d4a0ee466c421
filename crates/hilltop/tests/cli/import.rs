//! `import`, against a server on the loopback address.

use std::thread;

use serde_json::{Value, json};
use tiny_http::{Response, Server};

use crate::support::Folder;

/// The flags for a server that answers one request with `body`.
pub(crate) fn serving(body: String) -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let flags = format!("--api-url http://{0} --pastebin-url http://{0}", server.server_addr());
    thread::spawn(move || server.recv().unwrap().respond(Response::from_string(body)).unwrap());
    flags
}

fn import_line(page: &Value) -> String {
    let flags = serving(page.to_string());
    format!("import https://codegolf.stackexchange.com/q/7 entries {flags}")
}

fn thread_of(code: &str) -> Value {
    json!({"items": [
        {"answer_id": 1, "owner": {"display_name": "Zo&#235;"},
         "body": format!("<h1>Moth</h1><pre><code>{code}</code></pre>")},
        {"answer_id": 2, "body": "<h1>Idea</h1><p>To come.</p>"},
    ]})
}

#[test]
fn an_imported_thread_can_be_played() {
    for game in crate::support::games().iter().map(|game| game.info()) {
        let (folder, starter) = (Folder::empty(), &game.starters[0]);
        let code = starter.source.replace('&', "&amp;").replace('<', "&lt;");
        let line = format!("{} --game {}", import_line(&thread_of(&code)), game.name);
        let report = folder.json(&line);
        assert_eq!(report["entries"][0]["file"], format!("Moth.{}", starter.extension));
        assert_eq!(report["entries"][1]["notes"], json!(["it has no code block"]));
        let checked = folder.json(&format!("check {} entries", game.name));
        assert_eq!(checked["entries"][0]["name"], "Moth");
    }
}

#[test]
fn an_edited_file_is_kept_until_the_flag_says_otherwise() {
    let folder = Folder::empty();
    let line = || format!("{} --game codebots", import_line(&thread_of("Flag")));
    folder.run(&line()).ok();
    folder.write("entries/Moth.bot", "Move");
    let ran = folder.run(&line());
    assert_eq!(ran.status, 1);
    insta::assert_snapshot!(ran.stdout + &ran.stderr, @"
    File      Result   Author  Link                                    Notes
    Moth.bot  kept     Zoë     https://codegolf.stackexchange.com/a/1  it was edited here, and differs from its source
              skipped          https://codegolf.stackexchange.com/a/2  it has no code block
    warning: kept 1 edited file; --overwrite discards the edits
    ");
    let report = folder.json(&format!("{} --overwrite", line()));
    assert_eq!(report["entries"][0]["result"], "overwritten");
}

#[test]
fn a_paste_takes_the_extension_of_the_game() {
    let line = format!("import pastebin:aB3 . --game workerwars {}", serving("go()".into()));
    assert_eq!(Folder::empty().json(&line)["entries"][0]["file"], "aB3.js");
}

#[test]
fn bad_input_and_error_replies_are_refused() {
    let folder = Folder::empty();
    insta::assert_snapshot!(folder.run("import Moth.js entries").refused(), @"error: cannot import `Moth.js`: a source is an http or https URL, or pastebin:ID");
    let reply = json!({"error_id": 400, "error_name": "bad_parameter", "error_message": "site"});
    let error = folder.run(&import_line(&reply)).refused();
    assert!(error.ends_with("the API replied bad_parameter (400): site\n"), "{error}");
    assert!(!folder.path("entries").exists());
}
