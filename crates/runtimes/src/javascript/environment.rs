//! The globals that every JavaScript bot has, and the native functions behind them.

use std::rc::Rc;

use hilltop_engine::RuntimeVersion;
use rquickjs::object::{Accessor, Property};
use rquickjs::{Ctx, Function, Object, Result, TypedArray, Value};

use super::native::{Native, native};
use super::our_module::OurModule;
use super::vm::{Shared, copy_out};

static ENVIRONMENT: OurModule = OurModule::new(include_str!("../../js/environment.js"));
static CHARGES: OurModule = OurModule::new(include_str!("../../js/charges.js"));
static WEB_APIS: OurModule = OurModule::new(include_str!("../../js/web-apis.js"));

pub(super) fn install(ctx: &Ctx, shared: &Rc<Shared>, version: RuntimeVersion) -> Result<()> {
    let [clock, logger] = [(); 2].map(|()| Rc::clone(shared));
    let now = move |ctx: Ctx| {
        // Only now, as the charges slow a bot down, and mean nothing to one that has no clock.
        if version >= RuntimeVersion::V2 && clock.budget.start_charging() {
            let payer = Rc::clone(&clock);
            let charge = move |nanoseconds: f64| payer.budget.charge(nanoseconds.min(1e9) as u64);
            CHARGES.load(&ctx)?.call::<_, ()>((native(&ctx, charge)?,))?;
        }
        Result::Ok(clock.budget.read_clock() as f64)
    };
    let log = move |ctx: Ctx, line: String| {
        if logger.is_in_focus(&ctx) {
            logger.bot_log.borrow_mut().write(&line);
        }
        logger.bot_log.borrow().has_room()
    };
    let host = Object::new(ctx.clone())?;
    host.set("now", native(ctx, now)?)?;
    host.set("random", random(ctx, shared)?)?;
    host.set("log", native(ctx, log)?)?;
    ENVIRONMENT.load(ctx)?.call::<_, ()>((host,))?;
    if version >= RuntimeVersion::V2 {
        for name in ["structuredClone", "TextEncoder", "TextDecoder", "crypto"] {
            define_on_first_use(ctx, shared, name)?;
        }
    }
    Ok(())
}

fn random<'js>(ctx: &Ctx<'js>, shared: &Rc<Shared>) -> Result<Function<'js>> {
    let shared = Rc::clone(shared);
    native(ctx, move || shared.draw())
}

/// Making a VM is much of a short match's cost, and few bots use these.
fn define_on_first_use<'js>(ctx: &Ctx<'js>, shared: &Rc<Shared>, name: &'static str) -> Result<()> {
    let set = move |ctx: Ctx<'js>, value: Value<'js>| {
        ctx.globals().prop(name, Property::from(value).writable().configurable())
    };
    let shared = Rc::clone(shared);
    let get = move |ctx: Ctx<'js>| {
        let host = Object::new(ctx.clone())?;
        host.set("random", random(&ctx, &shared)?)?;
        let encode = |ctx: Ctx<'js>, text: String| TypedArray::new_copy(ctx, text.as_bytes());
        host.set("encode", native(&ctx, encode)?)?;
        let decode =
            |bytes: TypedArray<'js, u8>| String::from_utf8_lossy(&copy_out(&bytes)).into_owned();
        host.set("decode", native(&ctx, decode)?)?;
        let value: Value = WEB_APIS.load(&ctx)?.call::<_, Object>((host,))?.get(name)?;
        set(ctx, value.clone()).map(|()| value)
    };
    ctx.globals().prop(name, Accessor::new(Native::new(get), Native::new(set)).configurable())
}
