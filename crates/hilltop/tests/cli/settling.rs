//! Shared ranks, `--until-settled` and `compare`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{FIRST_WORKERS, Folder};

fn ranks(report: &Value) -> Vec<u64> {
    report["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["rank"].as_u64().unwrap())
        .collect()
}

#[test]
fn copies_of_one_bot_share_a_place() {
    for (line, expected) in [
        (
            "workerwars example:Duellist example:Duellist example:Duellist example:Drunkard",
            [1, 1, 1, 4],
        ),
        (
            "codebots example:Spore example:Spore example:Spore example:Pebble --set turns=300",
            [1, 1, 1, 4],
        ),
        (
            "deepsea example:Grazer example:Grazer example:Grazer example:Grazer --set turns=30",
            [1; 4],
        ),
    ] {
        let report = Folder::empty().json(&format!("run {line} --rounds 30 --seed copies"));
        assert_eq!(ranks(&report), expected, "{}", report["standings"]);
    }
}

#[test]
fn duels_show_ratings_meetings_and_seats() {
    assert_snapshot!(Folder::empty().run(&format!("run workerwars {FIRST_WORKERS} --rounds 20 --seed 1")).ok(), @r"
    Web Worker Wars, standard edition: 20 rounds (240 matches), seed 1

    Place  Could be  Entry      Mean    95% interval  Rating  Faults
        1         1  Duellist  0.925  0.869 to 0.967    +588       0
        2         2  Avenger   0.717  0.671 to 0.754    +363       0
        3         3  Sentry    0.358  0.339 to 0.382     -87       0
        4         4  Drunkard  0.000  0.000 to 0.032    -864       0

    Duellist leads, and is the best with 95% confidence.

    Head to head: each row's wins-draws-losses against each column

    Entry     Duellist  Avenger  Sentry  Drunkard
    Duellist             34-0-6  34-6-0    40-0-0
    Avenger     6-0-34           40-0-0    40-0-0
    Sentry      0-6-34   0-0-40            40-0-0
    Drunkard    0-0-40   0-0-40  0-0-40

    Mean score by seat, from the first: 0.537 (0.516 to 0.566), 0.463 (0.434 to 0.484)

    Turns in a match: 46.9 on average
    ");
}

#[test]
fn a_contest_stops_at_the_same_round_however_it_is_played() {
    let (folder, line) = (Folder::empty(), "run workerwars --seed 1 --until-settled");
    let report = folder.json(&format!("{line} --jobs 1"));
    assert_eq!(
        (ranks(&report), &report["settling"]["settled"]),
        (vec![1, 2, 3, 4, 5], &json!(true))
    );
    let games = report["games"].as_u64().unwrap();
    assert!((2..200).contains(&games), "{games}");
    assert_eq!(folder.json(&format!("{line} --jobs 7")), report);

    let short = folder.json(&format!("{line} --rounds {} --db c.db", games - 1));
    assert_eq!(short["settling"]["settled"], false);
    folder.run(&format!("run workerwars --rounds {} --db c.db", games + 20)).ok();
    assert_eq!(folder.json(&format!("{line} --db c.db")), report);
    assert_eq!(folder.json("report c.db"), report);
}

#[test]
fn open_places_are_named_and_a_wide_margin_closes_them() {
    let line = "run workerwars example:Duellist example:Duellist example:Drunkard --seed 1 --until-settled";
    let notes = |more| {
        let text = Folder::empty().run(&format!("{line} {more}")).ok();
        let notes = text.lines().filter(|line| line.contains("ettled") || line.contains("open"));
        notes.collect::<Vec<_>>().join("\n")
    };
    assert_snapshot!(notes("--rounds 40"), @r"
    Not settled to within 0.05.
    Places 1 and 2 are open: Duellist leads Duellist#2 by 0.000, which could be from -0.208 to 0.208.
    ");
    assert_snapshot!(notes("--margin 0.3"), @r"Settled: neighbours that are not separated are equal to within 0.3.");
}

#[test]
fn compare_tells_better_worse_equal_and_undecided() {
    let compare = |line: &str| Folder::empty().json(&format!("compare workerwars {line} --seed 1"));
    let better = compare("example:Sentry example:Duellist");
    assert!(better["verdict"] == "better" && better["low"].as_f64() > Some(0.0), "{better}");
    assert!(better["games"].as_u64() < Some(30), "{better}");
    assert_eq!(compare("example:Sentry example:Duellist --jobs 5"), better);
    assert_eq!(compare("example:Duellist example:Sentry")["verdict"], "worse");
    assert_eq!(compare("example:Sentry example:Duellist --rounds 3")["verdict"], "open");

    // On shared seeds a change that changes nothing makes no difference at all.
    let source = include_str!("../../../../games/workerwars/bots/Avenger.js");
    let folder =
        Folder::with(&[("old/Mine.js", source), ("Mine.js", &format!("{source}// tidied"))]);
    let text = folder.run(
        "compare workerwars old/Mine.js Mine.js --against example:Sentry example:Duellist --seed 1",
    );
    assert_snapshot!(text.ok(), @r"
    Web Worker Wars, standard edition: 18 rounds each against Duellist, Sentry, seed 1

    Version  Entry   Mean  Faults
    old      Mine   0.597       0
    new      Mine   0.597       0

    Each version's wins-draws-losses against each opponent

    Opponent     Old     New
    Duellist  7-0-29  7-0-29
    Sentry    36-0-0  36-0-0

    The versions are equal to within 0.05: the difference is +0.000 (95% interval -0.050 to +0.050)

    When the two met, the new version won 18, drew 0 and lost 18. That is no part of the verdict.
    ");
}

#[test]
fn compare_serves_games_that_seat_everyone() {
    let line = "compare codebots example:Pebble example:Hypnotist --against example:Turret example:Medic --set turns=300";
    assert_eq!(Folder::empty().json(&format!("{line} --seed 1"))["verdict"], "better");
    let message = Folder::empty().run("compare codebots example:all example:Spore").refused();
    assert_snapshot!(message, @"error: example:all is 8 entries, and a version is one");
}
