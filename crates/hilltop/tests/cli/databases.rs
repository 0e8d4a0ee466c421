//! Files that are old, new, foreign or damaged.

use std::fs;

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::Folder;

const RUN: &str = "run codebots --set turns=5 --rounds 200 --seed 1 --db c.db";

/// Each was written once by the release that introduced its version, and is never written again.
const FIXTURES: &[(&[u8], &str)] = &[
    (include_bytes!("../fixtures/contests-1.db"), include_str!("../fixtures/contests-1.jsonl")),
    (include_bytes!("../fixtures/contests-2.db"), include_str!("../fixtures/contests-2.jsonl")),
    (include_bytes!("../fixtures/contests-3.db"), include_str!("../fixtures/contests-3.jsonl")),
    (include_bytes!("../fixtures/contests-4.db"), include_str!("../fixtures/contests-4.jsonl")),
];

#[test]
fn a_database_of_any_earlier_version_opens_whole() {
    for (bytes, reports) in FIXTURES {
        let folder = Folder::empty();
        folder.write("c.db", bytes);
        let check = || {
            for (then, number) in reports.lines().zip(1..) {
                let then: Value = serde_json::from_str(then).unwrap();
                let now = folder.json(&format!("report c.db --contest {number}"));
                for field in [
                    "game", "edition", "revision", "options", "seed", "games", "skipped", "matches",
                ] {
                    assert_eq!(now[field], then[field], "{field} of contest {number}");
                }
                assert_eq!(folder.json(&format!("verify c.db --contest {number}"))["ok"], true);
            }
        };
        check();
        assert_eq!(fs::read(folder.path("c.db")).unwrap(), *bytes);
        folder.run(RUN).ok();
        check();
    }
}

#[test]
fn results_of_an_earlier_revision_are_reported_but_not_replayed() {
    let folder = Folder::empty();
    folder.run(RUN).ok();
    folder
        .database("c.db")
        .execute("UPDATE rules SET json = json_set(json, '$.revision', 0)", [])
        .unwrap();
    assert_eq!(folder.json("report c.db")["revision"], 0);
    assert_snapshot!(folder.run("verify c.db").refused(), @"error: the match is of codebots standard revision 0, and this Hilltop plays revision 1");
}

#[test]
fn a_file_that_is_not_ours_or_not_whole_is_refused_and_left_alone() {
    let folder = Folder::empty();
    folder.run(RUN).ok();
    let whole = fs::read(folder.path("c.db")).unwrap();
    let edited = |start: &[u8], sql: &str| {
        folder.write("edited.db", start);
        folder.database("edited.db").execute_batch(sql).unwrap();
        fs::read(folder.path("edited.db")).unwrap()
    };
    let mut scribbled = whole.clone();
    scribbled[whole.len() / 2 / 4096 * 4096..][..4096].fill(0xee);
    let endless = "DROP TABLE fixtures; CREATE VIEW fixtures AS
        WITH RECURSIVE loop(contest) AS (SELECT 1 UNION ALL SELECT 1 FROM loop) SELECT * FROM loop";
    let cases = [
        (b"rank,name".to_vec(), "this is not a Hilltop database"),
        (
            edited(b"", "PRAGMA journal_mode = WAL; CREATE TABLE notes (text)"),
            "another program's SQLite",
        ),
        (edited(&whole, "PRAGMA user_version = 99"), "a newer Hilltop wrote this database"),
        (edited(&whole, endless), "its table `fixtures` is missing or altered"),
        (whole[..50].to_vec(), "the database is damaged"),
        (whole[..whole.len() / 2].to_vec(), "the database is damaged"),
        (scribbled, "the database is damaged"),
    ];
    for (bytes, cause) in cases {
        folder.write("c.db", &bytes);
        for line in [RUN, "report c.db", "verify c.db"] {
            let message = folder.run(line).refused();
            assert!(
                message.starts_with("error: c.db: ") && message.contains(cause),
                "{line}: {message}"
            );
            assert!(fs::read(folder.path("c.db")).unwrap() == bytes, "{line} changed it: {cause}");
        }
    }
    assert!(folder.run("report none.db").refused().contains("none.db: cannot read it"));
    assert!(!folder.path("none.db").exists());
    assert!(folder.run("run codebots --db no/c.db").refused().contains("does its folder exist"));
}
