//! What a host needs when an entrant doubts a result.

use std::fs;

use serde_json::{Value, json};

use crate::support::Folder;

fn contest() -> (Folder, Vec<Value>) {
    let folder = Folder::empty();
    folder.run("new workerwars Mine").ok();
    folder.run("run workerwars Mine.js example:all --rounds 2 --seed 1 --db c.db").ok();
    let shared =
        folder.json("report c.db --between Mine Sentry")["matches"].as_array().unwrap().clone();
    (folder, shared)
}

#[test]
fn one_match_between_two_entries_is_found_and_verified() {
    let (folder, shared) = contest();
    assert_eq!((shared.len(), &shared[0]["seats"]), (4, &json!(["Mine", "Sentry"])));
    assert!(
        folder.run("report c.db --between Mine Senty").refused().contains("did you mean `Sentry`")
    );

    let [first, second] = [0, 1].map(|number| shared[number]["id"].as_str().unwrap());
    folder
        .database("c.db")
        .execute("UPDATE matches SET scores = '[0.25,0.75]' WHERE lower(hex(id)) = ?", [first])
        .unwrap();
    assert_eq!(
        folder.run(&format!("verify c.db --match {}", &second[..8])).ok().trim(),
        "Replayed 1 of 60 matches: 0 differ."
    );
    assert!(
        folder
            .run(&format!("verify c.db --match {first}"))
            .stdout
            .contains("the stored scores are 0.25, 0.75")
    );
    assert!(folder.run("verify c.db --match xyz").refused().contains("has no match xyz"));
}

#[test]
fn the_sources_that_played_are_written_out_and_overwrite_nothing() {
    let (folder, _) = contest();
    folder.run("export c.db --sources played").ok();
    assert_eq!(
        fs::read(folder.path("played/Mine.js")).unwrap(),
        fs::read(folder.path("Mine.js")).unwrap()
    );
    assert_eq!(
        folder.json("run workerwars played --rounds 2 --seed 1")["matches"],
        folder.json("report c.db")["matches"]
    );
    assert!(folder.run("export c.db --sources played").refused().contains("already exists"));
}

#[test]
fn all_that_one_bot_was_sent_is_printed() {
    let (folder, shared) = contest();
    let line = format!("export c.db --match {} --sent-to", shared[0]["id"].as_str().unwrap());
    let printed = folder.run(&format!("{line} Sentry")).ok();
    let sent =
        Vec::from_iter(printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert!(sent.len() > 10 && sent.iter().all(|one| one["seat"] == 1));
    assert!(sent.iter().any(
        |one| one["input"].as_str().unwrap().contains("callback") && one["answer"].is_string()
    ));
    assert!(folder.run(&format!("{line} Avenger")).refused().contains("unknown entry"));
}
