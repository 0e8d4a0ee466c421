//! Starting, watching, backing up and stopping a hill.

use insta::assert_snapshot;

use super::{Hill, NUMBERS, number_bot, timeless};
use crate::support::{Folder, names, score, wait_for};

const FLAGS: &str = "--rounds 2 --max-rounds 2 --set luck=0.5";

#[test]
fn a_backup_of_a_running_hill_runs_as_that_hill() {
    let mut hill = Hill::of_numbers(FLAGS);
    let tokens = hill.enter_numbers(&[("A", 1.0), ("B", 2.0)]);
    let standings = hill.settled();
    hill.run("hill-admin hill.db backup copy.db").ok();
    assert!(hill.run("hill-admin hill.db backup copy.db").refused().contains("it exists already"));
    hill.stop();
    assert!(["hill.db-wal", "hill.db-shm"].iter().all(|name| !hill.folder.path(name).exists()));
    for name in ["hill.db", "copy.db"] {
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&hill.folder.path(name).metadata().unwrap())
                & 0o77,
            0
        );
    }
    hill.resume(&format!("numbers {FLAGS} --db copy.db"));
    assert_eq!(hill.settled(), standings);
    hill.submit(&tokens[0], "A.js", number_bot(3)).ok();
}

#[test]
fn a_start_that_would_harm_the_hill_is_refused() {
    let mut hill = Hill::of_numbers(FLAGS);
    hill.enter_numbers(&[("A", 1.0), ("B", 2.0)]);
    let standings = timeless(hill.settled());
    let start = |hill: &Hill, flags: &str| {
        let refusal = hill.run(&format!("hill {flags} --port 0")).refused();
        refusal.replace(&standings["edition"].as_str().unwrap()[..8], "VERSION")
    };
    let mut refusals = start(&hill, &format!("numbers {FLAGS}"));
    hill.stop();
    hill.folder.write("notes.db", "my notes");
    for flags in [
        "numbers",
        "codebots",
        "numbers --set luck=0.5 --seed other",
        "numbers --rounds 5 --max-rounds 4",
        "numbers --size 1",
        "numbers --db notes.db",
        "numbers --db new.db --until 2001-01-01T00:00:00Z",
        "numbers --follow nowhere",
    ] {
        refusals += &start(&hill, flags);
    }
    refusals += &hill.run("hill-admin new.db backup copy.db").refused();
    assert_snapshot!(refusals, @"
    error: hill.db: another hill is running on this file
    error: hill.db is a hill of numbers, version VERSION, luck=0.5, 10 s for each bot, and these rules are numbers, version VERSION, 10 s for each bot; give the same rules as before, or add --new-rules to play every match again
    error: hill.db is a hill of numbers, not of codebots
    error: hill.db began with another seed, which it keeps; leave out --seed
    error: --rounds is 1 to 1000000, and --max-rounds is no less; here they are 5 and 4
    error: a hill of numbers keeps 2 to 2000 entries, not 1
    error: notes.db: this is not a Hilltop database, and was left as it is
    error: the time of --until has passed, so this new hill would take no entry
    error: cannot follow nowhere: it is not a folder, a URL or pastebin:ID
    error: new.db: this is not a hill; `hilltop hill GAME --db FILE` begins one
    ");
    assert!(!hill.folder.path("new.db").exists());

    hill.resume("numbers --rounds 2 --max-rounds 2 --new-rules");
    assert_eq!(score(&hill.settled(), "A"), 1.0);
    hill.resume(&format!("numbers {FLAGS} --new-rules"));
    assert_eq!(
        (timeless(hill.settled()), hill.folder.stored_matches("hill.db")),
        (standings, Some(8))
    );
}

#[test]
fn verify_finds_a_result_or_a_seed_that_was_changed() {
    for (change, cause) in [
        ("scores = '[9, 0]'", "the stored scores are 9, 0"),
        ("seed = 'mine'", "the schedule has another match here"),
    ] {
        let mut hill = Hill::of_numbers(FLAGS);
        hill.enter_numbers(&[("A", 1.0), ("B", 2.0)]);
        hill.settled();
        assert_eq!(hill.json("verify hill.db")["replayed"], 4);
        hill.stop();
        hill.folder
            .database("hill.db")
            .execute(&format!("UPDATE matches SET {change} WHERE number = 2"), [])
            .unwrap();
        let ran = hill.run("verify hill.db");
        assert!(ran.status == 1 && ran.stdout.contains(cause), "{}", ran.stdout);
    }
}

#[test]
fn health_metrics_and_the_feed_tell_of_the_hill() {
    let hill = Hill::of_numbers(FLAGS);
    hill.enter_numbers(&[("A", 1.0), ("B", 2.0)]);
    hill.settled();
    assert_eq!(hill.get("/health").json()["ok"], true);
    let metrics = hill.get("/metrics").text();
    for line in [
        "hilltop_entries 2",
        "hilltop_matches_total 4",
        "hilltop_submissions_total{result=\"accepted\"} 2",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line}: {metrics}");
    }
    let feed = hill.get("/feed.atom").text();
    assert!(
        feed.contains("<title>B by B is king of the hill, with version 1.</title>")
            && feed.matches("<entry>").count() == 5,
        "{feed}"
    );
}

#[test]
fn a_hill_that_is_short_of_storage_deletes_old_matches_and_then_stops() {
    let flags = "numbers --rounds 600 --max-rounds 600 --storage-mib 1";
    let mut hill = Hill::start(Folder::with(&NUMBERS), flags);
    let tokens = hill.enter_numbers(&[("A", 0.0), ("B", 9.0)]);
    for version in 1..=5 {
        hill.submit(&tokens[0], "A.js", number_bot(version)).ok();
        hill.settled();
    }
    assert!(hill.folder.stored_matches("hill.db").unwrap() < 5 * 1200);
    assert_eq!(
        (names(&hill.settled()), hill.json("verify hill.db --sample 5")["stored"].as_u64()),
        (vec!["B", "A"], Some(1200))
    );

    hill.resume(&flags.replace("600", "60000"));
    wait_for(|| (hill.send("", "GET /health", "").status == 503).then_some(()));
    assert_eq!(
        hill.submit(&tokens[0], "A.js", number_bot(7)).refusal(),
        "413: this hill's storage is full; tell its host"
    );
}

#[test]
fn a_hill_of_this_format_goes_on_in_any_later_release() {
    let folder = Folder::empty();
    folder.write("hill.db", include_bytes!("../../fixtures/hill-5.db"));
    let then: serde_json::Value =
        serde_json::from_str(include_str!("../../fixtures/hill-5.json")).unwrap();
    assert_eq!(folder.json("verify hill.db")["ok"], true);
    let hill = Hill::start(folder, super::DUELS);
    let now = hill.get("/api/standings").json();
    for name in names(&then) {
        assert_eq!(score(&now, name), score(&then, name));
    }
    assert_eq!((&now["pending"], &now["head_to_head"]), (&0.into(), &then["head_to_head"]));
    hill.run("login URL Ada").ok();
    assert_eq!(hill.json("submit URL example:Avenger --name Sentry --wait")["version"], 3);
}
