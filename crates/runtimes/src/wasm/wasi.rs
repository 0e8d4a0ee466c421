//! The little of WASI that a bot has: a log, seeded chance, and a clock that runs on fuel.

use std::time::Duration;

use hilltop_engine::Rng;
use wasmtime::{
    Caller, Engine, Extern, Linker, Module, ResourceLimiter, Result, Store, Trap, Val, ValType,
    bail, format_err,
};

use crate::bot_log::BotLog;

pub(super) const FUEL_PER_MILLISECOND: u64 = 500_000;
pub(super) const MEMORY_BYTES: usize = 128 << 20;
const TABLE_ELEMENTS: usize = 100_000;
/// Charged for each call out, and ten more for each byte, so that fuel bounds the host's work too.
const FUEL_PER_CALL: u64 = 5000;

const WASI: &str = "wasi_snapshot_preview1";
const BAD_DESCRIPTOR: i32 = 8;
const NOT_IMPLEMENTED: i32 = 52;

pub(super) struct Guest {
    pub(super) bot_log: BotLog,
    pub(super) was_refused_memory: bool,
    rng: Rng,
    /// All the fuel that it has been given, less what was taken back unused.
    fuel_given: u64,
}

impl Guest {
    pub(super) fn store(engine: &Engine, seed: [u8; 32], bot_log: BotLog) -> Store<Self> {
        let mut store = Store::new(
            engine,
            Self { bot_log, was_refused_memory: false, rng: Rng::new(seed), fuel_given: 0 },
        );
        store.limiter(|guest| guest);
        store
    }

    pub(super) fn refuel(store: &mut Store<Self>, allowance: Duration) -> Result<()> {
        let (unused, fuel) =
            (store.get_fuel()?, allowance.as_millis() as u64 * FUEL_PER_MILLISECOND);
        store.data_mut().fuel_given = store.data().fuel_given - unused + fuel;
        super::cpu_limit::allow(store, allowance);
        store.set_fuel(fuel)
    }
}

impl ResourceLimiter for Guest {
    fn memory_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> Result<bool> {
        self.was_refused_memory |= desired > MEMORY_BYTES;
        Ok(desired <= MEMORY_BYTES)
    }

    fn table_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> Result<bool> {
        Ok(desired <= TABLE_ELEMENTS)
    }

    fn memories(&self) -> usize {
        1
    }

    fn tables(&self) -> usize {
        8
    }
}

fn charge(caller: &mut Caller<Guest>, bytes: u32) -> Result<()> {
    let left = caller.get_fuel()?.checked_sub(FUEL_PER_CALL + 10 * u64::from(bytes));
    caller.set_fuel(left.ok_or(Trap::OutOfFuel)?)
}

/// Charges for `length` bytes of the bot's memory, and gives them.
fn span<'a>(
    caller: &'a mut Caller<Guest>,
    start: u32,
    length: u32,
) -> Result<(&'a mut [u8], &'a mut Guest)> {
    charge(caller, length)?;
    let memory =
        caller.get_export("memory").and_then(Extern::into_memory).ok_or(Trap::MemoryOutOfBounds)?;
    let (bytes, guest) = memory.data_and_store_mut(caller);
    Ok((
        bytes
            .get_mut(start as usize..start as usize + length as usize)
            .ok_or(Trap::MemoryOutOfBounds)?,
        guest,
    ))
}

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

/// Every other call of WASI exists, and fails. Any import from elsewhere is an error.
pub(super) fn linker(module: &Module) -> Result<Linker<Guest>> {
    let mut linker = Linker::new(module.engine());
    linker.allow_shadowing(true);
    for import in module.imports() {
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
    linker.func_wrap(WASI, "proc_exit", |status: i32| -> Result<()> {
        bail!("it exited with status {status}")
    })?;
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
        |mut caller: Caller<Guest>, _: u32, _: u64, out: u32| {
            let nanoseconds = (caller.data().fuel_given - caller.get_fuel()?)
                * (1_000_000 / FUEL_PER_MILLISECOND);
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
