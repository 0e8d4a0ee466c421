//! The child that runs JavaScript, and compiles or runs WebAssembly.

use std::io;

use hilltop_engine::{Fault, FaultKind};

use super::host_link;
use crate::javascript::{self, Running};
use crate::wasm::SeatedModule;
use crate::wire::{self, ChildRequest, Response};

/// Serves requests until the host goes away.
pub(super) fn serve(parent: u32, runs_modules: bool) -> io::Result<()> {
    crate::resource_limits::is_address_space_limited();
    if runs_modules {
        crate::wasm::prepare_to_run_confined();
    }
    let confined = host_link::open().and_then(|has_mailbox| {
        crate::sandbox::confine_engine(parent, runs_modules).map(|()| has_mailbox)
    });
    wire::respond(&confined.as_ref().map_err(|cause| format!("it cannot be sandboxed: {cause}")))?;
    confined?;

    let mut buffer = Vec::new();
    let mut bot: Option<Running> = None;
    let mut restored = None;
    let mut module: Option<SeatedModule> = None;
    loop {
        let response = match host_link::receive(&mut buffer)? {
            ChildRequest::Unload => {
                (restored, module) = (bot.take().and_then(Running::unload).or(restored), None);
                continue;
            }
            ChildRequest::Compile(module) => Ok(crate::wasm::compile(module)),
            ChildRequest::Inspect(script, keys) => javascript::inspect(&script, &keys),
            ChildRequest::Load(script, session) => Running::load(&script, session, restored.take())
                .map(|(loaded, response)| {
                    bot = Some(loaded);
                    response
                }),
            ChildRequest::Ask(exchange) if let Some(bot) = &bot => Ok(bot.ask(&exchange)),
            ChildRequest::InspectModule(compiled, keys) => Ok(compiled.inspect(&keys)),
            ChildRequest::LoadModule(compiled, session) => {
                module = Some(compiled.seat(session));
                Ok(Response::default())
            }
            ChildRequest::Ask(exchange) if let Some(module) = &mut module => {
                Ok(module.ask(&exchange))
            }
            _ => {
                return Err(io::Error::other("a request is out of place"));
            }
        };
        let broken = |cause| {
            Response::spent(
                Fault::new(FaultKind::Crash, format!("its VM failed: {cause}")).not_reproducible(),
            )
        };
        host_link::respond(&response.unwrap_or_else(broken))?;
    }
}
