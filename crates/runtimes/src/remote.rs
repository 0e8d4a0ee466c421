//! A bot that lives in a child process, and is started again when that is lost.

use std::sync::Arc;
use std::time::Duration;

use hilltop_engine::{Bot, Fault, HostError, Reply, Request, Seed};

use crate::child::Child;
use crate::javascript::TIME_TO_LOAD;
use crate::journal::{self, LOG_BYTES};
use crate::pool::Pool;
use crate::wire::{Order, Response, Script, Session};

pub(crate) struct RemoteBot {
    pool: Arc<Pool>,
    entry: [u8; 32],
    script: Script,
    seed: Seed,
    seat: usize,
    child: Option<Child>,
    starts: u32,
    log_room: usize,
    /// Loading it again would only fail in the same way.
    failure_to_load: Option<Fault>,
}

impl RemoteBot {
    pub(crate) fn new(
        pool: Arc<Pool>,
        entry: [u8; 32],
        script: Script,
        seed: Seed,
        seat: usize,
    ) -> Self {
        Self {
            pool,
            entry,
            script,
            seed,
            seat,
            child: None,
            starts: 0,
            log_room: LOG_BYTES,
            failure_to_load: None,
        }
    }

    fn load(&mut self) -> Result<Reply, HostError> {
        let seed = self.seed.derive(&format!("seat {} start {}", self.seat, self.starts));
        self.starts += 1;
        let order = Order::Load(self.script.clone(), Session { seed, log_room: self.log_room });
        let reply = self.call(self.pool.take(&self.entry)?, &order, TIME_TO_LOAD);
        self.failure_to_load.clone_from(&reply.failure);
        Ok(reply)
    }

    /// Keeps the child if it is still of use.
    fn call(&mut self, mut child: Child, order: &Order, limit: Duration) -> Reply {
        let response =
            child.call(order, limit).unwrap_or_else(|lost| Response::spent(lost.into_fault()));
        self.child = (!response.is_spent).then_some(child);
        self.log_room = self
            .log_room
            .saturating_sub(response.reply.log.iter().map(|line| journal::cost(line)).sum());
        response.reply
    }
}

impl Bot for RemoteBot {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        if let Some(failure) = &self.failure_to_load {
            return Ok(Reply::failed(failure.clone()));
        }
        let mut loading = if self.child.is_none() { self.load()? } else { Reply::default() };
        let Some(child) = self.child.take().filter(|_| loading.failure.is_none()) else {
            return Ok(loading);
        };
        let mut reply = self.call(child, &Order::Ask(request.into()), request.allowance);
        reply.log.splice(..0, loading.log);
        reply.faults.splice(..0, loading.faults.drain(..));
        Ok(reply)
    }
}

impl Drop for RemoteBot {
    fn drop(&mut self) {
        if let Some(child) = self.child.take() {
            self.pool.give_back(&self.entry, child);
        }
    }
}
