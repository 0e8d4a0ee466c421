//! A match's frames. Each is JSON: what the referee has `shown`, and the `calls` that led to it.

use hilltop_engine::Frames;
use hilltop_engine::calls::{Call, CallKind, Malformed, to_display, to_json};
use serde_json::{Value, json};

use crate::seat::Answer;

/// So many characters are kept from each end of a long question or answer.
const KEPT_AT_EACH_END: usize = 150;
/// Later calls are left out, so that the page stays small.
const MAX_CALL_BYTES: usize = 24 << 20;

pub(crate) struct FrameRecorder {
    /// Since the last frame: the seat, the question, the answer and the kind of fault.
    calls: Vec<(usize, String, Option<String>, Option<String>)>,
    call_bytes: usize,
    scores: Vec<f64>,
}

impl FrameRecorder {
    pub(crate) fn new(seats: usize) -> Self {
        Self { calls: Vec::new(), call_bytes: 0, scores: vec![0.0; seats] }
    }

    pub(crate) fn note(&mut self, seat: usize, call: &Call, answer: &Answer) {
        if self.call_bytes > MAX_CALL_BYTES || call.kind == CallKind::Has {
            return;
        }
        let (question, fault) =
            (abridge(call.display()), answer.as_ref().err().map(ToString::to_string));
        let answer = answer
            .as_ref()
            .ok()
            .filter(|_| call.kind == CallKind::Ask)
            .map(|answer| abridge(to_display(answer)));
        self.call_bytes += 20 + question.len() + answer.as_ref().map_or(0, String::len);
        self.calls.push((seat, question, answer, fault));
    }

    pub(crate) fn show(
        &mut self,
        frames: &mut Frames,
        turn: u32,
        data: &[u8],
    ) -> Result<(), Malformed> {
        let shown = to_json(data)?;
        let value: Value = serde_json::from_str(&shown).map_err(|_| Malformed)?;
        let scores = value["scores"]
            .as_array()
            .and_then(|scores| scores.iter().map(Value::as_f64).collect::<Option<Vec<_>>>());
        if let Some(scores) = scores.filter(|scores| scores.len() == self.scores.len()) {
            (self.scores, frames.scene["hasScores"]) = (scores, true.into());
        }
        self.add_frame(frames, turn, &format!(",\"shown\":{shown}"));
        Ok(())
    }

    /// Adds the last frame, which has the final scores.
    pub(crate) fn finish(mut self, frames: &mut Frames, turn: u32, scores: &[f64]) {
        // A referee that shows nothing still has calls to step through. A frame ends when a seat is asked again.
        if frames.frames.is_empty() {
            let (mut asked, calls) = (vec![false; scores.len()], std::mem::take(&mut self.calls));
            for call in calls {
                if asked[call.0] {
                    self.add_frame(frames, turn, "");
                    asked.fill(false);
                }
                asked[call.0] = true;
                self.calls.push(call);
            }
        }
        self.scores = scores.into();
        self.add_frame(frames, turn, "");
    }

    fn add_frame(&mut self, frames: &mut Frames, turn: u32, more: &str) {
        let (calls, is_cut) =
            (json!(std::mem::take(&mut self.calls)), self.call_bytes > MAX_CALL_BYTES);
        frames.add_frame(
            turn,
            self.scores.iter().copied(),
            format!("{{\"calls\":{calls},\"isCut\":{is_cut}{more}}}").into(),
        );
    }
}

/// The end of a history is its latest part, so the middle goes.
fn abridge(text: String) -> String {
    match text.len() > 3 * KEPT_AT_EACH_END {
        true => {
            let (start, end) = (
                text.floor_char_boundary(KEPT_AT_EACH_END),
                text.ceil_char_boundary(text.len() - KEPT_AT_EACH_END),
            );
            format!("{} … {}", &text[..start], &text[end..])
        }
        false => text,
    }
}
