//! `import`, against a server on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::{Command, Output, Stdio};
use std::{fs, thread};

use serde_json::{Value, json};
use tiny_http::{Response, Server};

use crate::support::{Folder, Running, has_tool};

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

#[test]
fn a_pin_is_given_as_a_flag() {
    let folder = Folder::empty();
    let line = |pin| format!("{} --game codebots --pin {pin}", import_line(&thread_of("Flag")));
    assert_eq!(folder.json(&line("1:name=Wasp"))["entries"][0]["file"], "Wasp.bot");
    insta::assert_snapshot!(folder.run(&line("1:language=python")).refused(), @"error: cannot pin `1:language=py`: the game does not play Python");
}

/// Runs `line` with one variable set, and none of this machine's proxies.
fn run_with(folder: &Folder, line: &str, variable: &str, value: &str) -> (Option<i32>, String) {
    let mut command = folder.command(line);
    let Output { status, stdout, stderr } =
        command.env_clear().env(variable, value).output().unwrap();
    (status.code(), String::from_utf8([stdout, stderr].concat()).unwrap())
}

#[test]
fn the_key_comes_from_the_environment_and_is_never_shown() {
    let server = Server::http("127.0.0.1:0").unwrap();
    let api = format!("--api-url http://{}", server.server_addr());
    thread::spawn(move || {
        let request = server.recv().unwrap();
        let echo = json!({"error_id": 400, "error_message": request.url()});
        request.respond(Response::from_string(echo.to_string())).unwrap();
    });
    let run = |line: &str| run_with(&Folder::empty(), line, "STACK_EXCHANGE_KEY", "secret").1;
    let error = run(&format!("import https://codegolf.stackexchange.com/q/7 entries {api}"));
    assert!(error.ends_with("key=…\n"), "{error}");
    assert!(!run("import --help").contains("secret"));
}

#[test]
fn a_link_that_was_recorded_with_its_query_is_published_without() {
    let folder = Folder::with(&[("in/a.bot", "Start: Move"), ("in/b.bot", "Start: Flag")]);
    let record = json!({"link": "https://example.org/a.bot?token=pelican"});
    folder.write(
        "in/.hilltop-import.json",
        json!({"version": 1, "files": {"a.bot": record}}).to_string(),
    );
    let table =
        folder.run("run codebots in --rounds 1 --set turns=2 --db c.db --format markdown").ok();
    assert!(table.contains("[a](https://example.org/a.bot)"), "{table}");
    assert!(!String::from_utf8_lossy(&fs::read(folder.path("c.db")).unwrap()).contains("pelican"));
}

#[test]
fn a_socks_proxy_is_used_and_an_unknown_one_is_refused() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        let mut client = listener.accept().unwrap().0;
        let no_login = &[5, 0][..];
        let connected = &[5, 0, 0, 1, 127, 0, 0, 1, 0, 80];
        for reply in [no_login, connected, b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\ngo()"] {
            assert!(client.read(&mut [0; 4096]).unwrap() > 0);
            client.write_all(reply).unwrap();
        }
    });
    let folder = Folder::empty();
    let line = format!("import http://bots.localhost:{}/Moth.js .", address.port());
    let (status, said) = run_with(&folder, &line, "ALL_PROXY", &format!("socks5h://{address}"));
    assert_eq!(status, Some(0), "{said}");
    assert_eq!(fs::read_to_string(folder.path("Moth.js")).unwrap(), "go()");

    let (_, said) = run_with(&folder, &line, "ALL_PROXY", &format!("socks6://me:secret@{address}"));
    let cause = ": ALL_PROXY is not the URL of an http, https, socks4 or socks5 proxy\n";
    assert!(said.ends_with(cause), "{said}");
}

#[test]
fn the_systems_certificates_are_trusted() {
    let folder = Folder::with(&[("Moth.js", "go()")]);
    let openssl = |line: &str| {
        let mut command = Command::new("openssl");
        command.args(line.split_whitespace()).current_dir(folder.path(""));
        command
    };
    let certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
                   -keyout key.pem -out server.pem";
    if !has_tool(&["openssl", "version"]) {
        return;
    }
    assert!(openssl(certify).output().unwrap().status.success());
    let mut serve = openssl("s_server -WWW -accept 127.0.0.1:0 -key key.pem -cert server.pem");
    let mut server = Running(serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let address = lines.find_map(|line| Some(line.strip_prefix("ACCEPT ")?.to_owned())).unwrap();

    let line = format!("import https://{address}/Moth.js entries");
    let (_, said) = run_with(&folder, &line, "SSL_CERT_FILE", "missing.pem");
    assert!(said.contains("UnknownIssuer"), "{said}");
    let (status, said) = run_with(&folder, &line, "SSL_CERT_FILE", "server.pem");
    assert_eq!(status, Some(0), "{said}");
}
