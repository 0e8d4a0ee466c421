//! Under a limit of the server or the account, a contest works, or says which limit stops it.

use std::fs::{self, File};

use crate::nats::Nats;
use crate::support::{Folder, Ran, Running, has_tool, wait_for};

const CONTEST: &str = "run codebots --seed 1 --rounds 40 --set turns=20 --format json";

fn server(configuration: &str) -> Option<Nats> {
    Nats::start(Folder::with(&[("nats.conf", configuration)]), "-js -c nats.conf")
}

/// The configuration that puts every client in one account, with these JetStream limits.
fn account(limits: &str) -> String {
    format!(
        "accounts {{ A {{ jetstream {{ {limits} }}, users: [{{user: me}}] }} }}\nno_auth_user: me\n"
    )
}

fn start(nats: &Nats, line: &str) -> Running {
    let [out, log] = ["out", "log"].map(|name| File::create(nats.folder.path(name)).unwrap());
    let mut command = nats.folder.command(&format!("{line} --cluster {}", nats.url()));
    Running(command.stdout(out).stderr(log).spawn().unwrap())
}

/// A stall fails the test.
#[track_caller]
fn run(nats: &Nats, line: &str) -> Ran {
    let mut running = start(nats, line);
    let status = wait_for(|| running.0.try_wait().unwrap()).code().unwrap();
    let [stdout, stderr] =
        ["out", "log"].map(|name| fs::read_to_string(nats.folder.path(name)).unwrap());
    Ran { status, stdout, stderr }
}

#[track_caller]
fn assert_works(configuration: &str, flags: &str) {
    let Some(nats) = server(configuration) else { return };
    let _workers = ["a", "b"].map(|name| nats.worker(name, "--jobs 3"));
    let on_cluster = run(&nats, &format!("{CONTEST} {flags}")).ok();
    assert!(on_cluster == nats.folder.run(CONTEST).ok(), "{configuration}");
    assert_eq!(nats.streams(), 0);
}

/// It also leaves nothing on the server.
#[track_caller]
fn assert_refused(nats: &Nats, line: &str, words: &str) {
    let message = run(nats, line).refused();
    let error = message.lines().find(|line| line.starts_with("error: "));
    assert!(error.is_some_and(|error| error.contains(words)), "{message}");
    assert_eq!(nats.streams(), 0);
}

#[test]
fn requests_keep_to_max_request_batch() {
    for most in [100, 1] {
        assert_works(&format!("jetstream {{ limits {{ max_request_batch: {most} }} }}"), "");
    }
}

#[test]
fn consumers_keep_to_the_servers_and_the_accounts_max_ack_pending() {
    let server = |most| format!("jetstream {{ limits {{ max_ack_pending: {most} }} }}\n");
    assert_works(&server(1), "");
    assert_works(&(server(5000) + &account("max_ack_pending: 2")), "");
}

#[test]
fn slots_that_max_ack_pending_leaves_idle_are_reported() {
    let Some(nats) = server(&account("max_ack_pending: 1")) else { return };
    let _worker = nats.worker("a", "--jobs 2");
    let _contest = start(&nats, "run codebots --rounds 10000");
    nats.wait_for_words("log", "`max_ack_pending` lets the workers play only 1 at a time");
}

#[test]
fn streams_get_a_size_that_fits_if_the_account_requires_one() {
    for limits in ["", ", max_file: 10MB", ", disk_max_stream_bytes: 1MB"] {
        assert_works(&account(&format!("max_bytes_required: true{limits}")), "");
    }
    let small_server = "jetstream { max_file_store: 4MB }\n";
    assert_works(&(account("max_bytes_required: true") + small_server), "");
    assert_works(&account("max_bytes_required: true, max_file: 7MB"), "--stream-mib 2");
}

#[test]
fn limits_that_leave_just_enough_change_nothing() {
    let limits = account("max_streams: 3, max_consumers: 2, max_mem: 0, max_file: 1MB");
    assert_works(&(limits + "jetstream { limits { duplicate_window: 1s } }"), "");
}

#[test]
fn a_limit_that_leaves_no_room_for_the_streams_is_named() {
    for (limits, flags, words) in [
        ("max_streams: 2", "", "`max_streams`"),
        ("max_file: 0", "", "`max_file`"),
        ("max_bytes_required: true, max_file: 1KB", "", "`max_file`"),
        ("max_file: 5MB", "--stream-mib 2", "reserve less with --stream-mib"),
        ("disk_max_stream_bytes: 1MB", "--stream-mib 2", "`disk_max_stream_bytes`"),
    ] {
        let Some(nats) = server(&account(limits)) else { return };
        assert_refused(&nats, &format!("{CONTEST} {flags}"), words);
    }
}

#[track_caller]
fn assert_large_entry_is_refused(configuration: &str, flags: &str, words: &str) {
    let Some(nats) = server(configuration) else { return };
    nats.folder.write("large.js", format!("onmessage = () => {{}}; //{}", "-".repeat(2 << 20)));
    assert_refused(&nats, &format!("run workerwars large.js example:Sentry {flags}"), words);
}

#[test]
fn entries_that_do_not_fit_their_stream_end_the_contest() {
    assert_large_entry_is_refused("", "--stream-mib 1", "give a larger --stream-mib");
}

#[test]
fn entries_that_do_not_fit_the_account_end_the_contest() {
    assert_large_entry_is_refused(&account("max_file: 1MB"), "", "`max_file`");
}

#[test]
fn entries_that_do_not_fit_the_server_end_the_contest() {
    assert_large_entry_is_refused("jetstream { max_file_store: 1MB }", "", "`max_file_store`");
}

#[test]
fn results_that_do_not_fit_end_the_contest() {
    let has_python = has_tool(&["python3", "-V"]);
    let Some(nats) = server(&account("max_file: 8KB")).filter(|_| has_python) else { return };
    // What a process prints is part of its match's result.
    let bot = "import os\ndef onmessage(event):\n  print(os.urandom(900).hex())\n  \
               postMessage({'action': 'move', 'options': {'x': 0, 'y': 0}})";
    nats.folder.write("loud.py", bot);
    let _worker = nats.worker("a", "--allow-processes");
    let line = "run workerwars loud.py loud.py --rounds 1 --set turns=20";
    assert_refused(&nats, line, "refuses the results of worker a");
}

#[test]
fn a_worker_waits_for_a_free_connection() {
    let Some(nats) = server("max_connections: 1") else { return };
    let (first, _second) = (nats.worker("a", ""), nats.start_worker("b", ""));
    nats.wait_for_words("b", "raise its `max_connections`");
    drop(first);
    nats.wait_for_words("b", "is ready");
}

#[test]
fn a_denied_subscription_or_subject_is_reported() {
    let denied = "authorization { users: [{user: me, permissions: {publish: {deny: \"hilltop.>\"}}}] }\n\
                  no_auth_user: me";
    for (configuration, words) in [
        ("max_subscriptions: 3", "raise `max_subscriptions`"),
        (denied, "allow this user hilltop.>"),
    ] {
        let Some(nats) = server(configuration) else { return };
        let _contest = start(&nats, CONTEST);
        nats.wait_for_words("log", words);
    }
}
