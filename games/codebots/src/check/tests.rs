use insta::assert_snapshot;

use super::check;
use crate::edition::Edition::{self, Classic, Standard};
use crate::language::load;

const CLEAN: &str = "Start:Move\nBotAt(Add(D,1)):Copy(Line(20),OLine(E))\nCopy(-1,C)\n";

fn rendered(source: &str, edition: Edition) -> String {
    let shown: Vec<_> = check(source.as_bytes(), edition)
        .iter()
        .map(|found| found.render("a.bot", false))
        .collect();
    shown.join("\n\n")
}

/// One line for each diagnostic: its place, its message and its help.
fn brief(source: &str) -> String {
    let lines = check(source.as_bytes(), Standard).into_iter().map(|found| {
        let (line, column) = found.position().unwrap_or_default();
        let help = found.help.as_ref().map(|help| format!(" [{help}]")).unwrap_or_default();
        format!("{line}:{column} {:?}: {}{help}\n", found.severity, found.message)
    });
    lines.collect()
}

#[test]
fn files_as_people_save_them_load_as_the_clean_one() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        CLEAN.to_uppercase(),
        CLEAN.to_lowercase(),
        CLEAN.replace(',', " ,\t").replace(':', "\u{a0}: ").replace("Move", "Mo\u{200b}ve\u{feff}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n \t\n"),
        CLEAN.replace('\n', " // note: «ça» (va\n"),
        CLEAN.trim_end().into(),
        format!("\u{feff}{CLEAN}"),
        format!("```\n{CLEAN}```\n"),
        format!("\n~~~ lang-none\n{CLEAN}  ~~~"),
    ];
    let forms = texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]);
    for form in forms {
        for edition in Edition::ALL {
            let loaded = load(&form, edition);
            assert_eq!(loaded.diagnostics, [], "{}", String::from_utf8_lossy(&form));
            assert_eq!(loaded.program.unwrap(), load(CLEAN.as_bytes(), edition).program.unwrap());
        }
    }
}

#[test]
fn a_comment_line_takes_a_number_in_classic_alone() {
    let source = "// title: Equals(A,1):Move\nStart:Move";
    assert_eq!(
        Edition::ALL.map(|edition| load(source.as_bytes(), edition).program.unwrap().start),
        [0, 1]
    );
    assert_eq!(rendered(source, Standard), "");
    assert_snapshot!(rendered(source, Classic), @"
    warning: in `classic`, a comment-only line takes a line number and does nothing
     --> a.bot:1:1
      |
    1 | // title: Equals(A,1):Move
      | ^^^^^^^^^^^^^^^^^^^^^^^^^^
      |
      = help: put the comment after some code to keep the numbering of `standard`
    ");
}

#[test]
fn every_error_is_shown_with_a_caret() {
    assert_snapshot!(rendered("Start: Mvoe\n\nBotAt( D ): Copy(Lien(1), OLine(F))", Standard), @"
    error: unknown name `Mvoe`
     --> a.bot:1:8
      |
    1 | Start: Mvoe
      |        ^^^^
      |
      = help: did you mean `Move`?

    error: unknown name `Lien`
     --> a.bot:3:18
      |
    3 | BotAt( D ): Copy(Lien(1), OLine(F))
      |                  ^^^^
      |
      = help: did you mean `Line`?

    error: unknown name `F`
     --> a.bot:3:33
      |
    3 | BotAt( D ): Copy(Lien(1), OLine(F))
      |                                 ^
      |
      = help: these may stand here: A, B, C, D, E, This, Add, Sub, Mult, Div, Mod, OVar
    ");
}

#[test]
fn syntax_errors() {
    let lines = [
        "Start:Copy(1,A",
        "Copy(1,A))",
        "Copy(1,,A)",
        "Copy(1;A)",
        "BotAt(D):Move:Move",
        ":Move",
        "BotAt(D):",
        "Move;",
        "Copy(−1,C)",
        "```",
        "# title",
        "Copy(2147483648,A)",
        "Copy(1(2),A)",
        "Copy(-,A)",
    ];
    assert_snapshot!(brief(&lines.join("\n")), @"
    1:11 Error: this `(` is never closed
    2:10 Error: this `)` closes nothing
    3:8 Error: expected a name or a number, found `,`
    4:7 Error: expected `,` or `)`, found `;`
    5:14 Error: a line has at most one `:` [write `Condition: Action`, or an action alone]
    6:1 Error: this `:` has no condition before it [write `Condition: Action`, or an action alone]
    7:9 Error: this `:` has no action after it [write `Condition: Action`, or an action alone]
    8:5 Error: expected `:` or the end of the line, found `;`
    9:6 Error: expected a name or a number, found `−` (U+2212)
    10:1 Error: expected a name or a number, found ```
    11:1 Error: expected a name or a number, found `#`
    12:6 Error: 2147483648 does not fit in 32 bits
    13:6 Error: the number 1 takes no operands
    14:7 Error: expected a name or a number, found `,`
    ");
}

#[test]
fn operand_counts() {
    let lines = [
        "Start:Move()",
        "Copy(1)",
        "Copy(Line(1,2),Line)",
        "All():Flag",
        "If(Start,Line(0),Line(1),Lin(2))",
        "Copy(A(1),B)",
    ];
    assert_snapshot!(brief(&lines.join("\n")), @"
    1:7 Error: `Move` takes no operands and no brackets [write `Move`]
    2:1 Error: `Copy` takes 2 operands, but has 1 [write `Copy(from, to)`]
    3:6 Error: `Line` takes 1 operand, but has 2 [write `Line(n)`]
    3:16 Error: `Line` takes 1 operand, but has 0 [write `Line(n)`]
    4:1 Error: `All` takes at least 1 operand, but has 0 [write `All(condition, ...)`]
    5:1 Error: `If` takes 3 operands, but has 4 [write `If(condition, line, line)`]
    5:26 Error: unknown name `Lin` [did you mean `Line`?]
    6:6 Error: `A` takes no operands and no brackets [write `A`]
    ");
}

#[test]
fn type_errors() {
    let lines = [
        "Start:Copy(Line(0),A)",
        "Copy(1,Line(0))",
        "Copy(Line(0),Cond(1))",
        "Copy(1,2)",
        "Copy(1,This)",
        "Copy(Type(0),Type(1))",
        "Modified(1):Flag",
        "Modified(Type(1)):Flag",
        "Copy(OVar(OVar(A)),B)",
        "If(A,Move,Cond(1))",
        "Move:Flag",
        "BotAt(D)",
        "Copy(Flag,OLine(Line(1)))",
        "Equals(Cond(0),Start):Flag",
    ];
    assert_snapshot!(brief(&lines.join("\n")), @"
    1:12 Error: cannot copy a line to a variable [numbers go to variables, lines to lines, and conditions to conditions]
    2:6 Error: cannot copy a number to a line [numbers go to variables, lines to lines, and conditions to conditions]
    3:6 Error: cannot copy a line to a condition [numbers go to variables, lines to lines, and conditions to conditions]
    4:8 Error: expected a variable, `Line(n)` or `Cond(n)`, found a number
    5:8 Error: expected a variable, `Line(n)` or `Cond(n)`, found a number
    6:6 Error: expected a number, `Line(n)` or `Cond(n)`, found a type
    6:14 Error: expected a variable, `Line(n)` or `Cond(n)`, found a type
    7:10 Error: expected a variable, `Line(n)` or `Cond(n)`, found a number
    8:10 Error: expected a variable, `Line(n)` or `Cond(n)`, found a type
    9:11 Error: expected a variable from A to E, found the opponent's variable
    10:4 Error: expected a condition, found a variable
    10:6 Error: expected `Line(n)` or `OLine(n)`, found an action [put the action on a line of its own, and name it with `Line(n)`]
    10:11 Error: expected `Line(n)` or `OLine(n)`, found a condition
    11:1 Error: expected a condition, found an action
    12:1 Error: expected an action, found a condition [a condition needs an action after it, as in `Start: Move`]
    13:6 Error: expected a number, `Line(n)` or `Cond(n)`, found an action [put the action on a line of its own, and name it with `Line(n)`]
    13:17 Error: expected a number, found a line
    14:16 Error: expected a number, `Line(n)`, `Cond(n)` or a type, found a condition [put the condition on a line of its own, and name it with `Cond(n)`]
    ");
}

#[test]
fn exactly_one_start() {
    let sources = ["", "// only this", "Move", "Any(Start):Move", "Start:Move\n\nstart:Flag"];
    assert_snapshot!(sources.map(brief).concat(), @"
    1:1 Error: the file holds no code, so no line has the condition `Start` [exactly one line must, as in `Start: Move`]
    1:1 Error: the file holds no code, so no line has the condition `Start` [exactly one line must, as in `Start: Move`]
    1:1 Error: no line has the condition `Start` [exactly one line must, as in `Start: Move`]
    1:1 Error: no line has the condition `Start` [exactly one line must, as in `Start: Move`]
    3:1 Error: a second line has the condition `Start` [only one may, and line 1 of the file already does]
    ");
}

#[test]
fn limits_are_exact() {
    let lines = |count: usize| format!("Start:Flag{}", "\nMove".repeat(count - 1));
    let characters = |count: usize| format!("Start:Flag//{}", "é".repeat(count - 12));
    let nesting = |depth: usize| {
        format!("Start:Flag\n{}Start{}:Move", "Any(".repeat(depth), ")".repeat(depth))
    };
    let bytes = |count: usize| format!("Start:Flag{}", "\n".repeat(count - 10));
    assert_eq!(
        [lines(24), characters(2000), nesting(64), bytes(65_536)]
            .map(|source| brief(&source))
            .concat(),
        ""
    );
    assert_snapshot!([lines(25), characters(2001), nesting(65), bytes(65_537)].map(|source| brief(&source)).concat(), @"
    25:1 Error: a program has at most 24 lines; this has 25 [blank lines and comments do not count]
    1:2001 Error: this line has 2001 characters; the limit is 2000
    2:260 Error: brackets are nested more than 64 deep
    0:0 Error: the file has 65537 bytes; the limit is 64 KiB
    ");
}

#[test]
fn suspicious_numbers_are_reported() {
    assert_snapshot!(brief("Start:Copy(-1,C)\nCopy(-1,D)\nCopy(24,A)\nCopy(23,A)\nCopy(Add(1 2),A)"), @"
    2:6 Lint: -1 is outside 0..23 [it wraps to 23 when stored or used as a line, but no variable ever equals it]
    3:6 Lint: 24 is outside 0..23 [it wraps to 0 when stored or used as a line, but no variable ever equals it]
    5:10 Warning: spaces are ignored, so this is 12 [operands are separated by commas]
    ");
}

#[test]
fn conditions_after_an_always_true_one_are_unreachable() {
    for sure in [
        "Equals(A,A)",
        "Not(Equals(1,2))",
        "Any(BotAt(D),Not(BotAt(D)))",
        "Equals(Line(E),Line(E))",
        "Not(Start)",
    ] {
        let found = check(
            format!("BotAt(0):Move\nStart:Flag\nBotAt(1):Move\n{sure}:Move\nMove").as_bytes(),
            Standard,
        );
        let found: Vec<_> =
            found.iter().map(|lint| (lint.position(), lint.message.as_str())).collect();
        assert_eq!(found, [(Some((1, 1)), "this condition is never reached")], "{sure}");
    }
    assert_eq!(brief("Start:Flag\nEquals(OVar(A),OVar(A)):Move\nBotAt(1):Move"), "");
}

#[test]
fn constructs_on_which_the_editions_differ() {
    let lines = [
        "Start:flag",
        "None(BotAt(0)):Move",
        "Equals(OType(1),1):Move",
        "Modified(OLine(1)):Move",
        "If(Modified(A),Line(0),OLine(1))",
        "Modified(B):If(Cond(5),Line(0),Line(1))",
        "If(Modified(OVar(A)),Line(0),Line(1))",
    ];
    assert_snapshot!(brief(&lines.join("\n")), @"
    1:7 Lint: the editions differ on flags not spelled `Flag` [in `classic`, they are unequal to `Flag` and to padding]
    2:1 Lint: the editions differ on `None` [in `classic`, it is never true; `Not(Any(...))` works in both]
    3:8 Lint: the editions differ on types [in `classic`, all but `Type` give the whole text, and each entry's flags are a type]
    4:1 Lint: the editions differ on `Modified(OLine(n))` [in `classic`, it tells whether that line's condition has been replaced]
    5:4 Lint: the editions differ on `Modified` inside `If` [in `classic`, it is false for the bot's own places]
    5:24 Lint: the editions differ on `OLine` as a branch of `If` [in `classic`, it runs the bot's own line]
    6:16 Lint: the editions differ on `Modified` reached from an `If` [in `classic`, it is false for the bot's own places, through a reference too]
    ");
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default()
    })]

    #[test]
    fn any_input_loads_or_has_an_error(
        source in "(Start:|Copy|If|Not|All|Line|OCond|OVar|Modified|Equals|Add|Type|A|-1|99|[(,):\n é\u{200b}\x1b-]|//|```){0,30}"
    ) {
        let loaded = load(source.as_bytes(), Classic);
        assert_eq!(loaded.program.is_none(), rendered(&source, Classic).contains("error: "));
    }
}
