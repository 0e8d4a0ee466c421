//! The front page of a results site, and the matches that it picks.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use hilltop_codebots::GAME;
use hilltop_contest::{Contest, Entrant, Plan, Report, Store};
use hilltop_engine::{Rules, Seed};
use hilltop_runner::{LocalExecutor, Referee, Runtimes};

const HOSTILE: &str = "<img src=x onerror=alert(1)>";

/// The last example has a hostile name, author and seed.
fn report() -> Report {
    let mut entrants = Vec::from_iter(
        GAME.info().examples.iter().map(|example| Entrant::new(example.entry(), String::new())),
    );
    let last = entrants.last_mut().unwrap();
    (last.entry, last.author) = (last.entry.renamed(HOSTILE), Some(HOSTILE.into()));
    let mut plan = Plan::new(
        Rules::new(GAME.info(), None, &[("turns", "200"), ("copies", "10")]).unwrap(),
        entrants,
    );
    plan.seed = Some(Seed::new(HOSTILE));
    let referee = Arc::new(Referee::new(Runtimes::new(Default::default())));
    let contest = Contest::enter(&Store::temporary().unwrap(), plan).unwrap();
    contest.run(&mut LocalExecutor::new(referee, None).unwrap(), &mut |_| Continue(())).unwrap().0
}

#[test]
fn the_page_lists_every_entry_and_keeps_names_as_text() {
    let page = hilltop_site::index(GAME.info(), &report(), &[]);
    assert_eq!(page.matches("<line class=\"interval\"").count(), GAME.info().examples.len());
    assert!(
        page.contains("10 rounds") && page.contains("onerror=alert(1)") && !page.contains("<img")
    );
}

#[test]
fn the_highlights_begin_with_the_leaders_best_and_worst_matches() {
    let report = report();
    let leader = &report.standings[0].name;
    let mut leads =
        Vec::from_iter(report.matches.iter().map(|played| played.unwrap().lead_of(leader)));
    leads.sort_by(|a, b| b.partial_cmp(a).unwrap());
    let picked = hilltop_site::highlights(&report).unwrap();
    assert_eq!([0, 1].map(|index| picked[index].played.lead_of(leader)), [leads[0], leads[9]]);
    assert!(leads[0] > leads[9]);
}
