//! The rules, played by scripted bots. A test named `rule_N` is for rule N of the 2011 article.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use hilltop_engine::{
    Bot, Entry, Fault, FaultKind, HostError, Match, MatchSpec, Outcome, Players, Progress, Reply,
    Request, Rules, Seed,
};
use serde_json::{Value, json};

use crate::GAME;
use crate::field::{Cell, Field};
use crate::match_state::MatchState;

const NAMES: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];

type Inbox = Rc<RefCell<Vec<Value>>>;

/// Gives its replies in order, and then waits.
struct Scripted(VecDeque<Reply>, Inbox);

impl Bot for Scripted {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        assert_eq!(request.allowance, Duration::from_secs(2));
        let messages = request.notices.iter().map(String::as_bytes).chain(request.question);
        self.1
            .borrow_mut()
            .extend(messages.map(|message| serde_json::from_slice::<Value>(message).unwrap()));
        Ok(request.question.map(|_| self.0.pop_front().unwrap_or_else(wait)).unwrap_or_default())
    }
}

fn order(action: &str, x: i32, y: i32, direction: Value) -> Reply {
    Reply::answered(
        json!({"action": action, "options": {"x": x, "y": y}, "direction": direction}).to_string(),
    )
}

fn step(x: i32, y: i32) -> Reply {
    order("move", x, y, Value::Null)
}

fn shoot(x: i32, y: i32) -> Reply {
    order("shoot", x, y, Value::Null)
}

fn wait() -> Reply {
    step(0, 0)
}

fn fail(kind: FaultKind) -> Reply {
    Reply::failed(Fault::new(kind, "scripted"))
}

fn seat(scripts: Vec<Vec<Reply>>) -> (Players, Vec<Inbox>) {
    let inboxes: Vec<Inbox> = scripts.iter().map(|_| Inbox::default()).collect();
    let bots = scripts
        .into_iter()
        .zip(&inboxes)
        .map(|(script, inbox)| Box::new(Scripted(script.into(), inbox.clone())) as _);
    (Players::new(inboxes.len(), bots.collect()), inboxes)
}

fn finish(position: &mut dyn Match, players: &mut Players) -> Outcome {
    loop {
        if let Progress::Over(outcome) = position.step(players).unwrap() {
            return outcome;
        }
    }
}

struct Played {
    field: Field,
    outcome: Outcome,
    inboxes: Vec<Inbox>,
}

/// A bot's cell, its life and shield, and its script.
type Placed = ((i32, i32), (u8, u8), Vec<Reply>);

fn play<const N: usize>(turns: u32, bots: [Placed; N]) -> Played {
    let mut field = Field::new(NAMES.into_iter().take(N));
    for (fighter, &((x, y), (life, shield), _)) in field.fighters.iter_mut().zip(&bots) {
        (fighter.cell, fighter.life, fighter.shield) = (Cell { x, y }, life, shield);
    }
    let (mut players, inboxes) = seat(bots.into_iter().map(|(.., script)| script).collect());
    let mut state = MatchState::new(field, 0, turns);
    let outcome = finish(&mut state, &mut players);
    Played { field: state.field, outcome, inboxes }
}

const FULL: (u8, u8) = (10, 2);

/// One turn of a bot on (2, 2), facing down, with another on `foe`.
fn one_turn(foe: (i32, i32), script: Vec<Reply>) -> Played {
    play(1, [((2, 2), FULL, script), (foe, FULL, vec![])])
}

impl Played {
    fn received(&self, seat: usize, call: &str) -> Vec<Value> {
        let inbox = self.inboxes[seat].borrow();
        inbox
            .iter()
            .filter(|message| message["call"] == call)
            .map(|message| message["arguments"].clone())
            .collect()
    }

    /// The action points that the first bot had at each question.
    fn points(&self) -> Vec<u64> {
        self.received(0, "callback")
            .iter()
            .map(|state| state["player"]["ap"].as_u64().unwrap())
            .collect()
    }

    fn health(&self, seat: usize) -> (u8, u8) {
        (self.field.fighters[seat].life, self.field.fighters[seat].shield)
    }

    fn scores(&self) -> Vec<f64> {
        self.outcome.scores.iter().map(|score| score.0).collect()
    }

    fn faults(&self) -> u64 {
        self.outcome.faults[0].total()
    }
}

/// A whole match through the game's own set-up. Gives the turns in which each seat was asked.
fn turns_taken(sizes: &[usize], settings: &[(&str, &str)]) -> Vec<Vec<u64>> {
    let rules = Rules::new(GAME.info(), None, settings).unwrap();
    let seats = sizes
        .iter()
        .zip(NAMES)
        .map(|(&size, name)| Entry::new(name, "js", vec![b' '; size]))
        .collect();
    let mut position = GAME.start(&MatchSpec::new(rules, Seed::new(""), seats), &[]).unwrap();
    let (mut players, inboxes) = seat(vec![vec![]; sizes.len()]);
    finish(&mut *position, &mut players);
    let turns = |inbox: &Inbox| {
        inbox
            .borrow()
            .iter()
            .step_by(4)
            .map(|state| state["arguments"]["turn"].as_u64().unwrap())
            .collect()
    };
    inboxes.iter().map(turns).collect()
}

#[test]
fn rule_1_two_or_more_bots_take_turns() {
    assert_eq!(
        turns_taken(&[1; 3], &[("players", "3"), ("turns", "7")]),
        [vec![0, 3, 6], vec![1, 4], vec![2, 5]]
    );
}

#[test]
fn rule_2_a_bot_is_sent_its_state_and_returns_an_action() {
    let played = play(1, [((1, 1), (7, 1), vec![step(1, 2)]), ((2, 3), FULL, vec![])]);
    let state = &played.received(0, "callback")[0];
    assert_eq!(
        state["player"],
        json!({"name": "a", "x": 1, "y": 1, "direction": 2, "life": 7, "shield": 1, "ap": 4})
    );
    assert_eq!((&state["turn"], &state["size"]), (&json!(0), &json!(10)));
    assert_eq!(played.field.fighters[0].cell, Cell { x: 1, y: 2 });
}

#[test]
fn rule_3_a_turn_has_four_action_points() {
    assert_eq!(one_turn((8, 8), vec![]).points(), [4, 3, 2, 1]);
    assert_eq!(one_turn((8, 8), vec![step(2, 3), shoot(5, 5)]).points(), [4, 3, 1]);
}

#[test]
fn rule_4_a_bot_sees_the_block_round_it_and_a_cone() {
    let mut fighter = Field::new(["a"]).fighters.remove(0);
    (fighter.cell, fighter.direction) = (Cell { x: 2, y: 4 }, 1);
    let row = |y| {
        (0..10).map(|x| if fighter.sees(Cell { x, y }) { '#' } else { '.' }).collect::<String>()
    };
    let cone = [
        "......##..",
        ".....###..",
        "....####..",
        ".#######..",
        ".#######..",
        ".#######..",
        "....####..",
        ".....###..",
        "......##..",
        ".......#..",
    ];
    assert_eq!((0..10).map(row).collect::<Vec<_>>(), cone);
}

#[test]
fn rule_4_what_is_seen_is_listed_row_by_row_without_empty_cells() {
    let played = play(
        1,
        [
            ((1, 1), FULL, vec![]),
            ((1, 3), (9, 0), vec![]),
            ((1, 4), FULL, vec![]),
            ((1, 7), FULL, vec![]),
        ],
    );
    let fow = played.received(0, "callback")[0]["fow"].take();
    let cells: Vec<_> =
        fow.as_array().unwrap().iter().map(|cell| format!("{}{}", cell["x"], cell["y"])).collect();
    assert_eq!(cells.join(" "), "00 10 20 01 11 02 03 13 04 14 05 06");
    assert_eq!(fow[0], json!({"x": 0, "y": 0, "object": "wall"}));
    assert_eq!(fow[7]["object"], json!({"name": "b", "direction": 0, "life": 9, "shield": 0}));
}

#[test]
fn rule_5_a_move_is_one_step_and_any_other_target_is_no_fault() {
    for (target, moves) in [
        ((2, 1), true),
        ((3, 2), true),
        ((2, 3), true),
        ((1, 2), true),
        ((3, 3), false),
        ((2, 4), false),
        ((2, 2), false),
        ((i32::MIN, i32::MAX), false),
    ] {
        let played = one_turn((8, 8), vec![step(target.0, target.1)]);
        let (x, y) = if moves { target } else { (2, 2) };
        assert_eq!(
            (played.field.fighters[0].cell, played.points()[1], played.faults()),
            (Cell { x, y }, 3, 0)
        );
    }
}

#[test]
fn rule_5_a_shot_reaches_five_cells_seen_or_not() {
    for ((x, y), health) in [((7, 7), (10, 0)), ((7, 1), (10, 0)), ((8, 2), FULL), ((2, 8), FULL)] {
        let played = one_turn((x, y), vec![shoot(x, y)]);
        assert_eq!((played.health(1), played.points()[1], played.faults()), (health, 2, 0));
    }
}

#[test]
fn rule_5_a_shot_takes_two_from_the_shield_first_and_passes_other_bots() {
    for (before, after) in
        [((10, 2), (10, 0)), ((10, 1), (9, 0)), ((10, 0), (8, 0)), ((1, 0), (0, 0))]
    {
        let played = play(
            1,
            [((2, 2), FULL, vec![shoot(2, 5)]), ((2, 5), before, vec![]), ((2, 3), FULL, vec![])],
        );
        assert_eq!((played.health(1), played.health(2)), (after, FULL));
    }
}

#[test]
fn rule_5_a_bot_can_shoot_itself() {
    let played = play(9, [((2, 2), (2, 0), vec![shoot(2, 2)]), ((8, 8), FULL, vec![])]);
    assert_eq!((played.scores(), played.points()), (vec![0.0, 1.0], vec![4]));
}

#[test]
fn rule_6_no_reply_or_an_exception_costs_the_rest_of_the_turn() {
    for kind in [
        FaultKind::NoReply,
        FaultKind::Timeout,
        FaultKind::Exception,
        FaultKind::Crash,
        FaultKind::OutOfMemory,
    ] {
        let played = one_turn((8, 8), vec![wait(), fail(kind)]);
        assert_eq!((played.points(), played.outcome.faults[0].counts[&kind]), (vec![4, 3], 1));
    }
}

#[test]
fn rule_6_after_three_lost_turns_in_a_row_a_bot_is_not_asked_but_stays() {
    let lost = || fail(FaultKind::NoReply);
    let script =
        vec![lost(), lost(), wait(), wait(), wait(), wait(), lost(), lost(), wait(), lost()];
    let played = play(40, [((2, 2), FULL, script), ((8, 8), FULL, vec![])]);
    assert_eq!((played.points().len(), played.faults(), played.scores()), (10, 5, vec![0.5, 0.5]));
}

#[test]
fn rule_6_a_shot_with_one_point_left_is_not_performed() {
    let played = one_turn((2, 4), vec![wait(), wait(), wait(), order("shoot", 2, 4, json!(1))]);
    assert_eq!(
        (played.health(1), played.field.fighters[0].direction, played.faults()),
        (FULL, 2, 0)
    );
}

#[test]
fn rule_6_an_unknown_or_malformed_reply_is_a_fault_that_costs_one() {
    for reply in [
        r#"{"action": "jump", "options": {"x": 2, "y": 3}, "direction": 1}"#,
        "junk",
        "",
        "null",
        "[1]",
        r#"{"action": "move"}"#,
        r#"{"action": "shoot", "options": {"x": 2.5, "y": 3}}"#,
        r#"{"action": "move", "options": {"x": null, "y": 3}}"#,
        r#"{"action": "move", "options": {"x": "2", "y": "3"}}"#,
        &"[".repeat(10_000),
    ] {
        let played = one_turn((8, 8), vec![Reply::answered(reply)]);
        assert_eq!(
            (played.points(), played.faults(), played.field.fighters[0].direction),
            (vec![4, 3, 2, 1], 1, 2),
            "{reply}"
        );
    }
}

#[test]
fn rule_6_walls_and_bots_block_a_move() {
    let played =
        play(1, [((1, 1), FULL, vec![step(0, 1), step(1, 0), step(2, 1)]), ((2, 1), FULL, vec![])]);
    assert_eq!(
        (played.field.fighters[0].cell, played.received(0, "onAfterMove")),
        (Cell { x: 1, y: 1 }, vec![])
    );
}

#[test]
fn rule_6_a_bot_may_turn_after_each_action() {
    for (direction, facing) in [
        (json!(0), 0),
        (json!(3), 3),
        (json!(4), 2),
        (json!(-1), 2),
        (json!(1.5), 2),
        (json!("up"), 2),
    ] {
        for action in ["move", "shoot"] {
            let played = one_turn((8, 8), vec![order(action, 5, 5, direction.clone())]);
            assert_eq!((played.field.fighters[0].direction, played.faults()), (facing, 0));
        }
    }
}

#[test]
fn rule_7_the_first_seat_opens_or_else_the_smallest_source() {
    let order = |first| {
        turns_taken(&[9, 5, 5], &[("players", "3"), ("turns", "3"), ("first", first)]).concat()
    };
    assert_eq!([order("seat"), order("smallest")], [[0, 1, 2], [2, 0, 1]]);
}

#[test]
fn rule_8_shields_gain_one_after_each_round_up_to_two() {
    let after = |turns| {
        play(
            turns,
            [((2, 2), FULL, vec![shoot(2, 3)]), ((2, 3), FULL, vec![]), ((8, 8), FULL, vec![])],
        )
        .health(1)
    };
    assert_eq!([1, 2, 3, 5, 6, 9].map(after), [(10, 0), (10, 0), (10, 1), (10, 1), FULL, FULL]);
    assert_eq!(
        Field::new(["a"]).fighters.iter().map(|fighter| (fighter.life, fighter.shield)).next(),
        Some(FULL)
    );
}

#[test]
fn rule_9_the_field_is_ten_by_ten_with_a_wall_all_round() {
    let cells = (0..10).flat_map(|y| (0..10).map(move |x| Cell { x, y }));
    let open: Vec<_> = cells.filter(|cell| !cell.is_wall()).collect();
    assert_eq!((open.len(), open[0], open[63]), (64, Cell { x: 1, y: 1 }, Cell { x: 8, y: 8 }));
}

#[test]
fn rule_10_seats_and_facings() {
    let seats: Vec<_> = Field::new(NAMES)
        .fighters
        .iter()
        .map(|bot| (bot.cell.x, bot.cell.y, bot.direction))
        .collect();
    assert_eq!(
        seats,
        [(1, 1, 2), (8, 8, 0), (8, 1, 2), (1, 8, 0), (4, 1, 2), (5, 8, 0), (8, 4, 2), (1, 5, 0)]
    );
}

#[test]
fn rule_11_a_match_ends_after_500_turns_in_all() {
    assert_eq!(turns_taken(&[1, 1], &[]).iter().map(Vec::len).collect::<Vec<_>>(), [250, 250]);
}

#[test]
fn rule_12_each_event_reaches_its_bot() {
    let script = vec![order("move", 2, 3, json!(1)), shoot(4, 4), wait(), shoot(5, 5), shoot(4, 4)];
    let played = play(9, [((2, 2), FULL, script), ((4, 4), (2, 1), vec![])]);
    assert_eq!(played.received(0, "onAfterMove"), [json!({"x": 2, "y": 3, "direction": 1})]);
    assert_eq!(played.received(0, "onHit"), vec![json!({"target": "b", "x": 4, "y": 4}); 2]);
    assert_eq!(played.received(0, "onKill"), [json!({"target": "b"})]);
    assert_eq!(
        played.received(1, "onDamage")[0],
        json!({"attacker": "a", "from": {"x": 2, "y": 3}, "life": 1, "shield": 0})
    );
    assert_eq!(played.inboxes[1].borrow().last(), Some(&json!({"call": "onDead"})));
}

#[test]
fn the_dead_leave_the_field_at_once_and_take_no_turn() {
    let played = play(
        2,
        [
            ((2, 2), FULL, vec![shoot(2, 3), step(2, 3)]),
            ((2, 3), (1, 0), vec![]),
            ((8, 8), FULL, vec![]),
        ],
    );
    assert_eq!(played.field.fighters[0].cell, Cell { x: 2, y: 3 });
    assert_eq!(
        (played.received(1, "callback").len(), played.received(2, "callback").len()),
        (0, 4)
    );
}

#[test]
fn survivors_rank_by_life_and_shield_then_the_dead_by_how_long_they_lasted() {
    let bots = [
        ((2, 2), (3, 2), vec![shoot(3, 3), shoot(4, 4)]),
        ((3, 3), (1, 0), vec![]),
        ((4, 4), (1, 0), vec![]),
        ((7, 7), (5, 0), vec![]),
        ((8, 8), (6, 0), vec![]),
    ];
    assert_eq!(play(1, bots).scores(), [0.625, 0.0, 0.25, 0.625, 1.0]);
}
