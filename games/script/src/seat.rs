//! One bot of a match, as its referee reaches it.

use std::time::Duration;

use hilltop_engine::calls::{
    Call, CallKind, Dialect, MAX_ANSWER_BYTES, Malformed, Reader, from_json, to_json,
};
use hilltop_engine::{Fault, FaultKind, HostError, Players, Request};

pub(crate) struct Seat {
    pub(crate) number: usize,
    /// Whether it is in the referee's language. If not, data goes by way of JSON.
    pub(crate) shares_language: bool,
    pub(crate) dialect: Dialect,
    pub(crate) allowance: Duration,
    /// The last `create`, for a bot that has to be started again.
    pub(crate) constructor: Option<Vec<u8>>,
    pub(crate) has_lost_state: bool,
    pub(crate) last_answer: Option<Vec<u8>>,
}

/// An answer that the referee is sure to be able to read.
pub(crate) type Answer = Result<Vec<u8>, FaultKind>;

impl Seat {
    pub(crate) fn call(&mut self, call: Call, players: &mut Players) -> Result<Answer, HostError> {
        let translated = (!self.shares_language).then(|| through_json(call.arguments)).transpose();
        let translated = translated
            .map_err(|Malformed| HostError::new("a referee's call cannot be written as JSON"))?;
        let question =
            Call { arguments: translated.as_deref().unwrap_or(call.arguments), ..call }.encode();
        if call.kind == CallKind::Create {
            self.constructor = Some(question.clone());
        } else if let Some(constructor) = self.constructor.clone().filter(|_| self.has_lost_state)
            && let Err(fault) = self.ask(&constructor, players)?
        {
            return Ok(Err(fault));
        }
        let answer = self.ask(&question, players)?;
        if matches!(call.kind, CallKind::Ask | CallKind::AskWithChanges) {
            self.last_answer = answer.clone().ok();
        }
        Ok(answer)
    }

    fn ask(&mut self, question: &[u8], players: &mut Players) -> Result<Answer, HostError> {
        let answer = players
            .ask(self.number, &Request::new(Some(question), MAX_ANSWER_BYTES, self.allowance))?;
        self.has_lost_state = matches!(
            answer.failure,
            Some(
                FaultKind::Timeout | FaultKind::Crash | FaultKind::OutOfMemory | FaultKind::NoReply
            )
        );
        if let Some(kind) = answer.failure {
            return Ok(Err(kind));
        }
        Ok(self.readable(answer.bytes.unwrap_or_default()).map_err(|Malformed| {
            players.fault(
                self.number,
                Fault::new(FaultKind::InvalidReply, "its answer is not plain data"),
            );
            FaultKind::InvalidReply
        }))
    }

    fn readable(&self, answer: Vec<u8>) -> Result<Vec<u8>, Malformed> {
        let answer = if self.shares_language { answer } else { through_json(&answer)? };
        if Reader::new(&answer).value(self.dialect)?.len() == answer.len() {
            Ok(answer)
        } else {
            Err(Malformed)
        }
    }
}

fn through_json(data: &[u8]) -> Result<Vec<u8>, Malformed> {
    from_json(to_json(data)?.as_bytes()).map_err(|_| Malformed)
}
