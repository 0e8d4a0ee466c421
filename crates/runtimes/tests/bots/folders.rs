//! A JavaScript bot of several files.

use hilltop_engine::{Diagnostic, Entry};
use hilltop_runtimes::Runtimes;

use crate::support::{HOSTING, Tested, folder, settings, summary};

fn with_main(source: &str) -> Entry {
    folder(&[
        ("bot.toml", "main = 'src/bot.js'"),
        ("src/bot.js", source),
        (
            "src/twice.js",
            "import { one } from './deep/one.js'; export const twice = (n) => 2 * n * one;",
        ),
        ("src/deep/one.js", "export const one = 1;"),
        ("src/common.js", "exports.twice = (n) => 2 * n * require('../data.json').one;"),
        ("src/classic.js", "var twice = (n) => 2 * n;"),
        ("src/broken.js", "\nlet = = 1; export {}"),
        ("data.json", "\u{feff}{\"one\": 1, \"two\": 2}\r\n"),
    ])
}

fn error(entry: &Entry) -> Diagnostic {
    Runtimes::new(settings()).inspect(&HOSTING, entry).unwrap().diagnostics.remove(0)
}

#[test]
fn each_way_of_loading_a_file_works() {
    for head in [
        "import { twice } from './twice.js';",
        "import { twice } from './twice';",
        "import common from './common.js'; const { twice } = common;",
        "import data from '../data.json' with { type: 'json' }; const twice = (n) => data.two * n;",
        "const { twice } = await import('./twice.js');",
        "const [, { twice }] = await Promise.all(['./twice.js', './twice', './deep/one.js'].map((name) => import(name)));",
        "const { twice } = require('./common');",
        "import { twice } from './common.js';",
        "const { twice } = require('./common'); exports.a = module.exports.b = require.main === module;",
        "importScripts('classic.js');",
        "import { readFileSync } from 'node:fs'; const twice = (n) => JSON.parse(readFileSync('data.json', 'utf8')).two * n;",
        "const twice = (n) => JSON.parse(require('fs').readFileSync(require('path').join(__dirname, '../data.json'))).two * n;",
    ] {
        let entry =
            with_main(&format!("{head} onmessage = ({{ data }}) => postMessage(twice(data));"));
        let reply = Tested::on_both_engines(&entry, "1").ask("21");
        assert_eq!(summary(&reply), "42", "{head}: {reply:?}");
    }
}

#[test]
fn an_error_names_the_file_that_it_is_in() {
    let broken = error(&with_main("import './broken.js';"));
    assert!(broken.render("Mine/bot.toml", false).contains("Mine/src/broken.js:2:"), "{broken:?}");
    for name in ["./absent.js", "../../Rival/bot.js", "/etc/passwd"] {
        let missing = error(&with_main(&format!("import '{name}';")));
        assert!(missing.message.contains(&format!("folder has no file `{name}`")), "{missing:?}");
    }
}

#[test]
fn a_lone_file_that_reaches_for_another_is_told_of_folders() {
    let lone = error(&Entry::new("bot", "js", "import { f } from './util.js';"));
    assert!(lone.help.unwrap().contains("main = \"bot.js\""));
}
