//! Input that is too large, or was mangled on its way, gets a refusal that names the cause.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::Folder;

const WORKER: &str = "onmessage = () => postMessage({ action: 'move', options: { x: 0, y: 0 } });";

#[test]
fn pasted_and_mangled_sources_are_explained() {
    let folder = Folder::with(&[
        ("fenced.js", &format!("```js\n{WORKER}\n```")),
        ("curly.js", &WORKER.replace('\'', "’")),
        ("quiet.js", &format!("{WORKER} const water = '\u{a0}';")),
        ("empty.py", "\n"),
        ("typo.js", &WORKER.replace("onmessage", "onMessage")),
        ("spaced/bot.toml", "run =\u{a0}['sh']"),
        ("windows/bot.toml", "run = ['sh', 'bot.sh']"),
        ("windows/bot.sh", "if true; then\r\necho ready\r\nfi\r\n"),
        ("huge/bot.toml", &"#".repeat(70_000)),
    ]);
    let report: serde_json::Value =
        serde_json::from_str(&folder.run("check workerwars . --format json").stdout).unwrap();
    let told = report["entries"].as_array().unwrap().iter().map(|entry| {
        let found = &entry["diagnostics"][0];
        format!(
            "{}: {}\n",
            entry["name"],
            found["help"].as_str().or(found["message"].as_str()).unwrap()
        )
    });
    assert_snapshot!(told.collect::<String>(), @r#"
    "curly": this line has U+2019, a curly quote; type a straight one
    "empty": the file is empty
    "fenced": remove the lines of ``` round the code
    "huge": the file has 70000 bytes; the limit is 64 KiB
    "quiet": this string holds a no-break space, which is not equal to a plain one
    "spaced": this line has U+00A0, an odd space; type a plain one
    "typo": it must set `onmessage`, and call `postMessage` from there; what that returns is ignored
    "windows": a script with CRLF line endings cannot be run by a shell or by its #! line; save it with LF
    "#);
}

#[test]
fn counts_and_sizes_past_their_limits_are_refused() {
    let scenario = |name: &str| {
        json!({"name": name, "width": 2, "height": 2, "turns": 0, "e_seed": 1, "programs": {"a": {"file": "long.bot"}},
               "bots": [{"program": "a", "x": 0, "y": 0}], "checks": []})
        .to_string()
    };
    let folder = Folder::with(&[
        ("long.bot", &format!("Start: Move{}", "\n// comment".repeat(5500))),
        ("many.json", &scenario("a").repeat(200)),
        ("named.json", &scenario(&"a".repeat(101))),
    ]);
    for (line, words) in [
        ("scenario many.json".into(), "programs pass 8 MiB"),
        ("scenario named.json".into(), "length of a name"),
        (format!("play codebots{}", " long.bot".repeat(80)), "4 MiB in all"),
        (format!("run codebots --seed {}", "a".repeat(257)), "at most 256 bytes"),
        (
            "compare workerwars example:Sentry example:Avenger --against example:all example:all --rounds 1000000"
                .into(),
            "the limit is 10000000",
        ),
    ] {
        let refusal = folder.run(&line).refused();
        assert!(refusal.contains(words), "{refusal}");
    }
    folder
        .run(&format!("play codebots long.bot --set turns=1 --seed {}/1000000", "a".repeat(256)))
        .ok();
}
