//! A game gains an option after a contest of it was stored.

use std::ops::ControlFlow::Continue;

use hilltop_contest::StoredMatch;
use hilltop_engine::{MatchSpec, Seed};
use serde_json::{Value, json};

use crate::support::Host;

/// The host after the upgrade, and the report from before it.
fn upgraded() -> (Host, Value) {
    let host = Host::new();
    let before = json!(host.run(host.plan(3, &[])).unwrap().0);
    (host.with_another_option(), before)
}

#[test]
fn the_contest_still_reports_verifies_and_replays() {
    let (host, before) = upgraded();
    assert_eq!(json!(host.latest().unwrap().report().unwrap()), before);
    assert!(host.verify().ok && host.verify().replayed == 6);

    let id = before["matches"][0]["id"].as_str().unwrap();
    let stored = StoredMatch::find(&host.store().unwrap(), id).unwrap();
    let replay = stored.record_replay(&host.referee, Default::default(), |_| Continue(()));
    assert_eq!(replay.unwrap().id().to_string(), id);

    // As a link in the workbench gives it.
    let linked = MatchSpec::new(host.plan(1, &[]).rules, stored.spec.seed, stored.spec.seats);
    let found = StoredMatch::of(&host.store().unwrap(), &linked).unwrap().unwrap();
    assert_eq!(found.spec.id().to_string(), id);
}

#[test]
fn it_is_extended_with_or_without_its_seed() {
    for seed in [Some(Seed::new("1")), None] {
        let (host, before) = upgraded();
        let mut plan = host.plan(4, &[("bonus", "0")]);
        plan.seed = seed;
        let (report, counts) = host.run(plan).unwrap();
        assert_eq!((counts.reused, counts.played, host.latest().unwrap().number()), (6, 2, 1));
        assert_eq!(
            json!(report)["matches"].as_array().unwrap()[..6],
            before["matches"].as_array().unwrap()[..]
        );
        assert!(host.verify().ok);
    }
}

#[test]
fn another_value_of_the_option_is_another_contest() {
    let (host, _) = upgraded();
    let (report, counts) = host.run(host.plan(3, &[("bonus", "100")])).unwrap();
    assert_eq!(
        (counts.reused, &json!(report)["options"]),
        (0, &json!({"bonus": 100, "sides": 100}))
    );
    assert!(report.standings.iter().all(|row| row.score >= 100.0));
}
