//! Checks entries, and plays one match from its spec.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hilltop_engine::{
    Bot, Declared, Diagnostic, Entry, Exchange, FaultKind, Film, Game, HostError, Match, MatchSpec,
    Outcome, Players, Progress, Remark, RemarkKind, Rules, Seed, SetupError,
};
use hilltop_replay::{Recorder, Replay, ReplayError, Tape};
use hilltop_runtimes::{Runtimes, is_process, locate};

use crate::{UnknownGame, find_game};

/// Why a match has no result. None of these is a bot's doing, and none is ever scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    #[error(transparent)]
    UnknownGame(#[from] UnknownGame),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Host(#[from] HostError),
    /// Other matches may yet be played.
    #[error("{0}")]
    Abandoned(String),
    #[error("its film would be over {} MiB; film fewer turns or fewer bots", Film::LARGEST >> 20)]
    TooLongToFilm,
    #[error(transparent)]
    Replay(#[from] ReplayError),
    #[error("the match was stopped")]
    Stopped,
    #[error("the match is void: the engine reached an impossible state, which is a bug in Hilltop")]
    Void,
}

/// What an onlooker is told after each turn.
#[non_exhaustive]
pub struct Turn<'a> {
    /// How much of the match has been played, from 0 to 1.
    pub share: f64,
    /// Empty unless an account was asked for.
    pub remarks: Vec<Remark>,
    /// Empty unless they were asked for.
    pub exchanges: Vec<Exchange>,
    pub position: &'a dyn Match,
}

/// How a match is played, beyond what its spec decides.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Staging<'a> {
    /// Whether the game's words and the bots' logs are gathered.
    pub account: bool,
    /// Whether what the bots are asked, and what they answer, is gathered.
    pub exchanges: bool,
    /// Whether every bot is taped, and not only those that might answer otherwise another time.
    pub tapes_everyone: bool,
    /// The seats that are on this tape are played from it.
    pub playback: Option<&'a Tape>,
}

/// A match that has ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Played {
    pub outcome: Outcome,
    /// The replies of the bots that might answer otherwise another time.
    pub tape: Tape,
}

impl Played {
    pub fn new(outcome: Outcome, tape: Tape) -> Self {
        Self { outcome, tape }
    }
}

type Bots = Vec<Box<dyn Bot>>;

/// Brings games and runtimes together. One serves a whole contest, from any number of threads.
pub struct Referee {
    runtimes: Runtimes,
}

impl Referee {
    /// The stack that a thread needs, as the deepest legal programs recurse some thousands of times.
    pub const STACK_BYTES: usize = 16 << 20;

    pub fn new(runtimes: Runtimes) -> Self {
        Self { runtimes }
    }

    /// What is wrong with an entry, as far as can be told without playing it.
    pub fn check(
        &self,
        game: &dyn Game,
        rules: &Rules,
        entry: &Entry,
    ) -> Result<Vec<Diagnostic>, HostError> {
        let mut diagnostics = game.check(entry, rules);
        if let Some(hosting) = &game.info().hosting {
            diagnostics.extend(self.runtimes.inspect(hosting, entry)?.diagnostics);
        }
        Ok(diagnostics)
    }

    /// Walks a checked entry through the game's protocol. Its faults come back as errors.
    pub fn rehearse(
        &self,
        game: &dyn Game,
        rules: &Rules,
        entry: &Entry,
    ) -> Result<Vec<Diagnostic>, HostError> {
        let (bots, declared) =
            self.seat(game, std::slice::from_ref(entry), &Seed::new("check"), None)?;
        let mut players = Players::new(1, bots).keeping_an_account();
        game.rehearse(rules, &declared[0], &mut players)?;
        let mut errors: Vec<Diagnostic> = Vec::new();
        let remarks = players.take_remarks();
        for (index, remark) in remarks.iter().enumerate() {
            let Some(mut fault) = remark.fault.clone() else { continue };
            fault.message = format!("{}: {}", fault.kind, fault.message);
            let mut error = locate(&fault, entry);
            error.help = error.help.or_else(|| advice(fault.kind, entry, &remarks[..index]));
            let is_alike = |told: &Diagnostic| {
                told.position() == error.position()
                    && told.message.split(':').take(2).eq(error.message.split(':').take(2))
            };
            if !errors.iter().any(is_alike) {
                errors.push(error);
            }
        }
        Ok(errors)
    }

    /// `on_turn` may stop the match.
    pub fn play(
        &self,
        spec: &MatchSpec,
        staging: Staging,
        on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Played, MatchError> {
        Ok(self.conduct(spec, staging, false, on_turn)?.0)
    }

    /// Plays the same match as [`Self::play`], and records it for the viewer.
    pub fn film(
        &self,
        spec: &MatchSpec,
        staging: Staging,
        on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Replay, MatchError> {
        let (Played { outcome, tape }, film) = self.conduct(spec, staging, true, on_turn)?;
        Ok(Replay::new(spec, outcome, tape, &film.unwrap_or_default())?)
    }

    fn conduct(
        &self,
        spec: &MatchSpec,
        staging: Staging,
        is_filmed: bool,
        mut on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<(Played, Option<Film>), MatchError> {
        let game = find_game(spec.rules.game())?;
        spec.rules.ensure_current(game.info())?;
        let referee = || {
            let (bots, declared) = self.seat(game, &spec.seats, &spec.seed, staging.playback)?;
            let mut recorder = Recorder::default();
            let bots = bots.into_iter().enumerate().map(|(seat, bot)| {
                match is_process(&spec.seats[seat]) {
                    true => recorder.tap(seat, bot),
                    false if staging.tapes_everyone => recorder.overhear(seat, bot),
                    false => bot,
                }
            });
            let mut players = Players::new(spec.seats.len(), bots.collect());
            if staging.account {
                players = players.keeping_an_account();
            }
            if staging.exchanges {
                players = players.keeping_exchanges();
            }
            let mut position = game.start(spec, &declared)?;
            if is_filmed {
                position.begin_film(players.start_filming());
            }
            loop {
                let progress = position.step(&mut players)?;
                if players.film().is_some_and(|film| film.is_too_large()) {
                    return Err(MatchError::TooLongToFilm);
                }
                let share = match progress {
                    Progress::Playing { turn, turns } => f64::from(turn) / f64::from(turns),
                    Progress::Over(_) => 1.0,
                };
                let (remarks, exchanges) = (players.take_remarks(), players.take_exchanges());
                if on_turn(Turn { share, remarks, exchanges, position: &*position }).is_break() {
                    return Err(MatchError::Stopped);
                }
                if let Progress::Over(outcome) = progress {
                    return Ok((Played { outcome, tape: recorder.finish()? }, players.take_film()));
                }
            }
        };
        catch_unwind(AssertUnwindSafe(referee)).unwrap_or(Err(MatchError::Void))
    }

    fn seat(
        &self,
        game: &dyn Game,
        seats: &[Entry],
        seed: &Seed,
        playback: Option<&Tape>,
    ) -> Result<(Bots, Vec<Declared>), HostError> {
        let (mut bots, mut declared) = (Vec::new(), vec![Declared::new(); seats.len()]);
        if let Some(hosting) = &game.info().hosting {
            for (seat, entry) in seats.iter().enumerate() {
                if !hosting.declarations.is_empty() {
                    declared[seat] = self.runtimes.inspect(hosting, entry)?.declared;
                }
                bots.push(match playback.and_then(|tape| tape.playback(seat)) {
                    Some(stand_in) => stand_in,
                    None => self.runtimes.start(hosting, entry, seed, seat)?,
                });
            }
        }
        Ok((bots, declared))
    }
}

/// What may lie behind a fault that came after the `earlier` remarks.
fn advice(kind: FaultKind, entry: &Entry, earlier: &[Remark]) -> Option<String> {
    let log = earlier.last().filter(|remark| remark.kind == RemarkKind::Log);
    let has_crlf =
        |(path, bytes): (&String, &Vec<u8>)| path.ends_with(".sh") && bytes.contains(&b'\r');
    match kind {
        FaultKind::Crash if entry.files().iter().any(has_crlf) => {
            Some("a shell cannot read a script with CRLF line endings; save it with LF".into())
        }
        FaultKind::Crash => log.map(|log| format!("the last line that it logged is: {}", log.text)),
        FaultKind::NoReply if entry.extension() == "js" => {
            Some("it must set `onmessage`, and call `postMessage` from there".into())
        }
        _ => None,
    }
}
