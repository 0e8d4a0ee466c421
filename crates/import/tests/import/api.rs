//! Paging, back-off, compression and error replies.

use std::time::{Duration, Instant};

use flate2::Compression;
use flate2::read::{DeflateEncoder, ZlibEncoder};
use hilltop_import::{Accepted, ApiKey, parse_page};
use serde_json::json;
use tiny_http::Response;

use crate::support::{Bench, MANIFEST, QUESTION, Reply, all, answer, gzip, page, with_header};

fn refusal(id: u32, name: &str, message: &str) -> Reply {
    page(json!({"error_id": id, "error_name": name, "error_message": message}))
        .with_status_code(400)
}

#[test]
fn pages_are_followed_after_the_backoff() {
    let (mut bench, start) = (Bench::new(), Instant::now());
    let replies = [
        page(json!({"items": [answer(1, "A", "a")], "has_more": true, "backoff": 1})),
        page(json!({"items": [answer(1, "A", "a"), {"answer_id": 2}, answer(3, "B", "b")]})),
    ];
    assert_eq!(
        bench.import(QUESTION, replies).unwrap(),
        ["added A.js", "skipped the API sent no text for it", "added B.js"]
    );
    assert_eq!(bench.waits, [Duration::from_secs(1)]);
    assert!(start.elapsed() >= bench.waits[0]);
    let url = "/2.3/questions/7/answers?site=codegolf.stackexchange.com&filter=withbody\
               &sort=creation&order=asc&pagesize=100";
    assert_eq!(bench.requests(), [1, 2].map(|number| format!("{url}&page={number}")));
}

#[test]
fn every_compression_is_read_with_or_without_its_header() {
    let plain = json!({"items": [answer(1, "A", "a")]}).to_string().into_bytes();
    for (body, encoding) in [
        (gzip(&plain), "gzip"),
        (all(ZlibEncoder::new(&plain[..], Compression::best())), "deflate"),
        (all(DeflateEncoder::new(&plain[..], Compression::best())), "deflate"),
        (plain.clone(), "identity"),
    ] {
        let declared = with_header(body.clone(), &format!("Content-Encoding: {encoding}"));
        for reply in [declared, Response::from_data(body)] {
            assert_eq!(Bench::new().import(QUESTION, [reply]).unwrap(), ["added A.js"]);
        }
    }
}

#[test]
fn passing_errors_are_retried_twice() {
    let down = || {
        let maintenance = Response::from_string("<h1>Offline</h1>").with_status_code(503);
        [maintenance, refusal(503, "temporarily_unavailable", "soon")]
    };
    let mut bench = Bench::new();
    let recovers = down().into_iter().chain([page(json!({"items": [answer(1, "A", "a")]}))]);
    assert_eq!(bench.import(QUESTION, recovers).unwrap(), ["added A.js"]);
    assert_eq!(bench.waits, [1, 2].map(Duration::from_secs));
    let error = bench.import(QUESTION, down().into_iter().chain(down())).unwrap_err();
    assert!(error.ends_with("the server replied 503 Service Unavailable"), "{error}");
}

#[test]
fn a_failure_on_a_later_page_is_named_and_writes_nothing() {
    let bomb = gzip(&vec![b' '; 17 << 20]);
    for (reply, cause) in [
        (refusal(400, "bad_parameter", "no &#39;site&#39;"), "bad_parameter (400): no 'site'"),
        (refusal(502, "throttle_violation", "later"), "throttle_violation (502): later"),
        (Response::from_string("gone").with_status_code(404), "404 Not Found"),
        (Response::from_string("<html>"), "not a page of answers: expected value"),
        (page(json!({})), "no `items`"),
        (page(json!({"items": vec![answer(2, "B", "b"); 101]})), "more than 100 items"),
        (page(json!({"items": [], "has_more": true, "quota_remaining": 0})), "quota is used up"),
        (page(json!({"items": [], "has_more": true, "backoff": 9999})), "a pause of 9999s"),
        (with_header(bomb.clone(), "Content-Encoding: gzip"), "more than 16777216 bytes"),
        (Response::from_data(bomb), "more than 16777216 bytes"),
    ] {
        let mut bench = Bench::new();
        let first = page(json!({"items": [answer(1, "A", "a")], "has_more": true}));
        let error = bench.import(QUESTION, [first, reply]).unwrap_err();
        assert!(error.starts_with("cannot fetch page 2 of https://codegolf.stackexchange.com/q/7"));
        assert!(error.contains(cause), "{error}");
        assert!(!bench.path("").exists() && bench.waits.is_empty());
    }
}

#[test]
fn a_question_with_no_answers_or_no_end_is_refused() {
    let mut bench = Bench::new();
    let error = bench.import(QUESTION, [page(json!({"items": []}))]).unwrap_err();
    assert!(error.ends_with("has no answers, or does not exist"), "{error}");
    let endless = (0..30).map(|_| page(json!({"items": [], "has_more": true})));
    assert!(bench.import(QUESTION, endless).unwrap_err().contains("more than 20 pages"));
}

#[test]
fn the_key_goes_to_the_api_and_nowhere_else() {
    let mut bench = Bench::new();
    bench.settings.api_key = ApiKey::new("secret((");
    bench.thread(&[answer(1, "A", "a")]);
    bench.file("B.js", "b");
    assert!(bench.requests()[0].ends_with("&key=secret%28%28"));
    assert_eq!(bench.requests()[1], "/B.js");

    let complaint = refusal(400, "bad_parameter", "secret(( in key=secret%28%28");
    let error = bench.import(QUESTION, [complaint]).unwrap_err();
    assert!(error.ends_with("(400): … in key=…"), "{error}");
    assert!(!format!("{:?} {}", bench.settings, bench.read(MANIFEST)).contains("secret"));
}

#[test]
fn a_silent_server_times_out() {
    let mut bench = Bench::new();
    bench.settings.timeout = Duration::from_millis(200);
    assert!(bench.import(QUESTION, []).unwrap_err().ends_with("no full reply within 200ms"));
}

#[test]
fn a_page_that_is_cut_short_is_never_taken_for_whole() {
    let plain = json!({"items": [answer(1, "A", "a")]}).to_string().into_bytes();
    for bytes in [gzip(&plain), plain] {
        let parses = |end| parse_page(&bytes[..end], "example.org", Accepted::default()).is_ok();
        assert_eq!((0..=bytes.len()).find(|&end| parses(end)), Some(bytes.len()));
    }
}
