//! A script that has been loaded in a VM.
//!
//! Making and freeing the VM is most of a short match's cost. So after a match the VM is put back to
//! the snapshot that was taken when its script had loaded, and serves the next as a new one would.

use hilltop_engine::{Reply, RuntimeVersion};
use rquickjs::Result;

use super::functions::Functions;
use super::module::DrivenModule;
use super::vm::{Snapshot, Vm};
use super::worker::Worker;
use crate::time_limit::TimeUsed;
use crate::wire::{Exchange, Response, Script, Session};

pub(crate) struct Running {
    kind: Kind,
    loaded: Option<Loaded>,
}

enum Kind {
    Worker(Worker),
    Module(DrivenModule),
    Functions(Functions),
}

/// What loading began from, and what came of it.
struct Loaded {
    script: Script,
    session: Session,
    reply: Reply,
    time_used: TimeUsed,
    snapshot: Snapshot,
}

/// A VM that is as it was when its script had loaded.
pub(crate) struct Restored(Running);

impl Running {
    /// Takes up the `earlier` VM, if loading would come to the same.
    pub(crate) fn load(
        script: &Script,
        session: Session,
        earlier: Option<Restored>,
    ) -> Result<(Self, Response)> {
        if let Some(Restored(running)) = earlier
            && let Some(loaded) = &running.loaded
            && (&loaded.script, Session { seed: session.seed, ..loaded.session })
                == (script, session)
        {
            running.vm().reseed(session.seed);
            let response = Response { time_used: loaded.time_used, ..loaded.reply.clone().into() };
            return Ok((running, response));
        }
        let (kind, response) = Kind::load(script, session)?;
        let mut running = Self { kind, loaded: None };
        let Response { reply, time_used, .. } = &response;
        // The first version's VMs have another allocator.
        let is_repeatable = session.version >= RuntimeVersion::V2
            && reply.failure.is_none()
            && !reply.saw_real_clock;
        if is_repeatable && running.is_at_rest() {
            running.loaded = running.vm().save().map(|snapshot| Loaded {
                script: script.clone(),
                session,
                reply: reply.clone(),
                time_used: TimeUsed { counted: time_used.counted, ..TimeUsed::default() },
                snapshot,
            });
        }
        Ok((running, response))
    }

    pub(crate) fn ask(&self, exchange: &Exchange) -> Response {
        match &self.kind {
            Kind::Worker(worker) => worker.ask(exchange),
            Kind::Module(module) => module.ask(exchange),
            Kind::Functions(functions) => functions.ask(exchange),
        }
    }

    /// Ends the match. The VM is freed if it cannot be restored.
    #[allow(unsafe_code)]
    pub(crate) fn unload(self) -> Option<Restored> {
        let Loaded { snapshot, .. } = self.loaded.as_ref().filter(|_| self.is_at_rest())?;
        // SAFETY: the snapshot is of this VM, which was at rest then too.
        unsafe { self.vm().restore(snapshot) }.then_some(Restored(self))
    }

    /// Whether Rust holds no values of the VM but those that it keeps from loading on.
    fn is_at_rest(&self) -> bool {
        !matches!(&self.kind, Kind::Worker(worker) if worker.holds_rejections())
    }

    fn vm(&self) -> &Vm {
        match &self.kind {
            Kind::Worker(Worker { vm, .. })
            | Kind::Module(DrivenModule { vm, .. })
            | Kind::Functions(Functions { vm, .. }) => vm,
        }
    }
}

impl Kind {
    fn load(script: &Script, session: Session) -> Result<(Self, Response)> {
        if let Some(calls) = &script.calls {
            let (functions, response) = Functions::load(script, calls, session)?;
            return Ok((Self::Functions(functions), response));
        }
        if let Some(driver) = &script.driver {
            let (module, response) = DrivenModule::load(script, driver, &[], session)?;
            return Ok((Self::Module(module), response));
        }
        let worker = Worker::new(script, session)?;
        let response = worker.load(script, session.start_timeout);
        Ok((Self::Worker(worker), response))
    }
}

#[cfg(test)]
mod tests {
    use hilltop_engine::Request;

    use super::*;
    use crate::javascript::LOAD_TIMEOUT;

    #[test]
    fn a_vm_is_kept_unless_its_load_or_its_native_functions_forbid_that() {
        for (top_level, in_match, is_kept) in [
            ("", "Math.random(), console.log(1)", true),
            ("console.log(Date.now())", "Date.now()", true),
            ("", "for (let i = 0; i < 1e5; i++) { const a = []; a[0] = a; }", true),
            ("Math.random()", "", false),
            ("var large = new Uint8Array(1e7)", "", false),
            ("", "crypto = 1", false),
            ("", "Date.now()", false),
        ] {
            let script = Script {
                file_name: "bot.js".into(),
                source: format!("{top_level}; onmessage = () => {{ {in_match}; postMessage(1); }}"),
                driver: None,
                calls: None,
                files: Default::default(),
            };
            let (running, _) =
                Running::load(&script, Session::for_check(LOAD_TIMEOUT), None).unwrap();
            let reply = running.ask(&(&Request::new(Some(b""), 9, LOAD_TIMEOUT)).into()).reply;
            assert_eq!((reply.answer, reply.failure), (Some(b"1".to_vec()), None));
            assert_eq!(running.unload().is_some(), is_kept, "{}", script.source);
        }
    }
}
