//! `verify`, on honest databases and on edited ones.

use insta::assert_snapshot;

use crate::support::Folder;

fn edited(sql: &str) -> Folder {
    let folder = Folder::empty();
    folder.run("run workerwars example:Duellist example:Sentry --rounds 5 --seed 1 --db c.db").ok();
    folder.database("c.db").execute_batch(sql).unwrap();
    folder
}

const THIRD: &str = "number = (SELECT match FROM fixtures WHERE position = 2)";

#[test]
fn an_honest_database_passes_whole_or_sampled() {
    let folder = edited("");
    assert_snapshot!(folder.run("verify c.db").ok(), @"Replayed 10 of 10 matches: 0 differ.");
    assert_snapshot!(folder.run("verify c.db --sample 3").ok(), @"Replayed 3 of 10 matches: 0 differ.");
}

#[test]
fn a_renamed_figure_differs() {
    let ran = edited(&format!(
        "UPDATE matches SET figures = replace(figures, 'turns', 'burns') WHERE {THIRD}"
    ))
    .run("verify c.db");
    assert!(
        ran.status == 1 && ran.stdout.contains("the stored figures are burns"),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_run_that_finds_a_damaged_match_leaves_the_file_as_it_was() {
    for scores in ["[0.5", "[7, 0]", "[1]"] {
        let folder = edited(&format!("UPDATE matches SET scores = '{scores}' WHERE {THIRD}"));
        let before = std::fs::read(folder.path("c.db")).unwrap();
        let message = folder
            .run("run workerwars example:Duellist example:Sentry --rounds 9 --db c.db")
            .refused();
        assert!(
            message.contains("damaged") && std::fs::read(folder.path("c.db")).unwrap() == before,
            "{message}"
        );
    }
}

#[test]
fn an_edited_score_is_named() {
    let ran = edited(&format!("UPDATE matches SET scores = '[0.5, 0.5]' WHERE {THIRD}"))
        .run("verify c.db");
    assert_eq!(ran.status, 1);
    assert_snapshot!(ran.stdout, @"
    Match                             Seed          Seats             Difference
    a1b3f5a35400414db18eb302d26e4d5e  1/2/5c469209  Duellist, Sentry  the stored scores are 0.5, 0.5, but it plays as 1, 0

    Replayed 10 of 10 matches: 1 differs.
    ");
}

#[test]
fn a_process_that_rolls_its_own_dice_is_held_to_its_tape() {
    let dice = r#"
import json, os, sys
print("ready", flush=True)
for line in sys.stdin:
    if json.loads(line)["call"] == "callback":
        stay = {"action": "move", "options": {"x": 1, "y": 1}}
        print(json.dumps(stay if os.urandom(1)[0] % 2 else 0), flush=True)
"#;
    let folder =
        Folder::with(&[("dice/bot.toml", "run = ['python3', 'bot.py']"), ("dice/bot.py", dice)]);
    folder.run("run workerwars dice example:Drunkard --rounds 4 --set turns=60 --db c.db").ok();
    std::fs::remove_dir_all(folder.path("dice")).unwrap();
    let found = folder.json("verify c.db");
    assert!(found["ok"] == true && !found["from_tape"].as_array().unwrap().is_empty(), "{found}");

    folder.database("c.db").execute("UPDATE matches SET scores = '[0.25, 0.75]'", []).unwrap();
    assert!(folder.run("verify c.db").stdout.ends_with("8 differ.\n"));
}

#[test]
fn a_missing_match_is_pointed_out() {
    let ran = edited("DELETE FROM fixtures WHERE position = 2").run("verify c.db");
    assert!(ran.stderr.contains("the contest is unfinished"), "{}", ran.stderr);
}
