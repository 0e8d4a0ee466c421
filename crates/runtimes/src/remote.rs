//! A bot that lives in a child process, and is started again when that is lost.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use hilltop_engine::{Bot, Fault, HostError, Reply, Request};

use crate::BotOptions;
use crate::bot_log::{self, LOG_BYTES};
use crate::child::{Child, Role};
use crate::javascript::{LOAD_TIMEOUT, engine_limit};
use crate::node::{self, NodeScript};
use crate::pool::Pool;
use crate::process::{Launch, START_TIMEOUT, supervisor_limit};
use crate::runtime::SeatSeeds;
use crate::time_limit::{MeteredBot, TimeUsed};
use crate::wasm::{CompiledModule, ModuleSession, module_limit};
use crate::wire::{ChildRequest, Exchange, Response, Script, Session};

#[derive(Clone)]
pub(crate) enum Code {
    /// With the hash of its entry.
    Script(Arc<Script>, [u8; 32]),
    Node(Arc<NodeScript>, [u8; 32]),
    Module(Arc<CompiledModule>, [u8; 32]),
    Process(Arc<Launch>),
}

pub(crate) struct RemoteBot {
    pool: Arc<Pool>,
    code: Code,
    seeds: SeatSeeds,
    options: BotOptions,
    child: Option<Child>,
    is_suspended: bool,
    log_room: usize,
    time_used: TimeUsed,
    /// Loading it again would only fail in the same way.
    failure_to_load: Option<Fault>,
}

impl RemoteBot {
    pub(crate) fn new(pool: Arc<Pool>, code: Code, seeds: SeatSeeds, options: BotOptions) -> Self {
        let (child, time_used, failure_to_load) = Default::default();
        Self {
            pool,
            code,
            seeds,
            options,
            child,
            is_suspended: false,
            log_room: LOG_BYTES,
            time_used,
            failure_to_load,
        }
    }

    pub(crate) fn exchange(&mut self, exchange: Exchange) -> Result<Reply, HostError> {
        if let Some(failure) = &self.failure_to_load {
            return Ok(Reply::failed(failure.clone()));
        }
        let loading = if self.child.is_none() { self.load()? } else { Reply::default() };
        let Some(child) = self.child.take().filter(|_| loading.failure.is_none()) else {
            return Ok(loading);
        };
        let (allowance, log_room) = (exchange.allowance, self.log_room);
        let mut reply = match self.code {
            Code::Node(..) => self.converse(child, |child| node::ask(child, &exchange, log_room)),
            _ => self.call(child, &ChildRequest::Ask(exchange), allowance),
        }?;
        reply.log.splice(..0, loading.log);
        reply.faults.splice(..0, loading.faults);
        reply.saw_real_clock |= loading.saw_real_clock;
        Ok(reply)
    }

    fn load(&mut self) -> Result<Reply, HostError> {
        let code = self.code.clone();
        let usual = if matches!(code, Code::Process(_)) { START_TIMEOUT } else { LOAD_TIMEOUT };
        let start_timeout = self.options.time_limit.map_or(usual, |limit| limit.min(usual));
        let seeds = self.seeds.clone();
        let (seed, log_room, version) =
            (self.seeds.next_seed(), self.log_room, self.options.version);
        let session = Session { seed, log_room, version, start_timeout };
        let reply = match &code {
            Code::Script(script, entry) => {
                let request = ChildRequest::Load(Cow::Borrowed(script), session);
                self.call(self.pool.take(Role::Engine, entry)?, &request, start_timeout)
            }
            Code::Node(script, entry) => self
                .converse(self.pool.take(Role::Node, entry)?, |child| {
                    node::load(child, script, session)
                }),
            Code::Module(module, entry) => {
                let session = ModuleSession { seeds, version, time_limit: self.options.time_limit };
                let request = ChildRequest::LoadModule(Cow::Borrowed(module), session);
                self.call(self.pool.take(Role::Module, entry)?, &request, start_timeout)
            }
            Code::Process(launch) => {
                let request = ChildRequest::Launch(Launch::clone(launch), session);
                self.call(
                    Child::start(&self.pool.program, Role::Supervisor)?,
                    &request,
                    start_timeout,
                )
            }
        }?;
        // A batch takes too long to gain by it.
        match (&mut self.child, &code) {
            (Some(child), Code::Script(script, _)) => child.share_core(script.driver.is_none()),
            (Some(child), Code::Node(script, _)) => child.share_core(script.driver.is_none()),
            _ => {}
        }
        self.failure_to_load.clone_from(&reply.failure);
        Ok(reply)
    }

    fn call(
        &mut self,
        child: Child,
        request: &ChildRequest,
        allowance: Duration,
    ) -> Result<Reply, HostError> {
        let limit = match self.code {
            Code::Script(..) | Code::Node(..) => engine_limit(allowance, self.options.version),
            Code::Module(..) => module_limit(allowance),
            Code::Process(_) => supervisor_limit(allowance),
        };
        self.converse(child, |child| child.request(request, limit))
    }

    /// Keeps the child if it is still of use.
    fn converse(
        &mut self,
        mut child: Child,
        ask: impl FnOnce(&mut Child) -> Result<Response, HostError>,
    ) -> Result<Reply, HostError> {
        let response = ask(&mut child)?.unless_the_host_failed(&self.options.forgiven_kills)?;
        self.child = (!response.is_spent).then_some(child);
        self.time_used += response.time_used;
        self.is_suspended = response.is_suspended;
        let logged = response.reply.log.iter().map(|line| bot_log::cost(line)).sum();
        self.log_room = self.log_room.saturating_sub(logged);
        Ok(response.reply)
    }
}

impl Bot for RemoteBot {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        self.exchange(request.into())
    }
}

impl MeteredBot for RemoteBot {
    fn time_used(&self) -> TimeUsed {
        self.time_used
    }
}

impl Drop for RemoteBot {
    fn drop(&mut self) {
        if let (Some(child), Code::Script(_, entry) | Code::Node(_, entry) | Code::Module(_, entry)) =
            (self.child.take(), &self.code)
            && !self.is_suspended
        {
            self.pool.give_back(entry, child);
        }
    }
}
