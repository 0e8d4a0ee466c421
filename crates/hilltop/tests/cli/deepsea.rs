//! Deep Sea bots in each language.

use insta::assert_snapshot;

use crate::support::{Folder, fault_kinds, has_tool, score};

const QUIET: &str = "--set nets=0 --set jellyfish=0 --set shrimp=0 --seed 1";

fn module(body: &str) -> Folder {
    Folder::with(&[(
        "bot.js",
        &format!(
            "export const species = 'squid';\nlet made = 0, calls = 0;\nexport default class {{\nid = made++;\n{body}\n}}"
        ),
    )])
}

#[test]
fn one_strategy_plays_the_same_match_in_three_languages() {
    let folder = Folder::with(&[
        ("weaver.js", include_str!("../bots/weaver.js")),
        ("weaver.py", include_str!("../bots/weaver.py")),
    ]);
    if !has_tool(&["python3", "-V"])
        || !folder.build_c("deepsea", "weaver", Some(include_str!("../bots/weaver.c")))
    {
        return;
    }
    for edition in ["odds", "rps"] {
        let play = |kind| {
            folder.run(&format!("play deepsea weaver.{kind} example:Lookout --edition {edition} --seed 1 --set turns=220")).ok()
        };
        let account = play("js");
        assert!(account.contains("weaver has") && !account.contains("Faults of"), "{account}");
        assert_eq!([play("py"), play("wasm")], [account.clone(), account]);
    }
}

#[test]
fn every_example_thrives() {
    let report =
        Folder::empty().json("run deepsea example:all --rounds 1 --seed 1 --set turns=300");
    assert!(
        report["standings"]
            .as_array()
            .unwrap()
            .iter()
            .all(|row| row["score"].as_f64() > Some(150.0) && row["faults"] == 0),
        "{report}"
    );
}

#[test]
fn the_demonstration_says_that_it_plays_fewer_games() {
    let ran = Folder::empty().run("run deepsea --set turns=1");
    assert_eq!(ran.stderr, "note: this demonstration plays 2 rounds, where a contest plays 10\n");
    assert_eq!(Folder::empty().json("run deepsea example:Grazer --set turns=1")["games"], 10);
}

#[test]
fn the_view_has_what_the_manual_says() {
    let folder = module(
        "act(v) { console.log(v.size, v.age, v.counter, v.blind, [v.at(0,0,0), v.at(2,-2,0), v.at(3,0,0), v.at(0.5,0,0), v.at()]); return STAY; }",
    );
    let logs =
        folder.run(&format!("play deepsea bot.js --set animals=1 --set turns=2 {QUIET}")).stderr;
    assert_snapshot!(logs, @r#"
    turn 0    bot logs: 20 0 100 false ["Q"," ","?","?","?"]
    turn 1    bot logs: 20 1 99 false ["Q"," ","?","?","?"]
    "#);
}

#[test]
fn a_fault_costs_one_animal_its_turn_and_no_more() {
    for (trouble, kinds) in [
        ("throw new Error('no')", "exception 4"),
        ("return move(2, 0, 0)", "exception 4"),
        ("return", "invalid_reply 4"),
        ("return '13'", "invalid_reply 4"),
        ("return 13.5", "invalid_reply 4"),
        ("return 108", "invalid_reply 4"),
        ("return this.act(view)", "exception 4"),
        ("for (;;);", "timeout 3"),
        ("for (let all = [];;) all.push(new ArrayBuffer(1 << 25))", "out_of_memory 3"),
    ] {
        let folder =
            module(&format!("act(view) {{ if (this.id === 1) {{ {trouble} }} return STAY; }}"));
        let report =
            folder.json(&format!("play deepsea bot.js --set animals=3 --set turns=4 {QUIET}"));
        assert_eq!(
            (fault_kinds(&report, "bot").as_str(), score(&report, "bot")),
            (kinds, 3.0),
            "{trouble}"
        );
    }
}

#[test]
fn animals_asked_before_an_overrun_still_move() {
    let folder = module(
        "act(view) { console.log(this.id, view.z); if (calls++ === 1) for (;;); return move(0, 0, view.z > 0 ? -1 : 1); }",
    );
    let logs =
        folder.run(&format!("play deepsea bot.js --set animals=3 --set turns=2 {QUIET}")).stderr;
    assert_snapshot!(logs, @"
    turn 0    bot logs: 0 11
    turn 0    bot logs: 1 17
    turn 0    bot FAULT: timeout: it used up the work budget that stands for 0.5 s
                  at act (bot.js:5:59)
    turn 1    bot logs: 0 10
    turn 1    bot logs: 1 17
    turn 1    bot logs: 2 3
    ");
}

#[test]
fn a_dead_animals_instance_is_freed() {
    let folder = Folder::with(&[(
        "bot.js",
        "export const species = 'whale'; const all = [];
        export default class {
          constructor() { all.push(new WeakRef(this)); }
          act(view) {
            if (view.age === 199) console.log(all.filter((mind) => mind.deref()).length);
            return move(0, 0, 1);
          }
        }",
    )]);
    let ran = folder.run("play deepsea bot.js --set turns=200 --seed 1 --format json");
    let (alive, kept) = (ran.stderr.lines().count(), ran.stderr.split_whitespace().last().unwrap());
    assert!(alive < 100 && kept == alive.to_string(), "{}", ran.stderr);
}

#[test]
fn an_entry_must_load_and_name_its_species() {
    if !has_tool(&["python3", "-V"]) {
        return;
    }
    let folder = Folder::with(&[
        ("in/a.js", "export default class { act() {} }"),
        ("in/b.js", "export const species = 'wale'; export default class {}"),
        ("in/c.js", "export const species = 'whale';"),
        ("in/d.js", "export const species = 'whale';\nmissing();"),
        ("in/e.py", "species = 'whale'\nclass Animal:\n  def act(self, view): return 1 +\n"),
        ("in/f/bot.toml", "run = ['sh']\nspecies = 'cod'"),
    ]);
    let headlines = folder
        .run("run deepsea in")
        .refused()
        .lines()
        .filter(|line| line.starts_with("error") || line.contains("-->"))
        .collect::<Vec<_>>()
        .join("\n");
    assert_snapshot!(headlines, @"
    error: it does not declare its `species`; the choices are whale, shark, squid
    --> in/a.js
    error: unknown species `wale` (did you mean `whale`?); the choices are whale, shark, squid
    --> in/b.js
    error: TypeError: the module must `export default` a class with an act() method
    --> in/c.js
    error: ReferenceError: missing is not defined
     --> in/d.js:2:1
    error: SyntaxError: invalid syntax
     --> in/e.py:3:34
    error: unknown species `cod`; the choices are whale, shark, squid
    --> in/f/bot.toml
    error: 6 entries have errors: a, b, c, d, e, f; --skip-invalid plays the rest
    ");
}
