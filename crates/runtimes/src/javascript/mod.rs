//! JavaScript bots, on QuickJS. All but `runtime` runs inside a child.

mod allocator;
mod data;
mod environment;
pub(crate) mod folder;
mod functions;
mod module;
mod our_module;
pub(crate) mod posted_source;
mod runtime;
mod vm;
mod work_budget;
mod worker;

use std::time::Duration;

use hilltop_engine::RuntimeVersion;
use rquickjs::Result;

use self::functions::Functions;
use self::module::DrivenModule;
pub(crate) use self::runtime::JavaScript;
use self::vm::Vm;
use self::worker::Worker;
use crate::cpu_clock::real_allowance;
use crate::wire::{Exchange, Response, Script, Session};

/// The allowance for a script's top level.
pub(crate) const LOAD_TIMEOUT: Duration = Duration::from_secs(2);

/// The processor time after which a VM is killed. It backs up the work budget, which does not
/// count what happens inside a built-in function.
pub(crate) fn engine_limit(allowance: Duration, version: RuntimeVersion) -> Duration {
    if version == RuntimeVersion::V1 { allowance } else { real_allowance(allowance) * 3 / 2 }
}

pub(crate) struct Running(Kind);

enum Kind {
    Worker(Worker),
    Module(DrivenModule),
    Functions(Functions),
}

impl Running {
    pub(crate) fn load(script: &Script, session: Session) -> Result<(Self, Response)> {
        if let Some(calls) = &script.calls {
            let (functions, response) = Functions::load(script, calls, session)?;
            return Ok((Self(Kind::Functions(functions)), response));
        }
        if let Some(driver) = &script.driver {
            let (module, response) = DrivenModule::load(script, driver, &[], session)?;
            return Ok((Self(Kind::Module(module)), response));
        }
        let worker = Worker::new(script, session)?;
        let response = worker.load(script, session.start_timeout);
        Ok((Self(Kind::Worker(worker)), response))
    }

    pub(crate) fn ask(&self, exchange: &Exchange) -> Response {
        match &self.0 {
            Kind::Worker(worker) => worker.ask(exchange),
            Kind::Module(module) => module.ask(exchange),
            Kind::Functions(functions) => functions.ask(exchange),
        }
    }
}

/// A worker is only compiled. The others have to be run, to learn what they export.
pub(crate) fn inspect(script: &Script, keys: &[String]) -> Result<Response> {
    let session = Session::for_check(LOAD_TIMEOUT);
    match &script.driver {
        _ if script.calls.is_some() => Ok(Running::load(script, session)?.1),
        Some(driver) => Ok(DrivenModule::load(script, driver, keys, session)?.1),
        None => Ok(Vm::new(script, session)?.check_syntax(script)),
    }
}
