//! Contests on workers, through a real NATS server.

use std::fs::{self, File};
use std::ops::ControlFlow;
use std::process::Command;
use std::time::Duration;

use hilltop_cluster::{ClusterExecutor, ConnectionSettings};
use hilltop_contest::{Contest, Entrant, Plan, Store};
use hilltop_engine::{HostError, MatchId, MatchSpec, Rules, RulesRecord, Seed};
use hilltop_runner::{Activity, Executor, Finished, MatchError};
use insta::assert_snapshot;
use serde_json::json;

use crate::nats::Nats;
use crate::support::{Folder, Running, games, has_tool, wait_for};

/// Long enough to be interrupted.
const LONG: &str = "run codebots --seed 1 --rounds 100 --set turns=1000 --format json";

fn on(nats: &Nats, line: &str) -> String {
    format!("{line} --cluster {}", nats.url())
}

/// A coordinator that is under way. It logs to `coordinator`.
fn begin(nats: &Nats) -> Running {
    let mut command = nats.folder.command(&on(nats, &format!("{LONG} --db c.db")));
    let [out, log] =
        ["out", "coordinator"].map(|name| File::create(nats.folder.path(name)).unwrap());
    let running = Running(command.stdout(out).stderr(log).spawn().unwrap());
    wait_for(|| nats.folder.stored_matches("c.db").filter(|&stored| stored > 0));
    running
}

#[track_caller]
fn ends_as_a_local_run(nats: &Nats, mut coordinator: Running) {
    let local = nats.folder.run(LONG).ok();
    assert!(wait_for(|| coordinator.0.try_wait().unwrap()).success());
    assert!(fs::read_to_string(nats.folder.path("out")).unwrap() == local);
    assert_eq!(nats.streams(), 0);
}

#[track_caller]
fn assert_unfinished(nats: &Nats) {
    assert!(nats.folder.stored_matches("c.db").unwrap() < 100);
}

#[test]
fn contests_share_the_workers_and_end_as_they_do_locally() {
    let Some(nats) = Nats::plain() else { return };
    let _workers = ["a", "b"].map(|name| nats.worker(name, ""));
    let runs = games()
        .into_iter()
        .map(|game| format!("run {} --rounds 2 --set turns=120", game.info().name));
    let compare =
        "compare workerwars example:Sentry example:Duellist --against example:Avenger".into();
    let lines: Vec<_> =
        runs.chain([compare]).map(|line| format!("{line} --seed 1 --format json")).collect();
    let running: Vec<_> = lines.iter().map(|line| nats.folder.start(&on(&nats, line))).collect();
    for (line, running) in lines.iter().zip(running) {
        assert!(running.finish().ok() == nats.folder.run(line).ok(), "{line}");
    }
    assert_eq!(nats.streams(), 0);
}

#[test]
fn a_killed_or_stopped_worker_changes_nothing() {
    let Some(nats) = Nats::plain() else { return };
    let [killed, mut stopped] = ["a", "b"].map(|name| nats.worker(name, ""));
    let coordinator = begin(&nats);
    drop(killed);
    stopped.interrupt();
    assert!(stopped.0.wait().unwrap().success());
    assert_unfinished(&nats);
    let waiting = nats.wait_for_words("coordinator", "no worker is playing");
    assert!(waiting.contains(&format!("start one with: hilltop worker --cluster {}", nats.url())));
    let _third = nats.worker("c", "");
    ends_as_a_local_run(&nats, coordinator);
}

#[test]
fn a_restarted_server_changes_nothing_even_if_it_has_lost_its_files() {
    for loses_files in [false, true] {
        let Some(mut nats) = Nats::plain() else { return };
        let (_worker, coordinator) = (nats.worker("a", ""), begin(&nats));
        nats.kill();
        assert_unfinished(&nats);
        if loses_files {
            fs::remove_dir_all(nats.folder.path("store")).unwrap();
            nats.wait_for_words("coordinator", "does not take work");
        }
        nats.resume();
        ends_as_a_local_run(&nats, coordinator);
    }
}

#[test]
fn a_killed_coordinator_is_resumed_and_a_cancelled_one_leaves_nothing() {
    let Some(nats) = Nats::plain() else { return };
    let _worker = nats.worker("a", "");
    let mut cancelled = begin(&nats);
    cancelled.interrupt();
    assert_eq!((cancelled.0.wait().unwrap().code(), nats.streams()), (Some(130), 0));

    let (before, killed) = (nats.folder.stored_matches("c.db"), begin(&nats));
    wait_for(|| (nats.folder.stored_matches("c.db") > before).then_some(()));
    drop(killed);
    assert_unfinished(&nats);
    assert_eq!(nats.streams(), 3);
    ends_as_a_local_run(&nats, begin(&nats));
}

/// Its one match outlasts the lease, and its source and its tape are larger than the server's messages.
#[test]
fn a_slow_process_bot_plays_once_and_only_where_it_is_allowed() {
    let bot = "import os, time\ndef onmessage(event):\n  print(os.urandom(900).hex())\n  time.sleep(0.8)\n  \
               postMessage({'action': 'move', 'options': {'x': 0, 'y': 0}})\n#";
    let folder = Folder::with(&[
        ("slow.py", &format!("{bot}{}", "-".repeat(9000))),
        ("nats.conf", "max_payload: 4096"),
    ]);
    let Some(nats) = Nats::start(folder, "-js -c nats.conf") else { return };
    let _wary = nats.worker("wary", "");
    let line =
        "run workerwars slow.py example:Sentry --rounds 1 --set turns=8 --db c.db --format json";
    let coordinator = nats.folder.start(&on(&nats, line));
    nats.wait_for_words("wary", "was not started with --allow-processes");
    let _bold = ["a", "b"].map(|name| nats.worker(name, "--allow-processes"));
    let ran = coordinator.finish();
    assert!(
        ran.stderr.contains("worker wary declines this contest: `slow` is a process bot"),
        "{}",
        ran.stderr
    );
    let report: serde_json::Value = serde_json::from_str(&ran.ok()).unwrap();
    assert_eq!(report["matches"][0]["faults"], json!([0, 0]));
    assert!(
        ["a", "b"].iter().all(|name| !nats.wait_for_words(name, "is over").contains("goes back"))
    );
    let tape = nats.folder.database("c.db").query_row(
        "SELECT min(length(tape)) FROM matches",
        [],
        |row| row.get::<_, u32>(0),
    );
    assert!(tape.unwrap() > 4096);
}

fn codebots(revision: u32) -> Rules {
    let record = json!({"game": "codebots", "edition": "standard", "revision": revision, "options": {"copies": 50, "turns": 5}});
    serde_json::from_value::<RulesRecord>(record)
        .unwrap()
        .resolve(hilltop_codebots::GAME.info())
        .unwrap()
}

#[test]
fn a_worker_with_other_rules_declines_and_says_why() {
    let Some(nats) = Nats::plain() else { return };
    let (_worker, mut executor) = (
        nats.worker("old", ""),
        ClusterExecutor::connect(&ConnectionSettings::new(&nats.url())).unwrap(),
    );
    executor.submit(MatchSpec::new(codebots(99), Seed::new(""), Vec::new())).unwrap();
    let warning = wait_for(|| {
        assert!(executor.next(Duration::ZERO).unwrap().is_none());
        executor.activity().warnings.pop()
    });
    assert_snapshot!(warning, @"worker old declines this contest: the match is of codebots standard revision 99, and this Hilltop plays revision 1; install the same Hilltop on every machine");
    nats.wait_for_words("old", "revision 99");
}

/// Sends one match with no seats, so that it fails on every worker.
struct Saboteur {
    inner: ClusterExecutor,
    /// The id that was asked for, and the one that was sent.
    swapped: Option<(MatchId, MatchId)>,
}

impl Executor for Saboteur {
    fn capacity(&self) -> usize {
        self.inner.capacity()
    }

    fn submit(&mut self, mut spec: MatchSpec) -> Result<(), HostError> {
        if spec.seed.text() == "1/2" {
            let id = spec.id();
            spec.seats.clear();
            self.swapped = Some((id, spec.id()));
        }
        self.inner.submit(spec)
    }

    fn next(&mut self, patience: Duration) -> Result<Option<Finished>, HostError> {
        let restore = |(id, result): (_, Result<_, MatchError>)| {
            (self.swapped.filter(|ids| ids.1 == id).map_or(id, |ids| ids.0), result)
        };
        Ok(self.inner.next(patience)?.map(restore))
    }

    fn activity(&mut self) -> Activity {
        self.inner.activity()
    }
}

#[test]
fn a_match_that_fails_on_every_try_is_reported_and_not_scored() {
    let Some(nats) = Nats::plain() else { return };
    let _worker = nats.worker("a", "");
    let examples = hilltop_codebots::GAME.info().examples;
    let mut plan = Plan::new(
        codebots(1),
        examples.iter().map(|example| Entrant::new(example.entry(), String::new())).collect(),
    );
    (plan.seed, plan.games) = (Some(Seed::new("1")), Some(5));
    let contest = Contest::enter(&Store::open(&nats.folder.path("c.db")).unwrap(), plan).unwrap();
    let mut executor = Saboteur {
        inner: ClusterExecutor::connect(&ConnectionSettings::new(&nats.url())).unwrap(),
        swapped: None,
    };
    let mut summary = String::new();
    let watcher = &mut |progress: hilltop_contest::Progress| {
        summary = progress.activity.summary;
        ControlFlow::Continue(())
    };
    let (report, _) = contest.run(&mut executor, watcher).unwrap();
    assert_eq!((report.rounds, report.unscored.len(), report.unscored[0].round), (4, 1, 2));
    assert_snapshot!(report.unscored[0].cause, @"it failed 5 times, the last time because a match takes 1 to 2000 entries, not 0 (a)");
    assert!(summary.starts_with("1 worker, ") && summary.contains(": a "), "{summary}");
    assert!(nats.folder.run("report c.db").ok().contains("Round 2 is left out"));
    let mended = nats.folder.json("run codebots --set turns=5 --db c.db");
    assert_eq!(mended, nats.folder.json("run codebots --set turns=5 --rounds 5 --seed 1"));
}

#[test]
fn a_server_that_cannot_be_used_gets_advice() {
    let Some(mut nats) = Nats::start(Folder::empty(), "") else { return };
    let refusal = |nats: &Nats, line| {
        nats.folder.run(&on(nats, line)).refused().replace(&nats.port.to_string(), "PORT")
    };
    let without_jetstream = refusal(&nats, "run codebots");
    assert_eq!(refusal(&nats, "worker"), without_jetstream);
    nats.kill();
    assert_snapshot!(without_jetstream + &refusal(&nats, "run codebots"), @"
    error: nats://127.0.0.1:PORT offers no JetStream (request failed: requested JetStream resource does not exist); start it as `nats-server -js`, and let this user's account use JetStream
    error: cannot connect to nats://127.0.0.1:PORT: IO error: Connection refused (os error 111); check the address, or start a server there with `nats-server -js`
    ");
}

#[test]
fn a_worker_that_starts_before_its_server_waits_and_can_be_stopped() {
    let Some(mut nats) = Nats::plain() else { return };
    nats.kill();
    let [_worker, mut stopped] = ["a", "b"].map(|name| nats.start_worker(name, ""));
    let [log, _] = ["a", "b"].map(|name| nats.wait_for_words(name, "-js`\n"));
    assert_snapshot!(log.replace(&nats.port.to_string(), "PORT"), @"warning: the worker waits for its server: cannot connect to nats://127.0.0.1:PORT: IO error: Connection refused (os error 111); check the address, or start a server there with `nats-server -js`");
    stopped.interrupt();
    assert!(stopped.0.wait().unwrap().success());
    nats.resume();
    assert_eq!(nats.folder.json(&on(&nats, "run codebots --set turns=1"))["complete"], true);
    assert_eq!(nats.wait_for_words("a", "is ready").matches("waits").count(), 1);
}

#[test]
fn a_worker_does_not_wait_with_a_wrong_login_or_a_malformed_address() {
    let Some(nats) = Nats::start(Folder::empty(), "-js --auth hush") else { return };
    assert!(nats.folder.run(&on(&nats, "worker")).refused().contains("give its credentials"));
    for address in ["nats://127.0.0.1:port", "nats://127.0.0.1:0", "http://127.0.0.1"] {
        assert_eq!(
            nats.folder.run(&format!("worker --cluster {address}")).refused(),
            format!("error: `{address}` is not a server's address, such as nats://HOST:4222\n")
        );
    }
}

#[test]
fn logins_work_and_are_never_printed() {
    // A key pair that was made for this test.
    const SEED: &str = "SUAMYCIL75XCTIOSMD3Y6W3EOWUGRBBCRJKE7BLSODRBKJ5UOHLTYUPTPY";
    let conf = "authorization { users = [{user: me, password: \"se/cret\"}, {nkey: UDJ7S2VUPIL5J4TGEPOHBYYRDACJF62XM3K6MBPPJTJW2AHN6XK4SCFQ}] }";
    let Some(nats) =
        Nats::start(Folder::with(&[("nats.conf", conf), ("me.nk", SEED)]), "-js -c nats.conf")
    else {
        return;
    };
    let with = |login: &str| format!("--cluster nats://{login}@127.0.0.1:{}", nats.port);
    let refusal = nats.folder.run(&format!("run codebots {}", with("me:se/cret-not"))).refused();
    assert!(refusal.contains("give its credentials") && !refusal.contains("cret"), "{refusal}");

    let _worker = nats.worker("a", "--nkey me.nk");
    let mut from_variables = nats.folder.command(&on(&nats, "run codebots --set turns=1"));
    assert!(
        from_variables
            .envs([("NATS_USER", "me"), ("NATS_PASSWORD", "se/cret")])
            .output()
            .unwrap()
            .status
            .success()
    );
    let interrupted = nats.folder.start(&format!("{LONG} --db c.db {}", with("me:se%2Fcret")));
    wait_for(|| nats.folder.stored_matches("c.db").filter(|&stored| stored > 0));
    interrupted.interrupt();
    let advice = interrupted.finish().stderr;
    assert!(advice.contains(&nats.url()) && !advice.contains("cret"), "{advice}");
}

#[test]
fn tls_with_client_certificates_and_a_token_works() {
    if !has_tool(&["openssl", "version"]) {
        return;
    }
    let folder = Folder::empty();
    let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    let leaf = "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false";
    for line in [
        format!("{new} -subj /CN=ca -keyout ca.key -out ca.pem"),
        format!("{new} -subj /CN=me -keyout me.key -out me.pem {leaf}"),
    ] {
        assert!(
            Command::new("openssl")
                .args(line.split(' '))
                .current_dir(folder.path(""))
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    let Some(nats) = Nats::start(
        folder,
        "-js --auth hush --tlsverify --tlscacert ca.pem --tlscert me.pem --tlskey me.key",
    ) else {
        return;
    };
    let cluster = format!("--cluster tls://hush@127.0.0.1:{}", nats.port);
    assert!(nats.folder.run(&format!("worker {cluster}")).refused().contains("check --tlsca"));
    let cluster = format!("{cluster} --tlsca ca.pem --tlscert me.pem --tlskey me.key");
    let _worker = nats.folder.start(&format!("worker {cluster}"));
    assert_eq!(
        nats.folder.json(&format!("run codebots --set turns=1 {cluster}"))["complete"],
        true
    );
}
