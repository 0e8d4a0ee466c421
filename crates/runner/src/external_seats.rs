//! The match's side of an [`InteractiveMatch`](crate::InteractiveMatch): bots that pass their requests to the caller.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hilltop_engine::{Bot, Caller, Declared, Frames, HostError, Reply, Request};
use hilltop_replay::Replay;

use crate::{MatchError, Played};

/// What a bot in one of the caller's seats would have been sent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeatRequest {
    /// Counted from 0.
    pub seat: usize,
    /// Messages that need no answer.
    pub notices: Vec<String>,
    /// What must be answered, if anything.
    pub question: Option<Vec<u8>>,
}

/// What a match tells its caller when it cannot go on alone.
#[derive(Default)]
pub(crate) struct Update {
    pub(crate) requests: Vec<SeatRequest>,
    /// Those since the last update, with the scene.
    pub(crate) frames: Frames,
    pub(crate) end: Option<Result<(Played, Option<Replay>), MatchError>>,
}

/// By seat.
pub(crate) type Answers = BTreeMap<usize, Vec<u8>>;

/// Clones share one connection to the caller.
#[derive(Clone)]
pub(crate) struct ExternalSeats {
    declared: Arc<BTreeMap<usize, Declared>>,
    connection: Arc<Mutex<Connection>>,
}

struct Connection {
    updates: Sender<Update>,
    answers: Receiver<Answers>,
    unsent: Update,
    /// For the seats that were previewed, and have yet to be asked.
    unused: Answers,
    frames_shown: usize,
}

impl ExternalSeats {
    pub(crate) fn new(
        declared: BTreeMap<usize, Declared>,
        updates: Sender<Update>,
        answers: Receiver<Answers>,
    ) -> Self {
        let (unsent, unused, frames_shown) = Default::default();
        let connection = Connection { updates, answers, unsent, unused, frames_shown };
        Self { declared: Arc::new(declared), connection: Arc::new(Mutex::new(connection)) }
    }

    /// `None` unless the seat is the caller's.
    pub(crate) fn declared(&self, seat: usize) -> Option<&Declared> {
        self.declared.get(&seat)
    }

    pub(crate) fn bot(&self, seat: usize) -> Box<dyn Bot> {
        Box::new(ExternalBot { seat, seats: self.clone() })
    }

    pub(crate) fn finish(&self, end: Result<(Played, Option<Replay>), MatchError>) {
        let mut connection = self.connection();
        connection.unsent.end = Some(end);
        connection.send();
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Connection {
    fn add(&mut self, seat: usize, request: &Request) {
        let (notices, question) = (request.notices.to_vec(), request.question.map(Vec::from));
        self.unsent.requests.push(SeatRequest { seat, notices, question });
    }

    fn send(&mut self) {
        // A caller that has left is noticed when its answer is awaited.
        let _ = self.updates.send(std::mem::take(&mut self.unsent));
    }
}

impl Caller for ExternalSeats {
    fn wants_preview(&self, seat: usize) -> bool {
        self.declared.len() > 1 && self.declared.contains_key(&seat)
    }

    fn preview(&mut self, seat: usize, request: &Request) {
        self.connection().add(seat, request);
    }

    fn show(&mut self, frames: &Frames) {
        let connection = &mut *self.connection();
        if connection.frames_shown == 0 {
            connection.unsent.frames.scene = frames.scene.clone();
        }
        connection
            .unsent
            .frames
            .frames
            .extend_from_slice(&frames.frames[connection.frames_shown..]);
        connection.frames_shown = frames.frames.len();
    }
}

struct ExternalBot {
    seat: usize,
    seats: ExternalSeats,
}

impl Bot for ExternalBot {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        let (seat, mut connection) = (self.seat, self.seats.connection());
        if !connection.unused.contains_key(&seat) {
            let mut unsent = connection.unsent.requests.iter();
            if !unsent.any(|earlier| earlier.seat == seat && earlier.question.is_some()) {
                connection.add(seat, request);
            }
            if request.question.is_none() {
                return Ok(Reply::default());
            }
            connection.send();
            connection.unused = connection.answers.recv().unwrap_or_default();
        }
        let answer = connection.unused.remove(&seat);
        answer.map(Reply::answered).ok_or_else(|| HostError::new("the caller has left the match"))
    }
}
