//! Trying again when something outside has killed a process, as the kernel does when memory is short.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use hilltop_engine::HostError;
use rustix::process::Signal;

const MAX_TRIES: u32 = 100;
const PAUSE: Duration = Duration::from_millis(1);

/// Does `work` again for as long as it fails in a [transient](HostError::is_transient) way, up to 100 times.
pub fn retrying<T>(mut work: impl FnMut() -> Result<T, HostError>) -> Result<T, HostError> {
    let mut tries = 0;
    loop {
        tries += 1;
        match work() {
            Err(error) if error.is_transient() && tries < MAX_TRIES => {
                std::thread::sleep(PAUSE * tries)
            }
            Err(error) if error.is_transient() => {
                return Err(HostError::new(format!(
                    "{error}, in each of {tries} tries; is this machine short of memory?"
                )));
            }
            done => return done,
        }
    }
}

/// How many more times a program's death by a signal is put down to the host. A program can send
/// itself the same signal, so this must run out. Clones share the count.
#[derive(Clone, Debug, Default)]
pub struct ForgivenKills(Arc<AtomicU32>);

impl ForgivenKills {
    /// So many are forgiven.
    pub fn new(count: u32) -> Self {
        Self(Arc::new(count.into()))
    }

    /// Enough for a build or a check.
    pub fn for_check() -> Self {
        Self::new(8)
    }

    pub(crate) fn forgive(&self) -> bool {
        self.0.try_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok()
    }
}

/// Whether people and systems end a process with this signal, while a bug raises others.
pub(crate) fn is_sent_to_kill(signal: i32) -> bool {
    [Signal::KILL, Signal::TERM, Signal::INT, Signal::HUP]
        .iter()
        .any(|known| known.as_raw() == signal)
}
