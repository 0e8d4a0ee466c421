//! Names, local edits and credits.

use std::fs;

use hilltop_import::credits;
use serde_json::json;

use crate::support::{Bench, MANIFEST, QUESTION, answer, page};

#[test]
fn only_unedited_files_follow_their_answers() {
    let mut bench = Bench::new();
    let thread = |code| [answer(1, "A", code), answer(2, "B", code), answer(3, "C", "same")];
    bench.thread(&thread("old"));
    bench.write("B.js", "mine");
    assert_eq!(bench.thread(&thread("new")), ["updated A.js", "kept B.js", "unchanged C.js"]);
    assert_eq!([bench.read("A.js"), bench.read("B.js")], ["new\n", "mine"]);
    assert_eq!(bench.thread(&thread("new"))[1], "kept B.js");

    bench.settings.overwrite = true;
    fs::remove_file(bench.path("C.js")).unwrap();
    assert_eq!(bench.thread(&thread("new")), ["unchanged A.js", "overwritten B.js", "added C.js"]);
    assert_eq!(bench.read("B.js"), "new\n");
}

#[test]
fn names_never_clash_and_never_change_hands() {
    let mut bench = Bench::new();
    bench.settings.overwrite = true;
    bench.write("Mine.js", "mine");
    bench.write("other.py", "mine");
    let thread = [(11, "Moth"), (12, "MOTH"), (13, "../Moth"), (14, "Mine"), (15, "Other")]
        .map(|(id, name)| answer(id, name, "same"));
    let files = ["Moth.js", "MOTH-12.js", "Moth-13.js", "Mine-14.js", "Other-15.js"];
    assert_eq!(bench.thread(&thread), files.map(|file| format!("added {file}")));
    assert_eq!(bench.thread(&thread[1..2])[..2], ["unchanged MOTH-12.js", "withdrawn Mine-14.js"]);
    assert_eq!([bench.read("Mine.js"), bench.read("Mine-14.js")], ["mine", "same\n"]);
    assert_eq!(fs::read_dir(bench.path("..")).unwrap().count(), 1);
}

#[test]
fn a_renamed_answer_moves_its_file_unless_that_was_edited() {
    let mut bench = Bench::new();
    bench.thread(&[answer(1, "A", "a"), answer(2, "B", "b"), answer(3, "c", "c")]);
    bench.write("B.js", "mine");
    let renamed = [answer(1, "X", "a"), answer(2, "Y", "b"), answer(3, "C", "c")];
    assert_eq!(bench.thread(&renamed), ["updated X.js", "kept B.js", "updated C.js"]);
    assert!(!bench.path("A.js").exists() && !bench.path("Y.js").exists());
    assert!(credits(&bench.path("")).unwrap().keys().eq(["B.js", "C.js", "X.js"]));
}

#[test]
fn an_interrupted_import_doubles_nothing() {
    let mut bench = Bench::new();
    let thread = [answer(1, "A", "a"), answer(2, "A", "b")];
    bench.thread(&thread);
    fs::remove_file(bench.path(MANIFEST)).unwrap();
    assert_eq!(bench.thread(&thread), ["unchanged A.js", "unchanged A-2.js"]);
}

#[cfg(unix)]
#[test]
fn links_are_never_followed() {
    let mut bench = Bench::new();
    bench.thread(&[answer(1, "A", "a")]);
    bench.write("../outside", "a\n");
    fs::remove_file(bench.path("A.js")).unwrap();
    for (link, target) in [("A.js", "../outside"), ("B.js", "../missing")] {
        std::os::unix::fs::symlink(target, bench.path(link)).unwrap();
    }
    let thread = [answer(1, "A", "new"), answer(2, "B", "b")];
    assert_eq!(bench.thread(&thread), ["kept A.js", "added B-2.js"]);
    bench.settings.overwrite = true;
    assert_eq!(bench.thread(&thread)[0], "overwritten A.js");
    assert_eq!([bench.read("A.js"), bench.read("../outside")], ["new\n", "a\n"]);
    assert!(!bench.path("../missing").exists());
}

#[cfg(unix)]
#[test]
fn one_import_writes_at_a_time() {
    let mut bench = Bench::new();
    bench.write("notes", "");
    let folder = fs::File::open(bench.path("")).unwrap();
    folder.lock().unwrap();
    let error = bench.import(QUESTION, [page(json!({"items": [answer(1, "A", "a")]}))]);
    assert!(error.unwrap_err().ends_with("another import is writing to it"));
}

#[test]
fn a_bad_manifest_is_refused_and_left() {
    let mut bench = Bench::new();
    bench.thread(&[answer(1, "A", "a")]);
    for (manifest, cause) in [
        (bench.read(MANIFEST).replace("A.js", "../A.js"), "no import would write"),
        ("{\"version\": 2}".into(), "it has version 2"),
        ("{".into(), "it is damaged"),
    ] {
        bench.write(MANIFEST, &manifest);
        let error = bench.import(QUESTION, [page(json!({"items": [answer(1, "A", "b")]}))]);
        assert!(error.unwrap_err().contains(cause));
        assert_eq!([bench.read(MANIFEST), bench.read("A.js")], [manifest, "a\n".into()]);
    }
}

#[test]
fn credits_are_read_back_with_safe_links() {
    let mut bench = Bench::new();
    assert!(credits(&bench.path("")).unwrap().is_empty());
    let mut thread = [answer(1, "A", "a"), answer(2, "B", "b")];
    thread[0]["owner"] = json!({"display_name": "Zo&#235; <3", "link": "https://example.org/(z)"});
    thread[0]["content_license"] = json!("CC BY-SA 4.0");
    thread[1]["owner"] = json!({"link": "javascript:go()"});
    bench.thread(&thread);
    assert_eq!(
        json!(credits(&bench.path("")).unwrap()),
        json!({
            "A.js": {"author": "Zoë <3", "author_link": "https://example.org/%28z%29",
                     "link": "https://codegolf.stackexchange.com/a/1", "licence": "CC BY-SA 4.0"},
            "B.js": {"author": null, "author_link": null,
                     "link": "https://codegolf.stackexchange.com/a/2", "licence": null},
        })
    );
}
