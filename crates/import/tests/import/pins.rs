//! Choices that the host makes in place of a guess.

use serde_json::{Value, json};

use crate::support::{Bench, QUESTION, page};

fn two_blocks() -> [Value; 1] {
    [json!({"answer_id": 1, "body": "<h1>Moth, JS</h1><pre>one()</pre><pre>two()</pre>"})]
}

fn pin(bench: &mut Bench, pins: &[&str]) {
    bench.settings.pins = pins.iter().map(|pin| pin.parse().unwrap()).collect();
}

#[test]
fn a_pin_lasts_until_it_is_removed() {
    let mut bench = Bench::new();
    bench.thread(&two_blocks());
    pin(&mut bench, &["1:block=2", "1:name=../Wasp", "1:language=Python 3"]);
    assert_eq!(bench.thread(&two_blocks()), ["updated Wasp.py"]);
    assert_eq!(bench.read("Wasp.py"), "two()\n");
    assert!(!bench.path("Moth.js").exists());

    pin(&mut bench, &[]);
    assert_eq!(bench.thread(&two_blocks()), ["unchanged Wasp.py"]);
    assert_eq!(bench.notes, ["pinned: block=2, name=Wasp, language=py"]);

    pin(&mut bench, &["1:block=", "1:language="]);
    assert_eq!(bench.thread(&two_blocks()), ["updated Wasp.js"]);
    assert_eq!(bench.read("Wasp.js"), "one()\n");
}

#[test]
fn a_pinned_block_that_is_edited_away_keeps_its_file() {
    let mut bench = Bench::new();
    pin(&mut bench, &["1:block=2"]);
    bench.thread(&two_blocks());
    pin(&mut bench, &[]);
    let edited = json!({"answer_id": 1, "body": "<h1>Moth, JS</h1><pre>one()</pre>"});
    assert_eq!(bench.thread(&[edited]), ["skipped Moth.js"]);
    assert_eq!(bench.read("Moth.js"), "two()\n");
}

#[test]
fn a_file_is_pinned_without_a_number() {
    let mut bench = Bench::new();
    pin(&mut bench, &["name=Moth", "language=py"]);
    assert_eq!(bench.file("zo/ab12/raw", "a"), "added Moth.py");
    pin(&mut bench, &[]);
    assert_eq!(bench.file("zo/ab12/raw/c0ffee1", "b"), "updated Moth.py");
}

#[test]
fn a_pin_that_cannot_work_is_refused_and_writes_nothing() {
    for (given, cause) in [
        ("1", "write ANSWER:block=N, ANSWER:name=NAME or ANSWER:language=LANGUAGE"),
        ("Moth:block=1", "ANSWER is a number"),
        ("1:block=0", "a block is a number, counted from 1"),
        ("1:name=..", "a name needs a letter or a digit"),
        ("1:colour=red", "unknown pin `colour`; the choices are block, name, language"),
        ("2:block=1", "the question has no such answer"),
        ("block=1", "say which answer, as in 1234:block=1"),
        ("1:block=3", "it has no code block 3, as its last is block 2"),
    ] {
        let mut bench = Bench::new();
        let error = match given.parse() {
            Ok(pin) => {
                bench.settings.pins.push(pin);
                bench.import(QUESTION, [page(json!({"items": two_blocks()}))]).unwrap_err()
            }
            Err(error) => error.to_string(),
        };
        assert_eq!(error, format!("cannot pin `{given}`: {cause}"));
        assert!(!bench.path("").exists());
    }
}
