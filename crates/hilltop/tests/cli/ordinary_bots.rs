//! Bots as people write them either work, or are told why not.
#![cfg(target_os = "linux")]

use crate::support::{Folder, fault_kinds, has_tool};

const SHOT: &str = "{'action': 'shoot', 'options': {'x': 4, 'y': 4}}";

/// What `check` says of the first of `files`, or of the folder that it is in.
fn check(game: &str, files: &[(&str, &str)]) -> (i32, String) {
    let ran =
        Folder::with(files).run(&format!("check {game} {}", files[0].0.split('/').next().unwrap()));
    (ran.status, ran.stderr + &ran.stdout)
}

#[track_caller]
fn assert_told(game: &str, files: &[(&str, &str)], words: &str) {
    let (_, said) = check(game, files);
    assert!(said.contains(words), "{said}");
}

#[test]
fn a_python_bot_that_never_answers_is_told_why() {
    if !has_tool(&["python3", "-V"]) {
        return;
    }
    for (source, reason) in [
        ("def on_message(event): pass", "defines no function `onmessage(event)`"),
        ("def onmessage(event): return {}", "must be given to `postMessage`"),
        ("async def onmessage(event): postMessage({})", "is async"),
        ("import sys\nfor line in sys.stdin: print(1)", "has no standard input"),
        ("import helper", "main = \"bot.py\""),
        ("def onmessage(event): open('/var/bot.log', 'w')", "the sandbox may have refused this"),
        ("def onmessage(event): bytearray(9 << 30)", "out of memory"),
    ] {
        assert_told("workerwars", &[("Bot.py", source)], reason);
    }
}

#[test]
fn a_folder_with_a_main_has_its_modules_its_data_and_the_games_helper() {
    if !has_tool(&["python3", "-V"]) {
        return;
    }
    let python = "import json\nfrom parts import aim\ndef onmessage(event): postMessage(aim.shot(json.load(open('cell.json'))))";
    let shark = "import { step } from './step.js'; export const species = 'shark'; export default class { act() { return step(); } }";
    for (game, files) in [
        (
            "workerwars",
            &[
                ("Team/bot.toml", "main = 'bot.py'"),
                ("Team/bot.py", python),
                ("Team/cell.json", r#"{"x": 4, "y": 4}"#),
                (
                    "Team/parts/aim.py",
                    "def shot(cell): return {'action': 'shoot', 'options': cell}",
                ),
            ][..],
        ),
        (
            "workerwars",
            &[
                ("Team/bot.toml", "main = 'bot/main.py'"),
                ("Team/bot/aim.py", &format!("def shot(_): return {SHOT}")),
                (
                    "Team/bot/main.py",
                    "import multiprocessing\nfrom .aim import shot\ndef onmessage(event):\n  if '\"ap\":4' in event.data:\n    with multiprocessing.get_context('spawn').Pool(1) as pool: postMessage(pool.apply(shot, [1]))\n  postMessage(shot(1))",
                ),
            ],
        ),
        (
            "deepsea",
            &[
                ("Team/bot.toml", "main = 'bot.js'"),
                (
                    "Team/bot.js",
                    "exports.species = 'whale'; exports.default = class { act() { return STAY; } };",
                ),
            ],
        ),
        (
            "deepsea",
            &[
                ("Team/bot.toml", "main = 'bot.js'"),
                ("Team/bot.js", shark),
                ("Team/step.js", "export const step = () => move(0, 0, 1);"),
            ],
        ),
        (
            "deepsea",
            &[
                ("Team/bot.toml", "main = 'bot.py'\nspecies = 'squid'"),
                ("Team/bot.py", "from mind import Animal"),
                ("Team/mind.py", "class Animal:\n  def act(self, view): return STAY"),
            ],
        ),
    ] {
        let folder = Folder::with(files);
        let report =
            folder.json(&format!("run {game} Team example:all --set turns=4 --rounds 1 --db c.db"));
        assert_eq!(fault_kinds(&report, "Team"), "", "{files:?}");
        std::fs::remove_dir_all(folder.path("Team")).unwrap();
        assert_eq!(folder.json("verify c.db")["ok"], true);
    }
}

#[test]
fn an_answer_before_an_exception_counts_in_python_as_in_javascript() {
    if !has_tool(&["python3", "-V"]) {
        return;
    }
    let folder = Folder::with(&[
        (
            "a/Bot.py",
            &format!("def onmessage(event):\n  postMessage({SHOT})\n  raise ValueError()"),
        ),
        ("b/Bot.js", &format!("onmessage = () => {{ postMessage({SHOT}); throw new Error(); }}")),
    ]);
    let [python, javascript] = ["a/Bot.py", "b/Bot.js"].map(|bot| {
        folder.run(&format!("play workerwars {bot} example:Sentry --set turns=2 --seed 1")).ok()
    });
    let events = |output: &str| output.split("Faults of").next().unwrap().to_owned();
    assert!(
        events(&python) == events(&javascript) && python.contains("Bot shoots"),
        "{python}{javascript}"
    );
}

#[test]
fn a_program_that_cannot_start_is_told_why() {
    assert_told(
        "workerwars",
        &[("Bot/bot.toml", "run = ['sh bot.sh']")],
        r#"split the command into words, as ["sh", "bot.sh"]"#,
    );
    assert_told(
        "workerwars",
        &[("Bot/bot.toml", "run = ['./bot']"), ("Bot/bot", "#!/usr/bin/env sh\r\necho ready\r\n")],
        "CRLF",
    );
    assert_told(
        "workerwars",
        &[("Bot/bot.toml", "run = 'cat .weights'"), ("Bot/.weights", "1")],
        "`.weights` is hidden",
    );
    assert_told(
        "workerwars",
        &[("Bot/bot.toml", "main = 'bot.jss'"), ("Bot/bot.js", "1")],
        "did you mean `bot.js`?",
    );
}

#[test]
fn a_wrong_answer_is_quoted_and_an_ignored_field_is_a_warning() {
    let program = r#"echo ready; while read -r line; do echo "$line" | sed 's/.*"animals"://; s/\[[0-9][^]]*\]/"north"/g; s/}$//'; done"#;
    assert_told(
        "deepsea",
        &[("Bot/bot.toml", "species = 'whale'\nrun = 'sh bot.sh'"), ("Bot/bot.sh", program)],
        r#"not a decision: "north""#,
    );
    let (status, said) = check(
        "workerwars",
        &[("Bot.js", &format!("onmessage = () => postMessage({{ ...{SHOT}, direction: 'up' }})"))],
    );
    assert!(status == 0 && said.contains(r#"warning: `direction` is "up""#), "{said}");
}

#[test]
fn a_bot_given_to_the_wrong_game_gets_a_hint() {
    let folder = Folder::empty();
    for (game, other, file) in [
        ("deepsea", "workerwars", "A.js"),
        ("workerwars", "deepsea", "B.js"),
        ("codebots", "deepsea", "C.bot"),
    ] {
        folder.run(&format!("new {game} {}", &file[..1])).ok();
        let said = folder.run(&format!("check {other} {file}")).stderr;
        assert!(said.contains(game) && said.contains("meant for"), "{said}");
    }
}

#[test]
fn a_starter_comes_with_the_declarations_that_it_cites() {
    for game in ["workerwars", "deepsea"] {
        let folder = Folder::empty();
        folder.run(&format!("new {game} Mine")).ok();
        let cited = format!("{game}.d.ts");
        assert!(
            std::fs::read_to_string(folder.path("Mine.js")).unwrap().contains(&cited)
                && folder.path(&cited).exists()
        );
    }
}
