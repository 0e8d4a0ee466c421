//! A classic worker script, and its event loop.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use hilltop_engine::{Fault, FaultKind, RuntimeVersion};
use rquickjs::function::IntoArgs;
use rquickjs::{Ctx, Error, FromJs, Function, Object, Persistent, Value};

use super::native::native;
use super::our_module::OurModule;
use super::vm::{Vm, is_module, run_script};
use crate::wire::{Exchange, Response, Script, Session};

static WORKER: OurModule = OurModule::new(include_str!("../../js/worker.js"));
static WORKER_ERRORS: OurModule = OurModule::new(include_str!("../../js/worker-errors.js"));

/// Between messages, pending timers run, then those that they set, and so on this many times.
const IDLE_ROUNDS: usize = 4;
/// After a callback that went unanswered, as its late reply may still be on the way.
const OVERDUE_ROUNDS: usize = 5000;

pub(super) struct Worker {
    /// What `worker.js` returns. It is freed before the VM.
    controls: Persistent<Object<'static>>,
    /// The most bytes that the answer may have, while one is awaited.
    awaited: Rc<Cell<Option<usize>>>,
    rejections: Rc<RefCell<Vec<[Persistent<Value<'static>>; 2]>>>,
    pub(super) vm: Vm,
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.vm.context.runtime().set_host_promise_rejection_tracker(None);
        self.rejections.take();
    }
}

impl Worker {
    pub(super) fn new(script: &Script, session: Session) -> rquickjs::Result<Self> {
        let vm = Vm::new(script, session)?;
        let awaited = Rc::<Cell<Option<usize>>>::default();
        let controls = vm.context.with(|ctx| {
            let host = Object::new(ctx.clone())?;
            let (waiting, room, poster, sleeper) = (
                Rc::clone(&awaited),
                Rc::clone(&awaited),
                Rc::clone(&vm.shared),
                Rc::clone(&vm.shared),
            );
            let post = move |text: String| {
                let Some(room) = room.take().filter(|_| !poster.budget.is_spent()) else { return };
                let mut reply = poster.reply.borrow_mut();
                if text.len() <= room {
                    reply.answer = Some(text.into());
                } else {
                    reply.failure = Some(Fault::new(
                        FaultKind::InvalidReply,
                        format!("it is longer than {room} bytes"),
                    ));
                }
            };
            host.set("isAwaited", native(&ctx, move || waiting.get().is_some())?)?;
            host.set("post", native(&ctx, post)?)?;
            host.set(
                "waitUntil",
                native(&ctx, move |time: f64| sleeper.budget.wait_until(time as u64))?,
            )?;
            let controls: Object = WORKER.load(&ctx)?.call((host,))?;
            if session.version >= RuntimeVersion::V2 {
                WORKER_ERRORS.load(&ctx)?.call::<_, ()>((controls.clone(),))?;
            }
            rquickjs::Result::Ok(Persistent::save(&ctx, controls))
        })?;
        let worker = Self { controls, awaited, rejections: Rc::default(), vm };
        worker.track_rejections();
        Ok(worker)
    }

    /// An `async` handler that throws only rejects its promise. A few such are kept to report.
    fn track_rejections(&self) {
        let rejections = Rc::clone(&self.rejections);
        self.vm.context.runtime().set_host_promise_rejection_tracker(Some(Box::new(
            move |ctx, promise, reason, is_handled| {
                let (mut rejections, promise) =
                    (rejections.borrow_mut(), Persistent::save(&ctx, promise));
                if is_handled {
                    rejections.retain(|[rejected, _]| *rejected != promise);
                } else if rejections.len() < 16 {
                    rejections.push([promise, Persistent::save(&ctx, reason)]);
                }
            },
        )));
    }

    /// Whether Rust holds a promise of the VM, as it may after a task that was cut short.
    pub(super) fn holds_rejections(&self) -> bool {
        !self.rejections.borrow().is_empty()
    }

    /// As in a browser, a script that throws keeps the handlers that it had set.
    pub(super) fn load(&self, script: &Script, allowance: Duration) -> Response {
        self.vm.exchange(allowance, |ctx| {
            self.carry_on(if is_module(ctx, script) {
                let ran = self.vm.run_module(ctx, script).map(drop);
                self.rejections.take();
                ran
            } else {
                self.finish_task(ctx, run_script(ctx, &script.file_name, &script.source)).map(drop)
            })?;
            self.idle(ctx, IDLE_ROUNDS)
        })
    }

    pub(super) fn ask(&self, exchange: &Exchange) -> Response {
        self.vm.exchange(exchange.allowance, |ctx| {
            for notice in &exchange.notices {
                self.carry_on(self.call(ctx, "deliver", (*notice,)))?;
                self.idle(ctx, IDLE_ROUNDS)?;
            }
            let Some(question) = exchange.question else { return Ok(()) };
            self.awaited.set(Some(exchange.answer_size));
            let answered = self.await_answer(ctx, &String::from_utf8_lossy(question));
            self.awaited.set(None);
            match answered {
                Err(fault) if !is_minor(&fault) => Err(fault),
                Err(fault) => self.idle(ctx, OVERDUE_ROUNDS).and(Err(fault)),
                Ok(()) => self.idle(ctx, IDLE_ROUNDS),
            }
        })
    }

    fn await_answer(&self, ctx: &Ctx, question: &str) -> Result<(), Fault> {
        let budget = &self.vm.shared.budget;
        let deadline = budget.now() + budget.allowance().as_millis() as u64;
        self.call::<()>(ctx, "deliver", (question,))?;
        while self.awaited.get().is_some() {
            if !self.call::<bool>(ctx, "runTimerDueBy", (deadline as f64,))? {
                budget.wait_until(deadline);
                let seconds = budget.allowance().as_secs_f64();
                return Err(Fault::new(
                    FaultKind::NoReply,
                    format!("it posted no message within {seconds:.1} s"),
                ));
            }
        }
        Ok(())
    }

    /// Lets time pass between messages, so that a late reply is not taken for the next one.
    fn idle(&self, ctx: &Ctx, rounds: usize) -> Result<(), Fault> {
        for round in 0..rounds {
            let pending: Vec<f64> = self.call(ctx, "pendingTimers", (round == 0,))?;
            if pending.is_empty() {
                break;
            }
            pending
                .into_iter()
                .try_for_each(|timer| self.carry_on(self.call(ctx, "runTimer", (timer,))))?;
        }
        Ok(())
    }

    /// Records an exception that costs the bot no answer. Worse faults end the exchange.
    fn carry_on(&self, result: Result<(), Fault>) -> Result<(), Fault> {
        result.or_else(|fault| {
            if !is_minor(&fault) {
                return Err(fault);
            }
            self.vm.shared.reply.borrow_mut().add_fault(fault.kind, || fault.message);
            Ok(())
        })
    }

    fn call<'js, T: FromJs<'js>>(
        &self,
        ctx: &Ctx<'js>,
        control: &str,
        arguments: impl IntoArgs<'js>,
    ) -> Result<T, Fault> {
        let control = self
            .controls
            .clone()
            .restore(ctx)
            .and_then(|controls| controls.get::<_, Function>(control));
        self.finish_task(ctx, control.and_then(|control| control.call(arguments)))
    }

    /// The fault for an uncaught exception, once the bot's own `onerror` has seen it.
    fn report<'js>(&self, ctx: &Ctx<'js>, thrown: Value<'js>) -> Fault {
        let fault = self.vm.shared.describe(&thrown);
        let control = self
            .controls
            .clone()
            .restore(ctx)
            .and_then(|controls| controls.get::<_, Option<Function>>("reportError"));
        if let (FaultKind::Exception, Ok(Some(report))) = (fault.kind, control)
            && report.call::<_, ()>((thrown,)).is_err()
        {
            ctx.catch();
        }
        fault
    }

    /// Runs the promise callbacks that a task has left, and gives the first thing that went wrong.
    fn finish_task<T>(&self, ctx: &Ctx, result: rquickjs::Result<T>) -> Result<T, Fault> {
        let result = result.map_err(|error| match error {
            Error::Exception => self.report(ctx, ctx.catch()),
            other => self.vm.fault(ctx, other),
        });
        let settled = if self.vm.shared.budget.is_spent() { Ok(()) } else { self.vm.settle(ctx) };
        let rejection = self
            .rejections
            .take()
            .into_iter()
            .next()
            .and_then(|[_, reason]| reason.restore(ctx).ok());
        let value = result?;
        rejection.map_or(settled, |reason| Err(self.vm.shared.describe(&reason))).map(|()| value)
    }
}

fn is_minor(fault: &Fault) -> bool {
    matches!(fault.kind, FaultKind::Exception | FaultKind::NoReply)
}
