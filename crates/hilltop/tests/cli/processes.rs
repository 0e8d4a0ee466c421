//! Bots that are programs, and the troubles that hosts of other contests have had with them.
#![cfg(target_os = "linux")]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};

use insta::assert_snapshot;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Folder, children_of, fault_kinds, has_ended, has_tool, names, wait_for};

const WAIT: &str = r#"'{"action":"move","options":{"x":0,"y":0}}'"#;

/// A Worker Wars bot that runs `setup` once, and `turn` for each callback before it answers.
fn python_bot(setup: &str, turn: &str) -> Folder {
    let source = format!(
        "import os, sys, time, threading\n{setup}\nprint('ready', flush=True)\nfor line in sys.stdin:\n  if '\"callback\"' in line:\n    {turn}\n    print({WAIT}, flush=True)\n"
    );
    Folder::with(&[("bot/bot.toml", "run = ['python3', 'bot.py']"), ("bot/bot.py", &source)])
}

fn shell_bot(manifest: &str, script: &str) -> Folder {
    Folder::with(&[
        ("bot/bot.toml", &format!("run = ['sh', 'bot.sh']\n{manifest}")),
        ("bot/bot.sh", script),
    ])
}

/// The report and the log of a short match.
fn duel(folder: &Folder, flags: &str) -> (Value, String) {
    let ran = folder
        .run(&format!("play workerwars bot example:Sentry --set turns=2 --format json {flags}"));
    let log = ran.stderr.clone();
    (serde_json::from_str(&ran.ok()).unwrap(), log)
}

fn faults(folder: &Folder) -> String {
    fault_kinds(&duel(folder, "").0, "bot")
}

#[test]
fn a_large_message_to_a_slow_or_deaf_bot_does_not_block() {
    let slow = "while read -r line; do sleep 0.1; echo \"$line\" | tr -cd '[' | wc -c >&2; echo '[]'; done";
    for (script, kinds, heard) in
        [(slow, "invalid_reply 1200", "logs: 602"), ("exec sleep 600", "timeout 2", "")]
    {
        let folder = shell_bot("species = 'squid'", &format!("echo ready; {script}"));
        let ran = folder.run("play deepsea bot --set animals=600 --set turns=2 --set jellyfish=0 --set shrimp=0 --set nets=0 --format json");
        assert!(ran.stderr.contains(heard), "{}", ran.stderr);
        assert_eq!(fault_kinds(&serde_json::from_str(&ran.ok()).unwrap(), "bot"), kinds);
    }
}

#[test]
fn a_wrappers_children_die_with_it_and_its_folders_go_however_the_host_ends() {
    for signal in [None, Some(Signal::INT), Some(Signal::KILL)] {
        let folder =
            shell_bot("", "sleep 600 & (setsid sleep 600 &); sleep 600 & echo ready; wait");
        folder.write("temporary/.keep", "");
        let mut command = folder.command("play workerwars bot example:Sentry --set turns=1");
        let mut host = command
            .env("TMPDIR", folder.path("temporary"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let is_a_sleeper = |&&(child, _): &&(u32, u64)| {
            std::fs::read(format!("/proc/{child}/comm")).is_ok_and(|name| name == b"sleep\n")
        };
        let children = wait_for(|| {
            Some(children_of(host.id()))
                .filter(|children| children.iter().filter(is_a_sleeper).count() >= 2)
        });
        signal.into_iter().for_each(|signal| kill_process(Pid::from_child(&host), signal).unwrap());
        host.wait().unwrap();
        wait_for(|| children.iter().all(|&(child, _)| has_ended(child)).then_some(()));
        assert_eq!(std::fs::read_dir(folder.path("temporary")).unwrap().count(), 1);
    }
}

#[test]
fn paths_may_have_spaces_and_any_letters() {
    let folder = Folder::with(&[
        ("mes robots/é à/bot.toml", "run = ['./mon script']\nname = 'Ünï 鯨'\nauthor = 'x'"),
        ("tëmp dir/.keep", ""),
    ]);
    folder.write(
        "mes robots/é à/mon script",
        format!("#!/bin/sh\necho ready\nwhile read -r line; do echo {WAIT}; done"),
    );
    folder.run("new workerwars 'mes robots/json ß' --lang python").ok();
    let output = folder
        .command("run workerwars 'mes robots' --rounds 1 --set turns=2 --format json")
        .env("TMPDIR", folder.path("tëmp dir"))
        .output()
        .unwrap();
    let report = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        names(&report).into_iter().map(|name| fault_kinds(&report, name)).collect::<Vec<_>>(),
        ["", ""]
    );
    assert!(names(&report).contains(&"Ünï 鯨"));
}

#[test]
fn a_build_runs_once_in_a_copy_of_the_folder() {
    let source = format!(
        "#include <stdio.h>\nint main() {{ char line[9999]; puts(\"ready\"); while (fflush(stdout), fgets(line, 9999, stdin)) puts({:?}); }}",
        WAIT.trim_matches('\'')
    );
    let folder = Folder::with(&[
        ("bot/bot.toml", "run = ['./bot']\nbuild = ['cc', '-o', 'bot', 'bot.c']"),
        ("bot/bot.c", &source),
    ]);
    assert_eq!((faults(&folder).as_str(), folder.path("bot/bot").exists()), ("", false));

    let folder = shell_bot(
        "build = 'date +%N > stamp'",
        "echo \"!error $(cat stamp)\"; echo ready; exec sed -u 's/.*/junk/'",
    );
    let log = folder.run("play workerwars bot bot --set turns=2").stderr;
    let stamps: Vec<_> = log
        .lines()
        .filter_map(|line| line.split_once("exception: "))
        .map(|(_, stamp)| stamp)
        .collect();
    assert!(stamps.len() == 2 && stamps[0] == stamps[1], "{log}");
}

#[test]
fn a_manifest_that_cannot_work_is_explained() {
    let manifests = [
        "run = [",
        "name = 'a'",
        "run = []",
        "rnu = ['sh']",
        "run = ['no-such-program']",
        "run = ['./gone']",
        "run = ['sh']\nbuild = 'echo oops >&2; exit 3'",
    ];
    let messages = manifests.map(|manifest| {
        Folder::with(&[("bot/bot.toml", manifest)]).run("check workerwars bot").stderr
    });
    assert_snapshot!(messages.concat(), @r#"
    error: unclosed array, expected `]`
     --> bot/bot.toml:1:8
      |
    1 | run = [
      |        ^

    error: there is no `main` and no `run`
    --> bot/bot.toml
     = help: write `main = "bot.js"` or `main = "bot.py"`, or for a program, `run = ["./bot"]`

    error: `run` must be a command, such as ["python3", "bot.py"]
     --> bot/bot.toml:1:7
      |
    1 | run = []
      |       ^^

    error: unknown key `rnu` (did you mean `run`?); the choices are main, run, build, name, author
     --> bot/bot.toml:1:1
      |
    1 | rnu = ['sh']
      | ^^^

    error: there is no program `no-such-program` on the PATH
     --> bot/bot.toml:1:7
      |
    1 | run = ['no-such-program']
      |       ^^^^^^^^^^^^^^^^^^^
      |
      = help: for a file in the bot's folder, write `./no-such-program`

    error: there is no program `./gone`
     --> bot/bot.toml:1:7
      |
    1 | run = ['./gone']
      |       ^^^^^^^^^^

    error: the build failed: its process ended with exit status 3
    --> bot/bot.toml
     = help: oops
    "#);
}

#[test]
fn a_python_exception_has_its_line_and_costs_what_it_does_in_javascript() {
    let folder =
        Folder::with(&[("bot.py", "def onmessage(event):\n    print('hello')\n    [][1]\n")]);
    assert_snapshot!(folder.run("play workerwars bot.py example:Sentry --set turns=1").stderr, @"
    turn 0    bot logs: hello
    turn 0    bot FAULT: exception: IndexError: list index out of range
                  at onmessage (bot.py:3)
    ");
}

#[test]
fn a_virtual_environment_works_on_the_path_in_the_folder_or_beside_it() {
    let folder = python_bot("import installed", "pass");
    for place in ["bot/.venv", "beside"] {
        if !has_tool(&[
            "python3",
            "-m",
            "venv",
            "--without-pip",
            folder.path(place).to_str().unwrap(),
        ]) {
            return;
        }
        let asked = Command::new(folder.path(place).join("bin/python"))
            .args(["-c", "import site; print(site.getsitepackages()[0], end='')"])
            .output();
        folder.write(
            &format!("{}/installed.py", String::from_utf8(asked.unwrap().stdout).unwrap()),
            "",
        );
    }
    assert_eq!(faults(&folder), "crash 1");
    folder
        .write("single.py", format!("import installed\ndef onmessage(event): postMessage({WAIT})"));
    let path =
        format!("{}:{}", folder.path("beside/bin").display(), std::env::var("PATH").unwrap());
    assert!(
        folder
            .command("check workerwars bot single.py")
            .env("PATH", path)
            .output()
            .unwrap()
            .status
            .success()
    );
    for python in [".venv/bin/python", "../beside/bin/python"] {
        folder.write("bot/bot.toml", format!("run = ['{python}', 'bot.py']"));
        assert_eq!(faults(&folder), "", "{python}");
    }
}

#[test]
fn a_reply_to_an_event_is_not_taken_for_the_next_answer() {
    let step = |y| format!(r#"'{{"action":"move","options":{{"x":1,"y":{y}}}}}'"#);
    let script = format!(
        "echo ready; while read -r line; do case $line in *'\"y\":1,\"direction\":2,\"life'*) echo {} ;; *callback*) echo {} ;; *) echo junk ;; esac; done",
        step(2),
        step(1)
    );
    let ran = shell_bot("", &script).run("play workerwars bot example:Sentry --set turns=1");
    assert_eq!((ran.stdout.matches("bot moves to").count(), ran.stderr.as_str()), (4, ""));
}

#[test]
fn a_file_name_that_is_not_text_keeps_out_only_its_own_entry() {
    let folder = shell_bot("", "");
    std::fs::write(folder.path("bot").join(OsStr::from_bytes(&[0xe0; 90])), "").unwrap();
    let report = folder.json("run workerwars bot example:all --rounds 1 --skip-invalid");
    assert_eq!(report["skipped"], serde_json::json!(["bot"]));
}

#[test]
fn python_may_answer_with_other_kinds_of_number() {
    let folder = Folder::with(&[
        (
            "sea.py",
            "import enum\nspecies = 'squid'\nclass Animal:\n  def act(self, view): return enum.IntEnum('D', {'B': BREED}).B",
        ),
        (
            "war.py",
            "def onmessage(event): postMessage({'action': 'move', 'options': {'x': 0, 'y': 0}, 'direction': float('nan')})",
        ),
    ]);
    assert_eq!(fault_kinds(&folder.json("play deepsea sea.py --set turns=1"), "sea"), "");
    folder.run("check workerwars war.py").ok();
}

#[test]
fn a_build_is_sandboxed_and_links_lead_nowhere() {
    let folder = python_bot("", "pass");
    folder.write("private/secret", "secret");
    folder.write("bot/fake/pyvenv.cfg", "");
    for link in ["bot/link", "bot/fake/lib"] {
        std::os::unix::fs::symlink(folder.path("private"), folder.path(link)).unwrap();
    }
    let secret = folder.path("private/secret").display().to_string();
    let builds = |target: &str, flag: &str| {
        folder.write(
            "bot/bot.toml",
            format!("run = ['python3', 'bot.py']\nbuild = ['cat', '{target}']"),
        );
        folder.run(&format!("check workerwars bot {flag}")).status == 0
    };
    assert_eq!(
        [secret.as_str(), "link/secret", "fake/lib/secret", "bot.py"]
            .map(|target| builds(target, "")),
        [false, false, false, true]
    );
    assert!(builds(&secret, "--allow-read private") && builds(&secret, "--no-sandbox"));
}
