//! `--js jit`, which runs JavaScript bots on Node.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Folder, has_tool, run, standing};

pub(crate) fn has_node() -> bool {
    has_tool(&["node", "--eval", "require('vm').constants.DONT_CONTEXTIFY.toString()"])
}

/// Each match's scores and faults.
fn results(report: &Value) -> Vec<[&Value; 2]> {
    let matches = report["matches"].as_array().unwrap().iter();
    matches.map(|played| [&played["scores"], &played["faults"]]).collect()
}

#[test]
fn every_example_scores_as_on_quickjs_under_another_id() {
    if !has_node() {
        return;
    }
    let two_thirds = crate::manual::root().join("examples/two-thirds");
    let two_thirds = shlex::try_quote(two_thirds.to_str().unwrap()).unwrap();
    for game in ["workerwars", "deepsea --set turns=150", &two_thirds] {
        let [exact, jit] = ["quickjs", "jit"]
            .map(|js| Folder::empty().json(&format!("run {game} --rounds 2 --seed 1 --js {js}")));
        assert_eq!(results(&jit), results(&exact), "{game}");
        assert_ne!(jit["matches"][0]["id"], exact["matches"][0]["id"]);
        assert_eq!((&jit["js"], &exact["js"]), (&json!("jit"), &Value::Null));
    }
}

#[test]
fn data_and_its_faults_cross_as_on_quickjs() {
    if !has_node() {
        return;
    }
    let referee = r#"function play({ bots: [bot] }) {
      const show = (value) => JSON.stringify(value, (_, item) =>
        item instanceof Map || item instanceof Set ? [...item] : typeof item === "object" ? item : `${typeof item} ${Object.is(item, -0) ? "-0" : item}`);
      const sent = [undefined, null, true, -0, -7, 2 ** 31, -(2 ** 53), 1e300, NaN, 0.1, -5n, "é😀", "x".repeat(70000),
        [[], {}], JSON.parse('{"__proto__": 1, "toString": [2]}'), new Map([[1, new Set(["a"])]])];
      const score = sent.filter((value) => show(bot.ask("value", value)) === show(value)).length;
      for (const code of ["[value.a instanceof Array, value instanceof Object]", "({ a: 1, f() {} })", "new Uint8Array(2)", "new Date(0)", "'\\ud800'",
          "() => 1", "Symbol()", "[1].values()", "[Promise.resolve()]", "new Promise(() => {})", "Promise.reject(1)", "value.a = value", "'x'.repeat(2e6)"]) {
        console.log(">", show(bot.ask(code, { a: [] })), bot.fault?.kind ?? bot.fault);
      }
      return [score];
    }"#;
    let folder = Folder::with(&[
        ("g/game.toml", "seats = 1"),
        ("g/referee.js", referee),
        ("Echo.js", "function choose(code, value) { return eval(code); }"),
    ]);
    let [exact, jit] = ["quickjs", "jit"].map(|js| {
        let ran = folder.run(&format!("play g Echo.js --seed 1 --format json --js {js}"));
        let lines = ran
            .stderr
            .lines()
            .filter(|line| line.contains("logs: >") || line.contains("invalid reply"));
        let lines = Vec::from_iter(lines.map(String::from));
        (lines, serde_json::from_str::<Value>(&ran.ok()).unwrap()["matches"][0]["scores"].clone())
    });
    assert!(exact.0.len() > 13 && exact.1 == json!([16]), "{exact:?}");
    assert_eq!(jit, exact);
}

#[test]
fn a_game_may_choose_the_jit_and_its_answers_are_kept_for_verify() {
    if !has_node() {
        return;
    }
    let folder = Folder::with(&[
        ("g/game.toml", "[bots]\njs = 'jit'"),
        ("g/referee.js", "function play(match) { return match.bots.map((bot) => bot.ask()); }"),
        ("Steady.js", "function choose() { return 1; }"),
        (
            "Hasty.js",
            "function choose() { let n = 0; while (performance.now() < 30) n++; return n; }",
        ),
    ]);
    let report = folder.json("run g Steady.js Hasty.js --rounds 2 --db c.db");
    assert_eq!(
        (&report["js"], &report["matches"][0]["reproducible"]),
        (&json!("jit"), &json!(false))
    );
    let verified = folder.json("verify c.db");
    assert!(verified["ok"] == true && verified["from_tape"] != json!([]), "{verified}");
    assert!(folder.run("play g Steady.js Hasty.js --js quickjs").ok().contains("js=quickjs"));
}

#[test]
fn a_runaway_is_charged_where_it_began_and_capped_even_with_no_sandbox() {
    if !has_node() {
        return;
    }
    let folder = Folder::with(&[
        ("g/game.toml", "seats = 'all'"),
        (
            "g/referee.js",
            "function play(match) { return match.bots.map((bot) => bot.ask() ?? 0); }",
        ),
        ("Leaver.js", "function choose() { (async () => { for (;;) await 0; })(); throw 1; }"),
        (
            "Filler.js",
            "function choose() { return Array.from({ length: 10 }, () => new Uint8Array(1e8)).length; }",
        ),
    ]);
    let report = folder.json("play g Leaver.js Filler.js --js jit --no-sandbox");
    assert_eq!(standing(&report, "Leaver")["fault_kinds"], json!({"timeout": 1}));
    assert_eq!(standing(&report, "Filler")["fault_kinds"], json!({"out_of_memory": 1}));
}

#[test]
fn a_missing_or_old_node_is_named() {
    let folder =
        Folder::with(&[("old/node", "#!/bin/sh\necho '[\"/old/node\", \"v18.19.0\", false]'")]);
    std::fs::set_permissions(folder.path("old/node"), PermissionsExt::from_mode(0o755)).unwrap();
    for (path, line, cause) in [
        ("old", "run workerwars", "/old/node is v18.19.0"),
        ("none", "run deepsea", "there is no `node` on the PATH"),
        ("none", "hill workerwars --port 0 --allow-processes", "there is no `node`"),
    ] {
        let mut command = folder.command(&format!("{line} --js jit"));
        command.env("PATH", folder.path(path));
        let ran = run(command);
        assert!(ran.status != 0 && ran.stdout.is_empty());
        assert!(
            ran.stderr.contains(&format!("the JIT needs Node 20.18, 22.8 or later, and {cause}")),
            "{}",
            ran.stderr
        );
    }
    assert!(folder.run("run codebots --js jit").refused().contains("has no JavaScript bots"));
    assert!(folder.run("run workerwars --js v8").refused().contains("quickjs, jit"));
    assert!(
        folder.run("hill workerwars --js jit --port 0").refused().contains("--allow-processes")
    );
}

/// The script stands for a bot that has broken out of its context, and so has all of Node.
#[cfg(target_os = "linux")]
#[test]
fn behind_the_context_stands_the_sandbox() {
    if !has_node() {
        return;
    }
    let folder = Folder::with(&[("private.txt", "mine")]);
    let script = r#"const fs = require("fs"), tried = (work) => { try { work(); return "done"; } catch { return "refused"; } };
      console.log([() => fs.readFileSync("/etc/ld.so.cache"), () => fs.readFileSync("private.txt"), () => fs.writeFileSync("new.txt", ""),
        () => require("child_process").execFileSync(process.execPath, ["-v"], { stdio: "inherit" }), () => process.kill(process.pid, "SIGSTOP")].map(tried).join());
      require("net").createServer().on("error", () => console.log("no socket")).listen(0, "127.0.0.1", function () { this.close(); });"#;
    let node =
        std::process::Command::new("node").args(["-p", "process.execPath"]).output().unwrap();
    let node = str::from_utf8(&node.stdout).unwrap().trim_end();
    let readable =
        json!([node, "/usr/lib", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/ssl/openssl.cnf"]);
    let policy = json!({"readable": readable, "writable": [], "memory_bytes": 768 << 20, "disk_bytes": 0, "has_private_shm": false, "landlock_abi": 6});
    let mut command = folder.command(&format!("--hilltop-child node {}", std::process::id()));
    command.arg(policy.to_string()).arg(node).args(["--eval", script]);
    assert_eq!(run(command).ok(), "done,refused,refused,refused,refused\nno socket\n");
}
