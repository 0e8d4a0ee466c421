//! Which matches a hill plays, which of them count, and when it stops.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{DUELS, Hill, NUMBERS, number_bot, timeless};
use crate::nats::Nats;
use crate::support::{Folder, names, score, standing, wait_for};

const EXAMPLES: [&str; 4] = ["Avenger", "Drunkard", "Duellist", "Sentry"];

fn matches(standings: &Value, name: &str) -> u64 {
    standing(standings, name)["matches"].as_u64().unwrap()
}

fn numbers_game(seats: &str, referee: &str) -> Folder {
    let folder = Folder::with(&[(NUMBERS[1].0, referee)]);
    folder.write(NUMBERS[0].0, NUMBERS[0].1.replace("seats = 2", &format!("seats = {seats}")));
    folder
}

#[test]
fn a_new_version_plays_only_its_own_matches_and_never_its_owners() {
    let hill = Hill::of_numbers("--rounds 2 --max-rounds 2");
    let token = hill.join("Ada");
    ["A1.js", "A2.js"].iter().for_each(|file| _ = hill.submit(&token, file, number_bot(1)).ok());
    assert_eq!(
        matches(&hill.settled(), "A1"),
        4,
        "one owner's entries meet while there is nobody else"
    );
    hill.enter_numbers(&[("B", 2.0), ("C", 3.0)]);
    let standings = hill.settled();
    assert_eq!(["A1", "A2", "B", "C"].map(|name| matches(&standings, name)), [8, 8, 12, 12]);

    let stored = || hill.folder.stored_matches("hill.db").unwrap();
    let before = stored();
    hill.submit(&token, "A1.js", number_bot(5)).ok();
    assert_eq!((score(&hill.settled(), "A1"), stored()), (5.0, before + 8));
    hill.submit(&token, "A1.js", number_bot(1)).ok();
    let standings = hill.settled();
    assert_eq!(
        (score(&standings, "A1"), &standing(&standings, "A1")["version"], stored()),
        (1.0, &json!(3), before + 8)
    );
}

#[test]
fn the_standings_do_not_depend_on_the_order_of_submissions() {
    let melee = "codebots --set turns=50 --set copies=5 --rounds 3 --max-rounds 3";
    let codebots = ["Hunter", "Medic", "Spore", "Turret"];
    for (flags, examples) in [
        (DUELS.into(), EXAMPLES),
        (format!("{DUELS} --set players=3"), EXAMPLES),
        (melee.into(), codebots),
    ] {
        let play = |seed: &str, order: [usize; 4], pause: bool| {
            let hill = Hill::start(Folder::empty(), &format!("{flags} --seed {seed}"));
            for example in order.map(|at| examples[at]) {
                hill.submit_example(&hill.join(example), example);
                pause.then(|| hill.settled());
            }
            let standings = timeless(hill.settled());
            let mut stored = hill.json("report hill.db");
            assert_eq!(
                stored
                    .as_object_mut()
                    .unwrap()
                    .remove("matches")
                    .unwrap()
                    .as_array()
                    .unwrap()
                    .len()
                    % 3,
                0
            );
            assert_eq!(stored, standings, "the file says what the hill does");
            standings
        };
        let standings = play("7", [0, 1, 2, 3], true);
        assert_eq!(standings, play("7", [3, 1, 0, 2], false), "{flags}");
        assert_ne!(standings, play("8", [0, 1, 2, 3], false), "{flags}");
    }
}

#[test]
fn spare_time_goes_to_the_close_places_and_weighs_no_opponent_more() {
    // A bot scores its own number less its rival's, so meeting one rival more often would shift a plain mean.
    let referee = "export function play(match) { const [a, b] = match.bots.map((bot) => bot.ask()); return [a - b, b - a].map((lead) => lead + 10 * Math.random()); }";
    let folder = numbers_game("2\nmargin = 0.001", referee);
    [("Twin", 0), ("Twin2", 0), ("Good", 1000), ("Best", 3000)]
        .iter()
        .for_each(|(name, number)| folder.write(&format!("in/{name}.js"), number_bot(number)));
    let hill = Hill::start(folder, "numbers --rounds 6 --max-rounds 14 --follow in --seed 7");
    let standings = hill.wait_until(|standings| {
        names(standings).len() == 4
            && ["Twin", "Twin2"].map(|name| matches(standings, name)) == [84; 2]
    });
    assert_eq!([matches(&standings, "Good"), matches(&standings, "Best")], [2 * (14 + 14 + 6); 2]);
    assert!((score(&standings, "Good") - 5.0).abs() < 2.0, "{standings}");
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(hill.folder.stored_matches("hill.db"), Some(2 * (5 * 14 + 6)), "it idles");
}

#[test]
fn one_accounts_backlog_does_not_hold_up_another() {
    let hill = Hill::of_numbers("--rounds 100000 --max-rounds 100000");
    hill.enter_numbers(&[("A", 1.0), ("B", 2.0), ("C", 3.0), ("Late", 4.0)]);
    let standings = hill
        .wait_until(|standings| names(standings).len() == 4 && matches(standings, "Late") > 100);
    assert!(
        standings["pending"].as_u64().unwrap() > 1_000_000
            && standings["provisional"].as_array().unwrap().len() == 4
    );
    assert_eq!(standings["match_seconds"], 10.0);
}

#[test]
fn a_full_hill_retires_its_worst_but_no_house_bot() {
    let hill = Hill::of_numbers("--rounds 1 --max-rounds 1 --size 3");
    let admin = hill.admin();
    hill.submit(&admin, "House.js", number_bot(0)).ok();
    hill.act(&admin, "entries", "House", "pin").ok();
    for entry in [("Two", 2.0), ("Three", 3.0), ("Four", 4.0)] {
        hill.enter_numbers(&[entry]);
        hill.settled();
    }
    hill.run("join URL Ada").ok();
    hill.folder.write("One.js", number_bot(1));
    let one = hill.json("submit URL One.js --wait");
    assert_eq!(
        [&one["status"], &one["place"], &one["entries"]],
        [&json!("retired"), &json!(3), &json!(4)]
    );
    assert_eq!(names(&hill.settled()), ["Four", "Three", "House"]);
    assert_eq!(
        hill.events("retired"),
        ["Two by Two retires, after 2 challengers.", "One by Ada retires, after 0 challengers."]
    );
    let kings = hill.events("king");
    assert_eq!(
        Vec::from_iter(kings.iter().map(|text| text.split(' ').next().unwrap())),
        ["Two", "Three", "Four"]
    );
}

#[test]
fn a_hill_of_everyone_shows_its_last_complete_standings() {
    // No worker plays while the second batch waits, so that the moment lasts.
    let Some(nats) = Nats::plain() else { return };
    let flags = format!("numbers --rounds 3 --max-rounds 3 --cluster {}", nats.url());
    let (mut hill, worker) =
        (Hill::start(numbers_game("'all'", NUMBERS[1].1), &flags), nats.worker("first", ""));
    let tokens = hill.enter_numbers(&[("A", 1.0), ("B", 2.0)]);
    let first = hill.settled();
    drop(worker);
    hill.submit(&tokens[0], "A.js", number_bot(9)).ok();
    hill.enter_numbers(&[("C", 3.0)]);
    let meanwhile = hill.get("/api/standings").json();
    assert_eq!(
        (&meanwhile["standings"], &meanwhile["pending"], &meanwhile["waiting"]),
        (&first["standings"], &json!(6), &json!(["A", "C"]))
    );
    hill.resume(&flags);
    assert_eq!(hill.get("/api/standings").json()["standings"], first["standings"]);
    let _worker = nats.worker("second", "");
    assert_eq!(names(&hill.settled()), ["A", "C", "B"]);
}

#[test]
fn a_void_match_is_counted_as_played_and_scores_nothing() {
    let referee = "export function play(match) { const picks = match.bots.map((bot) => bot.ask()); if (picks.includes(13)) throw new Error('unlucky'); return picks; }";
    let hill = Hill::start(numbers_game("2", referee), "numbers --rounds 2 --max-rounds 2");
    hill.enter_numbers(&[("A", 1.0), ("B", 2.0), ("Odd", 13.0)]);
    let standings = hill.settled();
    assert_eq!(
        (names(&standings), &standings["void"], matches(&standings, "A")),
        (vec!["B", "A"], &json!(8), 4)
    );
    assert_eq!(standings["unscored"][0]["cause"], "referee.js:1");
    assert_eq!(hill.get("/api/entries/Odd/versions/1").json()["status"], "placed");
}

#[test]
fn no_two_hills_or_versions_share_a_seed() {
    let mut seeds = BTreeSet::new();
    for hill in [
        Hill::of_numbers("--rounds 2 --max-rounds 2"),
        Hill::of_numbers("--rounds 2 --max-rounds 2"),
    ] {
        let tokens = hill.enter_numbers(&[("A", 1.0), ("B", 2.0)]);
        for source in [number_bot(1), number_bot(3)] {
            hill.submit(&tokens[0], "A.js", source).ok();
            hill.settled();
            seeds.extend(
                hill.json("report hill.db")["matches"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|played| played["seed"].to_string()),
            );
        }
    }
    assert_eq!(seeds.len(), 16);
}

#[test]
fn a_hill_closes_with_a_final_contest_that_anyone_can_verify() {
    let flags = "numbers --rounds 2 --max-rounds 2 --set luck=0.5 --seed the-hills-own-long-secret";
    let mut hill =
        Hill::start(Folder::with(&NUMBERS), &format!("{flags} --until 2999-01-01T00:00:00Z"));
    let tokens = hill.enter_numbers(&[("A", 1.0), ("B", 2.0), ("C", 3.0)]);
    let open = hill.settled();
    assert!(
        hill.run("hill-admin hill.db export final.db")
            .refused()
            .contains("hill.db has no finished final contest")
    );
    let soon = jiff::Timestamp::now() + std::time::Duration::from_secs(1);
    hill.resume(&format!("{flags} --until {soon}"));
    let closed = wait_for(|| Some(hill.settled()).filter(|standings| standings["final"] == true));
    assert!(
        closed["seed"].as_str().unwrap().len() == 32 && score(&closed, "A") != score(&open, "A")
    );

    hill.resume(flags);
    assert_eq!(timeless(hill.settled()), timeless(closed.clone()));
    assert_eq!(
        hill.submit(&tokens[0], "A.js", number_bot(9)).refusal(),
        "403: this hill has closed"
    );
    assert_eq!(hill.send(&tokens[0], "DELETE /api/entries/A", "").status, 403);
    assert_eq!(hill.events("final").len(), 1);

    hill.run("hill-admin hill.db export final.db").ok();
    let (elsewhere, exported) =
        (Folder::empty(), std::fs::read(hill.folder.path("final.db")).unwrap());
    elsewhere.write("final.db", &exported);
    assert_eq!(elsewhere.json("verify final.db")["replayed"], 12);
    assert_eq!(elsewhere.json("report final.db")["standings"], closed["standings"]);
    assert!(
        ["argon2id$", "long-secret"]
            .iter()
            .all(|secret| !String::from_utf8_lossy(&exported).contains(secret))
    );
}

#[test]
fn a_rival_who_keeps_submitting_keeps_nobody_waiting() {
    let referee = "export const play = (match) => match.bots.map((bot) => bot.ask());";
    let slow = |number| {
        format!(
            "export function pick() {{ for (let step = 0; step < 3e5; step++); return {number}; }}"
        )
    };
    for seats in ["2", "'all'"] {
        let hill = Hill::start(numbers_game(seats, referee), "numbers --rounds 60 --max-rounds 60");
        let rival = hill.join("Rival");
        hill.enter_numbers(&[("Old", 1.0)]);
        hill.submit(&rival, "Even.js", slow(0)).ok();
        hill.enter_numbers(&[("Patient", 2.0)]);
        let is_placed = (1..55).any(|number| {
            let [new, old] = if number % 2 == 0 { ["Even", "Odd"] } else { ["Odd", "Even"] };
            hill.submit(&rival, &format!("{new}.js"), slow(number)).ok();
            hill.send(&rival, &format!("DELETE /api/entries/{old}"), "").ok();
            std::thread::sleep(std::time::Duration::from_millis(20 * number));
            let is_placed =
                hill.get("/api/entries/Patient/versions/1").json()["status"] == "placed";
            is_placed && hill.get("/health").json()["pending"] != 0
        });
        assert!(is_placed, "{seats}");
    }
}

#[test]
fn an_entry_that_no_longer_loads_is_withdrawn_and_never_scored() {
    let mut hill = Hill::of_numbers("--rounds 1 --max-rounds 1");
    hill.enter_numbers(&[("A", 1.0), ("B", 2.0), ("Spoilt", 3.0)]);
    hill.settled();
    hill.stop();
    hill.folder
        .database("hill.db")
        .execute("UPDATE files SET bytes = x'28' WHERE bytes = ?", [number_bot(3).as_bytes()])
        .unwrap();
    hill.resume("numbers --rounds 2 --max-rounds 2");
    wait_for(|| (hill.send("", "GET /health", "").status == 503).then_some(()));
    let standings = hill.settled();
    assert_eq!(
        (names(&standings), matches(&standings, "A"), &standings["void"]),
        (vec!["B", "A"], 4, &json!(0))
    );
    assert!(hill.log().contains("warning: Spoilt no longer passes its check, and is withdrawn"));
}

#[test]
fn half_a_stored_round_is_not_counted_twice() {
    let mut hill = Hill::of_numbers("--rounds 2 --max-rounds 2");
    hill.enter_numbers(&[("A", 1.0), ("B", 2.0)]);
    let standings = timeless(hill.settled());
    hill.stop();
    hill.folder.database("hill.db").execute("DELETE FROM matches WHERE ordinal = 3", []).unwrap();
    hill.resume("numbers --rounds 2 --max-rounds 2");
    assert_eq!(timeless(hill.settled()), standings);
}
