//! An entry whose functions are called. A referee is one too, whose single call lasts for the match.

use std::rc::Rc;

use hilltop_engine::calls::{Call, Calls, MAX_COMMAND_BYTES, Reader};
use hilltop_engine::{Fault, FaultKind};
use rquickjs::{Ctx, Error, Exception, Function, Module, Object, Persistent, Result, Value};

use super::data::{Codec, EncodeError};
use super::native::native;
use super::our_module::{OUR_FILE, OurModule};
use super::posted_source;
use super::vm::{Shared, Vm};
use crate::child::host_link;
use crate::wire::{ChildRequest, Exchange, Response, Script, Session};

static FUNCTIONS: OurModule = OurModule::new(include_str!("../../js/functions.js"));

pub(super) struct Functions {
    /// What `functions.js` gives, and what carries out a call. They are freed before the VM.
    loaded: Option<(Persistent<Object<'static>>, Persistent<Function<'static>>)>,
    is_referee: bool,
    pub(super) vm: Vm,
}

impl Functions {
    pub(super) fn load(
        script: &Script,
        calls: &Calls,
        session: Session,
    ) -> Result<(Self, Response)> {
        let (vm, mut loaded) = (Vm::new(script, session)?, None);
        let response = vm.exchange(session.start_timeout, |ctx| {
            let fault = |error| vm.fault(ctx, error);
            let helpers: Object =
                FUNCTIONS.load(ctx).and_then(|install| install.call(())).map_err(fault)?;
            for (name, source) in &calls.preludes {
                posted_source::run_prelude(&vm, ctx, name, source)?;
            }
            let given = helpers
                .get::<_, Function>("globals")
                .and_then(|list| list.call(()))
                .map_err(fault)?;
            let ran = posted_source::run(&vm, ctx, &script.file_name, &script.source)?;
            let missing = || {
                Fault::new(FaultKind::Exception, format!("it has no function `{}`", calls.function))
            };
            let mut handler =
                adopt(&helpers, script, calls, ran, given).map_err(fault)?.ok_or_else(missing)?;
            if let Some(driver) = &calls.driver {
                handler = drive(&vm.shared, &helpers, driver, handler).map_err(fault)?;
            }
            loaded = Some((Persistent::save(ctx, helpers), Persistent::save(ctx, handler)));
            Ok(())
        });
        Ok((Self { loaded, is_referee: calls.driver.is_some(), vm }, response))
    }

    pub(super) fn ask(&self, exchange: &Exchange) -> Response {
        let mut response = self.vm.exchange(exchange.allowance, |ctx| {
            let fault = |error| self.vm.fault(ctx, error);
            let (codec, mut answer) =
                self.call(ctx, exchange.question.unwrap_or_default()).map_err(fault)?;
            self.vm.settle(ctx)?;
            if let Some(promise) = answer.as_promise() {
                let pending = || {
                    Fault::new(FaultKind::Exception, "it gave a promise that nothing can fulfil")
                };
                answer = promise.result().ok_or_else(pending)?.map_err(fault)?;
            }
            self.vm.shared.reply.borrow_mut().answer =
                Some(match codec.encode(answer, exchange.answer_size) {
                    Ok(bytes) => bytes,
                    Err(EncodeError::Thrown(error)) => return Err(fault(error)),
                    Err(EncodeError::NotPlainData(cause)) => {
                        return Err(Fault::new(FaultKind::InvalidReply, cause));
                    }
                });
            Ok(())
        });
        if let Some(failure) = &response.reply.failure {
            response.is_spent |= failure.kind == FaultKind::Timeout;
            response.reply.answer = None;
        }
        response
    }

    fn call<'js>(&self, ctx: &Ctx<'js>, question: &[u8]) -> Result<(Codec<'js>, Value<'js>)> {
        let (helpers, handler) = self.loaded.clone().ok_or(Error::Unknown)?;
        let (codec, handler) = (Codec(helpers.restore(ctx)?), handler.restore(ctx)?);
        let answer = if self.is_referee {
            handler.call((codec.decode(&mut Reader::new(question))?,))
        } else {
            let call = Call::parse(question).map_err(|_| Error::Unknown)?;
            handler.call((
                call.kind as u8,
                call.function,
                codec.decode(&mut Reader::new(call.arguments))?,
            ))
        };
        answer.map(|answer| (codec, answer))
    }
}

fn adopt<'js>(
    helpers: &Object<'js>,
    script: &Script,
    calls: &Calls,
    [value, look_up]: [Value<'js>; 2],
    given: Value<'js>,
) -> Result<Option<Function<'js>>> {
    let (loaded, stem) =
        (Object::new(helpers.ctx().clone())?, std::path::Path::new(&script.file_name).file_stem());
    loaded.set("value", value)?;
    loaded.set("lookUp", look_up)?;
    loaded.set("source", script.source.as_str())?;
    loaded.set("stem", stem.and_then(|stem| stem.to_str()).unwrap_or_default())?;
    helpers.get::<_, Function>("adopt")?.call((calls.function.as_str(), loaded, given))
}

/// Gives the function that takes a match's first message, and returns the referee's last command.
fn drive<'js>(
    shared: &Rc<Shared>,
    helpers: &Object<'js>,
    driver: &str,
    handler: Function<'js>,
) -> Result<Function<'js>> {
    let (ctx, shared) = (helpers.ctx(), Rc::clone(shared));
    // The helpers are passed in, as the collector cannot see what a Rust closure holds.
    let exchange = move |helpers: Object<'js>, command: Value<'js>| {
        send_command(&shared, &Codec(helpers), command)
    };
    let exchange = native(ctx, exchange)?;
    let exchange: Function = exchange.get::<_, Function>("bind")?.call((
        rquickjs::function::This(exchange.clone()),
        (),
        helpers.clone(),
    ))?;
    let (driver, _) = Module::declare(ctx.clone(), format!("{OUR_FILE} driver"), driver)?.eval()?;
    driver.get::<_, Function>("default")?.call((handler, exchange))
}

/// Answers the host with the referee's command, and waits for what came of it.
fn send_command<'js>(
    shared: &Shared,
    codec: &Codec<'js>,
    command: Value<'js>,
) -> Result<Value<'js>> {
    let command = codec.encode(command, MAX_COMMAND_BYTES).map_err(|error| match error {
        EncodeError::Thrown(error) => error,
        EncodeError::NotPlainData(cause) => {
            Exception::throw_type(codec.0.ctx(), &format!("this cannot be sent: {cause}"))
        }
    })?;
    shared.reply.borrow_mut().answer = Some(command);
    let (response, mut buffer) =
        (Response { is_suspended: true, ..shared.response(None, false) }, Vec::with_capacity(256));
    let request = host_link::respond(&response).and_then(|()| host_link::receive(&mut buffer));
    let Ok(ChildRequest::Ask(exchange)) = request else { std::process::exit(0) };
    shared.budget.allow(exchange.allowance);
    codec.decode(&mut Reader::new(exchange.question.unwrap_or_default()))
}
