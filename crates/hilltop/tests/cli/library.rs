//! The library does what the command line does, and its errors keep their kind.

use std::ops::ControlFlow;

use hilltop::{
    Arena, CompareOptions, Entry, Error, ErrorKind, Observer, PlayOptions, Progress, RunOptions,
    Settings, Setup, VerifyOptions,
};
use serde_json::json;

use crate::support::Folder;

fn arena() -> Arena {
    let mut settings = Settings::default();
    settings.program = Some(env!("CARGO_BIN_EXE_hilltop").into());
    Arena::new().with_settings(settings)
}

fn duel() -> Setup {
    Setup::new("workerwars").entries(["example:Sentry", "example:Avenger"]).set("turns", 40).seed(7)
}

const DUEL: &str = "example:Sentry example:Avenger --set turns=40 --seed 7";

#[test]
fn each_use_case_gives_the_command_lines_json() {
    let (arena, folder) = (arena(), Folder::empty());
    let played = arena.play(&duel(), PlayOptions::new().replay(true)).unwrap();
    assert_eq!(json!(played.report), folder.json(&format!("play workerwars {DUEL}")));
    assert_eq!(*played.replay.unwrap().outcome(), played.outcome);

    let results =
        arena.run(&duel(), RunOptions::new().rounds(3).database(folder.path("c.db"))).unwrap();
    assert_eq!(json!(results.report), folder.json(&format!("run workerwars {DUEL} --rounds 3")));
    let contest = arena.read_contest(folder.path("c.db")).unwrap();
    assert_eq!(json!(contest.report().unwrap()), folder.json("report c.db"));
    assert_eq!(
        json!(arena.verify(&contest, VerifyOptions::new()).unwrap()),
        folder.json("verify c.db")
    );

    let found = arena.compare(
        &duel(),
        "example:Drunkard",
        "example:Duellist",
        CompareOptions::new().rounds(4),
    );
    let line =
        format!("compare workerwars example:Drunkard example:Duellist --rounds 4 --against {DUEL}");
    assert_eq!(json!(found.unwrap()), folder.json(&line));
}

#[test]
fn errors_keep_their_kind_and_their_diagnostics() {
    let run =
        |arena: Arena, setup: Setup| arena.run(&setup, RunOptions::new().rounds(1)).unwrap_err();
    let Error::InvalidEntries(entries) =
        run(arena(), duel().entries([Entry::new("Typo", "js", "\n  )")]))
    else {
        panic!("it is another error");
    };
    assert_eq!((&*entries[0].name, entries[0].diagnostics[0].position()), ("Typo", Some((2, 3))));
    for setup in [Setup::new("chess"), duel().set("turns", 0), duel().entries(["gone.js"])] {
        assert_eq!(run(arena(), setup).kind(), ErrorKind::BadInput);
    }
    assert_eq!(
        arena().run(&duel(), RunOptions::new().rounds(0)).unwrap_err().kind(),
        ErrorKind::BadInput
    );
    // This test's own `main` serves no children.
    assert_eq!(run(Arena::new(), duel()).kind(), ErrorKind::Host);
}

#[test]
fn an_observer_can_stop_a_contest() {
    struct Impatient;
    impl Observer for Impatient {
        fn progress(&mut self, progress: Progress) -> ControlFlow<()> {
            if progress.share > 0.001 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }
    }
    let report = arena()
        .run(&duel(), RunOptions::new().rounds(50_000).observer(&mut Impatient))
        .unwrap()
        .report;
    assert!(!report.complete && (1..1000).contains(&report.rounds), "{}", report.rounds);
}
