//! The little of WASI that a bot has: a log, seeded chance, and a clock that runs on fuel.

use std::fmt;

use hilltop_engine::RuntimeVersion;
use wasmtime::{Caller, Linker, Module, Result, Val, ValType, format_err};

use super::assemblyscript;
use super::guest::{Guest, charge, span};

const WASI: &str = "wasi_snapshot_preview1";
const BAD_DESCRIPTOR: i32 = 8;
const NOT_IMPLEMENTED: i32 = 52;
const REAL_TIME_CLOCK: u32 = 0;

/// The bot has called `exit`, with this status.
#[derive(Debug)]
pub(super) struct Exit(pub(super) i32);

impl fmt::Display for Exit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "it exited with status {}", self.0)
    }
}

impl std::error::Error for Exit {}

fn put(caller: &mut Caller<Guest>, address: u32, bytes: &[u8]) -> Result<i32> {
    span(caller, address, bytes.len() as u32)?.0.copy_from_slice(bytes);
    Ok(0)
}

fn write(
    mut caller: Caller<Guest>,
    descriptor: u32,
    pieces: u32,
    count: u32,
    written: u32,
) -> Result<i32> {
    if !matches!(descriptor, 1 | 2) {
        return charge(&mut caller, 0).map(|()| BAD_DESCRIPTOR);
    }
    let mut total = 0u32;
    for piece in 0..count {
        let words =
            span(&mut caller, pieces.saturating_add(piece.saturating_mul(8)), 8)?.0.as_chunks().0;
        let (start, length) = (u32::from_le_bytes(words[0]), u32::from_le_bytes(words[1]));
        let (bytes, guest) = span(&mut caller, start, length)?;
        guest.bot_log.stream(bytes);
        total = total.saturating_add(length);
    }
    put(&mut caller, written, &total.to_le_bytes())
}

fn read_clock(caller: &mut Caller<Guest>, clock: u32) -> Result<u64> {
    Guest::read_clock(caller, clock == REAL_TIME_CLOCK)
}

/// `poll_oneoff` with one timer, which is how every language sleeps.
fn sleep(
    mut caller: Caller<Guest>,
    subscription: u32,
    event: u32,
    count: u32,
    fired: u32,
) -> Result<i32> {
    if caller.data().version == RuntimeVersion::V1 || count != 1 {
        return charge(&mut caller, 0).map(|()| NOT_IMPLEMENTED);
    }
    let words = span(&mut caller, subscription, 48)?.0.as_chunks().0;
    let [user_data, tag, clock, timeout, _, flags] =
        std::array::from_fn(|at| u64::from_le_bytes(words[at]));
    if tag as u8 != 0 {
        return Ok(NOT_IMPLEMENTED);
    }
    let since = if flags & 1 == 1 { read_clock(&mut caller, clock as u32)? } else { 0 };
    Guest::sleep(&mut caller, timeout.saturating_sub(since))?;
    put(&mut caller, event, [user_data, 0, 0, 0].map(u64::to_le_bytes).as_flattened())?;
    put(&mut caller, fired, &1u32.to_le_bytes())
}

/// Every other call of WASI exists, and fails. Any other import is an error, but for AssemblyScript's.
pub(super) fn linker(module: &Module) -> Result<Linker<Guest>> {
    let mut linker = Linker::new(module.engine());
    linker.allow_shadowing(true);
    assemblyscript::define(&mut linker)?;
    for import in module.imports().filter(|import| !assemblyscript::defines(import)) {
        let kind = import.ty().func().cloned().filter(|_| import.module() == WASI);
        let kind = kind.ok_or_else(|| {
            format_err!(
                "it imports `{}` from `{}`, and only WASI is there",
                import.name(),
                import.module()
            )
        })?;
        // A C library looks for open folders until it meets a bad descriptor.
        let error = if import.name().starts_with("fd_") { BAD_DESCRIPTOR } else { NOT_IMPLEMENTED };
        if kind.results().len() == 1 && kind.results().all(|result| matches!(result, ValType::I32))
        {
            linker.func_new(WASI, import.name(), kind, move |mut caller, _, results| {
                results[0] = Val::I32(error);
                charge(&mut caller, 0)
            })?;
        }
    }
    linker.func_wrap(WASI, "fd_write", write)?;
    linker.func_wrap(WASI, "poll_oneoff", sleep)?;
    linker
        .func_wrap(WASI, "proc_exit", |status: i32| -> Result<()> { Err(Exit(status).into()) })?;
    linker.func_wrap(WASI, "fd_fdstat_get", |mut caller: Caller<Guest>, _: u32, out: u32| {
        // A character device, so that the C library flushes each line.
        put(&mut caller, out, &std::array::from_fn::<u8, 24, _>(|at| if at == 0 { 2 } else { 0 }))
    })?;
    linker.func_wrap(
        WASI,
        "random_get",
        |mut caller: Caller<Guest>, start: u32, length: u32| -> Result<i32> {
            let (bytes, guest) = span(&mut caller, start, length)?;
            bytes.fill_with(|| guest.rng.below(256) as u8);
            Ok(0)
        },
    )?;
    linker.func_wrap(
        WASI,
        "clock_time_get",
        |mut caller: Caller<Guest>, clock: u32, _: u64, out: u32| {
            let nanoseconds = read_clock(&mut caller, clock)?;
            put(&mut caller, out, &nanoseconds.to_le_bytes())
        },
    )?;
    for list in ["args", "environ"] {
        linker.func_wrap(
            WASI,
            &format!("{list}_get"),
            |mut caller: Caller<Guest>, _: u32, _: u32| charge(&mut caller, 0).map(|()| 0),
        )?;
        linker.func_wrap(
            WASI,
            &format!("{list}_sizes_get"),
            |mut caller: Caller<Guest>, count: u32, size: u32| {
                put(&mut caller, count, &[0; 4]).and_then(|_| put(&mut caller, size, &[0; 4]))
            },
        )?;
    }
    Ok(linker)
}
