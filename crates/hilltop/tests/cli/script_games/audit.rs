//! Each check fails for its own flaw, and for no other.

use super::{example, game, has_python};
use crate::support::Folder;

const BOTS: [(&str, &str); 3] = [
    ("bots/Ant.js", "const choose = () => 1;"),
    ("bots/Bumblebee.js", "const choose = () => 2;"),
    ("bots/Cat.js", "const choose = () => 3;"),
];

/// The names of the checks that fail, each with its detail.
fn failures(folder: &Folder, arguments: &str) -> Vec<(String, String)> {
    let ran = folder.run(&format!("audit {arguments} --seed 1 --format json"));
    let audit: serde_json::Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let checks = audit["checks"].as_array().unwrap();
    let failed = checks.iter().filter(|check| check["ok"] == false);
    let failed = Vec::from_iter(
        failed
            .map(|check| ["name", "detail"].map(|key| check[key].as_str().unwrap().into()).into()),
    );
    assert_eq!((checks.len(), ran.status), (5, i32::from(!failed.is_empty())));
    failed
}

#[test]
fn each_flaw_is_found() {
    let sound = "([1, 2, 3].includes(answer) ? answer : -5) + Math.random()";
    for seats in ["2", "'all'"] {
        for (score, check, words) in [
            (sound.to_owned(), "", ""),
            (format!("{sound} + (seat === 1) * 20"), "seat_bias", "seat 1 is worth 20"),
            (
                format!("{sound} + (match.bots[seat].name === 'Ant') * 9"),
                "names",
                "Ant does 9 better",
            ),
            (format!("{sound} + match.bots[seat].name.length"), "names", "under its own name"),
            ("([1, 2, 3].includes(answer) ? 0 : -5) + Math.random()".into(), "skill", "luck"),
            (
                "(typeof answer === 'number' ? answer || 0 : 0) + Math.random()".into(),
                "broken_bots",
                "answers a huge number comes first",
            ),
            (
                format!("match.bots[seat].fault === 'timeout' ? 9 : {sound}"),
                "broken_bots",
                "hangs comes first",
            ),
            (
                format!("(answer.valueOf(), {sound})"),
                "broken_bots",
                "throws or hangs or answers null makes the match void: referee.js:1",
            ),
            (
                format!("(match.show({{ toJSON: () => Math.random() }}), {sound})"),
                "determinism",
                "when it was recorded",
            ),
        ] {
            let referee = format!(
                "const play = (match) => match.askAll(match.bots.map(() => [])).map((answer, seat) => {score});"
            );
            let found = failures(
                &game(&format!("seats = {seats}"), ("referee.js", &referee), &BOTS),
                "g bots --samples 40",
            );
            let is_right = match &found[..] {
                [(name, detail)] => name == check && detail.contains(words),
                found => found.is_empty() && check.is_empty(),
            };
            assert!(is_right, "{seats}: {score}\n{found:?}");
        }
    }
}

#[test]
fn a_referee_with_chance_of_its_own_does_not_repeat() {
    let referee = "import os\ndef play(match): return [(answer if answer in (1, 2, 3) else -5) + os.urandom(1)[0] / 256 for answer in match.ask_all([(), ()])]";
    if has_python() {
        let found = failures(&game("", ("referee.py", referee), &BOTS), "g bots --samples 20");
        assert!(found.len() == 1 && found[0].1.contains("played again"), "{found:?}");
    }
}

#[test]
fn our_own_games_are_fit() {
    let folder = Folder::empty();
    folder.run("init g").ok();
    let mut games = vec!["g".into(), example("two-thirds"), "codebots --set turns=300".into()];
    if has_python() {
        games.extend([example("dilemma"), example("light-cycles") + " --set size=7 --set rocks=2"]);
    }
    for game in games {
        assert_eq!(failures(&folder, &format!("{game} --samples 30")), [], "{game}");
    }
}
