//! Single files and pastes.

use std::net::TcpListener;
use std::thread;

use flate2::Compression;
use flate2::read::ZlibEncoder;
use hilltop_import::credits;
use tiny_http::Response;

use crate::support::{Bench, all, with_header};

#[test]
fn a_file_is_named_from_its_url_and_kept_byte_for_byte() {
    for (path, code, file) in [
        ("bots/Big%20Moth+.py?raw=1", "a\r\nb", "Big Moth+.py"),
        ("..%2F..%2Fout.js", "a", "out.js"),
        ("module", "\0asm\x01", "module.wasm"),
        ("", "a", "entry.txt"),
    ] {
        let mut bench = Bench::new();
        let outcomes = bench.import(&format!("{}/{path}", bench.base), [Response::from_data(code)]);
        assert_eq!(outcomes.unwrap(), [format!("added {file}")]);
        assert_eq!(bench.read(file), code);
    }
}

#[test]
fn a_paste_is_fetched_raw_and_linked() {
    let mut bench = Bench::new();
    let packed = all(ZlibEncoder::new(&b"go()"[..], Compression::fast()));
    let replies = [
        with_header("", "Location: /moved").with_status_code(302),
        with_header(packed, "Content-Encoding: deflate"),
    ];
    assert_eq!(bench.import("pastebin:aB3", replies).unwrap(), ["added aB3.txt"]);
    assert_eq!(bench.requests(), ["/raw/aB3", "/moved"]);
    assert_eq!(bench.read("aB3.txt"), "go()");
    assert_eq!(credits(&bench.path("")).unwrap()["aB3.txt"].link, "https://pastebin.com/aB3");
}

#[test]
fn what_is_not_an_entry_is_refused() {
    let circle = (0..9).map(|_| with_header("", "Location: /a.js").with_status_code(302));
    for (replies, cause) in [
        (vec![Response::from_data("no").with_status_code(404)], "404 Not Found"),
        (vec![Response::from_data(" \n")], "it is empty"),
        (vec![with_header("<!doctype html>", "Content-Type: text/html")], "a web page"),
        (vec![Response::from_data(vec![b'a'; 5 << 20])], "more than 4194304 bytes"),
        (circle.collect(), "too many redirects"),
    ] {
        let mut bench = Bench::new();
        let url = format!("{}/a.js", bench.base);
        let error = bench.import(&url.replace("//", "//me:secret@"), replies).unwrap_err();
        assert!(error.starts_with(&format!("cannot fetch {url}: ")), "{error}");
        assert!(error.contains(cause), "{error}");
    }
}

/// Without a cryptography provider, ureq panics at the first https URL.
#[test]
fn https_begins_with_a_handshake() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/a.js", listener.local_addr().unwrap());
    let server = thread::spawn(move || {
        let mut record = [0];
        listener.accept().unwrap().0.peek(&mut record).unwrap();
        record[0]
    });
    assert!(Bench::new().import(&url, []).unwrap_err().starts_with("cannot fetch"));
    const HANDSHAKE: u8 = 22;
    assert_eq!(server.join().unwrap(), HANDSHAKE);
}
