//! Secrets and revisions in the link to a file.

use std::fs;

use hilltop_import::credits;
use serde_json::{Map, json};
use tiny_http::Response;

use crate::support::{Bench, MANIFEST, with_header};

fn revision(digit: char) -> String {
    format!("zo/ab12cd/raw/{}", digit.to_string().repeat(40))
}

/// Writes each file, given with its path on the server and its code, as release 0.1.0 did.
fn import_as_released(bench: &Bench, files: &[(&str, &str, &str)]) {
    let mut records = Map::new();
    for &(file, path, code) in files {
        bench.write(file, code);
        let (link, hash) = (format!("{}/{path}", bench.base), blake3::hash(code.as_bytes()));
        let record = json!({"author": null, "author_link": null, "link": link, "licence": null,
                            "source": link, "wanted": file.replace("-2", ""),
                            "blake3": hash.to_string()});
        records.insert(file.into(), record);
    }
    bench.write(MANIFEST, &json!({"version": 1, "files": records}).to_string());
}

#[test]
fn a_secret_is_sent_but_not_kept() {
    let mut bench = Bench::new();
    let link = format!("{}/Moth.js", bench.base);
    let url = format!("{}?token=secret&x=secret#secret", link.replace("//", "//secret:secret@"));
    bench.import(&url, [Response::from_string("a")]).unwrap();
    assert_eq!(bench.requests(), ["/Moth.js?token=secret&x=secret"]);
    assert_eq!(credits(&bench.path("")).unwrap()["Moth.js"].link, link);
    assert!(!bench.read(MANIFEST).contains("secret"));
}

#[test]
fn a_bad_redirect_is_not_quoted() {
    for target in ["ftp://127.0.0.1/a?token=secret", "http://[?token=secret"] {
        let reply = with_header("", &format!("Location: {target}")).with_status_code(302);
        let error = Bench::new().import("pastebin:aB3", [reply]).unwrap_err();
        assert!(error.contains("it redirects to") && !error.contains("secret"), "{error}");
    }
}

#[test]
fn a_new_token_updates_the_entry_and_another_query_adds_one() {
    let mut bench = Bench::new();
    assert_eq!(bench.file("Moth.js?id=1&token=a", "a"), "added Moth.js");
    assert_eq!(bench.file("Moth.js?id=1&token=b", "b"), "updated Moth.js");
    assert_eq!(bench.file("Moth.js?id=2&token=b", "c"), "added Moth-2.js");
    assert!(bench.notes[0].starts_with("Moth.js came from nearly the same link"));
}

#[test]
fn a_gist_is_one_entry_through_its_revisions() {
    let mut bench = Bench::new();
    assert_eq!(bench.file("zo/ab12cd/raw", "let a = 1;"), "added ab12cd.js");
    assert_eq!(bench.notes[0], "the link has no file name (--pin name=NAME)");
    assert_eq!(bench.file(&revision('1'), "let a = 2;"), "updated ab12cd.js");

    assert_eq!(bench.file(&(revision('1') + "/Moth.py"), "a"), "added Moth.py");
    assert_eq!(bench.file(&(revision('2') + "/Moth.py"), "b"), "updated Moth.py");
    assert_eq!(bench.file(&(revision('2') + "/Wasp.py"), "c"), "added Wasp.py");
}

#[test]
fn any_import_clears_the_queries_that_the_first_release_kept() {
    let mut bench = Bench::new();
    let files = [("A.js", "A.js?token=secret", "a"), ("B.js", "B.js?id=1&key=secret", "b")];
    import_as_released(&bench, &files);
    assert!(!format!("{:?}", credits(&bench.path(""))).contains("secret"));
    bench.file("C.js", "c");
    assert!(!bench.read(MANIFEST).contains("secret"));
    assert_eq!(bench.file("A.js?token=new", "new"), "updated A.js");
    assert_eq!(bench.file("B.js?id=1&key=secret", "new"), "updated B.js");
}

#[test]
fn revisions_that_the_first_release_doubled_are_pointed_out() {
    let mut bench = Bench::new();
    let [first, second, third] = ['1', '2', '3'].map(|digit| revision(digit) + "/A.js");
    import_as_released(&bench, &[("A.js", &first, "a"), ("A-2.js", &second, "b")]);
    assert_eq!(bench.file(&second, "b"), "unchanged A-2.js");
    assert!(bench.notes[0].starts_with("A.js came from nearly the same link"));
    fs::remove_file(bench.path("A.js")).unwrap();
    assert_eq!(bench.file(&third, "c"), "updated A-2.js");
}
