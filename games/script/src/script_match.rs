//! A match: the referee gives commands, and each step carries one out.
//!
//! A command is a list of its number, the turn and its operands. The drivers write them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use hilltop_engine::calls::{
    Call, Collection, MAX_COMMAND_BYTES, Malformed, Reader, Token, Writer, from_json, to_display,
};
use hilltop_engine::text::{counted, shorten};
use hilltop_engine::{
    Fault, FaultKind, Frames, HostError, Match, MatchSpec, Players, Progress, Request, Value,
    VoidMatch,
};
use serde_json::json;

use crate::frame_recorder::FrameRecorder;
use crate::game::Definition;
use crate::seat::Seat;

const CALL: usize = 0;
const CALL_ALL: usize = 1;
const REJECT: usize = 2;
const SHOW: usize = 3;
const END: usize = 4;

pub(crate) struct ScriptMatch {
    definition: Arc<Definition>,
    spec: MatchSpec,
    seats: Vec<Seat>,
    /// What came of the last command. It is empty before the first.
    result: Writer,
    turn: u32,
    /// A guess, for the progress bar.
    turns: u32,
    answers: DefaultHasher,
    recorder: Option<FrameRecorder>,
}

/// Why a command was not carried out.
enum Failure {
    Referee(String),
    Host(HostError),
}

impl From<HostError> for Failure {
    fn from(error: HostError) -> Self {
        Self::Host(error)
    }
}

impl ScriptMatch {
    pub(crate) fn new(definition: Arc<Definition>, spec: &MatchSpec) -> Self {
        let seats = spec.seats.iter().enumerate().map(|(number, entry)| Seat {
            number,
            shares_language: definition.shares_language_with(entry),
            dialect: definition.dialect,
            allowance: Duration::from_secs_f64(definition.settings.seconds),
            constructor: None,
            has_lost_state: false,
            last_answer: None,
        });
        let turns = spec.rules.options().find_map(|option| match option {
            ("turns" | "rounds", Value::Integer(turns)) => u32::try_from(turns).ok(),
            _ => None,
        });
        let (result, turn, answers, recorder) = Default::default();
        Self {
            seats: seats.collect(),
            spec: spec.clone(),
            turns: turns.unwrap_or(u32::MAX).max(1),
            result,
            turn,
            answers,
            recorder,
            definition,
        }
    }

    fn first_message(&self, players: &Players) -> Vec<u8> {
        let message = json!({
            "function": self.definition.settings.function,
            "names": Vec::from_iter(self.spec.seats.iter().map(|entry| entry.name())),
            "options": std::collections::BTreeMap::from_iter(self.spec.rules.options()),
            "isFilmed": self.recorder.is_some(),
            // Whoever watches wants to read each question whole.
            "takesChanges": Vec::from_iter(self.seats.iter().map(|seat| seat.shares_language && !players.is_watched())),
        });
        from_json(message.to_string().as_bytes()).unwrap_or_default()
    }

    fn play_on(&mut self, players: &mut Players) -> Result<Progress, Failure> {
        if self.result.0.is_empty() {
            self.result.0 = self.first_message(players);
        }
        loop {
            // The runtimes give the referee what is left of its own budget.
            let command = players.ask_referee(&Request::new(
                Some(&self.result.0),
                MAX_COMMAND_BYTES,
                Duration::ZERO,
            ))?;
            let command = command.map_err(|fault| match fault.kind {
                FaultKind::InvalidReply => self.not_scores("what is not plain data"),
                // A crash, or a thrown value that is no error, has no line of its own.
                _ => match self
                    .definition
                    .play_place
                    .rsplit_once(':')
                    .and_then(|(file, _)| fault.message.strip_prefix(&format!("{file}: ")))
                {
                    Some(cause) => {
                        Failure::Referee(format!("{}: {cause}", self.definition.play_place))
                    }
                    None => Failure::Referee(fault.message),
                },
            })?;
            self.result.0.clear();
            let is_sound = Reader::new(&command).value(self.definition.dialect).is_ok();
            let done = if is_sound {
                self.carry_out(Reader::new(&command), players)
            } else {
                Err(Malformed)
            };
            let unreadable = || {
                format!(
                    "{}: the referee has sent what is not plain data, or is nested too deeply",
                    self.definition.play_place
                )
            };
            match done.unwrap_or_else(|Malformed| Err(Failure::Referee(unreadable())))? {
                Some(progress) => return Ok(progress),
                None if players.frames().is_some_and(|frames| frames.is_too_large()) => {
                    return Ok(self.playing());
                }
                None => {}
            }
        }
    }

    fn playing(&self) -> Progress {
        Progress::Playing { turn: self.turn.min(self.turns), turns: self.turns }
    }

    /// `None` after a frame, which is no step, so that a match has the same steps filmed or not.
    fn carry_out(
        &mut self,
        mut command: Reader,
        players: &mut Players,
    ) -> Result<Result<Option<Progress>, Failure>, Malformed> {
        let dialect = self.definition.dialect;
        command.list()?;
        let (number, turn) = (command.index()?, command.index()?);
        self.turn = self.turn.max(turn as u32);
        players.begin_turn(self.turn);
        let mut calls = Vec::new();
        match number {
            CALL => {
                calls.push((self.seat(&mut command)?, Some(Call::parse(command.value(dialect)?)?)))
            }
            CALL_ALL if command.list()? == self.seats.len() => {
                self.result.collection(Collection::List, self.seats.len());
                for seat in 0..self.seats.len() {
                    let call = Some(command.value(dialect)?)
                        .filter(|&call| Reader::new(call).token() != Ok(Token::Null));
                    calls.push((seat, call.map(Call::parse).transpose()?));
                }
            }
            REJECT => {
                players.fault(
                    self.seat(&mut command)?,
                    Fault::new(FaultKind::InvalidReply, command.text()?),
                );
                self.result.null();
            }
            SHOW => {
                let (recorder, frames) =
                    self.recorder.as_mut().zip(players.frames()).ok_or(Malformed)?;
                recorder.show(frames, self.turn, command.rest())?;
                self.result.null();
                return Ok(Ok(None));
            }
            END => return Ok(self.end(command.rest(), players).map(Some)),
            _ => return Err(Malformed),
        }
        let called = calls.into_iter().try_for_each(|(seat, call)| self.call(seat, call, players));
        Ok(called.map(|()| Some(self.playing())).map_err(Failure::Host))
    }

    fn seat(&self, command: &mut Reader) -> Result<usize, Malformed> {
        command.index().ok().filter(|&seat| seat < self.seats.len()).ok_or(Malformed)
    }

    /// Adds the answer and the kind of fault to the result.
    fn call(
        &mut self,
        seat: usize,
        call: Option<Call>,
        players: &mut Players,
    ) -> Result<(), HostError> {
        self.result.collection(Collection::List, 2);
        let Some(call) = call else {
            self.result.null().null();
            return Ok(());
        };
        let answer = self.seats[seat].call(call, players)?;
        (seat, answer.as_ref().ok()).hash(&mut self.answers);
        self.recorder.iter_mut().for_each(|recorder| recorder.note(seat, &call, &answer));
        match answer {
            Ok(answer) => self.result.encoded(&answer).null(),
            Err(kind) => self.result.null().text(&kind.to_string().replace(' ', "_")),
        };
        Ok(())
    }

    fn end(&mut self, returned: &[u8], players: &mut Players) -> Result<Progress, Failure> {
        let scores = scores(returned).filter(|scores| scores.len() == self.seats.len());
        let scores = scores.ok_or_else(|| self.not_scores(&shorten(&to_display(returned), 100)))?;
        if let Some((recorder, frames)) = self.recorder.take().zip(players.frames()) {
            recorder.finish(frames, self.turn, &scores);
        }
        Ok(Progress::Over(players.outcome(scores)))
    }

    fn not_scores(&self, returned: &str) -> Failure {
        let (place, wanted) = (
            &self.definition.play_place,
            counted(self.seats.len(), "finite number", "finite numbers"),
        );
        Failure::Referee(format!(
            "{place}: `play` must return the scores, as a list of {wanted}, but it returned {returned}"
        ))
    }
}

fn scores(data: &[u8]) -> Option<Vec<f64>> {
    let mut reader = Reader::new(data);
    let count = reader.list().ok()?;
    // Adding 0 turns -0 into 0.
    (0..count)
        .map(|_| Some(reader.token().ok()?.number().filter(|score| score.is_finite())? + 0.0))
        .collect()
}

impl Match for ScriptMatch {
    fn step(&mut self, players: &mut Players) -> Result<Progress, HostError> {
        self.play_on(players).map_err(|failure| match failure {
            Failure::Host(error) => error,
            Failure::Referee(cause) => {
                let last = |seat: &Seat| {
                    Some(shorten(&to_display(seat.last_answer.as_ref()?), 200).into_owned())
                };
                HostError::void(VoidMatch::new(cause, self.seats.iter().map(last).collect()))
            }
        })
    }

    fn begin_film(&mut self, frames: &mut Frames) {
        let Definition { settings, renderer, .. } = &*self.definition;
        frames.scene =
            json!({"lowestWins": settings.lowest_wins, "renderer": renderer, "hasScores": false});
        self.recorder = Some(FrameRecorder::new(self.seats.len()));
    }

    /// The position is inside the referee, so all that it has been told stands for it.
    fn digest(&self) -> u64 {
        self.answers.finish() ^ u64::from(self.turn)
    }
}
