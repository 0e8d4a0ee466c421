//! `run --db`: resuming, extending and editing a contest, and what may befall it meanwhile.

use std::time::Duration;

use hilltop_engine::Seed;
use insta::assert_snapshot;

use crate::support::{Folder, wait_for};

const WANDERER: &str = include_str!("../../../../games/workerwars/bots/Drunkard.js");
const DUELS: &str = "run workerwars --set turns=30 --format json";

fn counts(folder: &Folder, line: &str) -> String {
    let ran = folder.run(line);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stderr.trim().rsplit(": ").next().unwrap().replace(" matches", "")
}

#[test]
fn every_game_is_stored_and_reported_in_every_format() {
    let folder = Folder::empty();
    for (game, number) in crate::support::games().iter().zip(1..) {
        let line = format!("run {} --set turns=120 --rounds 2 --seed s", game.info().name);
        for format in ["json", "table", "csv", "markdown"] {
            let plain = folder.run(&format!("{line} --format {format}")).ok();
            assert_eq!(folder.run(&format!("{line} --db c.db --format {format}")).ok(), plain);
            assert_eq!(
                folder.run(&format!("report c.db --contest {number} --format {format}")).ok(),
                plain
            );
        }
    }
    assert_eq!(
        folder.json("report c.db --contest 1")["game"],
        crate::support::games()[0].info().name
    );
    assert!(
        folder.run("report c.db --contest 99").refused().contains("c.db: it has no contest 99")
    );
}

#[test]
fn only_what_is_new_is_played() {
    let folder =
        Folder::with(&[("in/a.js", WANDERER), ("in/b.js", WANDERER), ("in/c.js", WANDERER)]);
    let line = "run workerwars in --set turns=10 --db c.db";
    assert_eq!(counts(&folder, &format!("{line} --rounds 2")), "played 12, reused 0");
    let seed = folder.json("report c.db")["seed"].clone();
    assert_eq!(counts(&folder, line), "played 0, reused 12");
    assert_eq!(counts(&folder, &format!("{line} --rounds 3")), "played 6, reused 12");
    folder.write("in/b.js", format!("{WANDERER}// edited"));
    assert_eq!(counts(&folder, line), "played 12, reused 6");
    folder.write("in/aa.js", WANDERER);
    assert_eq!(counts(&folder, line), "played 18, reused 18");

    assert_eq!(folder.stored_matches("c.db"), Some(48));
    let afresh = folder.json(&format!("run workerwars in --set turns=10 --rounds 3 --seed {seed}"));
    let mut stored = folder.json("report c.db");
    assert_eq!(stored.as_object_mut().unwrap().remove("previous").unwrap()["contest"], 2);
    assert_eq!(stored, afresh);
    assert_eq!(folder.json("report c.db --contest 1")["matches"].as_array().unwrap().len(), 18);
}

#[test]
fn fifty_kills_change_nothing() {
    let (folder, mut rng) = (Folder::empty(), Seed::new("kills").engine_stream());
    let line = format!("{DUELS} --rounds 40 --seed 1");
    let whole = folder.run(&line).ok();
    let (mut kills, mut file) = (0, 0);
    while kills < 50 {
        let mut running = folder.start(&format!("{line} --db {file}.db"));
        // Some moments fall while the file is being created, and some on a save.
        let longest = [60, 500][kills % 2];
        std::thread::sleep(Duration::from_millis(rng.below(longest)));
        running.0.kill().unwrap();
        running.0.wait().unwrap();
        kills += 1;
        if kills % 10 == 0 {
            assert_eq!(folder.run(&format!("{line} --db {file}.db")).ok(), whole);
            assert_eq!(folder.stored_matches(&format!("{file}.db")), Some(800));
            file += 1;
        }
    }
}

#[test]
fn two_runs_on_one_file_agree_and_double_nothing() {
    let (folder, line) = (Folder::empty(), format!("{DUELS} --rounds 30 --db c.db"));
    let [first, second] =
        [(); 2].map(|()| folder.start(&line)).map(|running| running.finish().ok());
    assert_eq!(first, second);
    assert_eq!(folder.stored_matches("c.db"), Some(600));
    assert_eq!(folder.run("report c.db --format json").ok(), first);
    folder.run("verify c.db").ok();
}

/// A limit on file size fails writes as a full disk does, and needs no rights to set up.
#[test]
fn a_full_disk_is_explained_and_loses_nothing() {
    let (folder, line) =
        (Folder::empty(), "run codebots --set turns=1 --set copies=2 --seed 1 --format json");
    folder.run(&format!("{line} --rounds 100 --db c.db")).ok();
    let limited = std::process::Command::new("sh")
        .args(["-c", &format!("ulimit -f 400; exec \"$0\" {line} --rounds 3000 --db c.db")])
        .arg(env!("CARGO_BIN_EXE_hilltop"))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let message = String::from_utf8(limited.stderr).unwrap();
    assert_eq!(limited.status.code(), Some(2), "{message}");
    assert!(message.contains("c.db: ") && message.contains("make room on the disk"), "{message}");
    assert!((100..3000).contains(&folder.json("report c.db")["games"].as_u64().unwrap()));

    assert_eq!(
        folder.run(&format!("{line} --db c.db")).ok(),
        folder.run(&format!("{line} --rounds 3000")).ok()
    );
    assert_eq!(folder.stored_matches("c.db"), Some(3000));
}

#[test]
fn ctrl_c_prints_the_standings_so_far_and_how_to_resume() {
    let folder = Folder::empty();
    let running = folder.start("run workerwars --rounds 100000 --db 'my contest.db'");
    wait_for(|| folder.stored_matches("my contest.db").filter(|&count| count > 300));
    running.interrupt();
    let ran = running.finish();
    assert_eq!(ran.status, 130);
    assert!(
        ran.stdout.contains(": unfinished, ") && ran.stdout.contains("Duellist"),
        "{}",
        ran.stdout
    );
    assert_snapshot!(ran.stderr.lines().last().unwrap(), @"note: interrupted; to resume: hilltop run workerwars --rounds 100000 --db 'my contest.db'");
    assert_eq!(folder.run("report 'my contest.db'").ok(), ran.stdout);
}

#[test]
fn markdown_credits_imported_entries_and_folders() {
    let record = r#"{"version": 1, "files": {"a.js": {"link": "https://example.com/a/(1)", "author": "A_*", "source": "s", "wanted": "a.js", "blake3": ""}}}"#;
    let folder = Folder::with(&[
        ("in/a.js", WANDERER),
        ("in/.hilltop-import.json", record),
        ("in/b/bot.toml", "author = 'Bee'\nrun = 'echo ready; exec cat'"),
    ]);
    folder.run("run workerwars in --rounds 8 --seed 1 --set turns=2 --db c.db").ok();
    std::fs::remove_dir_all(folder.path("in")).unwrap();
    let markdown = folder.run("report c.db --format markdown").ok();
    assert!(markdown.contains(r"| [a](https://example.com/a/%281%29) | A\_\* |"), "{markdown}");
    assert!(markdown.contains("| b | Bee |"), "{markdown}");
}
