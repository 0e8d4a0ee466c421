//! A bot that lives in a child process, and is started again when that is lost.

use std::sync::Arc;
use std::time::Duration;

use hilltop_engine::{Batches, Bot, Fault, FaultKind, HostError, Reply, Request};

use crate::child::{Child, Role};
use crate::host::Seat;
use crate::javascript::TIME_TO_LOAD;
use crate::journal::{self, LOG_BYTES};
use crate::pool::Pool;
use crate::process::{Launch, TIME_TO_START, keeper_limit};
use crate::wire::{Order, Script, Session};

pub(crate) enum Code {
    /// With the hash of its entry.
    Script(Script, [u8; 32]),
    Process(Launch),
}

pub(crate) struct RemoteBot {
    pool: Arc<Pool>,
    code: Code,
    seat: Seat,
    child: Option<Child>,
    log_room: usize,
    /// Loading it again would only fail in the same way.
    failure_to_load: Option<Fault>,
}

impl RemoteBot {
    pub(crate) fn new(pool: Arc<Pool>, code: Code, seat: Seat) -> Self {
        Self { pool, code, seat, child: None, log_room: LOG_BYTES, failure_to_load: None }
    }

    fn load(&mut self) -> Result<Reply, HostError> {
        let session = Session { seed: self.seat.next_seed(), log_room: self.log_room };
        let (child, order, allowance) = match &self.code {
            Code::Script(script, entry) => {
                (self.pool.take(entry)?, Order::Load(script.clone(), session), TIME_TO_LOAD)
            }
            Code::Process(launch) => (
                Child::start(&self.pool.program, Role::Keeper)?,
                Order::Launch(launch.clone(), session),
                TIME_TO_START,
            ),
        };
        let reply = self.call(child, &order, allowance)?;
        // Only a worker's exchanges are short enough to gain by it.
        if let (Some(child), Code::Script(Script { driver: None, .. }, _)) =
            (&mut self.child, &self.code)
        {
            child.huddle(true);
        }
        self.failure_to_load.clone_from(&reply.failure);
        Ok(reply)
    }

    /// Keeps the child if it is still of use.
    fn call(
        &mut self,
        mut child: Child,
        order: &Order,
        allowance: Duration,
    ) -> Result<Reply, HostError> {
        let limit =
            if matches!(self.code, Code::Process(_)) { keeper_limit(allowance) } else { allowance };
        let response = child.order(order, limit).unless_the_host_failed()?;
        self.child = (!response.is_spent).then_some(child);
        self.log_room = self
            .log_room
            .saturating_sub(response.reply.log.iter().map(|line| journal::cost(line)).sum());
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
        let mut reply = self.call(child, &Order::Ask(request.into()), request.allowance)?;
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
pub(crate) struct InLines(pub(crate) RemoteBot, pub(crate) &'static Batches);

impl Bot for InLines {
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
