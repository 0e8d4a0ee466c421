//! What a piece of code looks like, whatever its author calls it.

use crate::language::Language;
use crate::words;

/// The start of a text shows what it is.
const MAX_LINES: usize = 400;
const COMMANDS: &str = "$ > >>> python python2 python3 pypy pypy3 pip pip3 node deno npm npx java \
                        javac gcc g++ clang cargo rustc make cd chmod sudo git curl wget ruby perl \
                        bash sh wat2wasm hilltop";
/// For each language, lines that are common in it and rare in the others. `*` is any text.
const SIGNS: &[(&str, &str)] = &[
    (
        "js",
        "function*(*{*|*function*(*)*{*|export default *|export function*|export const *|const *=*|\
         let *=*|var *=*|*=>*{*|*=*=>*(*|*(*===*)*|*onmessage*=*|*postMessage(*|*console.log(*|\
         *JSON.parse(*|*Math.random()*|#!*node*",
    ),
    (
        "py",
        "def *(*:*|from * import *|import sys*|import json*|import math*|import random*|elif *:*|\
         while True:*|for * in range(*|*sys.stdin*|*json.loads(*|*=*input()*|#!*python*",
    ),
];
/// As [`SIGNS`], but one is enough. Most of these languages share the signs of JavaScript.
const SURE_SIGNS: &[(&str, &str)] = &[
    ("wat", "(module|(module *|(module(*"),
    ("cs", "using System*;"),
    ("java", "import java*;|public class *|public final class *|public static void main*"),
    ("cpp", "#include*<iostream>|#include*<vector>|using namespace *;"),
    ("c", "#include*.h>|#include*.h\""),
    ("go", "package main|func *(*{"),
    ("rs", "fn *(*|pub fn *(*|pub extern *fn *|use std::*"),
    ("php", "<?php*"),
];

fn lines(code: &str) -> impl Iterator<Item = &str> + Clone {
    code.lines().map(str::trim).filter(|line| !line.is_empty()).take(MAX_LINES)
}

fn is_comment(line: &str) -> bool {
    ["//", "/*", "* ", "# ", ";;"].iter().any(|mark| line.starts_with(mark))
}

/// The text of the comment that `code` opens with.
pub(crate) fn opening_comment(code: &str) -> Option<&str> {
    let line = lines(code).next().filter(|line| is_comment(line))?;
    Some(line.trim_matches(['/', '*', '#', ';', ' ']))
}

/// The language that `code` shows most signs of.
pub(crate) fn language(code: &str) -> Option<Language> {
    let count = |signs: &str| {
        let is_sign = |line: &&str| signs.split('|').any(|sign| fits(line, sign));
        lines(code).filter(|line| !is_comment(line)).filter(is_sign).count()
    };
    let sure = SURE_SIGNS.iter().find(|(_, signs)| count(signs) > 0).map(|&(name, _)| name);
    let likeliest = || {
        let counts = SIGNS.iter().map(|&(name, signs)| (count(signs), name));
        counts.filter(|&(count, _)| count > 0).max().map(|(_, name)| name)
    };
    Language::named(sure.or_else(likeliest)?)
}

/// Whether all of `line` fits `pattern`, in which `*` is any text.
fn fits(line: &str, pattern: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return line == pattern };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inside = line.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    middle.split('*').fold(inside, |rest, part| Some(rest?.split_once(part)?.1)).is_some()
}

/// Whether `code` is a terminal's commands, with or without their output.
pub(crate) fn is_commands(code: &str) -> bool {
    let is_command = |line: &str| {
        let (program, rest) = line.split_once(' ').unwrap_or((line, ""));
        program.starts_with("./") || words::is_in(COMMANDS, program) && !rest.starts_with('=')
    };
    lines(code).find(|line| !line.starts_with("# ")).is_some_and(is_command)
}

/// Whether `code` is JSON or a stack trace, which have the punctuation of a program.
pub(crate) fn is_output(code: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(code).into_iter::<serde::de::IgnoredAny>();
    let is_trace = |line| fits(line, "Traceback (*") || fits(line, "at *:*:*");
    values.all(|value| value.is_ok()) || lines(code).take(3).any(is_trace)
}

/// Whether `code` is a table, a log, a drawing or prose: few of its lines could be statements.
pub(crate) fn is_text(code: &str) -> bool {
    let lines = lines(code).filter(|line| !is_comment(line));
    let statements = lines.clone().filter(|line| is_statement(line)).count();
    statements * 5 < lines.count()
}

fn is_statement(line: &str) -> bool {
    let line = line.split("//").next().unwrap_or(line).trim_end();
    let is_call = line.match_indices('(').any(|(at, _)| line[..at].ends_with(char::is_alphabetic));
    let is_row = line.starts_with(|c: char| c.is_ascii_digit() || "|+-=".contains(c));
    // A bare word may be an instruction, as in "Start: Move".
    let is_word = line.split(':').all(|part| {
        !part.trim().is_empty() && part.trim().chars().all(|c| c.is_alphabetic() || c == '_')
    });
    let has_operator =
        [" = ", " == ", " &&"].iter().any(|it| line.contains(it)) || fits(line, "*=*=>*");
    !is_row && (is_call || is_word || has_operator || line.ends_with([';', '{', '}']))
}

/// Whether `code` drives a web page, as a viewer or a test bench in a stack snippet does.
pub(crate) fn is_page_script(code: &str) -> bool {
    ["document.get", "document.query", "document.body", "document.create", "document.write"]
        .iter()
        .any(|call| code.contains(call))
}
