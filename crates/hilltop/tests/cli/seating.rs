//! An entry's name gives it no advantage.

use crate::support::{Folder, score};

#[test]
fn identical_entries_among_three_score_alike_whatever_the_third_is_called() {
    // With rotations alone, one copy always has the seat after the third entry.
    for third in ["A", "C", "E"] {
        let folder = Folder::empty();
        for (name, example) in [("B", "Avenger"), ("D", "Avenger"), (third, "Duellist")] {
            folder.run(&format!("new workerwars {name} --from {example}")).ok();
        }
        let report = folder.json(&format!("run workerwars B.js D.js {third}.js --set players=3 --set turns=60 --rounds 100 --seed 1"));
        let [b, d] = ["B", "D"].map(|name| crate::support::standing(&report, name)["rank"].clone());
        assert_eq!(b, d, "{third}: {} and {}", score(&report, "B"), score(&report, "D"));
        let matches = report["matches"].as_array().unwrap().iter();
        let follows = matches
            .filter(|played| played["seats"][0] == third && played["seats"][1] == "B")
            .count();
        assert!((35..=65).contains(&follows), "{third}: {follows} of 100");
    }
}
