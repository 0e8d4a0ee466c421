//! A scripted server, and a folder to import to.

use std::collections::VecDeque;
use std::io::{Cursor, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

use flate2::Compression;
use flate2::read::GzEncoder;
use hilltop_import::{Outcome, Settings, import};
use serde_json::{Value, json};
use tempfile::TempDir;
use tiny_http::{Header, Response, Server};

pub(crate) const QUESTION: &str = "https://codegolf.stackexchange.com/questions/7/hill";

pub(crate) const MANIFEST: &str = ".hilltop-import.json";

pub(crate) type Reply = Response<Cursor<Vec<u8>>>;

pub(crate) struct Bench {
    pub(crate) base: String,
    pub(crate) settings: Settings,
    pub(crate) waits: Vec<Duration>,
    /// Those of the last import.
    pub(crate) notes: Vec<String>,
    requests: Arc<Mutex<Vec<String>>>,
    replies: Arc<Mutex<VecDeque<Reply>>>,
    server: Arc<Server>,
    scratch: TempDir,
}

impl Bench {
    pub(crate) fn new() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let base = format!("http://{}", server.server_addr());
        let mut settings = Settings::default();
        settings.api = format!("{base}/2.3/").parse().unwrap();
        settings.pastebin = base.parse().unwrap();
        let bench = Self {
            base,
            settings,
            waits: Vec::new(),
            notes: Vec::new(),
            requests: Arc::default(),
            replies: Arc::default(),
            server: server.clone(),
            scratch: TempDir::new().unwrap(),
        };
        let (requests, replies) = (bench.requests.clone(), bench.replies.clone());
        thread::spawn(move || {
            let mut unanswered = Vec::new();
            for request in server.incoming_requests() {
                requests.lock().unwrap().push(request.url().into());
                let reply = replies.lock().unwrap().pop_front();
                match reply {
                    // The client hangs up on a reply that is too large.
                    Some(reply) => drop(request.respond(reply)),
                    None => unanswered.push(request),
                }
            }
        });
        bench
    }

    /// Each outcome as "action file", or the error.
    pub(crate) fn import(
        &mut self,
        source: &str,
        replies: impl IntoIterator<Item = Reply>,
    ) -> Result<Vec<String>, String> {
        *self.replies.lock().unwrap() = replies.into_iter().collect();
        let outcomes = import(source, &self.path(""), &self.settings, &mut |pause| {
            self.waits.push(pause);
        });
        self.notes = outcomes.iter().flatten().flat_map(|it| it.notes.clone()).collect();
        let line = |Outcome { action, file, notes, .. }| {
            format!("{} {}", action.name(), file.unwrap_or_else(|| notes.join("; ")))
        };
        Ok(outcomes.map_err(|error| error.to_string())?.into_iter().map(line).collect())
    }

    /// Imports a question that has these answers.
    #[track_caller]
    pub(crate) fn thread(&mut self, answers: &[Value]) -> Vec<String> {
        self.import(QUESTION, [page(json!({"items": answers}))]).unwrap()
    }

    /// Imports `code` from `path` on the server.
    #[track_caller]
    pub(crate) fn file(&mut self, path: &str, code: &str) -> String {
        let url = format!("{}/{path}", self.base);
        self.import(&url, [Response::from_string(code)]).unwrap().concat()
    }

    pub(crate) fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.scratch.path().join("entries").join(file)
    }

    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub(crate) fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path("")).unwrap();
        fs::write(self.path(file), text).unwrap();
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

pub(crate) fn answer(id: u64, heading: &str, code: &str) -> Value {
    let body = format!("<h1>{heading}</h1>\n<pre class=\"lang-js\"><code>{code}\n</code></pre>");
    json!({"answer_id": id, "body": body})
}

pub(crate) fn page(wrapper: Value) -> Reply {
    with_header(gzip(wrapper.to_string().as_bytes()), "Content-Encoding: gzip")
}

pub(crate) fn with_header(body: impl Into<Vec<u8>>, header: &str) -> Reply {
    Response::from_data(body).with_header(header.parse::<Header>().unwrap())
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    all(GzEncoder::new(bytes, Compression::fast()))
}

pub(crate) fn all(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}
