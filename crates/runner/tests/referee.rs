//! The registry, and matches of a game that is not built in.

use std::ops::ControlFlow::Continue;

use hilltop_engine::{
    Declared, Entry, ErrorKind, Frames, Game, GameDescription, GameInfo, HostError, Match,
    MatchSpec, Players, Progress, Rules, Seating, Seed, SetupError,
};
use hilltop_runner::{MatchError, MatchOptions, Played, Referee, Registry, Runtimes};

/// Its seed is the list of its scores.
struct Dictated(&'static GameInfo);

impl Game for Dictated {
    fn info(&self) -> &'static GameInfo {
        self.0
    }

    fn seating(&self, _: &Rules, _: usize) -> Result<Seating, SetupError> {
        Ok(Seating::everyone(10.0))
    }

    fn start(&self, spec: &MatchSpec, _: &[Declared]) -> Result<Box<dyn Match>, SetupError> {
        Ok(Box::new(Scores(
            spec.seed.text().split(' ').map(|score| score.parse().unwrap()).collect(),
        )))
    }
}

struct Scores(Vec<f64>);

impl Match for Scores {
    fn step(&mut self, players: &mut Players) -> Result<Progress, HostError> {
        Ok(Progress::Over(players.outcome(self.0.clone())))
    }

    fn begin_film(&mut self, _: &mut Frames) {}

    fn digest(&self) -> u64 {
        0
    }
}

fn game(description: GameDescription) -> &'static dyn Game {
    Box::leak(Box::new(Dictated(description.extensions(["txt"]).intern())))
}

fn play(referee: &Referee, scores: &str) -> Result<Played, MatchError> {
    let rules = Rules::new(game(GameDescription::new("dictated")).info(), None, &[]).unwrap();
    let spec = MatchSpec::new(rules, Seed::new(scores), vec![Entry::new("a", "txt", ""); 2]);
    referee.play(&spec, MatchOptions::default(), |_| Continue(()))
}

fn referee() -> Referee {
    let registry = Registry::new([game(GameDescription::new("dictated"))]).unwrap();
    Referee::with_registry(Runtimes::new(Default::default()), registry)
}

#[test]
fn a_referee_plays_the_games_of_its_registry_and_by_default_the_built_in_ones() {
    assert_eq!(play(&referee(), "3 10").unwrap().outcome.scores[1].0, 10.0);
    let error = play(&Referee::new(Runtimes::new(Default::default())), "3 10").unwrap_err();
    assert_eq!(
        error.to_string(),
        "unknown game `dictated`; the choices are codebots, deepsea, workerwars"
    );
    assert_eq!(error.kind(), ErrorKind::BadInput);
}

#[test]
fn a_panic_or_an_impossible_outcome_voids_the_match() {
    for (scores, cause) in [
        ("oops", "an impossible state"),
        ("3", "it has 1 scores for 2 seats"),
        ("3 11", "the score 11 is not from 0 to 10"),
        ("-1 0", "the score -1 is not"),
        ("NaN 0", "the score NaN is not"),
    ] {
        let error = play(&referee(), scores).unwrap_err();
        assert!(error.kind() == ErrorKind::Bug && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_game_that_cannot_work_is_not_added() {
    let mut registry = referee().registry().clone();
    for (description, cause) in [
        (GameDescription::new("dictated"), "another game has that name"),
        (GameDescription::new("a/b"), "a name has letters"),
        (GameDescription::new("assets"), "is not `assets`"),
        (GameDescription::new("a").default_rounds(0), "a usual number of rounds"),
        (
            GameDescription::new("a").number_option("n", "", 0, 1..=2),
            "`n` is not a whole number from 1 to 2",
        ),
        (GameDescription::new("a").choice_option("c", "", "x", ["y", "z"]), "`c` is not y or z"),
    ] {
        let error = registry.add(game(description)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(registry.iter().count(), 1);
}

#[test]
#[expect(deprecated)]
fn the_released_list_has_the_built_in_games() {
    assert_eq!(hilltop_runner::GAMES.len(), 3);
    assert_eq!(hilltop_runner::find_game("deepsea").unwrap().info().title, "Deep Sea");
}
