//! Each error names the file, the line and the cause.

use insta::assert_snapshot;

use super::{game, has_python};

const REFEREE: (&str, &str) = ("referee.js", "const play = () => [0, 0];");

/// The message and the place of an error.
fn brief(error: &str) -> String {
    let mut lines = error.lines().map(str::trim);
    let (message, place) = (lines.next().unwrap(), lines.next().unwrap_or_default());
    let help = lines.find_map(|line| line.strip_prefix("= ")).map(|help| format!("; {help}"));
    format!(
        "{} {}{}\n",
        place.trim_start_matches("--> "),
        message.split("; the choices").next().unwrap(),
        help.unwrap_or_default()
    )
}

#[test]
fn mistakes_in_the_settings() {
    let settings = [
        "\nseets = 2",
        "seats = '2'",
        "seats = 0",
        "winner = 'most'",
        "name = “a”",
        "referee = 'refere.js'",
        "referee = 'rules.rb'",
        "rules = '../secret.txt'",
        "data = ['maps', 7]",
        "data = 'link'",
        "function = 'move'",
        "[bots]\nseats = 3",
        "[options]\nwinner = 'lowest'",
        "[options]\nsizes = [1]",
        "[options]\nodds = nan",
        "[bots]\nseconds = -1",
        "[bots]\nprocess = 'line'",
        "bots = 'bots'",
        "examples = 'bot'",
        "name = 'deepsea'",
    ];
    let errors = settings.map(|settings| {
        let folder = game(settings, REFEREE, &[("secret.txt", "")]);
        std::os::unix::fs::symlink("../secret.txt", folder.path("g/link")).unwrap();
        brief(&folder.run("run g").refused())
    });
    assert_snapshot!(errors.concat(), @r#"
    g/game.toml:2:1 error: unknown key `seets` (did you mean `seats`?)
    g/game.toml:1:9 error: `seats` must be a number from 1 to 500, or "all"
    g/game.toml:1:9 error: `seats` must be a number from 1 to 500, or "all"
    g/game.toml:1:10 error: `winner` must be "highest" or "lowest"
    g/game.toml:1:8 error: string values must be quoted, expected literal string; help: this line has U+201C, a curly quote; type a straight one
    g/game.toml:1:11 error: the game's folder has no `refere.js`; help: did you mean `referee.js`?
    g/game.toml:1:11 error: `referee` must be a file that ends in .js or .mjs or .py
    g/game.toml:1:9 error: `rules` must be a path inside the game's folder
    g/game.toml:1:17 error: `data` must be text in quotes
    g/game.toml:1:8 error: cannot read `link`: it is a link that leads out of the game's folder
    g/game.toml:1:1 error: `function` belongs under `[bots]`
    g/game.toml:2:1 error: `seats` belongs above the first line in [brackets]
    g/game.toml:2:1 error: `winner` belongs above the first line in [brackets]
    g/game.toml:2:9 error: `sizes` must be a finite number, true, false, or text of up to 1,000 bytes
    g/game.toml:2:8 error: `odds` must be a finite number, true, false, or text of up to 1,000 bytes
    g/game.toml:2:11 error: `seconds` must be a number from 0.001 to 600
    g/game.toml:2:11 error: `process` must be "json" or "lines" or "arguments"
    g/game.toml:1:8 error: `bots` must be a table, which begins with `[bots]`
    g/game.toml:1:12 error: the game's folder has no `bot`
    g/game.toml error: cannot add the game `deepsea`: another game has that name; give it another `name`
    "#);
}

#[test]
fn mistakes_in_a_referee_or_a_bot() {
    if !has_python() {
        return;
    }
    let referees = [
        ("referee.js", "const a = 1;\nfunction Play(match) {}"),
        ("referee.js", "function play() {\n  return [1, 2;\n}"),
        ("referee.js", "import './missing.js';\nexport function play() {}"),
        ("referee.js", ""),
        ("referee.py", "import os\n\ndef run(match): pass"),
        ("referee.py", "def play(match):\n  return [1, 2\n"),
        ("referee.py", "\nimport missing"),
    ];
    let bots = [
        ("A.js", "\nfunction chose() {}"),
        ("B.js", "{ name: 'B',\n  run() {} }"),
        ("C.js", "{ choose() { return 1 +; } }"),
        ("D.py", "class D:\n  def move(self): pass"),
    ];
    let (folder, mut errors) = (
        game("", REFEREE, &bots),
        referees.map(|referee| brief(&game("", referee, &[]).run("run g").refused())).concat(),
    );
    errors.extend(
        bots.map(|(name, _)| brief(&folder.run(&format!("play g {name} {name}")).refused())),
    );
    assert_snapshot!(errors, @r"
    g/referee.js:2:10 error: it has no function `play`; help: did you mean `play`, and not `Play`?
    g/referee.js:2:15 error: SyntaxError: Unexpected token ';'
    g/referee.js:1:9 error: Error: the bot's folder has no file `./missing.js`
    g/referee.js error: the file is empty
    g/referee.py:3:5 error: it has no function `play`; help: write `def play(match):` at the top level
    g/referee.py:2:10 error: SyntaxError: '[' was never closed
    g/referee.py:2:1 error: ModuleNotFoundError: No module named 'missing'
    A.js:2:10 error: it has no function `choose`; help: did you mean `choose`, and not `chose`?
    B.js:1:3 error: it has no function `choose`; help: write `function choose(…) { … }` at the top level
    C.js:1:24 error: SyntaxError: unexpected token in expression: ';'
    D.py:2:7 error: it has no function `choose`; help: write `def choose(…):` at the top level
    ");
}

#[test]
fn mistakes_on_the_command_line() {
    let folder = game(
        "[options]\nturns = 1\nfair = true",
        REFEREE,
        &[("A.js", "const choose = () => 1;"), ("empty/a.txt", "")],
    );
    let lines = [
        "run empty",
        "run ./nowhere",
        "run g",
        "play g A.js",
        "play g A.js A.js A.js",
        "run g A.js A.js --set turns=many",
        "run g A.js A.js --set fair=1",
        "init g",
        "init codebots",
    ];
    assert_snapshot!(lines.map(|line| folder.run(line).refused()).concat(), @r"
    error: empty has no game.toml, and so is no game; `hilltop init NAME` begins one
    error: ./nowhere does not exist, and so is no game; `hilltop init NAME` begins one
    error: g has no examples
    error: a match of g takes 2 entries, not 1
    error: a match of g takes 2 entries, not 3
    error: option `turns` must be a number, not `many`
    error: option `fair` must be true or false, not `1`
    error: g/game.toml already exists, so nothing was written; choose another folder
    error: the name `codebots` is taken; choose another
    ");
}
