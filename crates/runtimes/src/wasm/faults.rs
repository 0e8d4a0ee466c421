//! Whose fault a module's failure is, and how it is put into words.

use std::time::Duration;

use hilltop_engine::{Fault, FaultKind, HostError};
use rustix::io::Errno;
use wasmtime::{Module, Trap, WasmBacktrace};

use super::guest::{FUEL_PER_MILLISECOND, Guest, MEMORY_BYTES};

/// Fails if the machine has refused memory that the bot may have. `failure` is what ended a call.
pub(super) fn ensure_the_host_held(
    guest: &Guest,
    failure: Option<&wasmtime::Error>,
) -> Result<(), HostError> {
    if guest.machine_refused_memory || failure.is_some_and(is_refusal) {
        return Err(HostError::new(
            "this machine will not give a bot the memory that it may have; raise `ulimit -v` and `ulimit -d`, or use fewer --jobs",
        ));
    }
    Ok(())
}

/// Whether the system said no. A module cannot make a system call, so it cannot feign this.
pub(super) fn is_refusal(error: &wasmtime::Error) -> bool {
    error.chain().any(|cause| {
        cause.is::<Errno>() || cause.is::<std::io::Error>() || cause.is::<wasmtime::OutOfMemory>()
    })
}

/// How to build a module that does not load, going by the marks of its toolchain.
pub(super) fn advice(module: &Module) -> Option<&'static str> {
    let imports_from = |names: &[&str]| {
        module.imports().any(|import| names.iter().any(|name| import.module().contains(name)))
    };
    if imports_from(&["gojs"]) {
        Some(
            "build Go 1.24 or later with GOOS=wasip1 GOARCH=wasm and -buildmode=c-shared, and mark the two functions with //go:wasmexport",
        )
    } else if imports_from(&["wbindgen", "wbg", "_bg.js"]) {
        Some(
            "no JavaScript runs beside a module; build a Rust cdylib for wasm32-wasip1, without wasm-bindgen",
        )
    } else if module.get_export("hilltop_handle").is_none() {
        Some(
            "a module exports `hilltop_buffer` and `hilltop_handle`, and has no standard input; `hilltop new GAME NAME --lang c` writes one, and the manual has recipes for other languages",
        )
    } else {
        None
    }
}

pub(super) fn fault(
    cause: &wasmtime::Error,
    allowance: Duration,
    was_refused_memory: bool,
) -> Fault {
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
        _ if was_refused_memory => {
            (FaultKind::OutOfMemory, format!("it needed more than {} MiB", MEMORY_BYTES >> 20))
        }
        _ => (FaultKind::Crash, cause.root_cause().to_string()),
    };
    Fault::new(kind, message + &stack)
}
