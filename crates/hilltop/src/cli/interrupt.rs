//! Ctrl-C. The first asks the work to stop in good order, and a second ends the program at once.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

/// What a shell reports for a program that Ctrl-C ended.
pub(crate) const STATUS: u8 = 130;

#[derive(Default)]
pub(crate) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub(crate) fn caught() -> Result<Self> {
        let interrupt = Self::default();
        interrupt.catch().map(|()| interrupt)
    }

    pub(crate) fn catch(&self) -> Result<()> {
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, STATUS.into(), Arc::clone(&self.0))
                .and_then(|_| flag::register(signal, Arc::clone(&self.0)))
                .context("cannot catch Ctrl-C")?;
        }
        catch_file_size_limit()
    }

    /// Whether the work should go on.
    pub(crate) fn flow(&self) -> ControlFlow<()> {
        if self.is_raised() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Makes a limit on file size an error that can be explained, as a full disk is.
pub(crate) fn catch_file_size_limit() -> Result<()> {
    flag::register(SIGXFSZ, Arc::default()).map(drop).context("cannot catch SIGXFSZ")
}
