//! A contest that goes on over days.

use serde_json::json;

use crate::support::{Folder, names};

const RUN: &str = "run codebots bots example:Spore --set turns=200 --rounds 3 --db c.db";

fn two_days() -> Folder {
    let folder = Folder::with(&[("bots/Idle.bot", "Start: Flag")]);
    let first = folder.run(&format!("{RUN} --seed 1 --title 'Day <1>'"));
    assert!(!first.stderr.contains("warning") && first.ok().starts_with("Day <1>, 20"));
    folder.run("new codebots bots/Late --from Hunter").ok();
    folder
}

#[test]
fn contests_are_listed_and_a_report_shows_movement() {
    let folder = two_days();
    let before = folder.json("report c.db");
    folder.run(&format!("{RUN} --seed 2")).ok();
    let listed = &folder.json("report c.db --list")["contests"];
    assert_eq!(
        [&listed[0]["title"], &listed[1]["title"], &listed[1]["entries"]],
        [&json!("Day <1>"), &json!(null), &json!(3)]
    );
    assert_eq!(listed[0]["date"], before["date"]);
    assert!(folder.run("report c.db --list --format markdown").ok().contains("Day &lt;1&gt;"));

    assert_eq!(folder.json("report c.db")["previous"]["places"], json!({"Spore": 1, "Idle": 2}));
    let table = folder.run("report c.db").ok();
    let row = |name| table.lines().find(|line| line.contains(name)).unwrap();
    assert!(row("Late").contains("new") && row("Idle").contains("down 1"), "{table}");
    assert_eq!(folder.json("report c.db --contest 1"), before);
}

#[test]
fn a_seed_that_is_used_again_for_a_new_entry_is_warned_of_once() {
    let folder = two_days();
    assert!(
        folder.run(RUN).stderr.contains(
            "warning: contest 1 had this seed too; if you published it, Late may be tuned"
        )
    );
    assert!(!folder.run(RUN).stderr.contains("warning"));
    folder.write("bots/Idle.bot", "Start: Move");
    assert!(!folder.run(&format!("{RUN} --seed 2")).stderr.contains("warning"));
}

#[test]
fn the_last_good_version_of_a_broken_entry_plays() {
    let folder = two_days();
    let good = folder.json(RUN);
    folder.write("bots/Idle.bot", "Start: Flga");
    folder.run(RUN).refused();
    assert!(
        folder
            .run(&format!("{RUN} --keep-last-good"))
            .stderr
            .contains("Idle has errors, so its last good version plays")
    );
    let kept = folder.json("report c.db");
    assert_eq!((&kept["matches"], &kept["last_good"]), (&good["matches"], &json!(["Idle"])));

    folder.write("bots/Never.bot", "Start: Flga");
    assert!(folder.run(&format!("{RUN} --keep-last-good")).refused().contains("Never"));
    let rest = folder.json(&format!("{RUN} --keep-last-good --skip-invalid"));
    assert_eq!((names(&rest), &rest["skipped"]), (names(&good), &json!(["Never"])));
}
