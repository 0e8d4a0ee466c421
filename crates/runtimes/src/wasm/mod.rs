//! WebAssembly bots, on Wasmtime. `docs/writing-bots.md` gives the interface.

mod assemblyscript;
mod bot;
mod cpu_limit;
mod exports;
mod faults;
mod guest;
mod isolated;
mod wasi;

use std::sync::OnceLock;
use std::time::Duration;

use hilltop_engine::{
    Declared, Diagnostic, Fault, FaultKind, HostError, Language, Protocol, Reply, RuntimeVersion,
};
use wasmtime::{Config, Engine, InstancePre, Module, Result};

use self::bot::WasmBot;
use self::exports::Exports;
use self::guest::{Guest, MEMORY_BYTES};
pub(crate) use self::isolated::{
    CompiledModule, IsolatedWebAssembly, ModuleSession, SeatedModule, module_limit,
};
use crate::bot_log::BotLog;
use crate::child::{Child, Role};
use crate::javascript::LOAD_TIMEOUT;
use crate::resource_limits::is_address_space_limited;
use crate::runtime::{Preparation, PrepareError, Runtime, SeatSeeds, declaration_keys};
use crate::time_limit::MeteredBot;
use crate::wire::{ChildRequest, Response};
use crate::{BotOptions, locate};

const COMPILE_TIMEOUT: Duration = Duration::from_secs(60);

static ENGINE: OnceLock<Result<Engine, String>> = OnceLock::new();

fn new_engine(may_make_files: bool) -> Result<Engine, String> {
    let mut config = Config::new();
    config
        .consume_fuel(true)
        .epoch_interruption(true)
        .cranelift_nan_canonicalization(true)
        .relaxed_simd_deterministic(true)
        .wasm_memory64(false)
        .memory_init_cow(may_make_files);
    // The usual 4 GiB for each instance saves checking bounds. Fuel is the same either way.
    if is_address_space_limited() {
        config
            .memory_reservation(MEMORY_BYTES as u64)
            .memory_guard_size(64 << 10)
            .memory_may_move(false);
    }
    Engine::new(&config).map_err(|cause| format!("WebAssembly cannot run on this machine: {cause}"))
}

fn engine() -> Result<&'static Engine, HostError> {
    ENGINE.get_or_init(|| new_engine(true)).as_ref().map_err(HostError::new)
}

/// For a child that is to run modules. Its sandbox has no room for a file of a memory's first contents.
pub(crate) fn prepare_to_run_confined() {
    ENGINE.get_or_init(|| new_engine(false));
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
    /// Whether its `_start` is run before it is asked anything.
    runs_start: bool,
}

impl Runtime for WebAssembly {
    fn start(&self, seeds: SeatSeeds, options: BotOptions) -> Box<dyn MeteredBot> {
        Box::new(WasmBot::new(self.clone(), seeds, options))
    }

    fn prepare(job: &Preparation, declared: &mut Declared) -> Result<Self, PrepareError> {
        let code = compile_in(&mut job.pool.take(Role::Engine, job.entry.content_hash())?, job)?;
        cpu_limit::start_ticking(engine()?);
        Self::inspect(
            &deserialize(&code)?,
            takes_parts(job),
            &declaration_keys(job.hosting),
            declared,
        )
    }
}

fn takes_parts(job: &Preparation) -> bool {
    matches!(job.hosting.protocol, Protocol::Batches(_))
}

impl WebAssembly {
    /// Makes an instance, to see that it has the exports and what it declares.
    fn inspect(
        module: &Module,
        takes_parts: bool,
        keys: &[String],
        declared: &mut Declared,
    ) -> Result<Self, PrepareError> {
        let mut inspect = |runs_start| {
            let mut store =
                Guest::store(module.engine(), [0; 32], BotLog::new(0), RuntimeVersion::default());
            let mut run = || {
                let module = wasi::linker(module)?.instantiate_pre(module)?;
                let compiled = Self { module, takes_parts, runs_start };
                let exports = Exports::new(&compiled, &mut store, LOAD_TIMEOUT)?;
                for key in keys {
                    declared.extend(
                        exports.declaration(&mut store, key)?.map(|value| (key.clone(), value)),
                    );
                }
                Result::<_>::Ok(compiled)
            };
            let inspected = run();
            faults::ensure_the_host_held(store.data(), inspected.as_ref().err()).map(|()| inspected)
        };
        // A module whose `main` cannot run here may have no need of it.
        let inspected = match inspect(true)? {
            Err(_) if module.get_export("_start").is_some() => inspect(false)?,
            inspected => inspected,
        };
        inspected.map_err(|cause| {
            let error = Diagnostic::error(
                faults::fault(&cause, LOAD_TIMEOUT, false).message.replace('\n', " "),
            );
            faults::advice(module).into_iter().fold(error, Diagnostic::with_help).into()
        })
    }
}

fn compile_in(child: &mut Child, job: &Preparation) -> Result<Vec<u8>, PrepareError> {
    let entry = job.entry;
    let (name, bytes) = entry.main_file();
    let source =
        if entry.language() == Language::WebAssembly { bytes } else { job.text.as_bytes() };
    let reply = child.request(&ChildRequest::Compile(source), COMPILE_TIMEOUT)?.reply;
    if let Some(mut fault) = reply.failure {
        // An error in the text format has its place on the second line, and then a picture of it.
        fault.message =
            fault.message.replace("<anon>", name).lines().take(2).collect::<Vec<_>>().join("\n");
        return Err(locate(&fault, entry).into());
    }
    Ok(reply.answer.unwrap_or_default())
}

#[allow(unsafe_code)]
fn deserialize(code: &[u8]) -> Result<Module, HostError> {
    // SAFETY: this is what our own compiler made of the module, in a child that had run none of it.
    let module = unsafe { Module::deserialize(engine()?, code) };
    module.map_err(|cause| HostError::new(format!("cannot load a compiled module: {cause}")))
}
