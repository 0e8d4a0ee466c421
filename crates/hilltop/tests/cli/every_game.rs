//! The suite for games: the built-in ones pass it, and it tells sound games from flawed ones.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use hilltop::conformance::Suite;
use hilltop::engine::{
    Declared, Fault, FaultKind, Frames, Game, GameDescription, GameInfo, HostError, Match,
    MatchSpec, Players, Progress, Request, Rules, Seating, SetupError,
};

use crate::support::games;

const PROGRAM: &str = env!("CARGO_BIN_EXE_hilltop");

#[test]
fn the_built_in_games_pass() {
    for game in games() {
        let playthroughs = format!("../../games/{}/tests/playthroughs", game.info().name);
        Suite::new(game)
            .program(PROGRAM)
            .set("turns", 120)
            .uses_chance()
            .playthroughs(playthroughs)
            .assert_passes();
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    None,
    KeepsState,
    PlaysOtherwiseWhenRecorded,
    ScoresByName,
    ScoresHostErrors,
    PanicsOnJunk,
}

/// Each seat scores the digit that it answers. There is no chance in it.
struct Digits {
    seats: usize,
    flaw: Flaw,
}

impl Game for Digits {
    fn info(&self) -> &'static GameInfo {
        let bot = |digit| format!("onmessage = () => postMessage({digit});");
        let described = GameDescription::new("digits")
            .hosted("")
            .extensions(["js"])
            .renderer_file("renderer.js", "");
        described.example("High", "js", &bot(9)).example("Low", "js", &bot(1)).intern()
    }

    fn seating(&self, _: &Rules, entries: usize) -> Result<Seating, SetupError> {
        (entries >= self.seats)
            .then(|| Seating::groups(self.seats, 9.0))
            .ok_or(SetupError::new("too few"))
    }

    fn start(&self, spec: &MatchSpec, _: &[Declared]) -> Result<Box<dyn Match>, SetupError> {
        static STARTS: AtomicU32 = AtomicU32::new(0);
        self.seating(&spec.rules, spec.seats.len())?;
        let mut seats = Vec::from_iter(0..self.seats);
        if self.flaw == Flaw::ScoresByName {
            seats.sort_by_key(|&seat| spec.seats[seat].name());
        }
        let digest = if self.flaw == Flaw::KeepsState { STARTS.fetch_add(1, Relaxed) } else { 0 };
        Ok(Box::new(Round { seats, flaw: self.flaw, digest }))
    }
}

struct Round {
    seats: Vec<usize>,
    flaw: Flaw,
    digest: u32,
}

impl Match for Round {
    fn step(&mut self, players: &mut Players) -> Result<Progress, HostError> {
        let mut scores = Vec::new();
        for &seat in &self.seats {
            let answer =
                match players.ask(seat, &Request::new(Some(b""), 9, Duration::from_secs(1))) {
                    Err(_) if self.flaw == Flaw::ScoresHostErrors => None,
                    answer => answer?.bytes,
                };
            let digit = answer.map(|bytes| str::from_utf8(&bytes).ok()?.parse::<u8>().ok());
            if digit == Some(None) {
                assert_ne!(self.flaw, Flaw::PanicsOnJunk);
                players.fault(seat, Fault::new(FaultKind::InvalidReply, "it is no digit"));
            }
            scores.push(digit.flatten().unwrap_or(0).into());
        }
        Ok(Progress::Over(players.outcome(scores)))
    }

    fn begin_film(&mut self, frames: &mut Frames) {
        self.digest += u32::from(self.flaw == Flaw::PlaysOtherwiseWhenRecorded);
        frames.add_frame(0, vec![0.0; self.seats.len()], Vec::new());
    }

    fn digest(&self) -> u64 {
        self.digest.into()
    }
}

fn suite(seats: usize, flaw: Flaw) -> Suite {
    Suite::new(Box::leak(Box::new(Digits { seats, flaw }))).program(PROGRAM)
}

fn failed(suite: Suite) -> Vec<&'static str> {
    suite.failures().iter().map(|failure| failure.check).collect()
}

#[test]
fn a_game_with_no_chance_passes_with_any_number_of_seats() {
    [1, 2, 3, 5].into_iter().for_each(|seats| suite(seats, Flaw::None).assert_passes());
    assert_eq!(failed(suite(3, Flaw::None).uses_chance()), ["determinism"]);
}

#[test]
fn each_flaw_fails_its_check() {
    for (flaw, checks) in [
        (Flaw::KeepsState, &["determinism", "replay"][..]),
        (Flaw::PlaysOtherwiseWhenRecorded, &["replay"]),
        (Flaw::ScoresByName, &["seats"]),
        (Flaw::ScoresHostErrors, &["faults"]),
        (Flaw::PanicsOnJunk, &["faults"]),
    ] {
        assert_eq!(failed(suite(3, flaw)), checks, "{flaw:?}");
    }
}

#[test]
fn a_changed_playthrough_fails() {
    let folder = crate::support::Folder::with(&[(
        "digits-standard-1.txt",
        "turn 0: 0000000000000000\nHigh: 9\nLow: 1\n",
    )]);
    assert_eq!(failed(suite(2, Flaw::None).playthroughs(folder.path(""))), [""; 0]);
    assert_eq!(failed(suite(3, Flaw::None).playthroughs(folder.path(""))), ["playthrough"]);
}
