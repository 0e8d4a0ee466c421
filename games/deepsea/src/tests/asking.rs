//! What entries are asked, and what their faults cost.

use hilltop_engine::{Batches, Fault, FaultKind, Reply};
use serde_json::json;

use super::Forced::Never;
use super::{BREED, ROCK, STAY, Tank, go};
use crate::Edition::Odds;
use crate::creature::Kind::{Shark, Whale};

fn overrun(answer: &[u8]) -> Reply {
    let mut reply = Reply::failed(Fault::new(FaultKind::Timeout, ""));
    reply.answer = Some(answer.into());
    reply
}

fn faults(tank: &Tank, seat: usize) -> u64 {
    tank.players.outcome([]).faults[seat].total()
}

#[test]
fn an_invalid_decision_is_a_fault_and_an_overrun_leaves_the_rest_where_they_are() {
    let up = go(0, 0, 1, ROCK);
    for (reply, layers, expected) in [
        (Reply::answered([up, 108, up]), [6, 5, 6], 1),
        (Reply::answered([up]), [6, 5, 5], 2),
        (overrun(&[up, Batches::UNANSWERED, Batches::UNANSWERED]), [6, 5, 5], 1),
    ] {
        let mut tank = Tank::new(Odds);
        (0..3).for_each(|x| _ = tank.add(Whale, (x, 0, 5), STAY));
        tank.scripts[0].borrow_mut().replies.push(reply);
        assert_eq!(
            tank.turn(&mut Never).cells(Whale).iter().map(|cell| cell.2).collect::<Vec<_>>(),
            layers
        );
        assert_eq!(faults(&tank, 0), expected);
    }
}

#[test]
fn after_three_overruns_in_a_row_an_entry_is_not_asked_again() {
    let mut tank = Tank::new(Odds);
    tank.add(Shark, (0, 0, 5), go(0, 0, 1, ROCK));
    let fine = || Reply::answered([STAY]);
    tank.scripts[1].borrow_mut().replies = vec![
        overrun(&[]),
        overrun(&[]),
        fine(),
        fine(),
        overrun(&[]),
        fine(),
        overrun(&[]),
        overrun(&[]),
    ];
    (0..10).for_each(|_| _ = tank.turn(&mut Never));
    assert_eq!(
        (tank.heard(Shark).len(), faults(&tank, 1), tank.cells(Shark)),
        (8, 5, vec![(0, 0, 5)])
    );
}

#[test]
fn an_empty_answer_to_a_dash_ends_the_dashes() {
    let mut tank = Tank::new(Odds);
    tank.add(Shark, (0, 0, 5), STAY);
    tank.scripts[1].borrow_mut().replies.push(Reply::answered([]));
    let calls: Vec<_> = tank
        .turn(&mut Never)
        .turn(&mut Never)
        .heard(Shark)
        .iter()
        .map(|question| question["call"].clone())
        .collect();
    assert_eq!((json!(calls), faults(&tank, 1)), (json!(["dash", "act", "act"]), 0));
}

#[test]
fn each_death_is_reported_once() {
    let mut tank = Tank::new(Odds);
    tank.add(Whale, (0, 0, 5), BREED);
    tank.add(Whale, (1, 0, 5), go(-1, 0, 0, ROCK));
    (0..3).for_each(|_| _ = tank.turn(&mut Never));
    assert_eq!(
        json!(tank.heard(Whale).iter().map(|question| &question["dead"]).collect::<Vec<_>>()),
        json!([[], [0], []])
    );
}
