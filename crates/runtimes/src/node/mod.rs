//! JavaScript bots on the user's Node, whose V8 compiles them. The scripts in `node/` are the other half.

mod installation;
mod messages;

use hilltop_engine::{HostError, RuntimeVersion};

pub(crate) use self::installation::{Node, become_node};
pub(crate) use self::messages::NodeScript;
use self::messages::{Action, NodeResponse};
use crate::child::Child;
use crate::javascript::engine_limit;
use crate::wire::{Exchange, Response, Session};

/// V8 ends the process when its heap passes this.
pub(crate) const HEAP_BYTES: u64 = 256 << 20;
/// All that it may map: its heap, typed arrays, machine code and stacks.
pub(crate) const PROCESS_BYTES: u64 = 768 << 20;

/// Makes a fresh context, and runs the script's top level.
pub(crate) fn load(
    child: &mut Child,
    script: &NodeScript,
    Session { seed, log_room, start_timeout, .. }: Session,
) -> Result<Response, HostError> {
    let frame = Action::Load { script, seed, log_room }.frame(start_timeout, &script.payload);
    child.request_as(
        frame,
        engine_limit(start_timeout, RuntimeVersion::V2),
        |sent: NodeResponse| sent.read(start_timeout, log_room),
    )
}

pub(crate) fn ask(
    child: &mut Child,
    exchange: &Exchange,
    log_room: usize,
) -> Result<Response, HostError> {
    let &Exchange { ref notices, question, answer_size, allowance, focus, .. } = exchange;
    let action = Action::Ask { notices, has_question: question.is_some(), answer_size, focus };
    let frame = action.frame(allowance, question.unwrap_or_default());
    child.request_as(frame, engine_limit(allowance, RuntimeVersion::V2), |sent: NodeResponse| {
        sent.read(allowance, log_room)
    })
}
