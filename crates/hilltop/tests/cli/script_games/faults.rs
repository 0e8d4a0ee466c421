//! A bot's faults cost the bot, and a referee's cost one match.

use serde_json::json;

use super::{game, has_python};
use crate::support::{fault_kinds, names, standing};

#[test]
fn state_survives_an_exception_but_not_a_timeout_or_a_crash() {
    let referee = r#"function play({ bots: [bot] }) {
        bot.create(10);
        for (const order of ["", "throw", "", "odd", "huge", "null", "hang", "", "greedy", ""]) console.log(">", bot.ask(order), bot.fault);
        return [0];
    }"#;
    let javascript = r#"class Bot {
        constructor(calls) { this.calls = calls; }
        choose(order) {
          this.calls++;
          if (order === "throw") throw new Error("no");
          while (order === "hang");
          for (const hoard = []; order === "greedy"; ) hoard.push(new ArrayBuffer(5e7));
          return { odd: () => 1, huge: "x".repeat(2e6), null: null, "": this.calls }[order];
        } }"#;
    let python = "import time\nclass Bot:\n  def __init__(self, calls): self.calls = calls\n  def choose(self, order):\n    self.calls += 1\n    \
        if order == 'throw': raise ValueError\n    if order == 'hang': time.sleep(99)\n    if order == 'greedy': bytearray(10**10)\n    \
        return {'odd': object(), 'huge': 'x' * 2000000, 'null': None, '': self.calls}[order]\n";
    let folder = game(
        "seats = 1\n[bots]\nseconds = 0.3",
        ("referee.js", referee),
        &[("Bot.js", javascript), ("Bot.py", python)],
    );
    for bot in ["Bot.js"].into_iter().chain(has_python().then_some("Bot.py")) {
        assert_eq!(
            folder.referee_log(bot),
            [
                "11 null",
                "null exception",
                "13 null",
                "null invalid_reply",
                "null invalid_reply",
                "null null",
                "null timeout",
                "11 null",
                "null out_of_memory",
                "11 null",
            ],
            "{bot}"
        );
    }
}

#[test]
fn check_plays_a_bot_and_points_at_its_fault() {
    let referee =
        ("referee.js", "function play(match) { match.askAll([[[]], [[]]]); return [0, 0]; }");
    let bots = [
        ("Bad.js", "function choose(moves) {\n  return moves[0].side;\n}"),
        ("Loop.py", "def choose(moves):\n  while True: pass\n"),
        ("Exit.py", "def choose(moves):\n  exit(3)\n"),
    ];
    let folder = game("[bots]\nseconds = 0.1", referee, &bots);
    for (bot, words) in
        [("Bad.js", "Bad.js:2:"), ("Loop.py", "Loop.py:2:"), ("Exit.py", "exit status 3")]
            .into_iter()
            .filter(|_| has_python())
    {
        let ran = folder.run(&format!("check g {bot}"));
        assert!(ran.status == 1 && ran.stderr.contains(words), "{}", ran.stderr);
    }
}

#[test]
fn a_bot_cannot_make_the_referee_read_what_is_not_data() {
    let forger = "import os\ndef choose(data):\n  frame = b'A' + data\n  for pipe in range(3, 9):\n    \
        try: os.write(pipe, len(frame).to_bytes(4, 'little') + frame)\n    except OSError: pass\n  os.read(3, 1)\n";
    let referee = "import marshal\ndef play(match):\n  \
        forged = [marshal.dumps(compile('exit(1)', '', 'exec')), b'{[\\0\\0\\0\\0N0', b'[\\xff\\xff\\xff\\x7f', b'i\\7\\0\\0\\0']\n  \
        return [answer or 0 for answer in match.ask_all([[data] for data in forged])]";
    if has_python() {
        let report = game("seats = 4", ("referee.py", referee), &[("F.py", forger)])
            .json("play g F.py F.py F.py F.py");
        assert_eq!(
            (&report["matches"][0]["scores"], fault_kinds(&report, "F")),
            (&json!([0, 0, 0, 7]), "invalid_reply 1".into())
        );
    }
}

#[test]
fn a_failing_referee_is_named_with_its_line() {
    let cases = [
        (
            "js",
            "function play(match) {\n  match.bots[0].ask().side.up;\n}",
            "referee.js:2: TypeError",
        ),
        (
            "js",
            "function play(match) {\n\n  for (;;) Math.abs(1);\n}",
            "referee.js:3: the referee has used up its 0.2 s",
        ),
        (
            "js",
            "function play(match) {\n  for (;;) match.bots[0].ask();\n}",
            "referee.js:2: the referee has used up its 0.2 s",
        ),
        (
            "js",
            "// A game.\nfunction play(match) {\n}",
            "referee.js:2: `play` must return the scores, as a list of 1 finite number, but it returned undefined",
        ),
        (
            "js",
            "function play() { return [NaN]; }",
            "referee.js:1: `play` must return the scores, as a list of 1 finite number, but it returned [NaN]",
        ),
        ("js", "function play() { return [1, 2]; }", "referee.js:1: `play` must return"),
        ("js", "function play() { return play; }", "referee.js:1: `play` must return"),
        (
            "js",
            "function play(match) {\n  match.askAll([1]);\n}",
            "referee.js:2: TypeError: each item for askAll is a list",
        ),
        (
            "js",
            "function play(match) {\n  match.bots[0].ask(match, play);\n}",
            "referee.js:2: TypeError: this cannot be sent: a function",
        ),
        ("js", "function play(match) {\n  throw 'no';\n}", "referee.js:1: no"),
        ("py", "def play(match):\n  return [1 / 0]", "referee.py:2: ZeroDivisionError"),
        (
            "py",
            "def play(match):\n  while True: pass",
            "referee.py:2: the referee has used up its 0.2 s",
        ),
        (
            "py",
            "def play(match):\n  while True:\n    match.bots[0].ask()",
            "referee.py:3: the referee has used up its 0.2 s",
        ),
        ("py", "\ndef play(match):\n  return ['1']", "referee.py:2: `play` must return the scores"),
        ("py", "def play(match):\n  yield 1", "referee.py:1: `play` must return the scores"),
        ("py", "def play(match):\n  open('map.txt')", "referee.py:2: FileNotFoundError"),
        ("py", "def play(match):\n  exit(3)", "referee.py:2: SystemExit: 3"),
    ];
    for (extension, referee, cause) in
        cases.into_iter().filter(|case| case.0 == "js" || has_python())
    {
        let folder = game(
            "seats = 1\nreferee_seconds = 0.2",
            (&format!("referee.{extension}"), referee),
            &[("A.js", "const choose = () => 7;")],
        );
        let report = folder.failed_json("play g A.js");
        assert!(
            report["unscored"][0]["cause"].as_str().unwrap().starts_with(cause),
            "{referee}\n{report}"
        );
    }
}

#[test]
fn one_odd_answer_costs_only_its_own_matches() {
    let referee =
        "function play(match) { return match.askAll([[], []]).map((move) => move.length); }";
    let bots = [
        ("bots/Long.js", "const choose = () => 'aaa';"),
        (
            "bots/Moody.js",
            "const choose = () => Math.random() < 0.4 ? null : 'a'.repeat(1 + 5 * Math.random());",
        ),
        ("bots/Odd.js", "const choose = () => null;"),
        ("bots/Short.js", "const choose = () => 'a';"),
    ];
    let folder = game("", ("referee.js", referee), &bots);
    let report = folder.failed_json("run g bots --rounds 5 --seed 1 --db c.db");
    let (void, scored) =
        (report["unscored"].as_array().unwrap(), report["matches"].as_array().unwrap());
    assert!(void.len() > 30 && void.len() + scored.len() == 60 && report["complete"] == true);
    assert_eq!((&report["unranked"], names(&report).len()), (&json!(["Odd"]), 3));
    let first = void.iter().find(|one| one["seats"] == json!(["Long", "Odd"])).unwrap();
    assert_eq!(first["last_answers"], json!(["\"aaa\"", "null"]));

    let own = scored.iter().filter_map(|played| {
        played["scores"][played["seats"].as_array()?.iter().position(|name| name == "Moody")?]
            .as_f64()
    });
    let (own, moody) = (Vec::from_iter(own), standing(&report, "Moody"));
    assert!(
        (moody["score"].as_f64().unwrap() - own.iter().sum::<f64>() / own.len() as f64).abs()
            < 1e-8
            && moody["faults"] == 0
    );

    assert!(folder.run("run g bots --db c.db").stderr.contains("played 0 matches, reused 60"));
    assert_eq!(
        (folder.json("report c.db"), &folder.json("verify c.db")["ok"]),
        (report, &json!(true))
    );
    folder
        .database("c.db")
        .execute(
            "UPDATE matches SET failure = 'no', last_answers = '[null,null]' WHERE number = (SELECT min(number) FROM matches WHERE failure IS NULL)",
            [],
        )
        .unwrap();
    assert_eq!(
        folder.failed_json("verify c.db")["differing"][0]["cause"],
        "it is stored as void, but it plays to its end"
    );
    assert_eq!(
        folder.failed_json("compare g bots/Short.js bots/Long.js --against bots/Moody.js --seed 1")
            ["verdict"],
        "better"
    );
}
