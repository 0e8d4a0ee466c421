//! Checks entries, and plays one match from its spec.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use hilltop_engine::{
    Bot, Caller, Declared, Diagnostic, Entry, Exchange, Frames, Game, HostError, Match, MatchSpec,
    Outcome, Players, Progress, Remark, Rules,
};
use hilltop_replay::{RecordedAnswers, Recorder, Replay};
use hilltop_runtimes::{BotOptions, ForgivenKills, Runtimes, retrying};

use crate::attempts::Attempts;
use crate::broken_bot::BrokenBot;
use crate::external_seats::ExternalSeats;
use crate::stopwatch::Stopwatch;
use crate::{Focus, MatchError, Misbehaviour, Registry, built_in_games};

/// What a spectator is told after each turn.
#[non_exhaustive]
pub struct Turn<'a> {
    /// How much of the match has been played, from 0 to 1.
    pub share: f64,
    /// Empty unless [`MatchOptions::account`] is set.
    pub remarks: Vec<Remark>,
    /// Empty unless they were asked for.
    pub exchanges: Vec<Exchange>,
    /// The match as it now stands.
    pub position: &'a dyn Match,
}

/// How a match is played, beyond what its spec decides.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct MatchOptions<'a> {
    /// Whether remarks are gathered: the game's events, and the bots' logs and faults.
    pub account: bool,
    /// Whether what the bots are asked, and what they answer, is gathered.
    pub exchanges: bool,
    /// Whether every bot's answers are recorded, and not only those of processes and of the JIT.
    pub tapes_everyone: bool,
    /// The seats that have answers here give those, and their bots are not run.
    pub playback: Option<&'a RecordedAnswers>,
    /// A seat whose bot is not run, and what is done in its place.
    pub broken: Option<(usize, Misbehaviour)>,
    /// A unit whose own log and faults are wanted, in place of its seat's.
    pub focus: Option<Focus<'a>>,
    pub(crate) external: Option<&'a ExternalSeats>,
}

/// A match that has ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played {
    /// Its scores and faults.
    pub outcome: Outcome,
    /// The replies of the bots that might answer otherwise another time.
    pub tape: RecordedAnswers,
    /// By seat, how long the match waited for the bot. Empty if that is not known.
    pub times: Vec<Duration>,
}

/// The times are left out, as they never repeat.
impl PartialEq for Played {
    fn eq(&self, other: &Self) -> bool {
        (&self.outcome, &self.tape) == (&other.outcome, &other.tape)
    }
}

impl Played {
    /// Each argument is the field of that name.
    pub fn new(outcome: Outcome, tape: RecordedAnswers) -> Self {
        Self { outcome, tape, times: Vec::new() }
    }
}

type Bots = Vec<Box<dyn Bot>>;

/// Brings games and runtimes together. One serves a whole contest, from any number of threads.
pub struct Referee {
    runtimes: Runtimes,
    registry: Registry,
}

impl Referee {
    /// The stack that a thread needs, as the deepest legal programs recurse some thousands of times.
    pub const STACK_BYTES: usize = 16 << 20;

    /// A referee for the built-in games.
    pub fn new(runtimes: Runtimes) -> Self {
        Self::with_registry(runtimes, built_in_games())
    }

    /// A referee for the games in `registry`.
    pub fn with_registry(runtimes: Runtimes, registry: Registry) -> Self {
        Self { runtimes, registry }
    }

    /// The games that it plays.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// What is wrong with an entry, as far as can be told without playing it.
    pub fn check(
        &self,
        game: &dyn Game,
        rules: &Rules,
        entry: &Entry,
    ) -> Result<Vec<Diagnostic>, HostError> {
        if rules.runs_on_jit(game.info(), entry) {
            self.runtimes.ensure_jit()?;
        }
        let mut diagnostics = game.check(entry, rules);
        if let Some(hosting) = &game.info().hosting {
            diagnostics.extend(self.runtimes.inspect(hosting, entry)?.diagnostics);
        }
        Ok(diagnostics)
    }

    /// Frees what was built for an entry that will not play again, as a search's candidates would otherwise pile up.
    pub fn forget(&self, entry: &Entry) {
        self.runtimes.forget(entry);
    }

    /// What is wrong with a script game's referee, as far as can be told without a match.
    pub fn check_game(&self, game: &dyn Game) -> Result<Vec<Diagnostic>, HostError> {
        let inspection = game
            .referee_script()
            .map(|script| self.runtimes.inspect(script.hosting, &script.entry));
        Ok(inspection.transpose()?.unwrap_or_default().diagnostics)
    }

    /// Plays a match. `on_turn` is called after each turn, and may stop it. If something outside
    /// kills one of its processes, the match is played again, and gives no remark twice.
    pub fn play(
        &self,
        spec: &MatchSpec,
        options: MatchOptions,
        on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Played, MatchError> {
        Ok(self.run(spec, options, false, on_turn)?.0)
    }

    /// Plays the same match as [`Self::play`], and records it for the viewer.
    pub fn record_replay(
        &self,
        spec: &MatchSpec,
        options: MatchOptions,
        on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Replay, MatchError> {
        Ok(self.play_and_record(spec, options, on_turn)?.1)
    }

    /// As [`Self::play`] and [`Self::record_replay`] at once.
    pub fn play_and_record(
        &self,
        spec: &MatchSpec,
        options: MatchOptions,
        on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<(Played, Replay), MatchError> {
        let (played, frames) = self.run(spec, options, true, on_turn)?;
        let replay = Replay::new(
            spec,
            played.outcome.clone(),
            played.tape.clone(),
            &frames.unwrap_or_default(),
        )?;
        Ok((played, replay.with_game_files(self.registry.game_of(&spec.rules)?.files())))
    }

    /// The released name of [`Self::record_replay`].
    #[deprecated = "use `record_replay`"]
    pub fn film(
        &self,
        spec: &MatchSpec,
        options: MatchOptions,
        on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<Replay, MatchError> {
        self.record_replay(spec, options, on_turn)
    }

    fn run(
        &self,
        spec: &MatchSpec,
        options: MatchOptions,
        is_recorded: bool,
        mut on_turn: impl FnMut(Turn) -> ControlFlow<()>,
    ) -> Result<(Played, Option<Frames>), MatchError> {
        let game = self.registry.game_of(&spec.rules)?;
        spec.rules.ensure_playable(game)?;
        // A caller cannot be asked everything again, so its match has one try.
        let mut attempts = Attempts::new(spec.seats.len(), options.external.is_none());
        let mut attempt = || {
            let (mut recorder, mut turns) = (Recorder::for_game(game), 0);
            let mut report_new_turns = |mut turn: Turn| {
                turns += 1;
                if turns <= attempts.turns {
                    (turn.remarks, turn.exchanges) = Default::default();
                }
                on_turn(turn)
            };
            let mut stopwatch = Stopwatch::default();
            let (bots, declared) = self.seat(game, spec, options, &attempts.forgiven)?;
            let bots = bots.into_iter().enumerate().map(|(seat, bot)| {
                let (bot, entry) = (stopwatch.time(bot), &spec.seats[seat]);
                let is_taped = match options.external.and_then(|seats| seats.declared(seat)) {
                    Some(_) => is_recorded,
                    None => {
                        game.info().is_process(entry) || spec.rules.runs_on_jit(game.info(), entry)
                    }
                };
                if is_taped {
                    recorder.declare(seat, &declared[seat]);
                    recorder.record_process(seat, attempts.resume(seat, bot))
                } else if options.tapes_everyone {
                    recorder.observe(seat, bot)
                } else {
                    bot
                }
            });
            let referee = game.referee_script().map(|script| {
                let is_watched = is_recorded || options.exchanges;
                self.runtimes.start_referee(
                    script,
                    &spec.seed,
                    is_watched,
                    attempts.forgiven_of_referee.clone(),
                )
            });
            let caller = options.external.map(|seats| Box::new(seats.clone()) as Box<dyn Caller>);
            let mut players = Players::new(spec.seats.len(), bots.collect())
                .with_referee(referee.transpose()?)
                .with_caller(caller);
            if options.account {
                players.log().keep_remarks();
            }
            if options.exchanges {
                players.log().keep_exchanges();
            }
            let played =
                play_turns(game, spec, &declared, &mut players, is_recorded, &mut report_new_turns);
            let tape = recorder.finish()?;
            match played {
                Err(MatchError::Host(error)) => match error.as_void() {
                    Some(void) => Ok(Err(MatchError::RefereeFailed(void.clone(), tape))),
                    None => {
                        attempts.note_failure(turns, tape);
                        Err(error)
                    }
                },
                played => Ok(played.map(|outcome| {
                    let frames = players.log().take_frames();
                    if let Some((seats, frames)) = options.external.zip(frames.as_ref()) {
                        seats.clone().show(frames);
                    }
                    (Played { outcome, tape, times: stopwatch.times() }, frames)
                })),
            }
        };
        let play = || if options.external.is_some() { attempt()? } else { retrying(attempt)? };
        catch_unwind(AssertUnwindSafe(play)).unwrap_or(Err(MatchError::Void))
    }

    /// A bot for each seat, and what it has declared. `forgiven` is by seat too.
    pub(crate) fn seat(
        &self,
        game: &dyn Game,
        spec: &MatchSpec,
        MatchOptions { playback, broken, focus, external, .. }: MatchOptions,
        forgiven: &[ForgivenKills],
    ) -> Result<(Bots, Vec<Declared>), HostError> {
        let (mut bots, mut declared) = (Vec::new(), vec![Declared::new(); spec.seats.len()]);
        let Some(hosting) = &game.info().hosting else { return Ok((bots, declared)) };
        for (seat, entry) in spec.seats.iter().enumerate() {
            if let Some((seats, own)) =
                external.and_then(|seats| Some((seats, seats.declared(seat)?)))
            {
                declared[seat] = own.clone();
                bots.push(seats.bot(seat));
                continue;
            }
            if !hosting.declarations.is_empty() {
                declared[seat] = match playback.and_then(|answers| answers.declared(seat)) {
                    Some(recorded) => recorded,
                    None => self.runtimes.declarations(hosting, entry)?,
                };
            }
            let mut options = BotOptions::default();
            options.version = game.runtime_version(&spec.rules);
            options.js = spec.rules.js();
            options.time_limit = spec.rules.match_seconds().map(Duration::from_secs_f64);
            options.forgiven_kills = forgiven[seat].clone();
            let start = || self.runtimes.start_with(hosting, entry, &spec.seed, seat, options);
            bots.push(match playback.and_then(|answers| answers.playback(seat)) {
                _ if let Some((_, how)) = broken.filter(|&(broken, _)| broken == seat) => {
                    Box::new(BrokenBot(how, &hosting.protocol))
                }
                _ if let Some(focus) = focus.filter(|focus| focus.seat == seat) => {
                    focus.apply(start()?)
                }
                Some(stand_in) => stand_in,
                None => start()?,
            });
        }
        Ok((bots, declared))
    }

    /// The most matches that this machine's limits on memory let it play at once.
    pub fn max_jobs() -> usize {
        hilltop_runtimes::max_jobs()
    }
}

fn play_turns(
    game: &dyn Game,
    spec: &MatchSpec,
    declared: &[Declared],
    players: &mut Players,
    is_recorded: bool,
    on_turn: &mut dyn FnMut(Turn) -> ControlFlow<()>,
) -> Result<Outcome, MatchError> {
    let mut position = game.start(spec, declared)?;
    if is_recorded {
        position.begin_film(players.log().keep_frames());
    }
    loop {
        let progress = match position.step(players) {
            // What a referee printed just before it failed may say why.
            Err(error) if error.as_void().is_some() => {
                let (remarks, exchanges) =
                    (players.log().take_remarks(), players.log().take_exchanges());
                let _ = on_turn(Turn { share: 1.0, remarks, exchanges, position: &*position });
                return Err(error.into());
            }
            progress => progress?,
        };
        if players.frames().is_some_and(|frames| frames.is_too_large()) {
            return Err(MatchError::TooLongToFilm);
        }
        let share = match progress {
            Progress::Playing { turn, turns } => f64::from(turn) / f64::from(turns),
            Progress::Over(_) => 1.0,
        };
        let (remarks, exchanges) = (players.log().take_remarks(), players.log().take_exchanges());
        if on_turn(Turn { share, remarks, exchanges, position: &*position }).is_break() {
            return Err(MatchError::Stopped);
        }
        if let Progress::Over(outcome) = progress {
            return check_outcome(game, spec, &outcome).map(|()| outcome);
        }
    }
}

/// Refuses an outcome that `game` could not have given for `spec`, as it would damage a database.
pub fn check_outcome(
    game: &dyn Game,
    spec: &MatchSpec,
    outcome: &Outcome,
) -> Result<(), MatchError> {
    let (seats, scores) = (spec.seats.len(), outcome.scores.len());
    let seating = game.seating(&spec.rules, seats)?;
    let flaw = match outcome.scores.iter().find(|score| !seating.allows(score.0)) {
        _ if [scores, outcome.faults.len()] != [seats; 2] => {
            format!("it has {scores} scores for {seats} seats")
        }
        Some(score) => format!("the score {} is not from 0 to {}", score.0, seating.best_score),
        None => return Ok(()),
    };
    Err(MatchError::ImpossibleOutcome(flaw))
}
