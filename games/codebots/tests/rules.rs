//! The rules, as tables of programs and the values that they reach.

use hilltop_codebots::GAME;
use serde_json::{Value, json};

/// Plays `me` facing east, and then `opponent`, if any, with an offset of 10 in the cell ahead.
/// Gives the states of the bots in `standard` and in `classic`.
fn play(me: &str, opponent: Option<&str>, turns: u32) -> [Value; 2] {
    let mut bots = vec![json!({"program": "Me", "x": 1, "y": 1, "d": 1})];
    bots.extend(opponent.map(|_| json!({"program": "Foe", "x": 2, "y": 1, "offset": 10})));
    let file = json!({
        "name": "rule", "editions": ["standard", "classic"], "width": 4, "height": 4, "turns": turns, "e_seed": 1,
        "programs": {"Me": me.replace(" / ", "\n"), "Foe": opponent.unwrap_or("Start:Flag").replace(" / ", "\n")},
        "bots": bots, "checks": [{"turn": turns}],
    });
    let scenarios =
        GAME.scenario_reader().unwrap()(file.to_string().as_bytes(), &mut |_| unreachable!())
            .unwrap();
    let mut verdicts = scenarios[0].play().into_iter();
    [(); 2].map(|()| json!(verdicts.next().unwrap())["checks"][0]["bots"].take())
}

fn variable_a(me: &str, opponent: Option<&str>, turns: u32) -> [u64; 2] {
    play(me, opponent, turns).map(|bots| bots[0]["vars"][0].as_u64().unwrap())
}

/// Whether `condition` fires on the second turn, in each edition.
fn fires(condition: &str, opponent: Option<&str>) -> [bool; 2] {
    let me = format!(
        "Start:Copy(19,C) / {condition}:Copy(1,A) / Equals(1,2):Copy(2,B) / Equals(1,3):flag"
    );
    variable_a(&me, opponent, 2).map(|a| a == 1)
}

#[test]
fn arithmetic_wraps_and_literals_keep_their_value() {
    for (number, expected) in [
        ("Sub(3,5)", 22),
        ("Add(23,23,23)", 21),
        ("Add(30)", 6),
        ("Mult(23,23,23,23,23,23,23)", 23),
        ("Div(100,2)", 2),
        ("Div(-7,2)", 21),
        ("Mod(-7,4)", 21),
        ("Mod(13,24)", 13),
        ("Div(5,0)", 0),
        ("Mod(5,0)", 0),
        ("Div(Add(20,10),2)", 3),
        ("Div(-2147483648,-1)", 8),
        ("-5", 19),
        ("This", 1),
        ("E", 22),
    ] {
        assert_eq!(
            variable_a(&format!("Start:Copy(9,A) / Copy({number},A)"), None, 2),
            [expected; 2],
            "{number}"
        );
    }
}

#[test]
fn a_missing_opponent_fails_the_whole_condition_once_it_is_needed() {
    for (condition, expected) in [
        ("Not(Equals(OVar(A),5))", false),
        ("Any(Equals(1,1),Equals(OVar(A),5))", true),
        ("Any(Equals(OVar(A),5),Equals(1,1))", false),
        ("Not(All(Equals(1,2),Equals(OVar(A),5)))", true),
        ("Not(BotAt(OVar(A)))", true),
        ("Equals(Div(OVar(A),B),0)", true),
        ("Equals(Mult(OVar(A),0),0)", false),
        ("Not(Equals(1,OLine(0)))", false),
    ] {
        assert_eq!(fires(condition, None), [expected; 2], "{condition}");
    }
}

#[test]
fn the_editions_differ_where_the_manual_says() {
    let foe = Some("Start:Copy(Line(0),Line(10))");
    for (condition, expected) in [
        ("None(Equals(1,2))", [true, false]),
        ("Equals(Type(2),OType(0))", [true, false]),
        ("Equals(Type(20),OType(1))", [true, false]),
        ("Equals(CondType(2),CondType(3))", [true, false]),
        ("Modified(OLine(0))", [true, false]),
        ("Equals(Line(3),Line(20))", [true, false]),
        ("Equals(Type(0),Type(2))", [true, true]),
        ("Equals(Line(20),OLine(1))", [false, false]),
    ] {
        assert_eq!(fires(condition, foe), expected, "{condition}");
    }
    assert_eq!(fires("Modified(OLine(0))", Some("Start:Copy(Cond(0),Cond(10))")), [false, true]);
    let marks = "Start:Copy(1,B) / If(Modified(B),Line(2),Line(3)) / Copy(1,A) / Copy(2,A)";
    assert_eq!(variable_a(marks, None, 2), [1, 2]);
    let borrowed = "Start:Flag / If(Equals(1,1),OLine(14),Line(0))";
    assert_eq!(variable_a(borrowed, Some("Start:Copy(This,A)"), 2), [14, 0]);
}

#[test]
fn the_offset_shifts_the_opponents_lines_and_counter() {
    let foe = Some("Start:Flag");
    assert_eq!(variable_a("Start:Flag / Copy(OVar(C),A)", foe, 2), [15, 15]);
    for bots in play("Start:Flag / Copy(5,OVar(C))", foe, 2) {
        assert_eq!(bots[1]["vars"][2], 16);
    }
    for bots in play("Start:Flag / Copy(Line(0),OLine(20))", foe, 2) {
        assert_eq!(
            bots[1]["changed"],
            json!({"6": {"cond": "", "action": "flag", "flag_owner": "Me"}})
        );
    }
}

#[test]
fn a_turn_may_follow_64_references_but_not_65() {
    let references = |count| format!("Not(Any({}))", vec!["Cond(20)"; count].join(","));
    assert_eq!(fires(&references(64), None), [true; 2]);
    assert_eq!(fires(&references(65), None), [false; 2]);
    // The scan and the action share the allowance.
    for (in_if, expected) in [(24, 1), (25, 0)] {
        let me = format!(
            "Start:Flag / {}:If({},Line(2),Line(2)) / Copy(1,A)",
            references(40),
            references(in_if)
        );
        assert_eq!(variable_a(&me, None, 2), [expected; 2]);
    }
}

#[test]
fn cycles_end() {
    assert_eq!(
        variable_a("Start:Flag / Cond(1):Flag / Equals(A,A):Copy(Add(A,1),A)", None, 4),
        [3; 2]
    );
    assert_eq!(
        variable_a("Start:Flag / If(Equals(1,1),Line(1),Line(1)) / Copy(7,A)", None, 3),
        [7; 2]
    );
}

#[test]
fn a_bot_moves_round_the_edge_unless_it_is_blocked() {
    let me = "Start:Move / Equals(A,A):Move";
    assert_eq!(play(me, None, 3)[0][0]["x"], 0);
    assert_eq!(play(me, Some("Start:Flag"), 3)[0][0]["x"], 1);
}

#[test]
fn a_plurality_of_flags_wins_the_point_and_a_tie_does_not() {
    let foe = format!("Start:Flag{}", " / Copy(A,A)".repeat(23));
    let me = "Start:Copy(Line(20),OLine(1)) / Copy(Line(20),OLine(2))";
    let majority = |turns| play(me, Some(&foe), turns)[0][1]["majority"].take();
    assert_eq!([majority(0), majority(1), majority(2)], [json!("Foe"), Value::Null, json!("Me")]);
}
