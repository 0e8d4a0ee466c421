//! Entries play as they were posted.

use super::{game, has_python};
use crate::support::{names, score};

const SETTINGS: &str = "seats = 'all'\n[bots]\nprelude = ['helpers.js', 'helpers.py']";
const REFEREE: (&str, &str) = (
    "referee.js",
    "function play(match) { return match.bots.map((bot) => (bot.ask(1), bot.ask(20))); }",
);

/// Each bot must answer 21 the second time, from what it has kept of the first.
fn all_play(extension: &str, sources: &[&str]) {
    let folder = game(SETTINGS, REFEREE, &[]);
    folder.write(
        "g/helpers.js",
        "const add = (a, b) => a + b;\nfunction twice(a) { return add(a, a); }\nclass Base { choose(n) { return this.next(n); } }",
    );
    folder.write(
        "g/helpers.py",
        "def add(a, b): return a + b\ndef twice(a): return add(a, a)\nclass Base:\n  def choose(self, n): return self.next(n)\n",
    );
    sources.iter().enumerate().for_each(|(number, source)| {
        folder.write(&format!("bots/Bot{number}.{extension}"), source)
    });
    let has_jit = extension == "js" && crate::jit::has_node();
    for js in ["quickjs"].into_iter().chain(has_jit.then_some("jit")) {
        let report = folder.json(&format!("play g bots --js {js}"));
        assert_eq!(names(&report).len(), sources.len());
        for (number, source) in sources.iter().enumerate() {
            assert_eq!(score(&report, &format!("Bot{number}")), 21.0, "{js}: {source}");
        }
    }
}

#[test]
fn every_form_of_javascript_plays() {
    all_play(
        "js",
        &[
            "let sum = 0; function choose(n) { return sum += n; }",
            "function choose(n) { return this.sum = add(this.sum ?? 0, n); }",
            "'use strict'; let sum = 0; const choose = (n) => sum += n // no newline",
            "#!/usr/bin/env node\nvar sum = 0; choose = function (n) { return sum += n; };",
            "let sum = 0; export function choose(n) { return sum += n; }",
            "let sum = 0; export default (n) => sum += n;",
            "export default { sum: 0, choose(n) { return this.sum += n; } };",
            "export class Mine { sum = 0; choose(n) { return this.sum += n; } }",
            "let sum = 0; module.exports = { choose: (n) => sum += n };",
            "let sum = 0; module.exports = (n) => sum += n;",
            "let sum = 0; exports.choose = (n) => sum += n;",
            "module.exports = class { sum = 0; choose(n) { return this.sum += n; } };",
            "{ name: 'Mine', sum: 0, choose(n) { return this.sum += n; } }",
            "// Mine; by me\n/* { */ { sum: 0, choose(n) { return this.sum += n; } }, // the end; really\n",
            "{ choose: (n) => globalThis.sum = (globalThis.sum ?? 0) + n }",
            "{ sum: 0, choose: function (n) { return this.sum += n; } }; /* ; */",
            "(() => { let sum = 0; return { choose: (n) => sum += n }; })(),",
            "new class { sum = 0; choose(n) { return this.sum += n; } }",
            "const bot = { sum: 0, choose(n) { return this.sum += n; } };",
            "class Helper {}\nclass A { choose() { return 0; } }\nclass B extends A { sum = 0; choose(n) { return this.sum += n; } }",
            "class Mine { sum = 0; choose = (n) => this.sum += n; }",
            "class Mine extends Base { sum = 0; next(n) { return this.sum += n; } }",
            "function Mine() { this.sum = 0; }\nMine.prototype.choose = function (n) { return this.sum += n; };",
            "let sum = 0; async function choose(n) { return sum += await n; }",
            "const add = 0; let sum = 0; function choose(n) { return sum += twice(n) / 2; }",
        ],
    );
}

#[test]
fn every_form_of_python_plays() {
    if !has_python() {
        return;
    }
    all_play(
        "py",
        &[
            "seen = []\ndef choose(n):\n  seen.append(n)\n  return sum(seen)\nif __name__ == '__main__':\n  input()\n",
            "class Mine:\n  total = 0\n  def choose(self, n):\n    self.total = add(self.total, n)\n    return self.total\n",
            "class Mine(Base):\n  total = 0\n  def next(self, n):\n    self.total += n\n    return self.total\n",
            "from helpers import Base\nclass A(Base):\n  def next(self, n): return 0\nclass B(A):\n  def next(self, n): return n + 1\n",
            "class Bot4:\n  def choose(self, n): return 21\nclass Rival:\n  def choose(self, n): return 0\n",
            "add = None\nchoose = lambda n: twice(n) - 19\n",
            "from dataclasses import dataclass\n@dataclass\nclass Mine:\n  bonus: int = 1\n  def choose(self, n): return n + self.bonus\n",
            "import enum\nclass Move(enum.IntEnum):\n  BEST = 21\ndef choose(n): return Move.BEST\n",
        ],
    );
}

#[test]
fn webassembly_and_folders_play() {
    let module = r#"(module (memory (export "memory") 1)
        (func (export "hilltop_buffer") (param i32) (result i32) i32.const 16)
        (func (export "hilltop_handle") (param $in i32) (param i32) (param $out i32) (param i32) (result i32)
          (i32.store8 (local.get $out) (i32.load8_u offset=1 (local.get $in))) i32.const 1))"#;
    let folder = game(
        "seats = 'all'",
        REFEREE,
        &[
            ("FirstDigit.wat", module),
            ("Split/bot.toml", "main = 'main.js'"),
            (
                "Split/main.js",
                "import { bonus } from './bonus.js'; function choose(n) { return n + bonus; }",
            ),
            ("Split/bonus.js", "export const bonus = 3;"),
            ("Shell/bot.toml", "run = ['sh', 'bot.sh']"),
            ("Shell/bot.sh", "echo ready; while read line; do echo thinking; echo ${#line}; done"),
        ],
    );
    let report = folder.json("play g FirstDigit.wat Split Shell");
    assert_eq!(report["matches"][0]["scores"], serde_json::json!([2, 23, 4]));
}
