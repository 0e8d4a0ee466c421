//! Checks on other people's bots and on recorded results, which are not part of the project.
//!
//! Run them with `HILLTOP_DATA=FOLDER cargo test -- --ignored`.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Folder, names, score, standing};

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("HILLTOP_DATA").expect("HILLTOP_DATA is not set")).join(path)
}

fn argument(path: &str) -> String {
    shlex::try_quote(data(path).to_str().unwrap()).unwrap().into()
}

#[test]
#[ignore = "needs HILLTOP_DATA"]
fn every_recorded_scenario_passes() {
    for kind in ["rules", "random", "entries"] {
        let path = format!("codebots/scenarios-{kind}.jsonl");
        let printed =
            Folder::empty().run(&format!("scenario {} --format json", argument(&path))).ok();
        let mut printed = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        for line in std::fs::read_to_string(data(&path)).unwrap().lines() {
            let recorded: Value = serde_json::from_str(line).unwrap();
            for edition in recorded["editions"].as_array().unwrap() {
                let verdict = printed.next().unwrap();
                assert_eq!(
                    (&verdict["edition"], &verdict["checks"]),
                    (edition, &recorded["checks"])
                );
            }
        }
    }
}

#[test]
#[ignore = "needs HILLTOP_DATA"]
fn borg_wins_the_2014_contest_in_both_editions() {
    for edition in ["standard", "classic"] {
        let report = Folder::empty().json(&format!(
            "run codebots {} --edition {edition} --seed 1",
            argument("codebots/entries")
        ));
        assert_eq!((names(&report).len(), names(&report)[0]), (18, "Borg"));
        assert!(score(&report, "Borg") > 883.0, "{}", report["standings"][0]);
    }
}

#[test]
#[ignore = "needs HILLTOP_DATA"]
fn heir_dethrones_borg_with_none_of_the_published_lines() {
    let entries = argument("codebots/entries");
    let report = Folder::empty().json(&format!(
        "run codebots {entries} example:Heir --edition classic --rounds 30 --seed 1"
    ));
    assert!(score(&report, "Heir") > 800.0, "{}", report["standings"]);

    let lines = |path: PathBuf| {
        let text = String::from_utf8_lossy(&std::fs::read(path).unwrap())
            .to_lowercase()
            .replace([' ', '\t'], "");
        Vec::from_iter(text.lines().map(|line| line.split("//").next().unwrap().to_owned()))
    };
    let published = std::fs::read_dir(data("codebots/entries"))
        .unwrap()
        .flat_map(|file| lines(file.unwrap().path()));
    let (published, heir) =
        (Vec::from_iter(published), lines("../../games/codebots/bots/Heir.bot".into()));
    assert_eq!(Vec::from_iter(heir.iter().filter(|line| published.contains(line))), ["flag"; 10]);
}

#[test]
#[ignore = "needs HILLTOP_DATA"]
fn classic_agrees_with_the_2014_controller() {
    let fields: Value =
        serde_json::from_slice(&std::fs::read(data("codebots/controller-scores.json")).unwrap())
            .unwrap();
    for (field, recorded) in fields.as_object().unwrap() {
        let entries = recorded["entries"].as_object().unwrap();
        let files: Vec<_> =
            entries.keys().map(|name| argument(&format!("codebots/entries/{name}.txt"))).collect();
        let report = Folder::empty().json(&format!(
            "run codebots {} --edition classic --seed 1 --rounds {}",
            files.join(" "),
            recorded["games"]
        ));
        // The controller's order of play follows position, which moves a mean by up to this much.
        let order_effect = if entries.len() > 10 { 5.0 } else { 3.0 };
        for (name, theirs) in entries {
            let (ours, mean) = (score(&report, name), theirs["mean"].as_f64().unwrap());
            let our_margin = ours - standing(&report, name)["low"].as_f64().unwrap();
            let sampling = our_margin.hypot(2.0 * theirs["standard_error"].as_f64().unwrap());
            println!("{field} {name}: {ours:.1} here, {mean:.1} in the controller");
            assert!((ours - mean).abs() <= order_effect + sampling);
        }
    }
}

#[test]
#[ignore = "needs HILLTOP_DATA"]
fn the_published_worker_plays_as_it_does_on_node() {
    let worker = argument("workerwars/published-worker.js");
    let duels =
        Folder::empty().json(&format!("run workerwars {worker} {worker} --rounds 500 --seed 1"));
    let fours = Folder::empty().json(&format!(
        "run workerwars {worker} {worker} {worker} {worker} --set players=4 --rounds 20"
    ));
    assert!(
        [&duels, &fours]
            .iter()
            .flat_map(|report| report["standings"].as_array().unwrap())
            .all(|row| row["faults"] == 0)
    );

    let first_seat: f64 = duels["matches"]
        .as_array()
        .unwrap()
        .iter()
        .map(|played| played["scores"][0].as_f64().unwrap() / 1000.0)
        .sum();
    let turns = duels["figures"]["turns"].as_f64().unwrap();
    println!("the first seat scores {first_seat:.3}, and a duel lasts {turns:.2} turns");
    assert!((first_seat - 0.5).abs() < 0.05 && (turns - 11.4).abs() < 0.5);
}

#[test]
#[ignore = "needs HILLTOP_DATA"]
fn the_best_example_beats_the_published_worker() {
    let report = Folder::empty().json(&format!(
        "run workerwars {} example:Duellist --rounds 200 --seed 1",
        argument("workerwars/published-worker.js")
    ));
    assert!(standing(&report, "Duellist")["low"].as_f64() > Some(0.8), "{}", report["standings"]);
}

#[test]
#[ignore = "needs HILLTOP_DATA"]
fn deep_sea_populations_match_the_prototype() {
    // The prototype's games, and its mean and standard deviation for whale, shark and squid.
    for (bots, edition, games, their_games, figures) in [
        ("settler", "odds", 4, 40.0, [(5322.0, 105.0), (6120.0, 10.0), (6102.0, 14.0)]),
        ("settler", "rps", 4, 40.0, [(5377.0, 95.0), (6140.0, 9.0), (6132.0, 3.0)]),
        ("drifter", "odds", 60, 300.0, [(11.8, 3.0), (10.0, 3.0), (9.8, 2.8)]),
        ("drifter", "rps", 60, 300.0, [(11.5, 3.0), (10.3, 2.6), (10.3, 2.8)]),
    ] {
        let names = ["whale", "shark", "squid"].map(|species| format!("{bots}-{species}"));
        let files =
            names.each_ref().map(|name| argument(&format!("deepsea/bots/{name}.js"))).join(" ");
        let report = Folder::empty()
            .json(&format!("run deepsea {files} --edition {edition} --rounds {games} --seed 1"));
        for (name, (mean, deviation)) in names.iter().zip(figures) {
            let error = deviation * (1.0 / f64::from(games) + 1.0f64 / their_games).sqrt();
            println!("{edition} {name}: {:.1} here, {mean} in the prototype", score(&report, name));
            assert!((score(&report, name) - mean).abs() < 3.0 * error);
        }
    }
}
