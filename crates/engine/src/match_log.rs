//! What is noted down while a match is played. None of it changes the result.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{Exchange, Fault, Frames, Reply, Request};

/// So many of a seat's faults are spelled out. The rest are only counted.
const MAX_LOGGED_FAULTS: u32 = 50;

/// One line about a match: an event, a bot's log line or a fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// Counted from 0.
    pub turn: u32,
    /// The seat that it is about, unless it is about the whole match.
    pub seat: Option<usize>,
    /// Where it came from.
    pub kind: RemarkKind,
    /// What to show. A bot may have written it, so it must be escaped.
    pub text: String,
    /// The fault itself, if it is about one.
    #[serde(skip)]
    pub fault: Option<Fault>,
}

/// Where a [`Remark`] came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RemarkKind {
    /// The game's own words.
    Event,
    /// A line that a bot wrote.
    Log,
    /// Something that a bot did wrong.
    Fault,
}

/// Collects remarks, exchanges, frames and advice, each only if it is asked to.
#[derive(Debug, Default)]
pub struct MatchLog {
    remarks: Option<Vec<Remark>>,
    exchanges: Option<Vec<Exchange>>,
    frames: Option<Frames>,
    advice: Option<BTreeSet<String>>,
    /// By seat.
    faults_seen: Vec<u32>,
}

impl MatchLog {
    /// Collects remarks from now on.
    pub fn keep_remarks(&mut self) {
        self.remarks = Some(Vec::new());
    }

    /// Collects every request and reply from now on.
    pub fn keep_exchanges(&mut self) {
        self.exchanges = Some(Vec::new());
    }

    /// Collects frames for a replay from now on.
    pub fn keep_frames(&mut self) -> &mut Frames {
        self.frames.insert(Frames::default())
    }

    /// Collects the game's warnings to an author from now on.
    pub fn keep_advice(&mut self) {
        self.advice = Some(BTreeSet::new());
    }

    /// Each different warning, once the match is over.
    pub fn take_advice(&mut self) -> BTreeSet<String> {
        self.advice.take().unwrap_or_default()
    }

    /// The remarks since the last call.
    pub fn take_remarks(&mut self) -> Vec<Remark> {
        self.remarks.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The exchanges since the last call.
    pub fn take_exchanges(&mut self) -> Vec<Exchange> {
        self.exchanges.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// All the frames, once the match is over.
    pub fn take_frames(&mut self) -> Option<Frames> {
        self.frames.take().map(Frames::finished)
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.exchanges.is_some() || self.frames.is_some()
    }

    pub(crate) fn frames(&mut self) -> Option<&mut Frames> {
        self.frames.as_mut()
    }

    pub(crate) fn add_advice(&mut self, warnings: impl FnOnce() -> Vec<String>) {
        if let Some(advice) = &mut self.advice {
            advice.extend(warnings());
        }
    }

    pub(crate) fn add_exchange(
        &mut self,
        turn: u32,
        seat: usize,
        request: &Request,
        reply: &Reply,
    ) {
        if let Some(exchanges) = &mut self.exchanges {
            let (notices, question) = (request.notices.into(), request.question.map(Into::into));
            exchanges.push(Exchange { turn, seat, notices, question, reply: reply.clone() });
        }
    }

    pub(crate) fn add_fault(&mut self, turn: u32, seat: usize, fault: &Fault) {
        if !self.wants_remarks() {
            return;
        }
        self.faults_seen.resize(self.faults_seen.len().max(seat + 1), 0);
        self.faults_seen[seat] = self.faults_seen[seat].saturating_add(1);
        let (text, fault) = match (self.faults_seen[seat], fault) {
            (..=MAX_LOGGED_FAULTS, Fault { kind, message, times, .. }) => {
                let times = if *times > 1 { format!(" ({times} times)") } else { String::new() };
                (format!("{kind}{times}: {message}"), Some(fault.clone()))
            }
            (seen, _) if seen == MAX_LOGGED_FAULTS + 1 => {
                ("further faults are only counted".into(), None)
            }
            _ => return,
        };
        self.push(Remark { turn, seat: Some(seat), kind: RemarkKind::Fault, text, fault });
    }

    pub(crate) fn add_remark(
        &mut self,
        turn: u32,
        seat: Option<usize>,
        kind: RemarkKind,
        text: impl FnOnce() -> String,
    ) {
        if self.wants_remarks() {
            self.push(Remark { turn, seat, kind, text: text(), fault: None });
        }
    }

    fn wants_remarks(&self) -> bool {
        self.remarks.is_some() || self.frames.is_some()
    }

    fn push(&mut self, remark: Remark) {
        if let Some(frames) = &mut self.frames {
            frames.add_remark(remark.clone());
        }
        if let Some(remarks) = &mut self.remarks {
            remarks.push(remark);
        }
    }
}
