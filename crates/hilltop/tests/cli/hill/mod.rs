//! A hill of the test's own, on a free loopback port.

mod accounts;
mod crashes;
mod operating;
mod privacy;
mod scheduling;
mod submitting;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Folder, Running, wait_for};

const PASSWORD: &str = "correct horse";
const DUELS: &str = "workerwars --set turns=30 --rounds 2 --max-rounds 2";

/// A game in which a bot's score is the number that it answers, with a little luck.
const NUMBERS: [(&str, &str); 2] = [
    (
        "numbers/game.toml",
        "referee = 'referee.js'\nseats = 2\n[options]\nluck = 0.0\n[bots]\nfunction = 'pick'",
    ),
    (
        "numbers/referee.js",
        "export const play = (match) => match.bots.map((bot) => Number(bot.ask()) + match.options.luck * Math.random());",
    ),
];

fn number_bot(number: impl std::fmt::Display) -> String {
    format!("export const pick = () => {number};")
}

struct Hill {
    folder: Folder,
    url: String,
    process: Option<Running>,
}

struct Answer {
    status: u16,
    headers: ureq::http::HeaderMap,
    bytes: Vec<u8>,
}

impl Answer {
    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into()
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes)
            .unwrap_or_else(|_| panic!("{}: {}", self.status, self.text()))
    }

    #[track_caller]
    fn ok(self) -> Self {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.text());
        self
    }

    /// Such as "403: only the host may do that".
    #[track_caller]
    fn refusal(&self) -> String {
        format!(
            "{}: {}",
            self.status,
            self.json()["error"].as_str().unwrap_or("it was not refused")
        )
    }
}

/// `line` is a method and a path. `None` if there was no answer.
fn request(url: &str, line: &str, headers: &[(&str, &str)], body: &[u8]) -> Option<Answer> {
    let (method, path) = line.split_once(' ').unwrap();
    let config =
        ureq::Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0);
    let agent = config.timeout_global(Some(Duration::from_secs(120))).build().new_agent();
    let request = ureq::http::Request::builder().method(method).uri(format!("{url}{path}"));
    let request =
        headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
    let (parts, mut body) = match body {
        [] => agent.run(request.body(()).unwrap()),
        _ if body.len() > 9999 => {
            agent.run(request.header("expect", "100-continue").body(body).unwrap())
        }
        _ => agent.run(request.body(body).unwrap()),
    }
    .ok()?
    .into_parts();
    Some(Answer {
        status: parts.status.as_u16(),
        headers: parts.headers,
        bytes: body.read_to_vec().ok()?,
    })
}

impl Hill {
    fn start(folder: Folder, flags: &str) -> Self {
        let mut hill = Self { folder, url: String::new(), process: None };
        hill.resume(flags);
        hill
    }

    fn of_numbers(flags: &str) -> Self {
        Self::start(Folder::with(&NUMBERS), &format!("numbers {flags}"))
    }

    fn spawn(&self, flags: &str) -> Running {
        let log = File::options().create(true).append(true).open(self.folder.path("log")).unwrap();
        Running(
            self.folder
                .command(&format!("hill {flags} --port 0"))
                .stdout(Stdio::piped())
                .stderr(log)
                .spawn()
                .unwrap(),
        )
    }

    /// Kills it if it is running, and starts it on the same file.
    #[track_caller]
    fn resume(&mut self, flags: &str) {
        self.process = None;
        let (mut process, mut greeting) = (self.spawn(flags), String::new());
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();
        let url = greeting
            .trim()
            .strip_prefix("The hill is at ")
            .unwrap_or_else(|| panic!("{}", self.log()));
        (self.url, self.process) = (url.trim_end_matches('/').into(), Some(process));
    }

    fn stop(&mut self) {
        let mut process = self.process.take().unwrap();
        process.interrupt();
        assert!(process.0.wait().unwrap().success(), "{}", self.log());
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.path("log")).unwrap()
    }

    /// An empty `token` is a stranger's.
    fn send(&self, token: &str, line: &str, body: impl AsRef<[u8]>) -> Answer {
        let bearer = format!("Bearer {token}");
        let headers = [("content-type", "application/json"), ("authorization", &bearer)];
        request(&self.url, line, &headers[..if token.is_empty() { 1 } else { 2 }], body.as_ref())
            .unwrap()
    }

    #[track_caller]
    fn get(&self, path: &str) -> Answer {
        self.send("", &format!("GET {path}"), "").ok()
    }

    /// Gives a token.
    fn join(&self, name: &str) -> String {
        let body = json!({"name": name, "password": PASSWORD}).to_string();
        self.send("", "POST /api/accounts", body).ok().json()["token"].as_str().unwrap().into()
    }

    fn admin(&self) -> String {
        let made = self.run("hill-admin hill.db admin Boss --format json").ok();
        serde_json::from_str::<Value>(&made).unwrap()["token"].as_str().unwrap().into()
    }

    fn act(&self, token: &str, kind: &str, name: &str, action: &str) -> Answer {
        self.send(
            token,
            &format!("POST /api/admin/{kind}"),
            json!({"name": name, "action": action}).to_string(),
        )
    }

    fn submit(&self, token: &str, file: &str, source: impl AsRef<[u8]>) -> Answer {
        self.send(token, &format!("POST /api/entries?file={file}"), source)
    }

    fn submit_example(&self, token: &str, name: &str) {
        self.send(token, &format!("POST /api/entries?example={name}"), "").ok();
    }

    /// Each entry has an account of its own, and answers its number.
    fn enter_numbers(&self, entries: &[(&str, f64)]) -> Vec<String> {
        let enter = |&(name, number)| {
            let token = self.join(name);
            self.submit(&token, &format!("{name}.js"), number_bot(number)).ok();
            token
        };
        entries.iter().map(enter).collect()
    }

    /// The standings, once no match is owed.
    #[track_caller]
    fn settled(&self) -> Value {
        self.wait_until(|standings| standings["pending"] == 0)
    }

    #[track_caller]
    fn wait_until(&self, is_so: impl Fn(&Value) -> bool) -> Value {
        wait_for(|| Some(self.get("/api/standings").json()).filter(&is_so))
    }

    /// Runs a command, in which `URL` is the hill's address, with a home folder of its own.
    fn run(&self, line: &str) -> crate::support::Ran {
        let mut command = self.folder.command(&line.replace("URL", &self.url));
        command
            .env("XDG_CONFIG_HOME", self.folder.path("config"))
            .env("HOME", self.folder.path(""));
        command.env("HILLTOP_PASSWORD", PASSWORD).env_remove("HILLTOP_TOKEN");
        crate::support::run(command)
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json")).ok()).unwrap()
    }

    /// The texts of the events of one `kind`, the oldest first.
    fn events(&self, kind: &str) -> Vec<String> {
        let events = self.get("/api/events").json()["events"].as_array().unwrap().clone();
        let events = events.iter().rev().filter(|event| event["kind"] == kind);
        events.map(|event| event["text"].as_str().unwrap().into()).collect()
    }
}

/// All of the standings but the movement, which tells of the order in which things happened.
fn timeless(mut standings: Value) -> Value {
    standings.as_object_mut().unwrap().remove("previous");
    standings
}
