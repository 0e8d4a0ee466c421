//! An entry that is a module. The game's driver calls it for each record of a batch.

use std::rc::Rc;

use hilltop_engine::{Batches, Declared, FaultKind};
use rquickjs::{
    Coerced, Ctx, Error, Function, Module, Object, Persistent, Result, TypedArray, Value,
};

use super::native::native;
use super::our_module::OUR_FILE;
use super::vm::{Vm, copy_out};
use crate::wire::{Exchange, Response, Script, Session};

pub(super) struct DrivenModule {
    /// Takes a question and the answer to fill in, and gives its length. It is freed before the VM.
    handler: Option<Persistent<Function<'static>>>,
    pub(super) vm: Vm,
}

impl DrivenModule {
    pub(super) fn load(
        script: &Script,
        driver: &str,
        keys: &[String],
        session: Session,
    ) -> Result<(Self, Response)> {
        let vm = Vm::new(script, session)?;
        let (mut handler, mut declared) = (None, Declared::new());
        let response = vm.exchange(session.start_timeout, |ctx| {
            let fault = |error| vm.fault(ctx, error);
            let adopt = install(&vm, ctx, driver).map_err(fault)?;
            let exports = vm.run_module(ctx, script)?;
            for key in keys {
                let value = exports.get::<_, Option<Coerced<String>>>(key).map_err(fault)?;
                declared.extend(value.map(|value| (key.clone(), value.0)));
            }
            handler =
                Some(Persistent::save(ctx, adopt.call::<_, Function>((exports,)).map_err(fault)?));
            Ok(())
        });
        Ok((Self { handler, vm }, Response { declared, ..response }))
    }

    pub(super) fn ask(&self, exchange: &Exchange) -> Response {
        self.vm.exchange(exchange.allowance, |ctx| {
            let fault = |error| self.vm.fault(ctx, error);
            let handler = self
                .handler
                .clone()
                .ok_or(Error::Unknown)
                .and_then(|handler| handler.restore(ctx))
                .map_err(fault)?;
            let question = TypedArray::new_copy(ctx.clone(), exchange.question.unwrap_or_default())
                .map_err(fault)?;
            let answer =
                TypedArray::new_copy(ctx.clone(), vec![Batches::UNANSWERED; exchange.answer_size])
                    .map_err(fault)?;
            self.vm.shared.focus.replace(
                exchange.focus.map(|record| (Persistent::save(ctx, answer.clone()), record)),
            );
            let length = handler.call::<_, usize>((question, answer.clone())).map_err(fault);
            self.vm.shared.focus.take();

            let mut bytes = copy_out(&answer);
            bytes.truncate(length.as_ref().map_or(usize::MAX, |&length| length));
            self.vm.shared.reply.borrow_mut().answer = Some(bytes);
            length.and_then(|_| self.vm.settle(ctx))
        })
    }
}

/// Runs the driver, which sets the game's globals and gives the function that adopts an entry.
fn install<'js>(vm: &Vm, ctx: &Ctx<'js>, driver: &str) -> Result<Function<'js>> {
    let (thrower, answerer) = (Rc::clone(&vm.shared), Rc::clone(&vm.shared));
    let exception = move |thrown: Value| {
        let fault = thrower.describe(&thrown);
        let can_go_on = fault.kind == FaultKind::Exception;
        if can_go_on && thrower.is_in_focus(thrown.ctx()) {
            thrower.reply.borrow_mut().add_fault(fault.kind, || fault.message);
        }
        can_go_on
    };
    let invalid = move |ctx: Ctx, cause: String| {
        if answerer.is_in_focus(&ctx) {
            answerer.reply.borrow_mut().add_fault(FaultKind::InvalidReply, || cause);
        }
    };
    let host = Object::new(ctx.clone())?;
    host.set("exception", native(ctx, exception)?)?;
    host.set("invalid", native(ctx, invalid)?)?;
    let (driver, _) = Module::declare(ctx.clone(), format!("{OUR_FILE} driver"), driver)?.eval()?;
    driver.get::<_, Function>("default")?.call((host,))
}
