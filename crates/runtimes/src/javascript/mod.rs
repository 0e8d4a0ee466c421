//! The child that runs JavaScript.

mod meter;
mod vm;
mod worker;

use std::io::{self, BufReader};
use std::time::Duration;

use hilltop_engine::{Fault, FaultKind};

use self::vm::Vm;
use self::worker::Worker;
use crate::wire::{self, Order, Response, Session};

/// The allowance for a script's top level.
pub(crate) const TIME_TO_LOAD: Duration = Duration::from_secs(2);

/// Obeys orders until the host goes away.
pub(crate) fn serve(parent: u32) -> io::Result<()> {
    let sealed = crate::sandbox::seal(parent);
    wire::respond(&sealed.as_ref().map_err(|cause| format!("it cannot be sandboxed: {cause}")))?;
    sealed?;

    let (mut input, mut buffer) = (BufReader::new(io::stdin().lock()), Vec::new());
    let mut bot = None;
    loop {
        let response = match wire::receive(&mut input, &mut buffer)? {
            Order::Unload => {
                bot = None;
                continue;
            }
            Order::Inspect(script) => {
                Vm::new(Session::default()).map(|vm| vm.check_syntax(&script))
            }
            Order::Load(script, session) => {
                Worker::new(session).map(|worker| bot.insert(worker).load(&script))
            }
            Order::Ask(exchange) => {
                bot.as_ref().map(|bot| bot.ask(&exchange)).ok_or(rquickjs::Error::Unknown)
            }
        };
        let broken = |cause| {
            Response::spent(
                Fault::new(FaultKind::Crash, format!("its VM failed: {cause}")).not_reproducible(),
            )
        };
        wire::respond(&response.unwrap_or_else(broken))?;
    }
}
