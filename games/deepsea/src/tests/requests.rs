//! What entries are asked, and what their faults cost.

use hilltop_engine::{Batches, Fault, FaultKind, Reply};
use serde_json::json;

use super::Forced::Never;
use super::{BREED, Fixture, ROCK, STAY, go};
use crate::creature::Kind::{Shark, Whale};
use crate::edition::Edition::Odds;

fn overrun(answer: &[u8]) -> Reply {
    let mut reply = Reply::failed(Fault::new(FaultKind::Timeout, ""));
    reply.answer = Some(answer.into());
    reply
}

fn faults(fixture: &Fixture, seat: usize) -> u64 {
    fixture.players.outcome([]).faults[seat].total()
}

#[test]
fn an_invalid_decision_is_a_fault_and_an_overrun_leaves_the_rest_where_they_are() {
    let up = go(0, 0, 1, ROCK);
    for (reply, layers, expected) in [
        (Reply::answered([up, 108, up]), [6, 5, 6], 1),
        (Reply::answered([up]), [6, 5, 5], 2),
        (overrun(&[up, Batches::UNANSWERED, Batches::UNANSWERED]), [6, 5, 5], 1),
    ] {
        let mut fixture = Fixture::new(Odds);
        (0..3).for_each(|x| _ = fixture.add(Whale, (x, 0, 5), STAY));
        fixture.scripts[0].borrow_mut().replies.push(reply);
        assert_eq!(
            fixture.turn(&mut Never).cells(Whale).iter().map(|cell| cell.2).collect::<Vec<_>>(),
            layers
        );
        assert_eq!(faults(&fixture, 0), expected);
    }
}

#[test]
fn after_three_overruns_in_a_row_an_entry_is_not_asked_again() {
    let mut fixture = Fixture::new(Odds);
    fixture.add(Shark, (0, 0, 5), go(0, 0, 1, ROCK));
    let fine = || Reply::answered([STAY]);
    fixture.scripts[1].borrow_mut().replies = vec![
        overrun(&[]),
        overrun(&[]),
        fine(),
        fine(),
        overrun(&[]),
        fine(),
        overrun(&[]),
        overrun(&[]),
    ];
    (0..10).for_each(|_| _ = fixture.turn(&mut Never));
    assert_eq!(
        (fixture.received(Shark).len(), faults(&fixture, 1), fixture.cells(Shark)),
        (8, 5, vec![(0, 0, 5)])
    );
}

#[test]
fn an_empty_answer_to_a_dash_ends_the_dashes() {
    let mut fixture = Fixture::new(Odds);
    fixture.add(Shark, (0, 0, 5), STAY);
    fixture.scripts[1].borrow_mut().replies.push(Reply::answered([]));
    let calls: Vec<_> = fixture
        .turn(&mut Never)
        .turn(&mut Never)
        .received(Shark)
        .iter()
        .map(|question| question["call"].clone())
        .collect();
    assert_eq!((json!(calls), faults(&fixture, 1)), (json!(["dash", "act", "act"]), 0));
}

#[test]
fn each_death_is_reported_once() {
    let mut fixture = Fixture::new(Odds);
    fixture.add(Whale, (0, 0, 5), BREED);
    fixture.add(Whale, (1, 0, 5), go(-1, 0, 0, ROCK));
    (0..3).for_each(|_| _ = fixture.turn(&mut Never));
    assert_eq!(
        json!(fixture.received(Whale).iter().map(|question| &question["dead"]).collect::<Vec<_>>()),
        json!([[], [0], []])
    );
}
