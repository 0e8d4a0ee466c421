//! Every command, on a script game.

use std::fs;

use serde_json::{Value, json};

use super::{example, game, has_python};
use crate::import::serving;
use crate::nats::Nats;
use crate::support::{Folder, names, standing};
use crate::workbench::Server;

fn initialised(language: &str) -> Folder {
    let folder = Folder::empty();
    folder.run(&format!("init g --lang {language}")).ok();
    folder
}

#[test]
fn a_new_game_plays_and_its_database_and_replays_need_no_folder() {
    for language in ["js"].into_iter().chain(has_python().then_some("python")) {
        let folder = initialised(language);
        assert_eq!(
            folder.json("games g/game.toml")["games"][0]["examples"],
            json!(["Counter", "Rocky"])
        );
        let mine = folder
            .run("new g Mine")
            .ok()
            .split([' ', '\n'])
            .nth(1)
            .unwrap()
            .trim_end_matches('.')
            .to_owned();
        folder.run(&format!("check g {mine}")).ok();
        let report = folder.json(&format!("run g {mine} example:all --seed 1 --db c.db"));
        assert_eq!((names(&report)[0], &report["standings"][1]["rank"]), ("Counter", &json!(2)));
        assert_eq!(
            folder.json(&format!(
                "compare g {mine} example:counter --against example:Rocky --seed 1"
            ))["verdict"],
            "better"
        );
        folder.run("play g example:all --replay m.replay").ok();

        fs::remove_dir_all(folder.path("g")).unwrap();
        assert_eq!(
            (&folder.json("report c.db --site site"), &folder.json("verify c.db")["ok"]),
            (&report, &json!(true))
        );
        assert!(
            fs::read_to_string(folder.path("site/index.html"))
                .unwrap()
                .contains("<h2>Rock, paper, scissors</h2>")
        );
        assert!(folder.path("site/replay-1.html").exists());
        folder.run("view m.replay --html m.html").ok();
        let (status, page) = Server::start(&folder, "--db c.db").ask("GET /g", &[], "");
        assert!(
            status == 200 && page.contains("Counter") && page.contains("Rock beats scissors"),
            "{page}"
        );
    }
}

#[test]
fn only_what_can_change_a_result_changes_an_id() {
    let settings = "rules = 'README.md'\nrenderer = 'draw.js'\nexamples = 'bots'\ndata = ['map.txt']\n[bots]\nprelude = 'helpers.js'\n";
    let files = [
        ("g/README.md", "a"),
        ("g/draw.js", ""),
        ("g/map.txt", ""),
        ("g/helpers.js", ""),
        ("g/lib.js", "//\n"),
        ("g/bots/B.js", ""),
        ("A.js", "const choose = () => 1;"),
    ];
    let folder = game(
        settings,
        ("referee.js", "import './lib.js';\nexport const play = () => [0, 0];"),
        &files,
    );
    let id = || folder.json("play g A.js A.js --seed 1")["matches"][0]["id"].take();
    let mut before = id();
    // Stored matches have this id.
    assert_eq!(before, "00ddd646345edb51d89c450c8639f636");
    for (path, text, matters) in [
        ("README.md", "b", false),
        ("draw.js", "//", false),
        ("bots/B.js", "//", false),
        ("notes.txt", "", false),
        ("lib.js", "\u{feff}//\r\n", false),
        ("game.toml", &format!("# A comment.\nseats = 2\nrounds = 7\n{settings}"), false),
        ("game.toml", &format!("{settings}seconds = 2"), true),
        ("lib.js", "// b", true),
        ("map.txt", "b", true),
        ("helpers.js", "//", true),
    ] {
        folder.write(&format!("g/{path}"), text);
        assert_eq!(std::mem::replace(&mut before, id()) != before, matters, "{path}");
    }
}

#[test]
fn a_database_keeps_each_version_of_its_game() {
    let folder = initialised("js");
    let first = folder.json("run g --rounds 2 --seed 1 --db c.db");
    folder.write("g/referee.js", "const play = () => [1, 1];");
    let again = folder.run("run g --db c.db");
    assert!(
        again.stderr.contains("contest 1 has other rules") && again.stderr.contains("reused 0"),
        "{}",
        again.stderr
    );
    assert_eq!(
        (folder.json("report c.db --contest 1"), &folder.json("verify c.db --contest 1")["ok"]),
        (first.clone(), &json!(true))
    );

    let server = Server::start(&folder, "g --db c.db");
    let (_, redirect) = server.ask(
        &format!("GET /g/matches/{}", first["matches"][0]["id"].as_str().unwrap()),
        &[],
        "",
    );
    let query = redirect.split_once("/g/fight?").unwrap().1.lines().next().unwrap();
    let (_, decisions) = server.ask(&format!("GET /g/moments?{query}&turn=1"), &[], "");
    assert!(decisions.contains(r#""input":"choose([\""#), "{decisions}");

    folder
        .database("c.db")
        .execute("UPDATE games SET files = (SELECT files FROM games WHERE number = 2)", [])
        .unwrap();
    assert!(folder.run("verify c.db --contest 1").refused().contains("not those that were played"));
}

#[test]
fn the_lowest_may_win_on_any_scale() {
    let bots = [
        ("bots/High.js", "const choose = () => 1;"),
        ("bots/Low.js", "const choose = () => -3;"),
        ("bots/Middle.js", "const choose = () => -1;"),
    ];
    let referee = "const play = (match) => match.askAll([[], []]).map((answer) => (answer + Math.random()) * match.options.scale);";
    let folder = game("winner = 'lowest'\n[options]\nscale = 1.0", ("referee.js", referee), &bots);
    for scale in [1.0, 1e-12, 1e100] {
        let report = folder
            .json(&format!("run g bots --seed 1 --until-settled --set scale={scale} --site site"));
        assert_eq!(
            (names(&report), &report["settling"]["settled"]),
            (vec!["Low", "Middle", "High"], &json!(true))
        );
        let number = |key| standing(&report, "Low")[key].as_f64().unwrap() / scale;
        assert!(
            -3.0 < number("low")
                && number("low") < number("score")
                && number("score") < number("high")
                && number("high") < -2.0,
            "{report}"
        );
        assert!(number("rating") > 0.0 && report["head_to_head"][0]["losses"] == 0);
    }
    assert_eq!(names(&folder.json("run g bots --set scale=5e307")), ["Low", "Middle", "High"]);
    let comparison = folder.json("compare g bots/Middle.js bots/Low.js --against bots/High.js");
    assert!(comparison["verdict"] == "better" && comparison["high"].as_f64().unwrap() < 0.0);
    let ranks: Value =
        serde_json::from_str(&folder.run("play g bots/High.js bots/Low.js --format ranks").ok())
            .unwrap();
    assert_eq!(
        (&ranks["ranks"], names(&folder.json("play g bots/High.js bots/Low.js"))),
        (&json!([1, 0]), vec!["Low", "High"])
    );
}

#[test]
fn a_contest_of_everyone_gives_each_entry_each_seat() {
    let bots =
        ["bots/A.js", "bots/B.js", "bots/C.js"].map(|name| (name, "const choose = () => 1;"));
    let report = game("seats = 'all'", ("referee.js", "const play = () => [0, 3, 9];"), &bots)
        .json("run g bots --rounds 6");
    assert!(
        report["standings"]
            .as_array()
            .unwrap()
            .iter()
            .all(|row| row["score"] == 4.0 && row["rank"] == 1),
        "{report}"
    );
}

#[test]
fn import_takes_what_the_game_plays() {
    let folder = game("[bots]\nprocess = 'lines'", ("referee.js", ""), &[]);
    let answer = json!({"items": [{"answer_id": 1, "body": "<h1>Moth, Ruby</h1><pre><code>puts 'N'\n</code></pre>"}], "has_more": false});
    let server = serving(answer.to_string());
    folder
        .run(&format!("import https://codegolf.stackexchange.com/q/1 entries --game g {server}"))
        .ok();
    assert!(folder.path("entries/Moth.rb").exists());
}

#[test]
fn workers_are_sent_the_game() {
    let Some(nats) = Nats::plain().filter(|_| has_python()) else { return };
    let host = Folder::with(&[
        ("g/game.toml", "examples = 'bots'"),
        ("g/bots/A.js", "const choose = () => 1;"),
        ("g/bots/B.js", "const choose = () => 2;"),
    ]);
    host.write(
        "g/referee.js",
        "function play(match) { if (Math.random() < 0.2) throw new Error('no'); return match.askAll([[], []]); }",
    );
    let _careful = nats.worker("careful", "");
    let line = "run g --seed 1";
    assert_eq!(
        host.failed_json(&format!("{line} --cluster {}", nats.url())),
        host.failed_json(line)
    );

    let line = format!("run {} --seed 1 --rounds 1 --format json", example("dilemma"));
    let running = host.start(&format!("{line} --cluster {}", nats.url()));
    nats.wait_for_words("careful", "its referee is in Python");
    let _willing = nats.worker("willing", "--allow-processes");
    assert_eq!(running.finish().ok(), host.run(&line).ok());
}
