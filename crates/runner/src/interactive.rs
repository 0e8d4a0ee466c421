//! A match in which the caller plays some of the seats, as a learning agent does.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hilltop_engine::{Declared, Frames, HostError, MatchSpec, SetupError};
use hilltop_replay::Replay;

use crate::external_seats::{Answers, ExternalSeats, SeatRequest, Update};
use crate::{MatchError, MatchOptions, Played, Referee};

/// How far a match has come without its caller.
#[derive(Debug)]
#[non_exhaustive]
pub struct Step {
    /// What the caller's seats have been sent, in order. Each question needs an answer.
    pub requests: Vec<SeatRequest>,
    /// If a replay is being recorded, its frames since the last step. The first step has the scene.
    pub frames: Frames,
    /// Once the match is over, its result, and its replay if one was recorded.
    pub end: Option<(Played, Option<Replay>)>,
}

/// It is played on a thread of its own, by the same code as any other match. The caller's seats have no time
/// limit. Dropping it ends the match.
pub struct InteractiveMatch {
    updates: Receiver<Update>,
    /// `None` once the match has been told to end.
    answers: Option<Sender<Answers>>,
    /// The seats whose questions are open.
    asked: Vec<usize>,
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl InteractiveMatch {
    /// `external` has the caller's seats, each with what it declares. Their entries in `spec` are not run.
    pub fn start(
        referee: Arc<Referee>,
        spec: MatchSpec,
        external: BTreeMap<usize, Declared>,
        is_recorded: bool,
    ) -> Result<Self, HostError> {
        let ((sender, updates), (answers, receiver)) = (mpsc::channel(), mpsc::channel());
        let seats = ExternalSeats::new(external, sender, receiver);
        let is_stopped = Arc::new(AtomicBool::new(false));
        let stop = Arc::clone(&is_stopped);
        let play = move || {
            let options = MatchOptions { external: Some(&seats), ..MatchOptions::default() };
            let on_turn = |_: crate::Turn| match stop.load(Relaxed) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            };
            seats.finish(match is_recorded {
                true => referee
                    .play_and_record(&spec, options, on_turn)
                    .map(|(played, replay)| (played, Some(replay))),
                false => referee.play(&spec, options, on_turn).map(|played| (played, None)),
            });
        };
        let thread = thread::Builder::new().stack_size(Referee::STACK_BYTES).spawn(play);
        let thread =
            thread.map_err(|cause| HostError::new(format!("cannot start a thread: {cause}")))?;
        Ok(Self {
            updates,
            answers: Some(answers),
            asked: Vec::new(),
            is_stopped,
            thread: Some(thread),
        })
    }

    /// Waits until the caller is asked something, or the match is over. `None` if that takes longer than `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> Result<Option<Step>, MatchError> {
        if !self.asked.is_empty() {
            return Err(SetupError::new("the match is waiting for an answer").into());
        }
        let Update { requests, frames, end } = match self.updates.recv_timeout(timeout) {
            Ok(update) => update,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(SetupError::new("the match is over").into());
            }
        };
        let end = end.transpose()?;
        let questions = requests.iter().filter(|request| request.question.is_some());
        self.asked = questions.map(|request| request.seat).collect();
        Ok(Some(Step { requests, frames, end }))
    }

    /// Gives one answer for each question of the last step, in order. The match goes on at once, in the background.
    pub fn answer(&mut self, answers: Vec<Vec<u8>>) -> Result<(), SetupError> {
        let (open, given) = (self.asked.len(), answers.len());
        if open == 0 || open != given {
            return Err(SetupError::new(format!(
                "the open questions are {open}, and the answers {given}"
            )));
        }
        let answers = self.asked.drain(..).zip(answers).collect();
        // If the match has failed, the next wait says why.
        let _ = self.answers.as_ref().map(|sender| sender.send(answers));
        Ok(())
    }
}

impl Drop for InteractiveMatch {
    fn drop(&mut self) {
        self.is_stopped.store(true, Relaxed);
        self.answers = None;
        // Its bots' processes are then free for the next match.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
