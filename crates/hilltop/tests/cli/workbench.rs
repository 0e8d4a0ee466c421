//! What the workbench refuses. `tests/browser/workbench.test.js` covers what it does.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use insta::assert_snapshot;

use crate::support::{Folder, Running, wait_for};

const FIGHT: &str = "/codebots/fight?seed=1&entry=example:Spore";

pub(crate) struct Server {
    address: String,
    process: Running,
}

impl Server {
    pub(crate) fn start(folder: &Folder, flags: &str) -> Self {
        let (mut process, mut line) =
            (folder.start(&format!("serve --port 0 {flags}")), String::new());
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        Self { address: line.split('/').nth(2).unwrap().into(), process }
    }

    /// Gives the status, and the whole response. `headers` may give another `Host`.
    pub(crate) fn ask(&self, request: &str, headers: &[&str], body: &str) -> (u16, String) {
        let host = format!("Host: {}", self.address);
        let host =
            (!headers.iter().any(|header| header.starts_with("Host"))).then_some(host.as_str());
        let headers: String =
            headers.iter().copied().chain(host).map(|header| format!("{header}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "{request} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n", body.len())
            .unwrap();
        // A server that refuses a body may hang up before all of it is sent.
        let mut response = Vec::new();
        let _ = (stream.write_all(body.as_bytes()), stream.read_to_end(&mut response));
        let response = String::from_utf8(response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    /// The status and the words of a refusal, which may come inside a form.
    fn refusal(&self, request: &str, body: &str) -> String {
        let (status, response) = self.ask(request, &[], body);
        let (_, body) = response.split_once("\r\n\r\n").unwrap();
        let words = body
            .split_once("role=\"alert\">")
            .map_or(body, |(_, rest)| rest.split("</pre>").next().unwrap());
        format!("{status} {words}\n")
    }
}

#[test]
fn each_limit_has_a_clear_refusal() {
    let folder = Folder::empty();
    let server = Server::start(&folder, "");
    let contest = "entry=example:all&games=5000&set.turns=20000";
    let mut refusals = [
        server.refusal("POST /workerwars/entries?name=a&extension=py", "print(1)"),
        server.refusal("POST /workerwars/check?name=bot&extension=toml", "run = ['touch', 'ran']"),
        server.refusal("POST /codebots/entries?name=../a&extension=bot", ""),
        server.refusal("POST /codebots/check?name=a&extension=bot", &" ".repeat(70_000)),
        server.refusal(&format!("GET {FIGHT}&set.copies=10000"), ""),
        server.refusal(&format!("GET {FIGHT}&set.copys=1"), ""),
        server.refusal(&format!("GET {FIGHT}{}", "&entry=example:all".repeat(6)), ""),
        server.refusal(&format!("GET {FIGHT}&entry=Mine@00"), ""),
        server.refusal(&format!("GET {FIGHT}&a={}", "a".repeat(40_000)), ""),
        server.refusal("GET /codebots/trace?seed=1&entry=example:Spore&unit=50", ""),
        server.refusal("POST /codebots/jobs", "entry=example:all&games=5001"),
        server.refusal("POST /workerwars/jobs", "entry=example:all&entry=example:all&games=5000"),
    ]
    .concat();
    for seed in 0..8 {
        assert_eq!(
            server.ask("POST /codebots/jobs", &[], &format!("{contest}&seed={seed}")).0,
            303
        );
    }
    refusals += &server.refusal("POST /codebots/jobs", contest);
    assert_snapshot!(refusals, @"
    400 the workbench takes .js, .wasm, .wat files, and never runs a program; not .py
    400 the workbench takes .js, .wasm, .wat files, and never runs a program; not .toml
    400 a name has 1 to 64 characters, and no slash
    413 this may have at most 64 KiB
    400 here `copies` is at most 200, not 10000; the command line allows more
    400 unknown option `copys` (did you mean `copies`?); the choices are turns, copies
    400 choose 1 to 40 entries, not 49
    404 this workbench has no Code Bots 2 entry `Mine@00`
    414 a query has at most 32768 bytes
    400 there is no bot 50; they are 0 to 49
    400 here `rounds` is 1 to 5000; the command line allows more
    400 that could be 450000 matches, and here the limit is 200000; play fewer rounds
    429 8 contests and comparisons are under way already; wait, or cancel one
    ");
    server.process.interrupt();
    assert_eq!(server.process.finish().status, 0);
}

#[test]
fn a_hosts_programs_are_replayed_from_tape_and_never_run() {
    let bot = "import os\ndef onmessage(event):\n  print(os.urandom(8).hex())\n  postMessage({'action': 'move', 'options': {'x': 0, 'y': 0}})";
    let folder = Folder::with(&[("dice.py", bot)]);
    let report =
        folder.json("run workerwars dice.py example:Sentry --rounds 1 --set turns=4 --db c.db");
    let server = Server::start(&folder, "--db c.db");
    let (_, found) = server.ask(
        &format!("GET /workerwars/matches/{}", report["matches"][0]["id"].as_str().unwrap()),
        &[],
        "",
    );
    let query =
        found.lines().find_map(|line| line.strip_prefix("location: /workerwars/fight?")).unwrap();
    assert_eq!(server.ask(&format!("GET /workerwars/replay?{query}"), &[], "").0, 200);
    let other = query.replace("seed=", "seed=x");
    for request in
        [format!("GET /workerwars/replay?{other}"), format!("GET /workerwars/fight?{other}")]
    {
        assert!(server.refusal(&request, "").contains("never runs a program"));
    }
    assert!(server.refusal("POST /workerwars/jobs", &other).contains("never runs a program"));
}

#[test]
fn a_contest_in_the_workbench_leaves_the_hosts_own_as_the_latest() {
    let folder = Folder::empty();
    let run = "run codebots --rounds 2 --set turns=1 --db c.db";
    let before = folder.json(run);
    let server = Server::start(&folder, "--db c.db");
    let same =
        format!("entry=example:all&set.turns=1&games=1&seed={}", before["seed"].as_str().unwrap());
    for (form, number) in [("entry=example:all&set.turns=1", 1), (&same, 2)] {
        server.ask("POST /codebots/jobs", &[], form);
        wait_for(|| {
            server.ask(&format!("GET /codebots/jobs/{number}/progress"), &[], "").1.find("Finished")
        });
    }
    assert_eq!(folder.json("report c.db --contest 2")["games"], 10);
    assert_eq!([folder.json("report c.db"), folder.json(run)], [before.clone(), before]);
}

#[test]
fn the_saved_versions_of_an_earlier_release_are_still_there() {
    let folder = Folder::empty();
    folder.write("c.db", include_bytes!("../fixtures/contests-2.db"));
    let server = Server::start(&folder, "--db c.db");
    let (_, page) = server.ask("GET /codebots/editor", &[], "");
    assert!(page.contains("Mine, version 2") && !page.contains("Draft"));
    let oldest = page.rsplit_once("href=\"source?").unwrap().1.split('"').next().unwrap();
    assert!(
        server
            .ask(&format!("GET /codebots/source?{oldest}"), &[], "")
            .1
            .ends_with("\r\n\r\nStart: Move")
    );
}

#[test]
fn the_token_comes_from_the_command_line() {
    let folder = Folder::empty();
    assert_snapshot!(folder.run("serve --host 0.0.0.0").refused(), @"error: other machines can reach 0.0.0.0:4455, so it needs a token: set HILLTOP_TOKEN to a secret");
    let server = Server::start(&folder, "--token sixteen-letters-long");
    let statuses =
        ["GET /", "GET /?token=sixteen-letters-long"].map(|request| server.ask(request, &[], "").0);
    assert_eq!(statuses, [401, 303]);
}
