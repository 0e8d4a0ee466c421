//! A failure of the machine is never scored.
#![cfg(target_os = "linux")]

use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, children_of, has_ended, has_tool};

#[test]
fn children_that_are_killed_at_random_leave_the_table_as_it_was() {
    if !has_tool(&["python3", "-V"]) {
        return;
    }
    let folder = Folder::empty();
    folder.run("new workerwars Snake --lang python").ok();
    std::fs::create_dir(folder.path("tmp")).unwrap();
    let line = "run workerwars Snake.py example:Avenger example:Duellist --set turns=30 --rounds 12 --seed 1 --jobs 2 --format csv";
    let (expected, mut kills) = (folder.run(line).ok(), 0);
    for run in 0.. {
        let mut command = folder.command(&format!("{line} --db {run}.db"));
        let output = std::fs::File::create(folder.path("table.csv")).unwrap();
        let mut running = crate::support::Running(
            command.env("TMPDIR", folder.path("tmp")).stdout(output).spawn().unwrap(),
        );
        let (mut stored, mut in_a_row) = (None, 0);
        while !has_ended(running.0.id()) {
            // On a busy machine, kills that never let up would rightly end the contest with an error.
            let now = folder.stored_matches(&format!("{run}.db"));
            if std::mem::replace(&mut stored, now) != now {
                in_a_row = 0;
            }
            let children = children_of(running.0.id());
            if !children.is_empty() && kills < 200 && in_a_row < 12 {
                let child = Pid::from_raw(children[kills * 7 % children.len()].0 as i32).unwrap();
                kills += usize::from(kill_process(child, Signal::KILL).is_ok());
                in_a_row += 1;
            }
            std::thread::sleep(Duration::from_millis(40));
        }
        assert!(running.0.wait().unwrap().success());
        assert_eq!(
            std::fs::read_to_string(folder.path("table.csv")).unwrap(),
            expected,
            "after {kills} kills"
        );
        assert_eq!(std::fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
        if kills == 200 {
            assert_eq!(folder.json(&format!("verify {run}.db"))["ok"], true);
            break;
        }
    }
}

#[test]
fn a_tight_limit_on_memory_gives_the_same_table_or_an_error() {
    let module = r#"(module (memory (export "memory") 1) (data (i32.const 0) "{\"action\":\"shoot\",\"options\":{\"x\":4,\"y\":4}}")
      (func (export "hilltop_buffer") (param i32) (result i32) (drop (memory.grow (i32.sub (i32.const 9) (memory.size)))) (i32.const 1024))
      (func (export "hilltop_handle") (param i32 i32 i32 i32) (result i32) (memory.copy (local.get 2) (i32.const 0) (i32.const 42)) (i32.const 42)))"#;
    let folder = Folder::with(&[("Module.wat", module)]);
    let line = "run workerwars Module.wat example:Sentry --set turns=9 --rounds 9 --seed 1 --skip-invalid --format csv --jobs";
    let expected = folder.run(&format!("{line} 1")).ok();
    for (limit, jobs, plays) in [
        ("-v 8388608", 4, true),
        ("-v 4194304", 4, true),
        ("-v 8388608", 1024, true),
        ("-v 600000", 2, false),
        ("-d 100000", 2, false),
    ] {
        let script = format!("ulimit {limit}; exec \"$0\" {line} {jobs}");
        let output = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_hilltop")])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        let [table, message] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if plays {
            assert_eq!(table, expected, "{limit}: {message}");
        } else {
            assert!(
                output.status.code() == Some(2) && message.contains("ulimit"),
                "{limit}: {message}"
            );
        }
    }
}
