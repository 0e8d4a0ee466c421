//! A limit on real processor time, behind the fuel. A few instructions, such as `memory.grow`,
//! take far longer than their fuel says.

use std::sync::Once;
use std::thread;
use std::time::Duration;

use wasmtime::{Engine, Store, Trap, UpdateDeadline};

use crate::cpu_clock::{real_allowance, thread_time};

const TICK: Duration = Duration::from_millis(50);
/// On a slow or busy machine the fuel must still run out first, or results would depend on the machine.
const SLACK: u32 = 3;

/// Has running bots look at the clock now and then. There is one engine in a process.
pub(super) fn start_ticking(engine: &'static Engine) {
    static STARTED: Once = Once::new();
    // Without the thread, fuel still ends every call.
    STARTED.call_once(|| {
        let _ = thread::Builder::new().spawn(|| {
            loop {
                thread::sleep(TICK);
                engine.increment_epoch();
            }
        });
    });
}

pub(super) fn real_limit(allowance: Duration) -> Duration {
    real_allowance(allowance) * SLACK
}

/// Traps with [`Trap::Interrupt`] once this thread has run for well over `allowance` more.
pub(super) fn allow<T>(store: &mut Store<T>, allowance: Duration) {
    let end = thread_time() + real_limit(allowance);
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(move |_| {
        if thread_time() > end {
            Err(Trap::Interrupt.into())
        } else {
            Ok(UpdateDeadline::Continue(1))
        }
    });
}
