//! WebAssembly bots.

use insta::assert_snapshot;

use crate::support::{Folder, fault_kinds, score};

/// A Worker Wars bot that runs `body`, and then waits.
fn module(imports: &str, body: &str) -> Folder {
    let text = format!(
        r#"(module {imports}
  (memory (export "memory") 4)
  (data (i32.const 0) "{{\"action\":\"move\",\"options\":{{\"x\":0,\"y\":0}}}}")
  (func (export "hilltop_buffer") (param i32) (result i32) (i32.const 1024))
  (func $handle (export "hilltop_handle") (param i32 i32 i32 i32) (result i32)
    {body}
    (memory.copy (local.get 2) (i32.const 0) (i32.const 41))
    (i32.const 41)))"#
    );
    Folder::with(&[("bot.wat", &text)])
}

#[test]
fn a_module_that_cannot_play_is_explained() {
    let foreign = module(r#"(import "env" "system" (func))"#, "");
    let others = ["(module)", "(module\n  (func (i32.cnst 0)))", "(module (memory 65536))"]
        .map(|text| Folder::with(&[("bot.wat", text)]));
    let messages: String = [foreign]
        .iter()
        .chain(&others)
        .map(|folder| folder.run("check workerwars bot.wat").stderr)
        .collect();
    assert_snapshot!(messages, @"
    error: it imports `system` from `env`, and only WASI is there
    --> bot.wat

    error: it does not export `memory`
    --> bot.wat
     = help: a module exports `hilltop_buffer` and `hilltop_handle`, and has no standard input; `hilltop new GAME NAME --lang c` writes one, and the manual has recipes for other languages

    error: unknown operator or unexpected token
     --> bot.wat:2:10
      |
    2 |   (func (i32.cnst 0)))
      |          ^

    error: memory minimum size of 65536 pages exceeds memory limits
    --> bot.wat
     = help: a module exports `hilltop_buffer` and `hilltop_handle`, and has no standard input; `hilltop new GAME NAME --lang c` writes one, and the manual has recipes for other languages
    ");
}

#[test]
fn the_c_starters_build_as_new_says_and_play() {
    for (game, rival) in [("workerwars", "Drunkard"), ("deepsea", "Grazer")] {
        let folder = Folder::empty();
        if folder.build_c(game, "mine", None) {
            folder.run(&format!("check {game} mine.wasm")).ok();
            let report = folder.json(&format!(
                "run {game} mine.wasm example:{rival} --rounds 3 --seed 1 --set turns=250"
            ));
            assert!(
                score(&report, "mine") > score(&report, rival) * 0.9
                    && fault_kinds(&report, "mine").is_empty(),
                "{report}"
            );
        }
    }
}

#[test]
fn a_c_bot_has_a_log_seeded_chance_and_no_files() {
    let source = r#"#include <stdio.h>
        #include "hilltop.h"
        uint32_t hilltop_handle(const char *message, uint32_t length, char *answer, uint32_t room) {
            printf("%u %d %d\n", arc4random(), !fopen("mine.c", "r"), message[length]);
            return snprintf(answer, room, "junk");
        }"#;
    let folder = Folder::empty();
    if folder.build_c("workerwars", "mine", Some(source)) {
        let first_log = |seed| {
            folder
                .run(&format!(
                    "play workerwars mine.wasm example:Sentry --set turns=1 --seed {seed}"
                ))
                .stderr
                .lines()
                .next()
                .unwrap()
                .to_owned()
        };
        assert!(
            first_log(1).ends_with(" 1 0")
                && first_log(1) == first_log(1)
                && first_log(1) != first_log(2)
        );
    }
}
