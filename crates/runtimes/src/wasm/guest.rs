//! What the host keeps for one instance: its fuel, its clock, and the limits on its memory.

use std::time::Duration;

use hilltop_engine::{Rng, RuntimeVersion};
use wasmtime::{Caller, Engine, Extern, ResourceLimiter, Result, Store, Trap};

use super::faults::is_refusal;
use crate::bot_log::BotLog;
use crate::cpu_clock::CpuClock;

pub(super) const FUEL_PER_MILLISECOND: u64 = 500_000;
const NANOSECONDS_PER_FUEL: u64 = 1_000_000 / FUEL_PER_MILLISECOND;
pub(super) const MEMORY_BYTES: usize = 128 << 20;
const TABLE_ELEMENTS: usize = 100_000;
/// Charged for each call out, and ten more for each byte, so that fuel bounds the host's work too.
const FUEL_PER_CALL: u64 = 5000;
/// The date is some second of the eight years from 2020, so that `srand(time(0))` follows the seed.
const DATES: std::ops::Range<u64> = 1_577_836_800..1_830_297_600;

pub(super) struct Guest {
    pub(super) version: RuntimeVersion,
    pub(super) bot_log: BotLog,
    pub(super) rng: Rng,
    /// It asked for more than it may have.
    pub(super) was_refused_memory: bool,
    pub(super) machine_refused_memory: bool,
    pub(super) saw_real_clock: bool,
    /// When its clock began, in nanoseconds since 1970.
    epoch: u64,
    /// All the fuel that it has been given, less what was taken back unused.
    fuel_given: u64,
    /// How much of that has been reported.
    fuel_counted: u64,
    /// Nanoseconds that its clock has jumped, to keep up with real time.
    skipped: u64,
    allowance: Duration,
    /// Its clock at the start of this exchange.
    exchange_began: u64,
    cpu: CpuClock,
}

impl Guest {
    pub(super) fn store(
        engine: &Engine,
        seed: [u8; 32],
        bot_log: BotLog,
        version: RuntimeVersion,
    ) -> Store<Self> {
        let draw = u64::from_le_bytes(seed.as_chunks().0[0]);
        let date = DATES.start + draw % (DATES.end - DATES.start);
        let guest = Self {
            version,
            bot_log,
            rng: Rng::new(seed),
            was_refused_memory: false,
            machine_refused_memory: false,
            saw_real_clock: false,
            epoch: if version == RuntimeVersion::V1 {
                0
            } else {
                date * 1_000_000_000 + draw % 1_000_000_000
            },
            fuel_given: 0,
            fuel_counted: 0,
            skipped: 0,
            allowance: Duration::ZERO,
            exchange_began: 0,
            cpu: CpuClock::default(),
        };
        let mut store = Store::new(engine, guest);
        store.limiter(|guest| guest);
        store
    }

    /// Begins an exchange.
    pub(super) fn refuel(store: &mut Store<Self>, allowance: Duration) -> Result<()> {
        let (unused, fuel) =
            (store.get_fuel()?, allowance.as_millis() as u64 * FUEL_PER_MILLISECOND);
        let guest = store.data_mut();
        (guest.allowance, guest.exchange_began, guest.cpu) =
            (allowance, guest.time(unused), CpuClock::default());
        guest.fuel_given = guest.fuel_given - unused + fuel;
        super::cpu_limit::allow(store, allowance);
        store.set_fuel(fuel)
    }

    /// What the fuel that it has used since the last call stands for.
    pub(super) fn take_time(store: &mut Store<Self>) -> Duration {
        let used = store.data().fuel_given - store.get_fuel().unwrap_or_default();
        let counted = std::mem::replace(&mut store.data_mut().fuel_counted, used);
        Duration::from_nanos(used.saturating_sub(counted) * NANOSECONDS_PER_FUEL)
    }

    fn time(&self, unused_fuel: u64) -> u64 {
        (self.fuel_given - unused_fuel) * NANOSECONDS_PER_FUEL + self.skipped
    }

    /// Nanoseconds since 1970 if it `is_date`, and otherwise since the instance began.
    pub(super) fn read_clock(caller: &mut Caller<Self>, is_date: bool) -> Result<u64> {
        let (unused, guest) = (caller.get_fuel()?, caller.data_mut());
        let counted = Duration::from_nanos(guest.time(unused) - guest.exchange_began);
        if guest.version >= RuntimeVersion::V2
            && let Some(lag) = guest.cpu.lag(counted, guest.allowance)
        {
            guest.skipped += lag.as_nanos() as u64;
            guest.saw_real_clock = true;
        }
        Ok(guest.time(unused) + if is_date { guest.epoch } else { 0 })
    }

    /// Takes no real time, but as much of the allowance as working would.
    pub(super) fn sleep(caller: &mut Caller<Self>, nanoseconds: u64) -> Result<()> {
        burn(caller, nanoseconds.div_ceil(NANOSECONDS_PER_FUEL))
    }
}

impl ResourceLimiter for Guest {
    fn memory_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> Result<bool> {
        self.was_refused_memory |= desired > MEMORY_BYTES;
        Ok(desired <= MEMORY_BYTES)
    }

    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> Result<()> {
        self.machine_refused_memory |= is_refusal(&error);
        Ok(())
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

fn burn(caller: &mut Caller<Guest>, fuel: u64) -> Result<()> {
    let left = caller.get_fuel()?.checked_sub(fuel);
    caller.set_fuel(left.ok_or(Trap::OutOfFuel)?)
}

/// For a call out that handles so many `bytes`.
pub(super) fn charge(caller: &mut Caller<Guest>, bytes: u32) -> Result<()> {
    burn(caller, FUEL_PER_CALL + 10 * u64::from(bytes))
}

/// Charges for `length` bytes of the bot's memory, and gives them.
pub(super) fn span<'a>(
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
