//! The child that runs JavaScript and compiles WebAssembly.

use std::io::{self, BufReader};

use hilltop_engine::{Fault, FaultKind};

use crate::javascript::{self, Running};
use crate::wire::{self, ChildRequest, Response};

/// Serves requests until the host goes away.
pub(super) fn serve(parent: u32) -> io::Result<()> {
    crate::resource_limits::is_address_space_limited();
    let confined = crate::sandbox::confine_engine(parent);
    wire::respond(&confined.as_ref().map_err(|cause| format!("it cannot be sandboxed: {cause}")))?;
    confined?;

    let (mut input, mut buffer) = (BufReader::new(io::stdin().lock()), Vec::new());
    let mut bot: Option<Running> = None;
    loop {
        let response = match wire::receive(&mut input, &mut buffer)? {
            ChildRequest::Unload => {
                bot = None;
                continue;
            }
            ChildRequest::Compile(module) => Ok(crate::wasm::compile(module)),
            ChildRequest::Inspect(script, keys) => javascript::inspect(&script, &keys),
            ChildRequest::Load(script, session) => {
                Running::load(&script, session).map(|(loaded, response)| {
                    bot = Some(loaded);
                    response
                })
            }
            ChildRequest::Ask(exchange) if let Some(bot) = &bot => Ok(bot.ask(&exchange)),
            ChildRequest::Ask(_) | ChildRequest::Build(_) | ChildRequest::Launch(..) => {
                return Err(io::Error::other("a request is out of place"));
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
