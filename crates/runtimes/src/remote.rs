//! A bot that lives in a child process, and is started again when that is lost.

use std::sync::Arc;
use std::time::Duration;

use hilltop_engine::{Batches, Bot, Fault, FaultKind, HostError, Reply, Request};

use crate::bot_log::{self, LOG_BYTES};
use crate::child::{Child, Role};
use crate::javascript::LOAD_TIMEOUT;
use crate::pool::Pool;
use crate::process::{Launch, START_TIMEOUT, supervisor_limit};
use crate::runtime::SeatSeeds;
use crate::wire::{ChildRequest, Script, Session};

pub(crate) enum Code {
    /// With the hash of its entry.
    Script(Script, [u8; 32]),
    Process(Launch),
}

pub(crate) struct RemoteBot {
    pool: Arc<Pool>,
    code: Code,
    seat: SeatSeeds,
    child: Option<Child>,
    log_room: usize,
    /// Loading it again would only fail in the same way.
    failure_to_load: Option<Fault>,
}

impl RemoteBot {
    pub(crate) fn new(pool: Arc<Pool>, code: Code, seat: SeatSeeds) -> Self {
        Self { pool, code, seat, child: None, log_room: LOG_BYTES, failure_to_load: None }
    }

    fn load(&mut self) -> Result<Reply, HostError> {
        let session = Session { seed: self.seat.next_seed(), log_room: self.log_room };
        let (child, request, allowance) = match &self.code {
            Code::Script(script, entry) => {
                (self.pool.take(entry)?, ChildRequest::Load(script.clone(), session), LOAD_TIMEOUT)
            }
            Code::Process(launch) => (
                Child::start(&self.pool.program, Role::Supervisor)?,
                ChildRequest::Launch(launch.clone(), session),
                START_TIMEOUT,
            ),
        };
        let reply = self.call(child, &request, allowance)?;
        // Only a worker's exchanges are short enough to gain by it.
        if let (Some(child), Code::Script(Script { driver: None, .. }, _)) =
            (&mut self.child, &self.code)
        {
            child.share_core(true);
        }
        self.failure_to_load.clone_from(&reply.failure);
        Ok(reply)
    }

    /// Keeps the child if it is still of use.
    fn call(
        &mut self,
        mut child: Child,
        request: &ChildRequest,
        allowance: Duration,
    ) -> Result<Reply, HostError> {
        let limit = if matches!(self.code, Code::Process(_)) {
            supervisor_limit(allowance)
        } else {
            allowance
        };
        let response = child.request(request, limit).unless_the_host_failed()?;
        self.child = (!response.is_spent).then_some(child);
        self.log_room = self
            .log_room
            .saturating_sub(response.reply.log.iter().map(|line| bot_log::cost(line)).sum());
        Ok(response.reply)
    }
}

impl Bot for RemoteBot {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        if let Some(failure) = &self.failure_to_load {
            return Ok(Reply::failed(failure.clone()));
        }
        let loading = if self.child.is_none() { self.load()? } else { Reply::default() };
        let Some(child) = self.child.take().filter(|_| loading.failure.is_none()) else {
            return Ok(loading);
        };
        let mut reply = self.call(child, &ChildRequest::Ask(request.into()), request.allowance)?;
        reply.log.splice(..0, loading.log);
        reply.faults.splice(..0, loading.faults);
        Ok(reply)
    }
}

impl Drop for RemoteBot {
    fn drop(&mut self) {
        if let (Some(child), Code::Script(_, entry)) = (self.child.take(), &self.code) {
            self.pool.give_back(entry, child);
        }
    }
}

/// Puts a game's batches into lines for a process, and takes its answers out of them.
pub(crate) struct BatchesAsLines(pub(crate) RemoteBot, pub(crate) &'static Batches);

impl Bot for BatchesAsLines {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        const BYTES_PER_RECORD: usize = 16;
        const SLACK: usize = 64 * 1024;
        let line = request.question.map(self.1.to_line);
        let longest = request.answer_size * BYTES_PER_RECORD + SLACK;
        let mut reply = self.0.ask(&Request::new(line.as_deref(), longest, request.allowance))?;
        match reply.answer.take().map(|line| (self.1.from_line)(&line)) {
            Some(Ok(answer)) => reply.answer = Some(answer),
            Some(Err(cause)) => reply.failure = Some(Fault::new(FaultKind::InvalidReply, cause)),
            None => {}
        }
        Ok(reply)
    }
}
