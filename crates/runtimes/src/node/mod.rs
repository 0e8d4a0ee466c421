//! JavaScript bots on the user's Node, whose V8 compiles them. The scripts in `node/` are the other half.

mod installation;
mod messages;

use std::time::Duration;

use hilltop_engine::HostError;

pub(crate) use self::installation::{Node, become_node};
pub(crate) use self::messages::NodeScript;
use self::messages::{Details, NodeRequest, NodeResponse};
use crate::child::Child;
use crate::wire::{Exchange, Response, Session};

/// V8 ends the process when its heap passes this.
pub(crate) const HEAP_BYTES: u64 = 256 << 20;
/// All that it may map: its heap, typed arrays, machine code and stacks.
pub(crate) const PROCESS_BYTES: u64 = 768 << 20;

/// A larger payload goes in a shared file, which takes fewer copies.
const MAX_PIPED_BYTES: usize = 16 << 10;

/// Makes a fresh context, and runs the script's top level.
pub(crate) fn load(
    child: &mut Child,
    script: &NodeScript,
    Session { seed, log_room, start_timeout, .. }: Session,
    limit: Duration,
) -> Result<Response, HostError> {
    let request = NodeRequest {
        details: Some(Details::Load { script, seed, log_room }),
        payload: Some(&script.payload),
        allowance: start_timeout,
        answer_size: 0,
        focus: None,
    };
    send(child, &request, limit, log_room)
}

pub(crate) fn ask(
    child: &mut Child,
    exchange: &Exchange,
    limit: Duration,
    log_room: usize,
) -> Result<Response, HostError> {
    let &Exchange { ref notices, question, answer_size, allowance, focus, .. } = exchange;
    let details = (!notices.is_empty()).then_some(Details::Notices(notices));
    send(
        child,
        &NodeRequest { details, payload: question, allowance, answer_size, focus },
        limit,
        log_room,
    )
}

fn send(
    child: &mut Child,
    request: &NodeRequest,
    limit: Duration,
    log_room: usize,
) -> Result<Response, HostError> {
    let large = request.payload.filter(|payload| payload.len() > MAX_PIPED_BYTES);
    let frame = request.frame(large.is_some_and(|payload| child.put_in_shared_file(payload)));
    child.request_as(frame, limit, |sent: NodeResponse| sent.read(request.allowance, log_room))
}
