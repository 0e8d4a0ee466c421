//! The suite that every registered game must pass, in each of its editions.

use std::ops::ControlFlow;

use hilltop_engine::{
    Bot, Declared, Entry, Example, Fault, FaultKind, Game, HostError, MatchSpec, OptionValues,
    Outcome, Players, Progress, Reply, Request, Rules, Seed,
};
use hilltop_replay::Replay;
use hilltop_runner::{GAMES, Referee, Runtimes, Settings, Staging};

use crate::support::Folder;

const TURNS: &str = "120";

fn referee() -> Referee {
    let mut settings = Settings::default();
    settings.program = Some(env!("CARGO_BIN_EXE_hilltop").into());
    Referee::new(Runtimes::new(settings))
}

/// Each edition of each game, cut short if the game has a `turns` option.
fn editions() -> impl Iterator<Item = (&'static dyn Game, Rules)> {
    GAMES.iter().flat_map(|&game| {
        let settings: &[_] = if shortened(game).is_empty() { &[] } else { &[("turns", TURNS)] };
        game.info().editions.iter().map(move |edition| {
            (game, Rules::new(game.info(), Some(edition.name), settings).unwrap())
        })
    })
}

/// The flag that does the same on the command line.
pub(crate) fn shortened(game: &dyn Game) -> String {
    let has_turns = game.info().options.iter().any(|option| option.name == "turns");
    if has_turns { format!("--set turns={TURNS}") } else { String::new() }
}

/// As many of the examples as fit in one match.
fn spec(game: &dyn Game, rules: &Rules, seed: &str) -> MatchSpec {
    let examples = game.info().examples;
    let seats = game.seating(rules, examples.len()).unwrap().group.unwrap_or(examples.len());
    MatchSpec::new(
        rules.clone(),
        Seed::new(seed),
        examples[..seats].iter().map(Example::entry).collect(),
    )
}

/// The digest after each turn, and the outcome.
fn playthrough(referee: &Referee, spec: &MatchSpec, account: bool) -> (Vec<u64>, Outcome) {
    let mut digests = Vec::new();
    let mut staging = Staging::default();
    staging.account = account;
    let played = referee.play(spec, staging, |turn| {
        digests.push(turn.position.digest());
        ControlFlow::Continue(())
    });
    (digests, played.unwrap().outcome)
}

#[test]
fn a_match_depends_on_its_spec_alone() {
    for (game, rules) in editions() {
        let referee = referee();
        let first = playthrough(&referee, &spec(game, &rules, "a"), false);
        assert_ne!(first.0, playthrough(&referee, &spec(game, &rules, "b"), false).0, "{rules:?}");
        assert_eq!(first, playthrough(&referee, &spec(game, &rules, "a"), true), "{rules:?}");
    }
}

#[test]
fn filming_changes_nothing_and_the_film_reads_back() {
    for (game, rules) in editions() {
        let (referee, spec, mut digests) = (referee(), spec(game, &rules, "a"), Vec::new());
        let replay = referee.film(&spec, Staging::default(), |turn| {
            digests.push(turn.position.digest());
            ControlFlow::Continue(())
        });
        let replay = Replay::from_bytes(&replay.unwrap().to_bytes().unwrap()).unwrap();
        assert_eq!(replay.id(), spec.id());
        assert_eq!((digests, replay.outcome().clone()), playthrough(&referee, &spec, false));
    }
}

/// A change here changes results, so the edition's revision must rise with it.
#[test]
fn the_committed_playthrough_still_plays() {
    for (game, rules) in editions() {
        let spec = spec(game, &rules, "playthrough");
        let (digests, outcome) = playthrough(&referee(), &spec, false);
        let mut text = format!("match {}\n", spec.id());
        text.extend(
            digests
                .iter()
                .enumerate()
                .step_by(5)
                .map(|(turn, digest)| format!("turn {turn}: {digest:016x}\n")),
        );
        text.extend(
            spec.seats
                .iter()
                .zip(&outcome.scores)
                .map(|(seat, score)| format!("{}: {}\n", seat.name(), score.0)),
        );
        let name = format!("{}-{}-{}", rules.game(), rules.edition(), rules.revision());
        let parent = if rules.game() == "auction" { "examples" } else { "games" };
        let folder = format!("../../../../{parent}/{}/tests/playthroughs", rules.game());
        insta::with_settings!({snapshot_path => folder, prepend_module_to_snapshot => false}, {
            insta::assert_snapshot!(name, text);
        });
    }
}

#[test]
fn scores_follow_their_entries_to_any_seat() {
    for (game, rules) in editions() {
        let info = game.info();
        let run = |seats: &[&Example]| {
            let entries: Vec<_> =
                seats.iter().map(|example| format!("example:{}", example.name)).collect();
            Folder::empty().json(&format!(
                "run {} {} --edition {} --games 2 --seed 1 {}",
                info.name,
                entries.join(" "),
                rules.edition(),
                shortened(game)
            ))
        };
        let (first, last) = (&info.examples[0], &info.examples[info.examples.len() - 1]);
        assert_eq!(run(&[first, last]), run(&[last, first]));

        // Of two entries, the one that leads over many seeds must lead from either seat.
        let referee = referee();
        let lead = |seats: [&Example; 2]| -> f64 {
            let spec = |seed: u32| {
                MatchSpec::new(
                    rules.clone(),
                    Seed::new(seed.to_string()),
                    seats.map(Example::entry).into(),
                )
            };
            let outcomes = (0..8).map(|seed| playthrough(&referee, &spec(seed), false).1);
            let best = game.seating(&rules, 2).unwrap().best_score;
            outcomes
                .inspect(|outcome| {
                    assert!(outcome.scores.iter().all(|score| (0.0..=best).contains(&score.0)))
                })
                .map(|outcome| outcome.scores[0].0 - outcome.scores[1].0)
                .sum()
        };
        assert!(lead([first, last]) * lead([last, first]) < 0.0, "{rules:?}");
    }
}

#[test]
fn a_wrong_number_of_seats_is_refused() {
    for (game, rules) in editions() {
        assert!(game.seating(&rules, 0).is_err());
        assert!(
            game.start(&MatchSpec::new(rules.clone(), Seed::new(""), Vec::new()), &[]).is_err()
        );
    }
}

#[test]
fn the_examples_and_starters_pass_their_check() {
    for (game, rules) in editions() {
        let (info, referee) = (game.info(), referee());
        let starters = info.starters.iter().filter(|bot| info.extensions.contains(&bot.extension));
        let starters = starters.map(|bot| Entry::new(bot.language, bot.extension, bot.source));
        for entry in info.examples.iter().map(Example::entry).chain(starters) {
            assert_eq!(referee.check(game, &rules, &entry).unwrap(), [], "{}", entry.name());
            assert_eq!(referee.rehearse(game, &rules, &entry).unwrap(), [], "{}", entry.name());
        }
    }
}

#[test]
fn a_broken_source_is_an_error_in_every_language() {
    for (game, rules) in editions() {
        for extension in game.info().extensions {
            for bytes in [&b")( \n"[..], b"\0\xff\x00"] {
                let found =
                    referee().check(game, &rules, &Entry::new("broken", extension, bytes)).unwrap();
                assert!(
                    found.iter().any(|diagnostic| diagnostic.is_error()),
                    "{rules:?} .{extension}"
                );
            }
        }
    }
}

#[test]
fn every_option_has_a_default_that_it_allows() {
    for option in GAMES.iter().flat_map(|game| game.info().options) {
        assert!(match option.values {
            OptionValues::Number { default, min, max } => (min..=max).contains(&default),
            OptionValues::Choice { default, choices } => choices.contains(&default),
            _ => false,
        });
    }
}

struct Faulty(fn(&Request) -> Result<Reply, HostError>);

impl Bot for Faulty {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        self.0(request)
    }
}

fn play_faulty(
    game: &dyn Game,
    rules: &Rules,
    bot: fn(&Request) -> Result<Reply, HostError>,
) -> Option<Result<Outcome, HostError>> {
    let declarations = game.info().hosting.as_ref()?.declarations.iter();
    let declared: Declared =
        declarations.map(|(key, choices)| (key.to_string(), choices[0].to_string())).collect();
    let spec = spec(game, rules, "faulty");
    let mut players = Players::new(
        spec.seats.len(),
        spec.seats.iter().map(|_| Box::new(Faulty(bot)) as _).collect(),
    );
    let mut position = game.start(&spec, &vec![declared; spec.seats.len()]).unwrap();
    loop {
        match position.step(&mut players) {
            Ok(Progress::Playing { .. }) => {}
            Ok(Progress::Over(outcome)) => return Some(Ok(outcome)),
            Err(error) => return Some(Err(error)),
        }
    }
}

#[test]
fn a_bots_fault_is_scored_and_a_failure_of_the_host_is_not() {
    let faulty: [fn(&Request) -> _; 5] = [
        |_| Ok(Reply::failed(Fault::new(FaultKind::Timeout, ""))),
        |_| Ok(Reply::failed(Fault::new(FaultKind::Crash, ""))),
        |_| Ok(Reply::answered([])),
        |request| Ok(Reply::answered(vec![0xf0; request.answer_size])),
        |request| Ok(Reply::answered(vec![b'{'; request.answer_size + 1])),
    ];
    for (game, rules) in editions() {
        for outcome in faulty.iter().filter_map(|&bot| play_faulty(game, &rules, bot)) {
            assert!(outcome.unwrap().faults.iter().all(|record| record.total() > 0), "{rules:?}");
        }
        assert!(
            play_faulty(game, &rules, |_| Err(HostError::new("no disk")))
                .is_none_or(|outcome| outcome.is_err())
        );
    }
}
