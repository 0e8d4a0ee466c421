//! Checks entries, and plays one match from its spec.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hilltop_engine::{
    Declared, Diagnostic, Entry, Game, HostError, Match, MatchSpec, Outcome, Players, Progress,
    Remark, Rules, Seed, SetupError,
};
use hilltop_runtimes::{Runtimes, locate};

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
    pub position: &'a dyn Match,
}

/// Whether the game's words and the bots' logs are gathered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Account {
    Keep,
    Skip,
}

/// Brings games and runtimes together. One serves a whole contest, from any number of threads.
pub struct Referee {
    runtimes: Runtimes,
}

impl Referee {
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
        let (players, declared) =
            self.seat(game, std::slice::from_ref(entry), &Seed::new("check"))?;
        let mut players = players.keeping_an_account();
        game.rehearse(rules, &declared[0], &mut players)?;
        let mut errors: Vec<Diagnostic> = Vec::new();
        for mut fault in players.take_remarks().into_iter().filter_map(|remark| remark.fault) {
            fault.message = format!("{}: {}", fault.kind, fault.message);
            let error = locate(&fault, entry);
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
        account: Account,
        mut on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Outcome, MatchError> {
        let game = find_game(spec.rules.game())?;
        let referee = || {
            let (mut players, declared) = self.seat(game, &spec.seats, &spec.seed)?;
            if account == Account::Keep {
                players = players.keeping_an_account();
            }
            let mut position = game.start(spec, &declared)?;
            loop {
                let progress = position.step(&mut players)?;
                let share = match progress {
                    Progress::Playing { turn, turns } => f64::from(turn) / f64::from(turns),
                    Progress::Over(_) => 1.0,
                };
                if on_turn(Turn { share, remarks: players.take_remarks(), position: &*position })
                    .is_break()
                {
                    return Err(MatchError::Stopped);
                }
                if let Progress::Over(outcome) = progress {
                    return Ok(outcome);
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
    ) -> Result<(Players, Vec<Declared>), HostError> {
        let (mut bots, mut declared) = (Vec::new(), vec![Declared::new(); seats.len()]);
        if let Some(hosting) = &game.info().hosting {
            for (seat, entry) in seats.iter().enumerate() {
                if !hosting.declarations.is_empty() {
                    declared[seat] = self.runtimes.inspect(hosting, entry)?.declared;
                }
                bots.push(self.runtimes.start(hosting, entry, seed, seat)?);
            }
        }
        Ok((Players::new(seats.len(), bots), declared))
    }
}
