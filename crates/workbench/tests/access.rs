//! Who may use the workbench, and which games it offers.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use hilltop_contest::Store;
use hilltop_runner::Registry;
use hilltop_workbench::{Error, Options, Workbench};
use tempfile::TempDir;

const TOKEN: &str = "sixteen-letters-long";

/// A workbench for Code Bots alone. It stops when this is dropped.
struct Server {
    address: SocketAddr,
    running: Option<(Arc<()>, JoinHandle<()>)>,
    folder: TempDir,
}

impl Server {
    fn start(token: Option<&str>) -> Result<Self, Error> {
        let (folder, registry) =
            (TempDir::new()?, Registry::new([hilltop_codebots::GAME]).unwrap());
        let mut options = Options::with_registry(
            registry,
            folder.path().join("w.db"),
            ([127, 0, 0, 1], 0).into(),
        );
        options.token = token.map(Into::into);
        let (workbench, wanted) = (Workbench::open(options)?, Arc::new(()));
        let (address, is_wanted) = (workbench.address(), Arc::downgrade(&wanted));
        let thread =
            thread::spawn(move || workbench.serve(|| is_wanted.strong_count() == 0).unwrap());
        Ok(Self { address, running: Some((wanted, thread)), folder })
    }

    /// Gives the status, and the whole response.
    fn ask(&self, request: &str, headers: &[&str]) -> (u16, String) {
        let mut head = String::from_iter(headers.iter().map(|header| format!("{header}\r\n")));
        if !head.contains("Host:") {
            head += &format!("Host: {}\r\n", self.address);
        }
        let (mut stream, mut response) = (TcpStream::connect(self.address).unwrap(), String::new());
        write!(stream, "{request} HTTP/1.0\r\n{head}Content-Length: 0\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let thread = self.running.take().map(|(_, thread)| thread);
        thread.unwrap().join().unwrap();
    }
}

#[test]
fn it_offers_the_games_of_its_registry() {
    let server = Server::start(None).unwrap();
    let (_, page) = server.ask("GET /", &[]);
    assert!(page.contains("Code Bots 2") && !page.contains("Deep Sea"));
    assert_eq!(
        ["GET /codebots/editor", "GET /deepsea/editor"].map(|request| server.ask(request, &[]).0),
        [200, 404]
    );
}

#[test]
fn a_foreign_page_cannot_drive_it() {
    let server = Server::start(None).unwrap();
    let (own, save) = (
        format!("Origin: http://{}", server.address),
        "POST /codebots/entries?name=a&extension=bot&save=1",
    );
    let cases: [(&str, &[&str], u16); 11] = [
        ("GET /", &["Host: localhost:1"], 200),
        ("GET /", &["Host: [::1]:1"], 200),
        ("GET /", &["Host: localhost.evil.example"], 403),
        (save, &["Host: evil.example", "Origin: http://evil.example"], 403),
        (save, &["Origin: http://evil.example"], 403),
        (save, &["Origin: http://127.0.0.1:1"], 403),
        (save, &["Origin: null"], 403),
        ("GET /", &["Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: image"], 403),
        ("GET /", &["Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"], 200),
        ("GET /codebots/trace", &["Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"], 403),
        ("POST /codebots/decode", &[&own], 200),
    ];
    for (request, headers, status) in cases {
        assert_eq!(server.ask(request, headers).0, status, "{request} {headers:?}");
    }
    let versions = || {
        Store::open_to_read(&server.folder.path().join("w.db"))
            .unwrap()
            .saved_versions("codebots")
            .unwrap()
            .len()
    };
    assert_eq!((versions(), server.ask(save, &[&own]).0, versions()), (0, 200, 1));
}

#[test]
fn a_token_is_enforced() {
    assert!(matches!(Server::start(Some("short")), Err(Error::WeakToken)));
    let server = Server::start(Some(TOKEN)).unwrap();
    for request in ["GET /", "GET /assets/page.js", "GET /?token=wrong", "POST /codebots/decode"] {
        assert_eq!(server.ask(request, &["Cookie: hilltop-token=wrong"]).0, 401);
    }
    let (status, welcome) = server.ask(&format!("GET //evil.example?a=b&token={TOKEN}"), &[]);
    assert!(
        status == 303
            && welcome.contains("location: /evil.example?a=b\r")
            && welcome.contains("HttpOnly")
    );
    for header in
        [format!("Cookie: a=b; hilltop-token={TOKEN}"), format!("Authorization: Bearer {TOKEN}")]
    {
        assert_eq!(server.ask("GET /", &[&header, "Host: arena.example"]).0, 200);
    }
}
