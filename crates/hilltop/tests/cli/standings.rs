//! What the standings and a comparison claim.

use serde_json::{Value, json};

use crate::support::{Folder, standing};

fn column(report: &Value, field: &str) -> Vec<Value> {
    report["standings"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn three_rounds_tell_the_best_of_sixteen_from_the_worst() {
    let entries = ["example:all"; 4].join(" ");
    let report = Folder::empty().json(&format!("run workerwars {entries} --rounds 3 --seed 1"));
    let ranges = column(&report, "possible_ranks");
    assert!(ranges[0][1].as_u64() <= Some(8) && ranges[15][0].as_u64() >= Some(9), "{ranges:?}");
}

#[test]
fn only_equal_scores_share_a_place() {
    let folder = Folder::with(&[
        ("A.bot", "Start: Flag"),
        ("B.bot", "Start: Flag"),
        ("C.bot", "Start: Move"),
    ]);
    let report = folder.json(
        "run codebots A.bot B.bot example:Spore example:Pebble --set turns=100 --rounds 2 --seed 1",
    );
    let scores = column(&report, "score");
    let above = |own: &Value| {
        json!(1 + scores.iter().filter(|other| other.as_f64() > own.as_f64()).count())
    };
    assert_eq!(column(&report, "place"), Vec::from_iter(scores.iter().map(above)));
    assert!(report["standings"][3]["place"].as_u64() > report["standings"][3]["rank"].as_u64());

    let level = folder.run("run codebots A.bot B.bot --set turns=1 --rounds 2").ok();
    assert!(level.contains("A and B share the lead") && level.contains("unknown"), "{level}");
}

#[test]
fn the_rounds_that_are_said_to_settle_the_lead_about_do() {
    let (folder, line) =
        (Folder::empty(), "run workerwars example:Duellist example:Avenger --seed 1");
    let more = folder.json(&format!("{line} --rounds 3"))["rounds_to_settle"].as_u64().unwrap();
    let settled = folder.run(&format!("{line} --rounds {}", 3 * (3 + more))).ok();
    assert!(more < 50 && settled.contains("Duellist leads, and is the best"), "{more} {settled}");
}

#[test]
fn a_lead_that_nothing_bounds_is_put_in_words() {
    let table = Folder::empty()
        .run("run codebots --until-settled --rounds 12 --set turns=50 --seed 1")
        .ok();
    assert!(table.contains("too few matches to bound that") && !table.contains("350"), "{table}");
}

#[test]
fn a_comparison_has_each_opponent_and_knows_when_they_are_too_weak() {
    let folder = Folder::empty();
    let found = folder.json(
        "compare workerwars example:Avenger example:Duellist --against example:Drunkard --seed 1",
    );
    let all_won = json!({"wins": 2 * found["rounds"].as_u64().unwrap(), "draws": 0, "losses": 0});
    assert_eq!(found["opponents"], json!([{"name": "Drunkard", "old": all_won, "new": all_won}]));
    assert_eq!(found["opponents_too_weak"], true);
    assert!(found["head_to_head"]["wins"].as_u64() > found["head_to_head"]["losses"].as_u64());

    let found = folder
        .json("compare codebots example:Pebble example:Spore --set turns=100 --rounds 3 --seed 1");
    let met: u64 = ["wins", "draws", "losses"]
        .iter()
        .map(|kind| found["head_to_head"][kind].as_u64().unwrap())
        .sum();
    assert_eq!((met, &found["opponents_too_weak"]), (6, &json!(false)));
}

#[test]
fn births_and_deaths_account_for_every_animal() {
    let (folder, line) = (
        Folder::empty(),
        "deepsea example:Raider example:Netdodger --set turns=200 --set nets=5 --seed 1",
    );
    let report = folder.json(&format!("run {line} --rounds 1 --db c.db"));
    for name in ["Raider", "Netdodger"] {
        let (row, figures) =
            (standing(&report, name), standing(&report, name)["figures"].as_object().unwrap());
        let lost: f64 = figures
            .iter()
            .filter(|(name, _)| name.starts_with("lost"))
            .flat_map(|(_, count)| count.as_f64())
            .sum();
        let start = row["score"].as_f64().unwrap() + lost - figures["births"].as_f64().unwrap();
        assert!(lost > 0.0 && [100.0, 110.0].contains(&start), "{row}");
    }
    let account = folder.run(&format!("play {line}")).ok();
    assert!(
        account.contains("turn 200  Raider has ") && account.contains("Lost to nets"),
        "{account}"
    );

    folder
        .database("c.db")
        .execute("UPDATE matches SET seat_figures = json_set(seat_figures, '$.births[0]', 1)", [])
        .unwrap();
    assert!(folder.run("verify c.db").stdout.contains("the stored figures by seat are"));
}
