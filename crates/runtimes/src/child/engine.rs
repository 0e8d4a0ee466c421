//! The child that runs JavaScript and compiles WebAssembly.

use std::io::{self, BufReader};

use hilltop_engine::{Fault, FaultKind};

use crate::javascript::{self, Running};
use crate::wire::{self, Order, Response};

/// Obeys orders until the host goes away.
pub(super) fn serve(parent: u32) -> io::Result<()> {
    let sealed = crate::sandbox::seal(parent);
    wire::respond(&sealed.as_ref().map_err(|cause| format!("it cannot be sandboxed: {cause}")))?;
    sealed?;

    let (mut input, mut buffer) = (BufReader::new(io::stdin().lock()), Vec::new());
    let mut bot: Option<Running> = None;
    loop {
        let response = match wire::receive(&mut input, &mut buffer)? {
            Order::Unload => {
                bot = None;
                continue;
            }
            Order::Compile(module) => Ok(crate::wasm::compile(module)),
            Order::Inspect(script, keys) => javascript::inspect(&script, &keys),
            Order::Load(script, session) => {
                Running::load(&script, session).map(|(loaded, response)| {
                    bot = Some(loaded);
                    response
                })
            }
            Order::Ask(exchange) if let Some(bot) = &bot => Ok(bot.ask(&exchange)),
            Order::Ask(_) | Order::Build(_) | Order::Launch(..) => {
                return Err(io::Error::other("an order is out of place"));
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
