//! JavaScript bots, on QuickJS. All but `runtime` runs inside a child.

mod allocator;
mod data;
mod environment;
pub(crate) mod folder;
mod functions;
mod heap;
mod module;
mod native;
mod our_module;
pub(crate) mod posted_source;
mod running;
mod runtime;
mod vm;
mod work_budget;
mod worker;

use std::time::Duration;

use hilltop_engine::RuntimeVersion;
use rquickjs::Result;

use self::module::DrivenModule;
pub(crate) use self::running::Running;
pub(crate) use self::runtime::JavaScript;
use self::vm::Vm;
use crate::cpu_clock::real_allowance;
use crate::wire::{Response, Script, Session};

/// The allowance for a script's top level.
pub(crate) const LOAD_TIMEOUT: Duration = Duration::from_secs(2);

/// The processor time after which a VM is killed. It backs up the work budget, which does not
/// count what happens inside a built-in function.
pub(crate) fn engine_limit(allowance: Duration, version: RuntimeVersion) -> Duration {
    if version == RuntimeVersion::V1 { allowance } else { real_allowance(allowance) * 3 / 2 }
}

/// A worker is only compiled. The others have to be run, to learn what they export.
pub(crate) fn inspect(script: &Script, keys: &[String]) -> Result<Response> {
    let session = Session::for_check(LOAD_TIMEOUT);
    match &script.driver {
        _ if script.calls.is_some() => Ok(Running::load(script, session, None)?.1),
        Some(driver) => Ok(DrivenModule::load(script, driver, keys, session)?.1),
        None => Ok(Vm::new(script, session)?.check_syntax(script)),
    }
}
