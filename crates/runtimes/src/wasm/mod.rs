//! WebAssembly bots, on Wasmtime. `docs/writing-bots.md` gives the interface.

mod cpu_limit;
mod wasi;

use std::ffi::CStr;
use std::sync::LazyLock;
use std::time::Duration;

use hilltop_engine::{
    Batches, Bot, Declared, Diagnostic, Fault, FaultKind, HostError, Language, Protocol, Reply,
    Request,
};
use wasmtime::{
    Config, Engine, Instance, InstancePre, Memory, Module, Result, Store, Trap, TypedFunc,
    WasmBacktrace, format_err,
};

use self::wasi::{FUEL_PER_MILLISECOND, Guest};
use crate::bot_log::{BotLog, LOG_BYTES};
use crate::javascript::LOAD_TIMEOUT;
use crate::locate;
use crate::runtime::{Preparation, PrepareError, Runtime, SeatSeeds};

use crate::wire::{ChildRequest, Response};

const COMPILE_TIMEOUT: Duration = Duration::from_secs(60);

static ENGINE: LazyLock<Result<Engine, String>> = LazyLock::new(|| {
    let mut config = Config::new();
    config
        .consume_fuel(true)
        .epoch_interruption(true)
        .cranelift_nan_canonicalization(true)
        .relaxed_simd_deterministic(true)
        .wasm_memory64(false);
    Engine::new(&config).map_err(|cause| format!("WebAssembly cannot run on this machine: {cause}"))
});

fn engine() -> Result<&'static Engine, HostError> {
    ENGINE.as_ref().map_err(HostError::new)
}

/// Runs in a child, as a module can be made to take a compiler any time and memory.
pub(crate) fn compile(module: &[u8]) -> Response {
    let compiled =
        engine().map_err(wasmtime::Error::new).and_then(|engine| engine.precompile_module(module));
    compiled
        .map_or_else(
            |cause| Reply::failed(Fault::new(FaultKind::Crash, format!("{cause:#}"))),
            Reply::answered,
        )
        .into()
}

#[derive(Clone)]
pub(crate) struct WebAssembly {
    module: InstancePre<Guest>,
    /// Whether the start of an answer is of use without the rest.
    takes_parts: bool,
}

impl Runtime for WebAssembly {
    fn start(&self, seat: SeatSeeds) -> Box<dyn Bot> {
        Box::new(WasmBot {
            compiled: self.clone(),
            seat,
            running: None,
            bot_log: BotLog::new(LOG_BYTES),
        })
    }

    /// Also makes one instance, to see that it has the exports and what it declares.
    #[allow(unsafe_code)]
    fn prepare(job: &Preparation, declared: &mut Declared) -> Result<Self, PrepareError> {
        let Preparation { pool, entry, .. } = *job;
        let source = if entry.language() == Language::WebAssembly {
            entry.bytes()
        } else {
            job.text.as_bytes()
        };
        let reply = pool
            .take(entry.content_hash())?
            .request(&ChildRequest::Compile(source), COMPILE_TIMEOUT)
            .reply;
        if let Some(mut fault) = reply.failure {
            // An error in the text format has its place on the second line, and then a picture of it.
            fault.message = fault
                .message
                .replace("<anon>", entry.file_name())
                .lines()
                .take(2)
                .collect::<Vec<_>>()
                .join("\n");
            return Err(locate(&fault, entry).into());
        }
        cpu_limit::start_ticking(engine()?);
        // SAFETY: this is what our own compiler made of the module, in a child that ran none of it.
        let module = unsafe { Module::deserialize(engine()?, reply.answer.unwrap_or_default()) };
        let module = module
            .map_err(|cause| HostError::new(format!("cannot load a compiled module: {cause}")))?;
        let mut inspect = || {
            let compiled = Self {
                module: wasi::linker(&module)?.instantiate_pre(&module)?,
                takes_parts: matches!(job.hosting.protocol, Protocol::Batches(_)),
            };
            let mut store = Guest::store(module.engine(), [0; 32], BotLog::new(0));
            let exports = Exports::new(&compiled, &mut store)?;
            for key in job.keys() {
                declared.extend(exports.declaration(&mut store, &key)?.map(|value| (key, value)));
            }
            Result::<_>::Ok(compiled)
        };
        inspect().map_err(|cause| {
            Diagnostic::error(fault(&cause, LOAD_TIMEOUT, false).message.replace('\n', " ")).into()
        })
    }
}

struct Exports {
    instance: Instance,
    memory: Memory,
    buffer: TypedFunc<u32, u32>,
    handle: TypedFunc<(u32, u32, u32, u32), u32>,
}

impl Exports {
    fn new(compiled: &WebAssembly, store: &mut Store<Guest>) -> Result<Self> {
        Guest::refuel(store, LOAD_TIMEOUT)?;
        let instance = compiled.module.instantiate(&mut *store)?;
        let lacks = |what: &str| format_err!("it does not export {what}");
        let memory = instance.get_memory(&mut *store, "memory").ok_or_else(|| lacks("`memory`"))?;
        let buffer = instance
            .get_typed_func(&mut *store, "hilltop_buffer")
            .map_err(|_| lacks("`hilltop_buffer(i32) -> i32`"))?;
        let handle = instance
            .get_typed_func(&mut *store, "hilltop_handle")
            .map_err(|_| lacks("`hilltop_handle(i32, i32, i32, i32) -> i32`"))?;
        if let Ok(initialize) = instance.get_typed_func::<(), ()>(&mut *store, "_initialize") {
            initialize.call(&mut *store, ())?;
        }
        Ok(Self { instance, memory, buffer, handle })
    }

    fn declaration(&self, store: &mut Store<Guest>, key: &str) -> Result<Option<String>> {
        let Ok(getter) =
            self.instance.get_typed_func::<(), u32>(&mut *store, &format!("hilltop_{key}"))
        else {
            return Ok(None);
        };
        let address = getter.call(&mut *store, ())? as usize;
        let text = self
            .memory
            .data(store)
            .get(address..)
            .and_then(|rest| CStr::from_bytes_until_nul(rest).ok());
        Ok(text.map(|text| text.to_string_lossy().into_owned()))
    }

    /// Leaves in `answer` what the bot wrote: all of the room if it failed part-way.
    fn deliver(
        &self,
        store: &mut Store<Guest>,
        message: &[u8],
        room: usize,
        answer: &mut Vec<u8>,
    ) -> Result<()> {
        let size = message.len() + 1 + room;
        let start = self.buffer.call(&mut *store, size as u32)? as usize;
        let buffer =
            self.memory.data_mut(&mut *store).get_mut(start..start + size).filter(|_| start != 0);
        let buffer =
            buffer.ok_or_else(|| format_err!("`hilltop_buffer` gave no room for {size} bytes"))?;
        buffer[..message.len()].copy_from_slice(message);
        buffer[message.len()] = 0;
        buffer[message.len() + 1..].fill(Batches::UNANSWERED);

        let at = start + message.len() + 1;
        let length = self
            .handle
            .call(&mut *store, (start as u32, message.len() as u32, at as u32, room as u32));
        let written = length.as_ref().map_or(room, |&length| room.min(length as usize));
        *answer = self.memory.data(store)[at..at + written].into();
        length.map(drop)
    }
}

struct WasmBot {
    compiled: WebAssembly,
    seat: SeatSeeds,
    /// A trap leaves the bot's own stack pointer anywhere, so its instance is then dropped.
    running: Option<(Store<Guest>, Exports)>,
    /// Kept here while there is no instance.
    bot_log: BotLog,
}

impl Bot for WasmBot {
    fn ask(&mut self, request: &Request) -> Result<Reply, HostError> {
        let (mut store, exports) = match self.running.take() {
            Some((store, exports)) => (store, Ok(exports)),
            None => {
                let bot_log = std::mem::replace(&mut self.bot_log, BotLog::new(0));
                let mut store = Guest::store(engine()?, self.seat.next_seed(), bot_log);
                let exports = Exports::new(&self.compiled, &mut store);
                (store, exports)
            }
        };
        let (mut reply, mut answer) = (Reply::default(), Vec::new());
        let exports = exports.and_then(|exports| {
            Guest::refuel(&mut store, request.allowance)?;
            for notice in request.notices {
                exports.deliver(&mut store, notice.as_bytes(), 0, &mut answer)?;
            }
            if let Some(question) = request.question {
                exports.deliver(&mut store, question, request.answer_size, &mut answer)?;
            }
            Ok(exports)
        });
        reply.log = store.data_mut().bot_log.take();
        match exports {
            Ok(exports) => self.running = Some((store, exports)),
            Err(cause) => {
                reply.failure =
                    Some(fault(&cause, request.allowance, store.data().was_refused_memory));
                self.bot_log = store.into_data().bot_log;
            }
        }
        if self.compiled.takes_parts || (reply.failure.is_none() && !answer.is_empty()) {
            reply.answer = Some(answer);
        } else if request.question.is_some() {
            reply.failure.get_or_insert_with(|| {
                Fault::new(FaultKind::NoReply, "`hilltop_handle` gave no answer")
            });
        }
        Ok(reply)
    }
}

fn fault(cause: &wasmtime::Error, allowance: Duration, was_refused_memory: bool) -> Fault {
    let frames = cause
        .downcast_ref::<WasmBacktrace>()
        .map_or(&[][..], WasmBacktrace::frames)
        .iter()
        .take(10);
    let stack: String = frames
        .map(|frame| {
            format!(
                "\n    at {}",
                frame
                    .func_name()
                    .map_or_else(|| format!("function {}", frame.func_index()), Into::into)
            )
        })
        .collect();
    let fuel = allowance.as_millis() as u64 * FUEL_PER_MILLISECOND;
    let (kind, message) = match cause.downcast_ref::<Trap>() {
        Some(Trap::Interrupt) => {
            let message = format!(
                "it was stopped after {:.1} s of processor time{stack}",
                allowance.as_secs_f64()
            );
            return Fault::new(FaultKind::Timeout, message).not_reproducible();
        }
        Some(Trap::OutOfFuel) => (
            FaultKind::Timeout,
            format!(
                "it used up the {fuel} units of fuel that stand for {:.1} s",
                allowance.as_secs_f64()
            ),
        ),
        _ if was_refused_memory => (
            FaultKind::OutOfMemory,
            format!("it needed more than {} MiB", wasi::MEMORY_BYTES >> 20),
        ),
        _ => (FaultKind::Crash, cause.root_cause().to_string()),
    };
    Fault::new(kind, message + &stack)
}
