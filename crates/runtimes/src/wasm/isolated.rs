//! WebAssembly in a sandboxed child, for a host that wants no stranger's code in its own process.

use std::borrow::Cow;
use std::process::exit;
use std::sync::Arc;
use std::time::Duration;

use hilltop_engine::{
    Bot, Declared, Diagnostic, Fault, FaultKind, HostError, Reply, Request, RuntimeVersion,
};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use wasmtime::Module;

use super::bot::WasmBot;
use super::{WebAssembly, compile_in, cpu_limit, deserialize, takes_parts, wasi};
use crate::BotOptions;
use crate::child::{NO_MEMORY, Role};
use crate::javascript::LOAD_TIMEOUT;
use crate::pool::Pool;
use crate::remote::{Code, RemoteBot};
use crate::runtime::{Preparation, PrepareError, Runtime, SeatSeeds, declaration_keys};
use crate::time_limit::{MeteredBot, TimeUsed};
use crate::wire::{ChildRequest, Exchange, Response};

/// A module as machine code, with the fields of [`WebAssembly`].
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CompiledModule {
    code: ByteBuf,
    takes_parts: bool,
    runs_start: bool,
}

/// What a child needs to seat a module.
#[derive(Serialize, Deserialize)]
pub(crate) struct ModuleSession {
    pub(crate) seeds: SeatSeeds,
    pub(crate) version: RuntimeVersion,
    pub(crate) time_limit: Option<Duration>,
}

pub(crate) struct IsolatedWebAssembly {
    pool: Arc<Pool>,
    module: Arc<CompiledModule>,
    content_hash: [u8; 32],
}

/// The real time after which a child is killed. An exchange may begin by making an instance.
pub(crate) fn module_limit(allowance: Duration) -> Duration {
    cpu_limit::real_limit(allowance) + cpu_limit::real_limit(LOAD_TIMEOUT)
}

impl Runtime for IsolatedWebAssembly {
    fn prepare(job: &Preparation, declared: &mut Declared) -> Result<Self, PrepareError> {
        let content_hash = *job.entry.content_hash();
        let mut child = job.pool.take(Role::Module, &content_hash)?;
        let code = compile_in(&mut child, job)?.into();
        let mut module = CompiledModule { code, takes_parts: takes_parts(job), runs_start: true };
        let request =
            ChildRequest::InspectModule(Cow::Borrowed(&module), declaration_keys(job.hosting));
        let Response { reply, declared: found, .. } =
            child.request(&request, module_limit(LOAD_TIMEOUT))?;
        if let Some(fault) = reply.failure {
            let error = Diagnostic::error(fault.message);
            return Err(reply.log.into_iter().fold(error, Diagnostic::with_help).into());
        }
        (module.runs_start, *declared) = (reply.answer == Some(vec![true.into()]), found);
        Ok(Self { pool: Arc::clone(job.pool), module: Arc::new(module), content_hash })
    }

    fn start(&self, seeds: SeatSeeds, options: BotOptions) -> Box<dyn MeteredBot> {
        let code = Code::Module(Arc::clone(&self.module), self.content_hash);
        Box::new(RemoteBot::new(Arc::clone(&self.pool), code, seeds, options))
    }
}

/// A child cannot be believed when it blames the host, so it says so in the one way that it has.
fn or_exit<T>(result: Result<T, HostError>) -> T {
    result.unwrap_or_else(|_| exit(NO_MEMORY))
}

impl CompiledModule {
    fn load(&self) -> Module {
        or_exit(deserialize(&self.code))
    }

    /// In the child. It answers whether `_start` is to be run, or fails with any advice as its log.
    pub(crate) fn inspect(&self, keys: &[String]) -> Response {
        let mut response = Response::default();
        match WebAssembly::inspect(&self.load(), self.takes_parts, keys, &mut response.declared) {
            Ok(inspected) => response.reply = Reply::answered([u8::from(inspected.runs_start)]),
            Err(PrepareError::Entry(error)) => {
                response.reply = Reply::failed(Fault::new(FaultKind::Crash, error.message));
                response.reply.log.extend(error.help);
            }
            Err(PrepareError::Host(error)) => or_exit(Err(error)),
        }
        response
    }

    /// In the child.
    pub(crate) fn seat(&self, session: ModuleSession) -> SeatedModule {
        let (module, ModuleSession { seeds, version, time_limit }) = (self.load(), session);
        let linked = wasi::linker(&module).and_then(|linker| linker.instantiate_pre(&module));
        let compiled = WebAssembly {
            module: or_exit(linked.map_err(|cause| HostError::new(cause.to_string()))),
            takes_parts: self.takes_parts,
            runs_start: self.runs_start,
        };
        let options = BotOptions { version, time_limit, ..BotOptions::default() };
        SeatedModule(WasmBot::new(compiled, seeds, options))
    }
}

/// The same bot as the host would run, so that it plays the same match.
pub(crate) struct SeatedModule(WasmBot);

impl SeatedModule {
    pub(crate) fn ask(&mut self, exchange: &Exchange) -> Response {
        let notices = Vec::from_iter(exchange.notices.iter().map(|&notice| notice.into()));
        let request = Request::new(exchange.question, exchange.answer_size, exchange.allowance);
        let before = self.0.time_used();
        let reply = or_exit(self.0.ask(&request.after(&notices)));
        let TimeUsed { counted, real } = self.0.time_used();
        let time_used = TimeUsed { counted: counted - before.counted, real: real - before.real };
        Response { time_used, ..reply.into() }
    }
}
