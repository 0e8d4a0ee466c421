//! Contests and single matches of Code Bots.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{FIRST_CODEBOTS, Folder, names, score};

const SHORT: &str = "--set turns=300 --set copies=10";

#[test]
fn a_contest_of_the_examples_is_pinned() {
    assert_snapshot!(Folder::empty().run(&format!("run codebots {FIRST_CODEBOTS} --seed 7 {SHORT}")).ok(), @r"
    Code Bots 2, standard edition, copies=10, turns=300: 10 rounds, seed 7

    Place  Could be  Entry      Mean  95% interval
        1    1 to 3  Hypnotist  17.5  13.5 to 21.5
        2    1 to 4  Hunter     17.2  12.7 to 22.9
        3    1 to 5  Turret     14.0   9.7 to 18.3
        4    2 to 7  Spore       9.5   6.2 to 13.6
        5    3 to 7  Medic       6.2   1.3 to 11.1
        6    4 to 7  Pebble      2.8    0.0 to 7.8
        7    4 to 7  Wanderer    1.9    0.0 to 6.8

    Hypnotist leads, but Hunter and Turret could be as good; about 960 more rounds would settle it.

    Bots with no majority: 0.9 on average
    ");
}

#[test]
fn the_bred_replicator_beats_the_other_examples_in_both_editions() {
    for edition in ["standard", "classic"] {
        let report =
            Folder::empty().json(&format!("run codebots --seed 1 --rounds 20 --edition {edition}"));
        assert_eq!(names(&report)[0], "Heir");
        assert!(score(&report, "Heir") > 300.0);
    }
}

#[test]
fn jobs_and_the_order_of_arguments_change_nothing() {
    let run = |entries: &str, seed, jobs| {
        Folder::empty()
            .run(&format!(
                "run codebots {entries} --seed {seed} --jobs {jobs} {SHORT} --format json"
            ))
            .ok()
    };
    let first = run("example:Spore example:Hunter example:Turret", "a", 1);
    assert_eq!(first, run("example:Turret example:Spore example:Hunter", "a", 5));
    assert_ne!(
        first.replace("\"a", "\"b"),
        run("example:Spore example:Hunter example:Turret", "b", 1)
    );
}

#[test]
fn a_drawn_seed_is_printed_and_repeats_the_contest() {
    let (folder, line) = (Folder::empty(), format!("run codebots {SHORT} --rounds 2"));
    let first = folder.json(&line);
    assert_eq!(first, folder.json(&format!("{line} --seed {}", first["seed"])));
    assert_ne!(first["seed"], folder.json(&line)["seed"]);
}

#[test]
fn play_repeats_a_match_of_a_contest() {
    let folder = Folder::empty();
    let third = &folder
        .json(&format!("run codebots example:Spore example:Hunter --seed 7 {SHORT}"))["matches"][2];
    let played = folder.json(&format!(
        "play codebots example:Hunter example:Spore --seed {} {SHORT}",
        third["seed"]
    ));
    assert_eq!(played["matches"], json!([third]));
}

#[test]
fn every_bot_is_a_point_or_has_no_majority() {
    let report = Folder::empty().json(&format!("run codebots --seed 7 {SHORT}"));
    for played in report["matches"].as_array().unwrap() {
        let points: u64 =
            played["scores"].as_array().unwrap().iter().map(|score| score.as_u64().unwrap()).sum();
        assert_eq!(points + played["figures"]["no_majority"].as_u64().unwrap(), 80);
    }
}

#[test]
fn play_seats_in_the_order_given_and_one_match_has_no_interval() {
    let folder = Folder::with(&[("b.bot", "Start:Flag"), ("a.bot", "Start:Flag")]);
    let report = folder.json("play codebots b.bot a.bot --set turns=1");
    assert_eq!(report["matches"][0]["seats"], json!(["b", "a"]));
    let row = json!({"place": 1, "rank": 1, "possible_ranks": [1, 1], "name": "a", "score": 50.0, "low": null, "high": null, "faults": 0, "matches": 1});
    assert_eq!(report["standings"][0], row);
}

#[test]
fn check_fails_on_errors_but_not_on_warnings() {
    let folder = Folder::with(&[("odd.bot", "Start:Copy(30,A)"), ("bad.bot", "Start:Mvoe")]);
    assert_eq!(folder.run("check codebots odd.bot").ok(), "Entry  Result\nodd    ok, 1 warning\n");
    let failed = folder.run("check codebots bad.bot --format json");
    assert_eq!(failed.status, 1);
    assert_snapshot!(failed.stdout, @r#"{"entries":[{"diagnostics":[{"column":7,"help":"did you mean `Move`?","length":4,"line":1,"message":"unknown name `Mvoe`","severity":"error"}],"file":"bad.bot","name":"bad","ok":false}]}"#);
}

#[test]
fn the_examples_are_clean_in_both_editions() {
    for edition in ["standard", "classic"] {
        let ran = Folder::empty().run(&format!("check codebots example:all --edition {edition}"));
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    }
}
