//! A bot that lives in a child process, and is started again when that is lost.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use hilltop_engine::{Bot, Fault, HostError, Reply, Request, RuntimeVersion};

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
    Process(Arc<Launch>, [u8; 32]),
}

impl Code {
    /// Under what its children wait between matches, if they do.
    fn pool_key(&self) -> Option<(Role, &[u8; 32])> {
        match self {
            Self::Script(_, entry) => Some((Role::Engine, entry)),
            Self::Node(_, entry) => Some((Role::Node, entry)),
            Self::Module(_, entry) => Some((Role::Module, entry)),
            Self::Process(launch, entry) => {
                launch.is_fork_server.then_some((Role::Supervisor, entry))
            }
        }
    }

    /// The processor time after which its child is killed.
    fn limit(&self, allowance: Duration, version: RuntimeVersion) -> Duration {
        match self {
            Self::Script(..) | Self::Node(..) => engine_limit(allowance, version),
            Self::Module(..) => module_limit(allowance),
            Self::Process(..) => supervisor_limit(allowance),
        }
    }

    /// Whether it gains by sharing the host's core. A batch takes too long.
    fn has_short_calls(&self) -> bool {
        match self {
            Self::Script(script, _) => script.driver.is_none(),
            Self::Node(script, _) => script.driver.is_none(),
            Self::Module(..) | Self::Process(..) => false,
        }
    }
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
        let limit = self.code.limit(allowance, self.options.version);
        let mut reply = match self.code {
            Code::Node(..) => {
                self.converse(child, |child| node::ask(child, &exchange, limit, log_room))
            }
            _ => self.converse(child, |child| child.request(&ChildRequest::Ask(exchange), limit)),
        }?;
        reply.log.splice(..0, loading.log);
        reply.faults.splice(..0, loading.faults);
        reply.saw_real_clock |= loading.saw_real_clock;
        Ok(reply)
    }

    fn load(&mut self) -> Result<Reply, HostError> {
        let code = self.code.clone();
        let usual = if matches!(code, Code::Process(..)) { START_TIMEOUT } else { LOAD_TIMEOUT };
        let start_timeout = self.options.time_limit.map_or(usual, |limit| limit.min(usual));
        let seeds = self.seeds.clone();
        let (seed, log_room, version) =
            (self.seeds.next_seed(), self.log_room, self.options.version);
        let session = Session { seed, log_room, version, start_timeout };
        let (limit, time_limit) = (code.limit(start_timeout, version), self.options.time_limit);
        let mut child = match code.pool_key() {
            Some((role, entry)) => self.pool.take(role, entry)?,
            None => Child::start(&self.pool.program, Role::Supervisor)?,
        };
        child.share_core(code.has_short_calls());
        let reply = self.converse(child, |child| match &code {
            Code::Script(script, _) => {
                child.request(&ChildRequest::Load(Cow::Borrowed(script), session), limit)
            }
            Code::Node(script, _) => node::load(child, script, session, limit),
            Code::Module(module, _) => {
                let session = ModuleSession { seeds, version, time_limit };
                child.request(&ChildRequest::LoadModule(Cow::Borrowed(module), session), limit)
            }
            Code::Process(launch, _) => {
                child.request(&ChildRequest::Launch(Launch::clone(launch), session), limit)
            }
        })?;
        // A slow load has parted them.
        self.child.iter_mut().for_each(|child| child.share_core(code.has_short_calls()));
        self.failure_to_load.clone_from(&reply.failure);
        Ok(reply)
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
        if let Some((child, (_, entry))) = self.child.take().zip(self.code.pool_key())
            && !self.is_suspended
        {
            self.pool.give_back(entry, child);
        }
    }
}
