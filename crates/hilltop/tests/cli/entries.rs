//! How arguments become a field of entries.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{Folder, names};

const FLAG: &str = "Start:Flag";
const QUICK: &str = "run codebots --set turns=1 --rounds 2";

#[test]
fn every_entry_is_checked_before_any_game() {
    let folder = Folder::with(&[
        ("in/good.txt", FLAG),
        ("in/typo.txt", "Start:Mvoe"),
        ("in/late.bot", "Move"),
    ]);
    assert_snapshot!(folder.run(&format!("{QUICK} in")).refused(), @"
    error: no line has the condition `Start`
     --> in/late.bot:1:1
      |
    1 | Move
      | ^^^^
      |
      = help: exactly one line must, as in `Start: Move`

    error: unknown name `Mvoe`
     --> in/typo.txt:1:7
      |
    1 | Start:Mvoe
      |       ^^^^
      |
      = help: did you mean `Move`?

    error: 2 entries have errors: late, typo; --skip-invalid plays the rest
    ");

    let skipping = folder.run(&format!("{QUICK} in --skip-invalid"));
    assert!(
        skipping
            .stderr
            .ends_with("warning: 2 entries have errors and will be skipped: late, typo\n")
    );
    let report = folder.json(&format!("{QUICK} in --skip-invalid"));
    assert_eq!((names(&report), &report["skipped"]), (vec!["good"], &json!(["late", "typo"])));
    assert!(
        folder
            .run(&format!("{QUICK} in/typo.txt --skip-invalid"))
            .refused()
            .contains("no entry can play")
    );
}

#[test]
fn stray_files_in_a_folder_are_left_out_and_named() {
    let folder = Folder::with(&[
        ("in/A.TXT", FLAG),
        ("in/.DS_Store", "\0"),
        ("in/._A.TXT", "\0"),
        ("in/README.txt", "Hello"),
        ("in/A.txt~", FLAG),
    ]);
    assert_eq!(names(&folder.json(&format!("{QUICK} in"))), ["A"]);
    assert_eq!(
        folder.run(&format!("{QUICK} in")).stderr,
        "note: not entries, so left out: in/A.txt~, in/README.txt\n"
    );
}

#[test]
fn what_is_no_entry_is_explained() {
    let folder =
        Folder::with(&[("a.doc", FLAG), ("none/notes.md", ""), ("big.bot", &"\n".repeat(70_000))]);
    let messages = ["a.doc", "none", "gone.bot", "example:Spoer", "big.bot"]
        .map(|entry| folder.run(&format!("{QUICK} {entry}")).refused());
    assert_snapshot!(messages.concat(), @"
    error: a.doc is not an entry: a codebots entry is a file ending in .bot or .txt
    error: none holds no entries: a codebots entry is a file ending in .bot or .txt
    error: cannot read gone.bot: No such file or directory (os error 2)
    error: unknown example `Spoer` (did you mean `Spore`?); the choices are Pebble, Wanderer, Turret, Medic, Hunter, Hypnotist, Spore, Heir, all
    error: cannot read this entry: the file has 70000 bytes; the limit is 64 KiB
    --> big.bot

    error: 1 entry has errors: big; --skip-invalid plays the rest
    ");
}
