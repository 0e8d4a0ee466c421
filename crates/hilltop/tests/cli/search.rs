//! `tune`, `evolve` and `score`.

use std::fs;

use serde_json::{Value, json};

use crate::nats::Nats;
use crate::support::{FIRST_WORKERS, Folder, has_tool, score, wait_for};

/// The best answer is [6, 0.3]. The noise follows the answer too, so that common seeds do not cancel it.
const REFEREE: &str = "function play({ bots: [bot], options: { sign, noise } }) {
  const [x, y] = bot.ask();
  for (let draws = (x * 7 + y * 1000) % 13; draws > 0; draws--) Math.random();
  return [sign * (noise * Math.random() - ((x - 6) / 10) ** 2 - (y - 0.3) ** 2)];
}";

const BOT: &str = "const X = 1; // tune 0..10\r\nconst Y = 0.9; // tune 0.0..1.0\r\nconst IDLE = 5; // tune 1..9\r\nfunction choose() { return [X, Y]; }\r\n";

fn planted(lowest_wins: bool) -> Folder {
    let (winner, sign) = if lowest_wins { ("lowest", -1) } else { ("highest", 1) };
    let settings =
        format!("seats = 1\nwinner = '{winner}'\n[options]\nsign = {sign}.0\nnoise = 0.3");
    let rival = "function choose() { return [0, 0]; }";
    Folder::with(&[
        ("g/game.toml", &settings),
        ("g/referee.js", REFEREE),
        ("Mine.js", BOT),
        ("Rival.js", rival),
    ])
}

const TUNE: &str = "tune g Mine.js --against Rival.js --out Tuned.js";

fn column(tuning: &Value, field: &str) -> Vec<Value> {
    tuning["constants"].as_array().unwrap().iter().map(|constant| constant[field].clone()).collect()
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

#[test]
fn tune_finds_a_planted_optimum_whichever_score_wins() {
    for lowest_wins in [false, true] {
        let folder = planted(lowest_wins);
        let tuning = folder.json(&format!("{TUNE} --matches 3000 --seed 1"));
        let [x, y, idle] = <[Value; 3]>::try_from(column(&tuning, "new"))
            .unwrap()
            .map(|value| value.as_f64().unwrap());
        assert!(x == 6.0 && (y - 0.3).abs() < 0.07, "{tuning}");
        assert_eq!(column(&tuning, "mattered"), [true, true, false]);
        assert_eq!(tuning["comparison"]["verdict"], "better");
        assert!(
            tuning["matches"].as_u64().unwrap()
                + 2 * tuning["comparison"]["rounds"].as_u64().unwrap()
                <= 3000
        );

        let expected = BOT
            .replace("= 5;", &format!("= {idle};"))
            .replace("= 1; // tune 0", "= 6; // tune 0")
            .replace("0.9", &format!("{y:?}"));
        assert_eq!([read(&folder, "Tuned.js"), read(&folder, "Mine.js")], [&expected, BOT]);
    }
}

#[test]
fn tune_claims_no_gain_from_noise() {
    let folder = planted(false);
    folder.write("g/referee.js", REFEREE.replace(" - ((x - 6) / 10) ** 2 - (y - 0.3) ** 2", ""));
    let text = folder.run(&format!("{TUNE} --matches 400 --seed 1")).ok();
    assert!(text.contains("So no gain has been shown."), "{text}");
}

#[test]
fn a_grid_tries_every_combination() {
    let folder = planted(true);
    folder.write("Mine.js", BOT.replace("// tune 1..9", ""));
    let tuning = folder.json(&format!("{TUNE} --matches 170 --grid --set noise=0"));
    assert_eq!(tuning["grid"].as_array().unwrap().len(), 121);
    assert_eq!(tuning["grid"][0], json!({ "values": [6.0, 0.3], "score": 0.0 }));
    assert_eq!(column(&tuning, "new"), [6.0, 0.3]);
}

#[test]
fn a_folder_is_built_anew_for_each_candidate() {
    if !has_tool(&["python3", "--version"]) {
        return;
    }
    let folder = planted(false);
    folder.write("Built/bot.toml", "build = ['sh', 'make.sh']\nrun = ['python3', 'bot.py']");
    let program = r#"import sys\nprint('ready', flush=True)\nfor line in sys.stdin: print([$X, 0.3], flush=True)"#;
    folder.write(
        "Built/make.sh",
        format!("X=4 # tune 3..7\n[ $X != 7 ] && printf \"{program}\" > bot.py\n"),
    );
    let ran =
        folder.run("tune g Built --against Rival.js --out Tuned --grid --matches 10 --set noise=0");
    assert!(ran.stderr.contains("some values give a bot that cannot play"), "{}", ran.stderr);
    ran.ok();
    assert!(read(&folder, "Tuned/make.sh").starts_with("X=6 #"));
    assert_eq!(read(&folder, "Tuned/bot.toml"), read(&folder, "Built/bot.toml"));
}

#[test]
fn a_search_loses_no_file_and_says_what_is_wrong() {
    let folder = planted(false);
    folder.write("Plain.js", "function choose() {}");
    folder.write("Bad.js", "function choose() {}\nconst A = 9; // tune 1..8");
    folder.write("Junk.js.search", "{");
    folder.run(&format!("{TUNE} --matches 40 --seed 1")).ok();
    let tune = |rest: &str| format!("tune g --against Rival.js --matches 40 {rest}");
    for (line, words) in [
        (tune("Mine.js --out ./Mine.js"), "would change Mine.js, which the search reads"),
        (tune("Mine.js --out Plain.js"), "Plain.js exists, and is not what this search last wrote"),
        (tune("Mine.js --out none/New.js"), "cannot write none/New.js"),
        (tune("Mine.js --out Junk.js"), "Junk.js.search: it is damaged"),
        (tune("Mine.js --out Tuned.js --seed 2"), "it holds a search with the seed `1`"),
        (
            tune("Mine.js --out Tuned.js --set noise=1"),
            "it holds a search with other bots, rules or settings",
        ),
        (tune("Plain.js --out New.js"), "no number in it is marked for tuning"),
        (tune("Bad.js --out New.js"), "Bad.js:2:11"),
        (format!("{TUNE} --matches 5"), "5 matches are too few"),
        (
            "evolve workerwars --matches 9 --out New.js".into(),
            "Web Worker Wars supplies no mutations",
        ),
        ("evolve codebots --minutes 0 --out New.bot".into(), "write a number above 0"),
    ] {
        let message = folder.run(&line).refused();
        assert!(message.contains(words), "{line}: {message}");
    }
    folder.write("Tuned.js", "edited");
    assert!(
        folder
            .run(&format!("{TUNE} --matches 80"))
            .refused()
            .contains("is not what this search last wrote")
    );
    assert_eq!([read(&folder, "Mine.js"), read(&folder, "Tuned.js")], [BOT, "edited"]);
    assert!(!folder.path("New.js").exists());
}

/// No line of the rival's may enter the result.
const EVOLVE: &str =
    "evolve codebots --from example:Turret example:Wanderer --against Rival.bot example:Wanderer
    --set turns=150 --set copies=4 --seed 1 --matches 4000 --format json";
const RIVAL: &str = "Start: Move\nEquals(Mult(12345, A), 0): Move";

#[test]
fn an_interrupted_search_goes_on_to_the_same_end_on_any_number_of_cores() {
    let folder = planted(false);
    folder.write("Rival.bot", RIVAL);
    let tune = "tune g Mine.js --against Rival.js --matches 3000 --seed 1 --format json";
    for (line, name) in [(EVOLVE, "Bred.bot"), (tune, "Tuned.js")] {
        let checkpoint = format!("{name}.search");
        let whole = folder.run(&format!("{line} --out {name} --jobs 2")).ok();
        let best = read(&folder, name);
        [name, &checkpoint]
            .into_iter()
            .for_each(|name| fs::remove_file(folder.path(name)).unwrap());

        let running = folder.start(&format!("{line} --out {name} --jobs 1"));
        wait_for(|| folder.path(&checkpoint).exists().then_some(()));
        std::thread::sleep(std::time::Duration::from_millis(150));
        running.interrupt();
        let stopped = running.finish();
        assert_eq!(stopped.status, 130, "{}", stopped.stderr);
        assert!(stopped.stdout.contains(r#""complete":false"#) && !read(&folder, name).is_empty());

        assert_eq!(folder.run(&format!("{line} --out {name}")).ok(), whole);
        assert_eq!(read(&folder, name), best);
    }
}

/// The fixtures are never regenerated.
#[test]
fn checkpoints_of_version_1_go_on() {
    let folder = planted(false);
    let evolve = "evolve codebots --from example:Turret --against example:Wanderer
        --set turns=150 --set copies=4 --out Bred.bot";
    for (line, name, saved) in [
        (TUNE, "Tuned.js.search", include_str!("../fixtures/tune-1.search")),
        (evolve, "Bred.bot.search", include_str!("../fixtures/evolve-1.search")),
    ] {
        folder.write(name, saved);
        let (saved, found) = (
            serde_json::from_str::<Value>(saved).unwrap(),
            folder.json(&format!("{line} --matches 900")),
        );
        let [earlier, whole] =
            [&saved["state"], &found].map(|search| search["curve"].as_array().unwrap());
        assert!(
            found["seed"] == saved["seed"]
                && whole.len() > earlier.len()
                && whole.starts_with(earlier)
        );
    }
}

#[test]
fn evolve_beats_its_ancestors_with_their_code_alone() {
    let folder = Folder::with(&[("Rival.bot", RIVAL)]);
    let report =
        &serde_json::from_str::<Value>(&folder.run(&format!("{EVOLVE} --out Bred.bot")).ok())
            .unwrap()["report"];
    let against =
        "--against Rival.bot example:Wanderer --set turns=150 --set copies=4 --rounds 100 --seed 2";
    let [bred, ancestor] = ["Bred.bot", "example:Turret"].map(|entry| {
        serde_json::from_str::<Value>(
            &folder.run(&format!("score codebots {entry} {against}")).ok(),
        )
        .unwrap()
    });
    assert!(bred["low"].as_f64() > ancestor["high"].as_f64(), "{bred} {ancestor}");
    assert!(score(report, "Bred") > score(report, "Rival").max(score(report, "Wanderer")));
    assert!(!read(&folder, "Bred.bot.search").contains("12345"));
}

#[test]
fn evolve_takes_out_dead_code_and_keeps_to_its_budget() {
    // No child can beat a bot that keeps all its own and meets nobody, so only simplifying can change it.
    let dead = "Equals(Mult(A, 2), 7): Copy(Line(Add(This, 5)), OLine(Add(B, 9)))\n".repeat(4);
    let folder = Folder::with(&[("Mine.bot", &format!("Start: Flag\n{dead}"))]);
    let found = folder.json(
        "evolve codebots --from Mine.bot --against example:Pebble --set turns=1 --set copies=2
        --seed 1 --matches 3000 --out Bred.bot",
    );
    assert_eq!(read(&folder, "Bred.bot").trim_end(), "Start: Flag  // 0");
    assert!(found["matches"].as_u64().unwrap() <= 3000, "{found}");
}

#[test]
fn evolve_begins_again_only_if_its_best_is_below_average() {
    let folder = Folder::with(&[("Mine.bot", "Start: Flag")]);
    let line =
        "evolve codebots --from Mine.bot --against example:Pebble --set turns=1 --set copies=1
        --seed 1 --out Bred.bot --matches";
    folder.run(&format!("{line} 300")).ok();
    let mut saved = serde_json::from_str::<Value>(&read(&folder, "Bred.bot.search")).unwrap();
    saved["state"]["generation"] = 100.into();
    saved["result"] = Value::Null;
    // A bot with no flags scores nothing.
    let flagless = format!("Start: Move\n{}", "Move\n".repeat(23));
    for (champion, abandoned) in [("Start: Flag", 0), (&flagless, 1)] {
        let members = saved["state"]["population"]["members"].as_array_mut().unwrap();
        members.iter_mut().for_each(|member| member["source"] = champion.into());
        folder.write("Bred.bot.search", saved.to_string());
        fs::remove_file(folder.path("Bred.bot")).unwrap();
        folder.run(&format!("{line} 2000")).ok();
        let ended = serde_json::from_str::<Value>(&read(&folder, "Bred.bot.search")).unwrap();
        assert_eq!(ended["state"]["abandoned"], Value::from(vec![champion; abandoned]));
    }
}

#[test]
fn a_cluster_breeds_the_same_bot() {
    let Some(nats) = Nats::plain() else { return };
    let (_worker, line) = (nats.worker("one", ""), EVOLVE.replace("4000", "600"));
    nats.folder.write("Rival.bot", RIVAL);
    nats.folder.run(&format!("{line} --out Here.bot")).ok();
    nats.folder.run(&format!("{line} --out There.bot --cluster {}", nats.url())).ok();
    assert_eq!(read(&nats.folder, "There.bot"), read(&nats.folder, "Here.bot"));
}

#[test]
fn score_prints_one_line_in_which_more_is_better() {
    for (lowest_wins, mean) in [(false, -0.61), (true, 0.61)] {
        let folder = planted(lowest_wins);
        let line = folder.run("score g Mine.js --against Rival.js --set noise=0 --rounds 3").ok();
        let found: Value = serde_json::from_str(&line).unwrap();
        assert_eq!(line.lines().count(), 1);
        assert_eq!(
            [&found["combined_score"], &found["mean"], &found["matches"], &found["faults"]],
            [&json!(-0.61), &json!(mean), &json!(3), &json!(0)]
        );
    }
}

#[test]
fn score_does_not_depend_on_a_name_and_is_the_worst_for_a_bot_with_errors() {
    let folder = Folder::with(&[("Broken.js", "onmessage = (")]);
    folder.run("new workerwars One").ok();
    folder.run("new workerwars Two").ok();
    let [one, two] = ["One", "Two"]
        .map(|name| folder.run(&format!("score workerwars {name}.js --rounds 5 --seed 1")).ok());
    assert_eq!(one.replace("One", "Two"), two);

    let ran = folder.run("score workerwars Broken.js");
    let found: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        (ran.status, &found["combined_score"], &found["mean"]),
        (1, &json!(0.0), &Value::Null)
    );
    assert!(found["errors"][0].as_str().unwrap().starts_with("Broken.js:1:"), "{found}");
}

#[test]
fn a_stored_contest_of_the_examples_keeps_its_field() {
    let folder = Folder::empty();
    let run = |entries: &str| {
        let ran =
            folder.run(&format!("run workerwars {entries} --db c.db --rounds 1 --format json"));
        (
            ran.stderr.clone(),
            serde_json::from_str::<Value>(&ran.ok()).unwrap()["standings"]
                .as_array()
                .unwrap()
                .len(),
        )
    };
    run(&format!("{FIRST_WORKERS} --seed 1"));
    for all in ["", "example:all", "example:all --seed 1"] {
        let (notes, entries) = run(all);
        assert!(
            entries == 4 && notes.contains("played 0 matches") && notes.contains("without Tracker"),
            "{notes}"
        );
    }
    assert_eq!(run("example:all --seed 2").1, 5);
}
